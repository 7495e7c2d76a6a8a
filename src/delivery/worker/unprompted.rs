//! Turns that no message asked for.

use std::{mem, panic::AssertUnwindSafe, sync::Arc};

use futures::FutureExt;
use tracing::warn;

use super::Worker;
use crate::{
    agent::history::Line,
    chat::{Notification, Post, SpeakReason, SpeakRequest},
    delivery::{
        journal::{CurrentTurn, PendingReply, Queue},
        layout,
        responder::Responder,
    },
};

/// After this many crashes, a notification goes out in its plain words.
const TRIES_WITH_THE_MODEL: u8 = 2;

impl Worker {
    /// Says whether there was a request to speak. A failure is only logged: nobody is waiting for these words.
    pub(super) async fn run_speak_request(&self) -> bool {
        if self.queue(|queue| queue.speak_requests.is_empty()) {
            return false;
        }
        let Some((speak_request, done)) = self.update(|queue| queue.speak_requests.pop_front())
        else {
            return false;
        };
        if !done.is_closed() {
            let posts = self.speak(&speak_request).await.filter(|_| !done.is_closed());
            self.update_outbox(posts, None);
            self.save_journal().await;
        }
        if let Some(posted) = self.empty_outbox().await {
            let _ = done.send(posted);
        }
        true
    }

    /// Says whether there was one. It is run even at night, and whatever becomes of the model.
    pub(super) async fn run_notification(&self) -> bool {
        let Some((notification, tries)) = self.queue(Queue::next_notification) else {
            return false;
        };
        self.update(|queue| {
            for (other, tries) in &mut queue.notifications {
                if other.key == notification.key {
                    *tries = tries.saturating_add(1);
                }
            }
        });
        self.save_journal().await;
        // Words are not paid for where they may never be posted.
        let is_usable =
            self.delivery.server().channels.contains_key(&self.channel) && self.may_post();
        let speak_request = SpeakRequest {
            channel: self.channel,
            reason: SpeakReason::Notification(notification.member),
            situation: notification.situation.clone(),
            source: notification.source,
        };
        let posts = if tries < TRIES_WITH_THE_MODEL && is_usable {
            self.speak(&speak_request).await
        } else {
            None
        };
        let posts = posts.unwrap_or_else(|| layout::without_files(&notification.fallback_text));
        // It is gone if its member has been forgotten in the meantime.
        let is_still_due = self.queue(|queue| {
            queue.notifications.iter().any(|(other, _)| other.key == notification.key)
        });
        let posts = is_still_due.then_some(posts);
        self.update_outbox(posts, Some(&notification));
        self.save_journal().await;
        true
    }

    async fn speak(&self, speak_request: &SpeakRequest) -> Option<Vec<Post>> {
        let _permit = self.delivery.turn_permits.acquire().await;
        let joins_history = self.is_dedicated_channel();
        let lines =
            vec![Line::note_from(format!("[{}]", speak_request.situation), speak_request.source)];
        self.update(|queue| queue.current_turn = Some(CurrentTurn::new(lines, joins_history)));
        let agent = self.delivery.agent();
        let host = self.tool_host(None);
        let responder =
            Responder { agent: &agent, delivery: &self.delivery, host: Arc::clone(&host) };
        let outcome = AssertUnwindSafe(responder.speak(speak_request.reason))
            .catch_unwind()
            .await
            .unwrap_or(Ok(None));
        let answer = match outcome {
            Ok(answer) => answer?,
            Err(cause) => {
                warn!("{:?} goes unsaid: {cause}", speak_request.reason);
                return None;
            }
        };
        let posts = self.posts(&answer, &host);
        (!posts.is_empty()).then_some(posts)
    }

    /// One change puts the posts in the outbox, and ends the notification that they are for.
    fn update_outbox(&self, posts: Option<Vec<Post>>, notification: Option<&Notification>) {
        let newest = self.records().journal.read(|journal| journal.seen.newest());
        self.update(|queue| {
            let current_turn = queue.current_turn.take();
            let trace = mem::take(&mut queue.unprompted_progress).trace(&[]);
            if let Some(posts) = posts {
                queue.outbox.push_back(PendingReply {
                    is_from_model: current_turn.is_some(),
                    exchange: current_turn.and_then(|turn| turn.into_exchange(trace, false)),
                    link_for: notification.and_then(|notification| notification.member),
                    subject: notification.map(|notification| notification.subject.clone()),
                    ..PendingReply::new(posts, newest)
                });
            }
            if let Some(ended) = notification {
                queue.notifications.retain(|(other, _)| other.key != ended.key);
            }
        });
    }
}
