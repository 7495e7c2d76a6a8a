//! What gets an answer, and when, exactly once.
//!
//! One message crosses these files, in this order:
//!
//! 1. `dispatch` takes it from the chat, and wakes its channel's worker.
//! 2. `records` asks `route` whether it calls for an answer, and queues it in the `journal`.
//! 3. `worker` waits until it is due, then takes it in a `batch` with the others that wait.
//! 4. `responder` gathers what the model needs, and hands it to the agent.
//! 5. `layout` turns the answer into posts, which `worker` puts in the journal's outbox.
//! 6. `outbox` posts them, and adds the exchange to the history.

mod ambient;
mod batch;
mod catch_up;
mod dispatch;
mod emoji_reply;
mod journal;
mod layout;
mod outage;
mod outbox;
mod paging;
mod rate_limit;
mod records;
mod responder;
mod route;
mod tool_host;
mod typing;
mod worker;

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
    chat::{ChatReader, ChatWriter, Server, Trigger},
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
    /// A permit for each turn in progress, over all channels.
    turn_permits: Semaphore,
    /// False from the loss of a connection until what was missed has been read.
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
            turn_permits: Semaphore::new(TURNS_AT_ONCE),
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

    fn agent(&self) -> Arc<Agent> {
        self.agent.get()
    }

    fn settings(&self) -> Arc<ConversationSettings> {
        Arc::clone(&self.agent().settings)
    }

    fn server(&self) -> Arc<Server> {
        self.reader.server()
    }

    /// Waits until turns may start. False when the bot is stopping instead.
    async fn wait_until_ready(&self) -> bool {
        let mut caught_up = self.caught_up.subscribe();
        let ready = async { caught_up.wait_for(|done| *done).await.is_ok() };
        self.stop.run_until_cancelled(ready).await.unwrap_or(false)
    }
}
