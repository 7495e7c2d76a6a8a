//! What was spent, by day and purpose, and whether more may be.

use std::{collections::BTreeMap, ops::AddAssign};

use chrono::{Datelike, Days, NaiveDate};
use serde::{Deserialize, Serialize};

use crate::{
    config::Budget,
    storage::Document,
    util::{Usd, UserId},
};

const SHARES_KEPT: usize = 100;
const DAYS_KEPT: Days = Days::new(62);

/// What a call is for, and who asked: its cost is shared equally among them.
#[derive(Debug, Clone)]
pub struct Payer {
    pub purpose: Purpose,
    pub members: Vec<UserId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Conversation,
    Mention,
    /// The text of a status.
    Status,
    /// A message that nobody asked for.
    Initiative,
    /// Joining in unasked, or choosing not to.
    Ambient,
    Image,
    /// Answers in a voice channel.
    Voice,
    /// Transcription and synthesis.
    Speech,
    /// Answers to those who speak through an MCP server.
    Game,
    X,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error, Serialize, Deserialize)]
pub enum Ceiling {
    #[error("MONTHLY_BUDGET_USD is spent")]
    Month,
    #[error("DAILY_BUDGET_USD is spent")]
    Day,
    #[error("the member has used half of DAILY_BUDGET_USD")]
    MemberShare,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tokens {
    /// Neither read from the cache nor written to it.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
    pub searches: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct DailyTotals {
    days: BTreeMap<NaiveDate, Day>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Day {
    purposes: BTreeMap<Purpose, Totals>,
    /// Emptied when the next day starts: only the daily share needs it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    members: BTreeMap<UserId, Usd>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Totals {
    pub usd: Usd,
    pub calls: u64,
    pub tokens: Tokens,
}

impl Ceiling {
    pub fn period_start(self, today: NaiveDate) -> NaiveDate {
        if self == Self::Month { today.with_day(1).unwrap_or(today) } else { today }
    }
}

impl Tokens {
    pub fn prompt(&self) -> u64 {
        self.input.saturating_add(self.cache_read).saturating_add(self.cache_write)
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
        self.output = self.output.saturating_add(other.output);
        self.searches = self.searches.saturating_add(other.searches);
    }
}

impl DailyTotals {
    pub fn ceiling_reached(
        &self,
        budget: Budget,
        today: NaiveDate,
        payer: &Payer,
    ) -> Option<Ceiling> {
        let first = Ceiling::Month.period_start(today);
        if budget.monthly.is_some_and(|limit| self.spent(first, today) >= limit) {
            return Some(Ceiling::Month);
        }
        let daily = budget.daily?;
        if self.spent(today, today) >= daily {
            return Some(Ceiling::Day);
        }
        let shares = &self.days.get(&today)?.members;
        let is_spent = |member| shares.get(member).is_some_and(|spent| *spent >= daily.times(1, 2));
        (!payer.members.is_empty() && payer.members.iter().all(is_spent))
            .then_some(Ceiling::MemberShare)
    }

    /// Replaces an amount that was counted with another.
    pub fn correct(&mut self, date: NaiveDate, payer: &Payer, counted: Usd, actual: Usd) {
        let day = self.day(date);
        let totals = day.purposes.entry(payer.purpose).or_default();
        totals.usd = totals.usd + actual - counted;
        let share = |amount: Usd| amount.times(1, payer.members.len() as u64);
        for member in &payer.members {
            let spent = day.share_of(*member);
            *spent = *spent + share(actual) - share(counted);
        }
    }

    pub fn count_call(&mut self, date: NaiveDate, purpose: Purpose, tokens: Tokens) {
        let totals = self.day(date).purposes.entry(purpose).or_default();
        totals.calls += 1;
        totals.tokens += tokens;
    }

    /// Each purpose's totals, for each day from `first` to `last`.
    pub fn totals(
        &self,
        first: NaiveDate,
        last: NaiveDate,
    ) -> impl Iterator<Item = (&Purpose, &Totals)> {
        self.days.range(first..=last).flat_map(|(_, day)| &day.purposes)
    }

    pub fn spent(&self, first: NaiveDate, last: NaiveDate) -> Usd {
        self.totals(first, last).map(|(_, totals)| totals.usd).sum()
    }

    fn day(&mut self, date: NaiveDate) -> &mut Day {
        if !self.days.contains_key(&date) {
            self.days.retain(|kept, _| *kept > date - DAYS_KEPT);
            self.days.range_mut(..date).for_each(|(_, day)| day.members.clear());
        }
        self.days.entry(date).or_default()
    }
}

impl Day {
    /// The file is written before each call, so it must stay small. In a full list, a newcomer
    /// takes over the smallest share, so that no count is too low.
    fn share_of(&mut self, member: UserId) -> &mut Usd {
        let is_full = self.members.len() >= SHARES_KEPT && !self.members.contains_key(&member);
        let smallest = is_full.then(|| self.members.iter().min_by_key(|(_, spent)| **spent));
        let inherited =
            smallest.flatten().map(|(id, _)| *id).and_then(|id| self.members.remove(&id));
        self.members.entry(member).or_insert(inherited.unwrap_or_default())
    }
}

impl Document for DailyTotals {
    const FILE: &'static str = "spending.json";
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: Budget = Budget { daily: Some(Usd::cents(100)), monthly: Some(Usd::cents(150)) };

    fn payer(members: &[u64]) -> Payer {
        Payer {
            purpose: Purpose::Conversation,
            members: members.iter().copied().map(UserId::new).collect(),
        }
    }

    fn date(text: &str) -> NaiveDate {
        text.parse().unwrap()
    }

    #[test]
    fn each_ceiling_holds_until_its_period_ends() {
        let mut daily_totals = DailyTotals::default();
        let reached = |daily_totals: &DailyTotals, day, who| {
            daily_totals.ceiling_reached(BUDGET, date(day), &payer(who))
        };
        daily_totals.correct(date("2026-01-30"), &payer(&[1]), Usd::ZERO, Usd::cents(49));
        assert_eq!(reached(&daily_totals, "2026-01-30", &[1]), None);
        daily_totals.correct(date("2026-01-30"), &payer(&[1, 2]), Usd::ZERO, Usd::cents(2));
        assert_eq!(reached(&daily_totals, "2026-01-30", &[1]), Some(Ceiling::MemberShare));
        assert_eq!(reached(&daily_totals, "2026-01-30", &[2]), None);
        daily_totals.correct(date("2026-01-30"), &payer(&[]), Usd::ZERO, Usd::cents(49));
        assert_eq!(reached(&daily_totals, "2026-01-30", &[2]), Some(Ceiling::Day));
        assert_eq!(reached(&daily_totals, "2026-01-31", &[1]), None);
        daily_totals.correct(date("2026-01-31"), &payer(&[]), Usd::ZERO, Usd::cents(50));
        assert_eq!(reached(&daily_totals, "2026-01-31", &[2]), Some(Ceiling::Month));
        assert_eq!(reached(&daily_totals, "2026-02-01", &[1]), None);
    }

    #[test]
    fn settling_replaces_the_estimate_and_survives_a_round_trip() {
        let (mut daily_totals, day) = (DailyTotals::default(), date("2026-01-30"));
        daily_totals.correct(day, &payer(&[1]), Usd::ZERO, Usd::cents(90));
        daily_totals.correct(day, &payer(&[1]), Usd::cents(90), Usd::from(0.012_345_678));
        let daily_totals: DailyTotals =
            serde_json::from_slice(&serde_json::to_vec(&daily_totals).unwrap()).unwrap();
        assert_eq!(daily_totals.spent(day, day), Usd::from(0.012_345_678));
        assert_eq!(daily_totals.ceiling_reached(BUDGET, day, &payer(&[1])), None);
    }

    #[test]
    fn in_a_crowd_the_shares_stay_few_and_a_heavy_spender_is_still_stopped() {
        let (mut daily_totals, day) = (DailyTotals::default(), date("2026-01-30"));
        for passer_by in 2..1003 {
            daily_totals.correct(day, &payer(&[passer_by]), Usd::ZERO, Usd::from(0.0004));
            daily_totals.correct(day, &payer(&[1]), Usd::ZERO, Usd::from(0.0005));
        }
        assert_eq!(daily_totals.days[&day].members.len(), SHARES_KEPT);
        assert_eq!(
            daily_totals.ceiling_reached(BUDGET, day, &payer(&[1])),
            Some(Ceiling::MemberShare)
        );
        assert_eq!(daily_totals.ceiling_reached(BUDGET, day, &payer(&[1002])), None);
    }

    #[test]
    fn old_days_and_yesterdays_members_are_dropped() {
        let mut daily_totals = DailyTotals::default();
        for day in ["2026-01-01", "2026-03-09", "2026-03-10"] {
            daily_totals.correct(date(day), &payer(&[1]), Usd::ZERO, Usd::cents(1));
        }
        assert_eq!(
            daily_totals.days.values().map(|day| day.members.len()).collect::<Vec<_>>(),
            [0, 1]
        );
    }
}
