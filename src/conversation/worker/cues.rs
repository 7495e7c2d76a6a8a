//! Turns that no message asked for.

use std::panic::AssertUnwindSafe;

use futures::FutureExt;
use tracing::warn;

use super::Worker;
use crate::{
    chat::Cue,
    conversation::{
        Conversation,
        history::Line,
        journal::{Draft, Exchange, Parcel},
        layout,
        outbox::Courier,
        turn::Answer,
    },
};

impl Worker {
    /// Says whether there was a cue. A failure is only logged: nobody is waiting for these words.
    pub(super) async fn take_cue(&self, courier: &Courier<'_>) -> bool {
        let Conversation { records, responder, .. } = &*self.conversation;
        if self.queue(|queue| queue.cues.is_empty()) {
            return false;
        }
        let Some((cue, done)) = self.update(|queue| queue.cues.pop_front()) else { return false };
        if done.is_closed() {
            return true;
        }
        let answer = self.speak(&cue).await.filter(|_| !done.is_closed());
        let newest = records.journal.read(|journal| journal.seen.newest());
        self.update(|queue| {
            let draft = queue.draft.take().filter(|draft| draft.joins_history);
            if let Some(answer) = &answer {
                let mut parcel = Parcel::new(
                    layout::posts(answer, &responder.reader.server(), self.channel),
                    newest,
                );
                parcel.exchange =
                    draft.map(|draft| Exchange { lines: draft.lines, web: answer.web.is_used() });
                queue.outbox.push_back(parcel);
            }
        });
        records.journal.save().await;
        if let Some(posted) = courier.empty_outbox().await {
            let _ = done.send(posted);
        }
        true
    }

    async fn speak(&self, cue: &Cue) -> Option<Answer> {
        let Conversation { records, responder, turns, .. } = &*self.conversation;
        let _turn = turns.acquire().await;
        let joins_history = self.channel == responder.mind.settings.home;
        let lines = vec![Line::note(format!("[{}]", cue.situation))];
        self.update(|queue| queue.draft = Some(Draft { lines, joins_history }));
        let outcome = AssertUnwindSafe(responder.speak(records, cue)).catch_unwind().await.ok()?;
        outcome.inspect_err(|cause| warn!("{:?} goes unsaid: {cause}", cue.occasion)).ok()?
    }
}
