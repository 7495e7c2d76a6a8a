//! Who has been told that a budget is spent, so that a restart does not tell them again.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{
    spending::Ceiling,
    util::{ChannelId, UserId},
};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct BudgetNotices(Vec<Given>);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Given {
    channel: ChannelId,
    ceiling: Ceiling,
    /// Set for a member's share.
    member: Option<UserId>,
    period: NaiveDate,
}

impl BudgetNotices {
    /// Whether this is news, in this period, to the channel or to that member.
    pub fn tell(
        &mut self,
        channel: ChannelId,
        ceiling: Ceiling,
        member: UserId,
        today: NaiveDate,
    ) -> bool {
        self.0.retain(|given| given.period == given.ceiling.period_start(today));
        let member = (ceiling == Ceiling::MemberShare).then_some(member);
        let notice = Given { channel, ceiling, member, period: ceiling.period_start(today) };
        let is_new = !self.0.contains(&notice);
        self.0.extend(is_new.then_some(notice));
        is_new
    }

    /// A call for these members was allowed: the owner may have raised the budget.
    pub fn lift(&mut self, members: &[UserId]) {
        self.0.retain(|given| given.member.is_some_and(|member| members != [member]));
    }
}
