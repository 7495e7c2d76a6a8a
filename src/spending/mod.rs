//! The ledger that every paid call goes through.
//!
//! An estimate is on disk before the call starts and is corrected after it, so a crash or a broken
//! call can only make the count too high.

mod daily_totals;
mod report;

use std::{path::Path, sync::Arc};

use chrono::NaiveDate;
use daily_totals::DailyTotals;
pub use daily_totals::{Ceiling, Payer, Purpose, Tokens};
pub use report::{Period, Report};
use tokio::sync::watch;
use tracing::warn;

use crate::{
    config::Budget,
    storage::{self, DataFolder, Document, FileError, Store},
    util::{Current, Incident, Tz, Usd, clock},
};

#[derive(Clone)]
pub struct Ledger {
    daily_totals: Arc<Store<DailyTotals>>,
    limits: Current<Limits>,
    /// Calls whose estimate may yet come down.
    under_way: watch::Sender<usize>,
}

/// The ceilings, and the time zone in which their days start.
struct Limits {
    budget: Budget,
    timezone: Tz,
}

/// An estimate that stays in the ledger unless it is settled or cancelled.
#[must_use]
pub struct Reservation<'a> {
    ledger: &'a Ledger,
    payer: &'a Payer,
    day: NaiveDate,
    estimate: Usd,
}

impl Ledger {
    pub fn open(folder: &DataFolder, budget: Budget, timezone: Tz) -> Result<Self, FileError> {
        Ok(Self::new(folder.store()?, Limits { budget, timezone }))
    }

    fn new(daily_totals: Arc<Store<DailyTotals>>, limits: Limits) -> Self {
        Self { daily_totals, limits: Current::new(limits), under_way: watch::Sender::default() }
    }

    /// They hold from the next call, for every copy of this ledger.
    pub fn set_limits(&self, budget: Budget, timezone: Tz) {
        self.limits.set(Limits { budget, timezone });
    }

    /// A copy that is never saved, for use beside a running bot. Its ceilings still hold.
    pub fn detached(folder: &Path, budget: Budget, timezone: Tz) -> Self {
        let path = folder.join(DailyTotals::FILE);
        let bytes = std::fs::read(&path).unwrap_or_default();
        let text = storage::encoding::decode_unicode(&bytes).unwrap_or_default();
        let parsed = storage::parse(&text, &path);
        let daily_totals = parsed.map(|parsed| parsed.document).unwrap_or_default();
        Self::new(Arc::new(Store::in_memory(daily_totals)), Limits { budget, timezone })
    }

    /// What is wrong with the file. It changes nothing.
    pub fn inspect(folder: &Path) -> Option<FileError> {
        storage::inspect_in::<DailyTotals>(folder)
    }

    /// Only when it is certain: an estimate is always too high.
    pub fn ceiling_reached(&self, payer: &Payer) -> Option<Ceiling> {
        self.ceiling_in_the_way(payer).filter(|_| *self.under_way.borrow() == 0)
    }

    fn ceiling_in_the_way(&self, payer: &Payer) -> Option<Ceiling> {
        self.daily_totals.read(|daily_totals| {
            daily_totals.ceiling_reached(self.limits.get().budget, self.today(), payer)
        })
    }

    pub fn report(&self) -> Report {
        self.daily_totals.read(|daily_totals| {
            Report::of(
                daily_totals,
                self.limits.get().budget,
                clock::now().with_timezone(&self.limits.get().timezone).naive_local(),
            )
        })
    }

    /// Counts `estimate` as spent, unless a ceiling has been reached.
    pub async fn reserve<'a>(
        &'a self,
        payer: &'a Payer,
        estimate: Usd,
    ) -> Result<Reservation<'a>, Ceiling> {
        let mut under_way = self.under_way.subscribe();
        while let Some(ceiling) = self.ceiling_in_the_way(payer) {
            // Each of those calls has its own deadline.
            if *under_way.borrow_and_update() == 0 || under_way.changed().await.is_err() {
                return Err(ceiling);
            }
        }
        let day = self.today();
        self.under_way.send_modify(|count| *count += 1);
        let reservation = Reservation { ledger: self, payer, day, estimate };
        self.daily_totals
            .update(|daily_totals| daily_totals.correct(day, payer, Usd::ZERO, estimate));
        self.daily_totals.save().await;
        Ok(reservation)
    }

    pub async fn save(&self) {
        self.daily_totals.save().await;
    }

    fn warn_near_ceilings(&self) {
        let today = self.today();
        for (setting, limit, ceiling) in [
            ("DAILY_BUDGET_USD", self.limits.get().budget.daily, Ceiling::Day),
            ("MONTHLY_BUDGET_USD", self.limits.get().budget.monthly, Ceiling::Month),
        ] {
            let spent = self
                .daily_totals
                .read(|daily_totals| daily_totals.spent(ceiling.period_start(today), today));
            let period = today
                .format(if ceiling == Ceiling::Month { "%Y-%m" } else { "%Y-%m-%d" })
                .to_string();
            if let Some(limit) = limit
                && spent >= limit.times(80, 100)
                && (Incident::Budget { setting, period }).open()
            {
                warn!("80 % of {setting} is reached: ${spent} of ${limit}");
            }
        }
    }

    fn today(&self) -> NaiveDate {
        clock::now().with_timezone(&self.limits.get().timezone).date_naive()
    }
}

impl Reservation<'_> {
    pub fn settle(self, cost: Usd, tokens: Tokens) {
        self.ledger.daily_totals.update(|daily_totals| {
            daily_totals.correct(self.day, self.payer, self.estimate, cost);
            daily_totals.count_call(self.day, self.payer.purpose, tokens);
        });
    }

    /// For a call that the service refused or never received.
    pub fn cancel(self) {
        self.ledger.daily_totals.update(|daily_totals| {
            daily_totals.correct(self.day, self.payer, self.estimate, Usd::ZERO)
        });
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.ledger.under_way.send_modify(|count| *count -= 1);
        self.ledger.warn_near_ceilings();
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_estimate_makes_the_next_call_wait_and_refuses_it_only_if_it_stands() {
        let budget = Budget { daily: Some(Usd::cents(5)), monthly: None };
        let ledger = Ledger::detached(Path::new("none"), budget, Tz::UTC);
        let payer = Payer { purpose: Purpose::Status, members: Vec::new() };
        let first = ledger.reserve(&payer, Usd::cents(9)).await.unwrap();
        let mut second = Box::pin(ledger.reserve(&payer, Usd::cents(9)));
        assert!((&mut second).now_or_never().is_none() && ledger.ceiling_reached(&payer).is_none());
        first.settle(Usd::cents(1), Tokens::default());
        drop(second.await.unwrap());
        assert_eq!(ledger.reserve(&payer, Usd::ZERO).await.err(), Some(Ceiling::Day));
    }
}
