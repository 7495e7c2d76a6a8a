//! What members are told when there is no answer, and how often.

use std::collections::HashSet;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::turn::NoAnswer;
use crate::{
    claude::Error,
    spending::Ceiling,
    values::{ChannelId, UserId},
};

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

/// Who has been told what, so that nobody is told twice.
#[derive(Default)]
pub struct Told {
    outage: watch::Sender<HashSet<ChannelId>>,
    budget: Mutex<HashSet<(ChannelId, Ceiling, Option<UserId>)>>,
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

impl Told {
    /// Whether this is news to the channel.
    pub fn tell_outage(&self, channel: ChannelId) -> bool {
        self.outage.send_if_modified(|told| told.insert(channel))
    }

    /// Whether this is news to the channel or, for a member's share, to that member.
    pub fn tell_budget(&self, channel: ChannelId, ceiling: Ceiling, member: UserId) -> bool {
        self.budget.lock().insert((
            channel,
            ceiling,
            (ceiling == Ceiling::MemberShare).then_some(member),
        ))
    }

    /// A call for these members went through, so whatever stood in their way is over.
    pub fn call_succeeded(&self, members: &[UserId]) {
        self.outage.send_if_modified(|told| !std::mem::take(told).is_empty());
        self.budget
            .lock()
            .retain(|(_, _, member)| member.is_some_and(|member| members != [member]));
    }

    pub async fn outage_ends(&self, channel: ChannelId) {
        let _ = self.outage.subscribe().wait_for(|told| !told.contains(&channel)).await;
    }
}
