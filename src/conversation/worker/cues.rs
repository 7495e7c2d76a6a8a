//! Turns that no message asked for.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use tracing::warn;

use super::Worker;
use crate::{
    chat::{Cue, Occasion, Post},
    conversation::{
        Conversation,
        history::Line,
        journal::{Draft, Exchange, Parcel, Progress, Queue},
        layout,
        outbox::Courier,
    },
};

/// After this many crashes, an errand goes out in its plain words.
const TRIES_IN_OWN_WORDS: u8 = 2;

impl Worker {
    /// Says whether there was a cue. A failure is only logged: nobody is waiting for these words.
    pub(super) async fn take_cue(&self, courier: &Courier<'_>) -> bool {
        if self.queue(|queue| queue.cues.is_empty()) {
            return false;
        }
        let Some((cue, done)) = self.update(|queue| queue.cues.pop_front()) else { return false };
        if !done.is_closed() {
            let posts = self.speak(&cue).await.filter(|_| !done.is_closed());
            self.send_off(posts, |_| ()).await;
        }
        if let Some(posted) = courier.empty_outbox().await {
            let _ = done.send(posted);
        }
        true
    }

    /// Says whether there was one. It is run even at night, and whatever becomes of the model.
    pub(super) async fn run_errand(&self) -> bool {
        let Some((errand, tries)) = self.queue(|queue| queue.errands.front().cloned()) else {
            return false;
        };
        self.update(|queue| {
            queue.errands.iter_mut().take(1).for_each(|(_, tries)| *tries = tries.saturating_add(1))
        });
        self.conversation.records.journal.save().await;
        // Words are not paid for where they may never be posted.
        let server = self.conversation.responder.reader.server();
        let is_usable = server.channels.contains_key(&self.channel)
            && server.bot_may(self.channel, server.permission_to_post(self.channel));
        let cue = Cue {
            channel: self.channel,
            occasion: Occasion::Errand(errand.member),
            situation: errand.situation,
        };
        let posts =
            if tries < TRIES_IN_OWN_WORDS && is_usable { self.speak(&cue).await } else { None };
        self.send_off(posts.or_else(|| Some(layout::without_files(&errand.plain))), |queue| {
            drop(queue.errands.pop_front())
        })
        .await;
        true
    }

    async fn speak(&self, cue: &Cue) -> Option<Vec<Post>> {
        let Conversation { records, responder, turns, .. } = &*self.conversation;
        let _turn = turns.acquire().await;
        let joins_history = self.channel == responder.mind.settings.home;
        let lines = vec![Line::note(format!("[{}]", cue.situation))];
        self.update(|queue| queue.draft = Some(Draft { lines, joins_history }));
        let stage = self.stage(None);
        let outcome = AssertUnwindSafe(responder.speak(records, cue, &stage))
            .catch_unwind()
            .await
            .unwrap_or(Ok(None));
        let answer = outcome
            .inspect_err(|cause| warn!("{:?} goes unsaid: {cause}", cue.occasion))
            .ok()
            .flatten();
        answer.map(|answer| stage.posts(&answer)).filter(|posts| !posts.is_empty())
    }

    /// One write puts the posts in the outbox and runs `close`.
    async fn send_off(&self, posts: Option<Vec<Post>>, close: impl FnOnce(&mut Queue)) {
        let journal = &self.conversation.records.journal;
        let newest = journal.read(|journal| journal.seen.newest());
        self.update(|queue| {
            let draft = queue.draft.take().filter(|draft| draft.joins_history);
            if let Some(posts) = posts {
                let mut parcel = Parcel::new(posts, newest);
                parcel.exchange = draft.map(|draft| Exchange { lines: draft.lines, web: false });
                queue.outbox.push_back(parcel);
            }
            queue.own_progress = Progress::default();
            close(queue);
        });
        journal.save().await;
    }
}
