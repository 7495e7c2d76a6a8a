//! Where every accepted message stands, in one file.
//!
//! A message leaves its queue in the same write that puts its answer in the outbox, so a crash
//! finds it in exactly one of the two.

mod budget_notices;
mod parcel;
mod queue;
mod seen;

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

pub use parcel::{Exchange, Parcel};
pub use queue::{Absence, Draft, Progress, Queue, Waiting};
pub use seen::Seen;

use crate::{
    chat::Errand,
    storage::Document,
    values::{ChannelId, MessageId},
};

pub const FILE: &str = "delivery.json";
pub const VERSION: u32 = 1;
const ERRAND_KEYS_KEPT: usize = 20;

#[derive(Debug, Serialize, Deserialize)]
pub struct Journal {
    version: u32,
    pub seen: Seen,
    /// The keys of the last errands that were taken.
    #[serde(default)]
    errand_keys: VecDeque<String>,
    #[serde(default)]
    pub budget_notices: budget_notices::BudgetNotices,
    /// Only the channels that have something going on.
    pub queues: BTreeMap<ChannelId, Queue>,
}

/// The waiting messages in the Python bot's format, so that either bot can take over from the other.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaitingList(pub Vec<(ChannelId, MessageId)>);

impl Journal {
    pub fn with_queue<R>(&mut self, channel: ChannelId, change: impl FnOnce(&mut Queue) -> R) -> R {
        let queue = self.queues.entry(channel).or_default();
        let result = change(queue);
        if queue.waiting.is_empty() {
            queue.absence = None;
        }
        if queue.draft.is_none() {
            for (is_own, is_over) in
                [(false, queue.waiting.is_empty()), (true, queue.errands.is_empty())]
            {
                if is_over {
                    *queue.progress(is_own) = Progress::default();
                }
            }
        }
        if queue.is_blank() {
            self.queues.remove(&channel);
        }
        result
    }

    /// An errand that was taken before is not taken again, nor one whose last repeat is waiting.
    pub fn take_errand(&mut self, channel: ChannelId, errand: Errand) {
        if !self.errand_keys.contains(&errand.key) {
            self.errand_keys.push_front(errand.key.clone());
            self.errand_keys.truncate(ERRAND_KEYS_KEPT);
            self.with_queue(channel, |queue| {
                if queue.errands.iter().all(|(other, _)| other.subject != errand.subject) {
                    queue.errands.push_back((errand, 0));
                }
            });
        }
    }

    pub fn busy_channels(&self) -> Vec<ChannelId> {
        self.queues
            .iter()
            .filter(|(_, queue)| queue.has_work())
            .map(|(channel, _)| *channel)
            .collect()
    }

    pub fn waiting_list(&self) -> WaitingList {
        let pairs = self
            .queues
            .iter()
            .flat_map(|(channel, queue)| queue.waiting.iter().map(|it| (*channel, it.id)));
        WaitingList(pairs.collect())
    }
}

impl WaitingList {
    pub const FILE: &str = "waiting_messages.json";
}

impl Default for Journal {
    fn default() -> Self {
        Self {
            version: VERSION,
            seen: Seen::default(),
            errand_keys: VecDeque::new(),
            budget_notices: Default::default(),
            queues: BTreeMap::new(),
        }
    }
}

impl Document for Journal {
    fn encode(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(self)
    }
}

impl Document for WaitingList {
    fn encode(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(self)
    }
}
