//! What members are told when there is no answer, and how often.

use std::collections::HashSet;

use tokio::sync::watch;

use super::turn::NoAnswer;
use crate::{claude::Error, spending::Ceiling, util::ChannelId};

#[derive(Debug, PartialEq)]
pub struct Notice {
    /// Its key in the translations.
    pub key: &'static str,
    pub cause: Cause,
}

#[derive(Debug, PartialEq)]
pub enum Cause {
    /// These messages only. The next ones may well be answered.
    Messages,
    /// Any call would fail. Once the channel is told, later messages wait for the end of it.
    Outage {
        may_be_billed: bool,
    },
    Budget(Ceiling),
}

/// The channels that have been told of an outage, so that none is told twice.
#[derive(Default)]
pub struct OutageNotices {
    outage: watch::Sender<HashSet<ChannelId>>,
}

impl Notice {
    pub const INTERNAL: Self = Self { key: "notice-internal", cause: Cause::Messages };

    /// `history_is_larger` compares the history with the new messages, to advise the right cure.
    pub fn of(failure: &NoAnswer, history_is_larger: bool) -> Self {
        let outage = |may_be_billed| Cause::Outage { may_be_billed };
        let (key, cause) = match failure {
            NoAnswer::Refusal => ("notice-refusal", Cause::Messages),
            NoAnswer::OutOfTokens => ("notice-out-of-tokens", Cause::Messages),
            NoAnswer::Empty => ("notice-empty", Cause::Messages),
            NoAnswer::Call(error) => match error {
                Error::Unavailable(_) => ("notice-outage", outage(false)),
                Error::Broken(_) | Error::Stalled => ("notice-outage", outage(true)),
                Error::NoCredit(_) => ("notice-no-credit", outage(false)),
                Error::Denied(_) => ("notice-misconfigured", outage(false)),
                Error::Rejected(_) => ("notice-rejected", Cause::Messages),
                Error::TooSlow => ("notice-too-slow", Cause::Messages),
                Error::TooLarge(_) if history_is_larger => {
                    ("notice-history-too-large", Cause::Messages)
                }
                Error::TooLarge(_) => ("notice-too-large", Cause::Messages),
                Error::Budget(ceiling @ Ceiling::Month) => {
                    ("notice-budget-month", Cause::Budget(*ceiling))
                }
                Error::Budget(ceiling @ Ceiling::Day) => {
                    ("notice-budget-day", Cause::Budget(*ceiling))
                }
                Error::Budget(ceiling @ Ceiling::MemberShare) => {
                    ("notice-budget-member", Cause::Budget(*ceiling))
                }
            },
        };
        Self { key, cause }
    }
}

impl OutageNotices {
    /// Whether this is news to the channel.
    pub fn tell_outage(&self, channel: ChannelId) -> bool {
        self.outage.send_if_modified(|outage_notices| outage_notices.insert(channel))
    }

    /// A call went through, so any outage is over.
    pub fn call_succeeded(&self) {
        self.outage.send_if_modified(|outage_notices| !std::mem::take(outage_notices).is_empty());
    }

    pub async fn outage_ends(&self, channel: ChannelId) {
        let _ = self
            .outage
            .subscribe()
            .wait_for(|outage_notices| !outage_notices.contains(&channel))
            .await;
    }
}
