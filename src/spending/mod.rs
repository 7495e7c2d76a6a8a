//! The ledger that every paid call goes through.
//!
//! An estimate is on disk before the call starts and is corrected after it, so a crash can only
//! make the count too high.

mod call;
mod daily_totals;
mod report;
#[cfg(test)]
mod tests;

use std::{path::Path, sync::Arc};

pub use call::{Ceiling, Payer, Purpose, Tokens};
use chrono::{NaiveDate, NaiveDateTime};
use daily_totals::DailyTotals;
pub use report::{Period, Report};
use tokio::sync::watch;
use tracing::{error, warn};

use crate::{
    config::Budget,
    storage::{self, DataFolder, Document, FileError, Store},
    util::{Current, Incident, Tz, Usd, UserId, clock},
};

/// The count of what is spent, which lets a call start or stops it. Copies share everything.
#[derive(Clone)]
pub struct Ledger {
    daily_totals: Arc<Store<DailyTotals>>,
    limits: Current<Limits>,
    /// The estimates that may yet come down. Amounts change only under this lock.
    under_way: watch::Sender<Vec<CallUnderWay>>,
}

/// The ceilings, and the time zone in which their days start.
struct Limits {
    budget: Budget,
    timezone: Tz,
    /// A new zone waits until it has the same date, or it would start a new day's budget.
    next_timezone: Option<Tz>,
}

#[derive(Clone, PartialEq)]
struct CallUnderWay {
    day: NaiveDate,
    payer: Payer,
    estimate: Usd,
}

/// An estimate that stays in the ledger unless it is settled or cancelled.
#[must_use]
pub struct Reservation<'a> {
    ledger: &'a Ledger,
    call: CallUnderWay,
    /// What the call counts for once this is dropped.
    cost: Usd,
}

impl Ledger {
    /// A damaged file is copied to a dated name, then replaced with what can be read of it.
    pub fn open(folder: &DataFolder, budget: Budget, timezone: Tz) -> Result<Self, FileError> {
        let limits = Limits { budget, timezone, next_timezone: None };
        let today = limits.now().date();
        let path = folder.file(DailyTotals::FILE);
        let bytes = storage::read_if_present(&path).map_err(FileError::at(&path))?;
        let store = match storage::inspect_at::<DailyTotals>(&path) {
            None => folder.store::<DailyTotals>()?,
            Some(damage) => {
                error!("{damage}; it is damaged, and is copied to a dated name");
                // The file stays where it is, so that a crash here leaves it damaged, not missing.
                if let Err(cause) = storage::back_up(&path, "corrompu") {
                    error!("the copy failed: {cause}");
                }
                let text = text_of(&bytes.unwrap_or_default());
                let store = Store::new(path.clone(), DailyTotals::default());
                store.update(|totals| *totals = DailyTotals::recovered(&text, today));
                Arc::new(store)
            }
        };
        let has_ceiling = budget.daily.is_some() || budget.monthly.is_some();
        if has_ceiling && store.read(|totals| totals.is_incomplete(today)) {
            error!(
                "today's budget counts as spent, because {} was damaged: to clear that, stop the bot, then restore or delete the file",
                path.display()
            );
            Incident::SpendingUnknown { path, day: today.to_string() }.open();
        }
        Ok(Self::new(store, limits))
    }

    /// A copy that is never saved, for use beside a running bot. Its ceilings still hold.
    pub fn detached(folder: &Path, budget: Budget, timezone: Tz) -> Self {
        let limits = Limits { budget, timezone, next_timezone: None };
        let today = limits.now().date();
        let path = folder.join(DailyTotals::FILE);
        let totals = match storage::read_if_present(&path) {
            Ok(None) => DailyTotals::default(),
            Ok(Some(bytes)) => {
                let text = text_of(&bytes);
                match storage::parse(&text, &path) {
                    Ok(parsed) => parsed.document,
                    Err(_) => DailyTotals::recovered(&text, today),
                }
            }
            Err(_) => DailyTotals::recovered("", today),
        };
        Self::new(Arc::new(Store::in_memory(totals)), limits)
    }

    fn new(daily_totals: Arc<Store<DailyTotals>>, limits: Limits) -> Self {
        Self { daily_totals, limits: Current::new(limits), under_way: watch::Sender::default() }
    }

    /// They hold from the next call, for every copy of this ledger.
    pub fn set_limits(&self, budget: Budget, timezone: Tz) {
        let former = self.limits.get();
        self.limits.set(Limits {
            budget,
            timezone: former.timezone,
            next_timezone: Some(timezone),
        });
        self.take_next_timezone();
        let open = Incident::watch().borrow().clone();
        for incident in open {
            if let Incident::Budget { limit, .. } = incident
                && ![budget.daily, budget.monthly].contains(&Some(limit))
            {
                incident.close();
            }
        }
        // Calls that wait look again.
        self.under_way.send_modify(|_| {});
    }

    /// What is wrong with the file. It changes nothing.
    pub fn inspect(folder: &Path) -> Option<FileError> {
        storage::inspect_in::<DailyTotals>(folder)
    }

    /// Goes by the calls that are over: the estimate of one under way is too high to refuse on.
    pub fn ceiling_reached(&self, payer: &Payer) -> Option<Ceiling> {
        let today = self.today();
        let settled = self.settled_totals(&self.under_way.borrow());
        settled.ceiling_reached(self.limits.get().budget, today, payer)
    }

    pub fn report(&self) -> Report {
        let limits = self.limits.get();
        let settled = self.settled_totals(&self.under_way.borrow());
        Report::of(&settled, limits.budget, limits.now())
    }

    /// Whether today counts as spent only because the file could not be read.
    pub fn is_today_unknown(&self) -> bool {
        let today = self.today();
        self.daily_totals.read(|totals| totals.is_incomplete(today))
    }

    /// Drops the member's shares, today's once the day is over. Says whether that is on disk.
    pub async fn forget(&self, member: UserId) -> bool {
        let today = self.today();
        let budget = self.limits.get().budget;
        self.daily_totals.update(|totals| totals.forget(member, budget, today));
        self.daily_totals.save().await
    }

    /// Counts `estimate` as spent, unless a ceiling has been reached. If only the estimates of
    /// other calls reach it, this waits for those calls, each of which has its own deadline.
    pub async fn reserve(&self, payer: &Payer, estimate: Usd) -> Result<Reservation<'_>, Ceiling> {
        let mut changes = self.under_way.subscribe();
        loop {
            if let Some(ceiling) = self.ceiling_reached(payer) {
                return Err(ceiling);
            }
            let call = CallUnderWay { day: self.today(), payer: payer.clone(), estimate };
            if self.start_if_there_is_room(&call) {
                // Free until it is handed over: a caller that gives up here has sent nothing.
                let mut reservation = Reservation { ledger: self, call, cost: Usd::ZERO };
                self.daily_totals.save().await;
                reservation.cost = estimate;
                return Ok(reservation);
            }
            let _ = changes.changed().await;
        }
    }

    pub async fn save(&self) {
        self.daily_totals.save().await;
    }

    fn start_if_there_is_room(&self, call: &CallUnderWay) -> bool {
        let budget = self.limits.get().budget;
        self.under_way.send_if_modified(|under_way| {
            self.daily_totals.update_if(|totals| {
                if totals.ceiling_reached(budget, call.day, &call.payer).is_some() {
                    return false;
                }
                totals.correct(call.day, &call.payer, Usd::ZERO, call.estimate);
                under_way.push(call.clone());
                true
            })
        })
    }

    fn settled_totals(&self, under_way: &[CallUnderWay]) -> DailyTotals {
        let mut totals = self.daily_totals.read(DailyTotals::clone);
        for call in under_way {
            totals.correct(call.day, &call.payer, call.estimate, Usd::ZERO);
        }
        totals
    }

    fn warn_near_ceilings(&self) {
        let today = self.today();
        let budget = self.limits.get().budget;
        let settled = self.settled_totals(&self.under_way.borrow());
        for (setting, limit, ceiling, period_format) in [
            ("DAILY_BUDGET_USD", budget.daily, Ceiling::Day, "%Y-%m-%d"),
            ("MONTHLY_BUDGET_USD", budget.monthly, Ceiling::Month, "%Y-%m"),
        ] {
            let spent = settled.spent(ceiling.period_start(today), today);
            let period = today.format(period_format).to_string();
            if let Some(limit) = limit
                && spent >= limit.times(80, 100)
                && (Incident::Budget { setting, period, limit }).open()
            {
                warn!("80 % of {setting} is reached: ${spent} of ${limit}");
            }
        }
    }

    fn take_next_timezone(&self) {
        let limits = self.limits.get();
        if let Some(timezone) = limits.next_timezone
            && clock::now().with_timezone(&timezone).date_naive() == limits.now().date()
        {
            self.limits.set(Limits { budget: limits.budget, timezone, next_timezone: None });
        }
    }

    fn today(&self) -> NaiveDate {
        self.take_next_timezone();
        let today = self.limits.get().now().date();
        self.daily_totals.update_if(|totals| totals.observe_date(today));
        today
    }
}

impl Limits {
    fn now(&self) -> NaiveDateTime {
        clock::now().with_timezone(&self.timezone).naive_local()
    }
}

impl Reservation<'_> {
    pub fn settle(mut self, cost: Usd, tokens: Tokens) {
        self.cost = cost;
        let CallUnderWay { day, payer, .. } = &self.call;
        self.ledger.daily_totals.update(|totals| totals.count_call(*day, payer.purpose, tokens));
    }

    /// For a call that the service refused or never answered.
    pub fn cancel(mut self) {
        self.cost = Usd::ZERO;
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let CallUnderWay { day, payer, estimate } = &self.call;
        self.ledger.under_way.send_modify(|under_way| {
            self.ledger
                .daily_totals
                .update(|totals| totals.correct(*day, payer, *estimate, self.cost));
            if let Some(place) = under_way.iter().position(|call| *call == self.call) {
                under_way.swap_remove(place);
            }
        });
        // Nobody is talking during a renewal, so the warning can wait for the next call.
        if payer.purpose != Purpose::Renewal {
            self.ledger.warn_near_ceilings();
        }
    }
}

/// Stray bytes are no reason to lose the amounts around them.
fn text_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
