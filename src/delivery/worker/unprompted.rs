//! Turns that no message asked for.

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures::FutureExt;
use tracing::warn;

use super::Worker;
use crate::{
    agent::{TurnCause, history::Line},
    chat::{Post, SpeakReason, SpeakRequest},
    delivery::{
        Delivery,
        journal::{CurrentTurn, Exchange, PendingReply, Progress, Queue},
        layout,
        outbox::OutboxSender,
    },
};

/// After this many crashes, a notification goes out in its plain words.
const TRIES_IN_OWN_WORDS: u8 = 2;

impl Worker {
    /// Says whether there was a request to speak. A failure is only logged: nobody is waiting for these words.
    pub(super) async fn run_speak_request(&self, sender: &OutboxSender<'_>) -> bool {
        if self.queue(|queue| queue.speak_requests.is_empty()) {
            return false;
        }
        let Some((speak_request, done)) = self.update(|queue| queue.speak_requests.pop_front())
        else {
            return false;
        };
        if !done.is_closed() {
            let posts = self.speak(&speak_request).await.filter(|_| !done.is_closed());
            self.enqueue_posts(posts, |_| ()).await;
        }
        if let Some(posted) = sender.empty_outbox().await {
            let _ = done.send(posted);
        }
        true
    }

    /// Says whether there was one. It is run even at night, and whatever becomes of the model.
    pub(super) async fn run_notification(&self) -> bool {
        let Some((notification, tries)) = self.queue(|queue| queue.notifications.front().cloned())
        else {
            return false;
        };
        self.update(|queue| {
            queue
                .notifications
                .iter_mut()
                .take(1)
                .for_each(|(_, tries)| *tries = tries.saturating_add(1))
        });
        self.delivery.records.journal.save().await;
        // Words are not paid for where they may never be posted.
        let server = self.delivery.reader.server();
        let is_usable = server.channels.contains_key(&self.channel)
            && server.bot_may(self.channel, server.permission_to_post(self.channel));
        let speak_request = SpeakRequest {
            channel: self.channel,
            reason: SpeakReason::Notification(notification.member),
            situation: notification.situation,
        };
        let posts = if tries < TRIES_IN_OWN_WORDS && is_usable {
            self.speak(&speak_request).await
        } else {
            None
        };
        self.enqueue_posts(
            posts.or_else(|| Some(layout::without_files(&notification.fallback_text))),
            |queue| drop(queue.notifications.pop_front()),
        )
        .await;
        true
    }

    async fn speak(&self, speak_request: &SpeakRequest) -> Option<Vec<Post>> {
        let Delivery { turns, .. } = &*self.delivery;
        let _turn = turns.acquire().await;
        let joins_history = self.channel == self.delivery.settings().home;
        let lines = vec![Line::note(format!("[{}]", speak_request.situation))];
        self.update(|queue| queue.current_turn = Some(CurrentTurn { lines, joins_history }));
        let agent = self.delivery.agent.get();
        let host = self.tool_host(None);
        let responder =
            self.responder(&agent, TurnCause::Unprompted(speak_request.reason), Arc::clone(&host));
        let outcome = AssertUnwindSafe(responder.speak(speak_request.reason))
            .catch_unwind()
            .await
            .unwrap_or(Ok(None));
        let answer = outcome
            .inspect_err(|cause| warn!("{:?} goes unsaid: {cause}", speak_request.reason))
            .ok()
            .flatten();
        answer.map(|answer| host.posts(&answer)).filter(|posts| !posts.is_empty())
    }

    /// One write puts the posts in the outbox and runs `close`.
    async fn enqueue_posts(&self, posts: Option<Vec<Post>>, close: impl FnOnce(&mut Queue)) {
        let journal = &self.delivery.records.journal;
        let newest = journal.read(|journal| journal.seen.newest());
        self.update(|queue| {
            let current_turn =
                queue.current_turn.take().filter(|current_turn| current_turn.joins_history);
            if let Some(posts) = posts {
                let mut pending_reply = PendingReply::new(posts, newest);
                pending_reply.exchange = current_turn
                    .map(|current_turn| Exchange { lines: current_turn.lines, web: false });
                queue.outbox.push_back(pending_reply);
            }
            queue.own_progress = Progress::default();
            close(queue);
        });
        journal.save().await;
    }
}
