//! What has gone wrong lately, for `/etat`. Like the log, it can be reported from anywhere.

use std::{cmp::Reverse, collections::BTreeMap};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;

use super::{Incident, clock};

const MOST_KEPT: usize = 50;

static LAST_SEEN: Mutex<BTreeMap<Fault, DateTime<Utc>>> = Mutex::new(BTreeMap::new());

/// One kind of failure. It holds no words of a member or of a service.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Incident(Incident),
    ModelUnreachable,
    RequestRejected,
    AnswerTooSlow,
    OutOfTokens,
    Undeliverable,
    OwnerUnreachable,
    Internal,
}

impl Fault {
    pub fn report(self) {
        let mut last_seen = LAST_SEEN.lock();
        last_seen.insert(self, clock::now());
        if last_seen.len() > MOST_KEPT
            && let Some(oldest) = last_seen.values().min().copied()
        {
            last_seen.retain(|_, time| *time > oldest);
        }
    }

    /// Each kind that has happened since the start, with when it last did. Newest first.
    pub fn latest() -> Vec<(Self, DateTime<Utc>)> {
        let mut faults: Vec<_> = LAST_SEEN.lock().clone().into_iter().collect();
        faults.sort_by_key(|(_, time)| Reverse(*time));
        faults
    }
}
