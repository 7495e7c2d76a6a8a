//! What gets an answer, and when.
//!
//! ```text
//! trigger -> dispatch -> records -> worker -> responder -> mind -> turn
//!                        (on disk)    `-> outbox -> chat, history
//! ```

mod dialogue;
mod dispatch;
mod guests;
mod worker;

mod batch;
mod catch_up;
mod failure;
mod host;
mod in_kind;
mod outbox;
mod responder;
mod typing;

mod agent;

mod paging;
mod prompt;
mod records;
mod turn;

mod ambient;
mod history;
mod journal;
mod layout;
mod rate_limit;
mod route;
mod web;

#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use agent::Agent;
#[cfg(feature = "voice")]
pub use ambient::names;
pub use dialogue::Dialogue;
use dispatch::Dispatcher;
use failure::OutageNotices;
pub use guests::answer_guests;
pub use records::Records;
pub use responder::Responder;
use tokio::sync::{Semaphore, mpsc, watch};
use tokio_util::sync::CancellationToken;

use crate::chat::{ChatWriter, Trigger};

const TURNS_AT_ONCE: usize = 8;

/// What the tasks of all channels have in common.
pub struct Conversation {
    records: Records,
    responder: Responder,
    writer: Arc<dyn ChatWriter>,
    outage_notices: OutageNotices,
    turns: Semaphore,
    caught_up: watch::Sender<bool>,
    stop: CancellationToken,
}

impl Conversation {
    pub fn new(
        records: Records,
        responder: Responder,
        writer: Arc<dyn ChatWriter>,
        stop: CancellationToken,
    ) -> Arc<Self> {
        let (outage_notices, turns, caught_up) =
            (OutageNotices::default(), Semaphore::new(TURNS_AT_ONCE), watch::Sender::new(false));
        Arc::new(Self { records, responder, writer, outage_notices, turns, caught_up, stop })
    }

    /// Returns once `stop` is cancelled and the answers in progress are out.
    pub async fn run(self: Arc<Self>, triggers: mpsc::Receiver<Trigger>) {
        Dispatcher::new(self).run(triggers).await;
    }

    pub async fn save(&self) {
        self.records.save().await;
        if let Some(memory) = &self.responder.agent.memory {
            memory.save().await;
        }
    }

    /// Waits until turns may start. False when the bot is stopping instead.
    async fn is_ready(&self) -> bool {
        let mut caught_up = self.caught_up.subscribe();
        let ready = async { caught_up.wait_for(|done| *done).await.is_ok() };
        self.stop.run_until_cancelled(ready).await.unwrap_or(false)
    }
}
