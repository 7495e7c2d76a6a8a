//! What gets an answer, and when, exactly once.
//!
//! ```text
//! trigger -> dispatch -> records -> worker -> responder -> agent/
//!                        (on disk)    `-> outbox -> chat, history
//! ```

mod dispatch;
mod worker;

mod batch;
mod catch_up;
mod emoji_reply;
mod outage;
mod outbox;
mod responder;
mod tool_host;
mod typing;

mod paging;
mod records;

mod ambient;
mod journal;
mod layout;
mod rate_limit;
mod route;

use std::sync::Arc;

#[cfg(feature = "voice")]
pub use ambient::names;
use dispatch::Dispatcher;
use outage::OutageNotices;
pub use rate_limit::RateLimiter;
pub use records::Records;
use tokio::sync::{Semaphore, mpsc, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    agent::Agent,
    chat::{ChatReader, ChatWriter, Trigger},
    config::ConversationSettings,
    util::Current,
};

const TURNS_AT_ONCE: usize = 8;

/// What the tasks of all channels have in common. It outlives a change of settings.
pub struct Delivery {
    records: Records,
    agent: Current<Agent>,
    reader: Arc<dyn ChatReader>,
    writer: Arc<dyn ChatWriter>,
    outage_notices: OutageNotices,
    turns: Semaphore,
    caught_up: watch::Sender<bool>,
    stop: CancellationToken,
}

impl Delivery {
    pub fn new(
        records: Records,
        agent: Current<Agent>,
        reader: Arc<dyn ChatReader>,
        writer: Arc<dyn ChatWriter>,
        stop: CancellationToken,
    ) -> Arc<Self> {
        Arc::new(Self {
            records,
            agent,
            reader,
            writer,
            outage_notices: OutageNotices::default(),
            turns: Semaphore::new(TURNS_AT_ONCE),
            caught_up: watch::Sender::new(false),
            stop,
        })
    }

    /// Returns once `stop` is cancelled and the answers in progress are out.
    pub async fn run(self: Arc<Self>, triggers: mpsc::Receiver<Trigger>) {
        Dispatcher::new(self).run(triggers).await;
    }

    pub async fn save(&self) {
        self.records.save().await;
    }

    fn settings(&self) -> Arc<ConversationSettings> {
        Arc::clone(&self.agent.get().settings)
    }

    /// Waits until turns may start. False when the bot is stopping instead.
    async fn is_ready(&self) -> bool {
        let mut caught_up = self.caught_up.subscribe();
        let ready = async { caught_up.wait_for(|done| *done).await.is_ok() };
        self.stop.run_until_cancelled(ready).await.unwrap_or(false)
    }
}
