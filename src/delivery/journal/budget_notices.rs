//! Who has been told that a budget is spent, so that a restart does not tell them again.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{
    spending::Ceiling,
    util::{ChannelId, UserId},
};

/// The notices of a spent budget that were given in the current day or month.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct BudgetNotices(Vec<GivenNotice>);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct GivenNotice {
    channel: ChannelId,
    ceiling: Ceiling,
    /// Set for a member's share.
    member: Option<UserId>,
    period: NaiveDate,
}

impl BudgetNotices {
    /// False if the channel, or that member, had already been told in this period.
    pub fn mark_given(
        &mut self,
        channel: ChannelId,
        ceiling: Ceiling,
        member: UserId,
        today: NaiveDate,
    ) -> bool {
        self.0.retain(|given| given.period == given.ceiling.period_start(today));
        let member = (ceiling == Ceiling::MemberShare).then_some(member);
        let notice = GivenNotice { channel, ceiling, member, period: ceiling.period_start(today) };
        let is_new = !self.0.contains(&notice);
        if is_new {
            self.0.push(notice);
        }
        is_new
    }

    /// A call for these members was allowed: the owner may have raised the budget.
    pub fn clear_after_call(&mut self, members: &[UserId]) {
        self.0.retain(|given| given.member.is_some_and(|member| members != [member]));
    }
}
