//! The ledger that every paid call goes through.
//!
//! An estimate is on disk before the call starts and is corrected after it, so a crash or a broken
//! call can only make the count too high.

mod book;
mod report;

use std::{path::Path, sync::Arc};

use chrono::NaiveDate;
use chrono_tz::Tz;
use tracing::warn;

pub use book::{Ceiling, Payer, Purpose, Tokens};
pub use report::{Period, Report};

use crate::{
    config::Budget,
    storage::{self, DataFolder, FileError, Store},
    values::{Incident, Usd, clock},
};
use book::Book;

const FILE: &str = "spending.json";

#[derive(Clone)]
pub struct Ledger {
    book: Arc<Store<Book>>,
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
        let path = folder.file(FILE);
        let book = storage::load_versioned(&path, book::VERSION)?.unwrap_or_default();
        Ok(Self { book: Arc::new(Store::new(path, book)), budget, timezone })
    }

    /// A copy that is never saved, for use beside a running bot. Its ceilings still hold.
    pub fn detached(folder: &Path, budget: Budget, timezone: Tz) -> Self {
        let bytes = std::fs::read(folder.join(FILE)).unwrap_or_default();
        let book =
            storage::parse_versioned(&storage::encoding::decode_leniently(&bytes), book::VERSION);
        Self { book: Arc::new(Store::in_memory(book.unwrap_or_default())), budget, timezone }
    }

    /// What is wrong with the file. It changes nothing.
    pub fn inspect(folder: &Path) -> Option<FileError> {
        storage::inspect(&folder.join(FILE), |text| {
            storage::parse_versioned::<Book>(text, book::VERSION)
        })
    }

    pub fn ceiling_reached(&self, payer: &Payer) -> Option<Ceiling> {
        self.book.read(|book| book.ceiling_reached(self.budget, self.today(), payer))
    }

    pub fn report(&self) -> Report {
        self.book.read(|book| {
            Report::of(book, self.budget, clock::now().with_timezone(&self.timezone).naive_local())
        })
    }

    /// Counts `estimate` as spent, unless a ceiling has been reached.
    pub async fn reserve<'a>(
        &'a self,
        payer: &'a Payer,
        estimate: Usd,
    ) -> Result<Reservation<'a>, Ceiling> {
        let day = self.today();
        if let Some(ceiling) = self.ceiling_reached(payer) {
            return Err(ceiling);
        }
        self.book.update(|book| book.correct(day, payer, Usd::ZERO, estimate));
        self.book.save().await;
        Ok(Reservation { ledger: self, payer, day, estimate })
    }

    pub async fn save(&self) {
        self.book.save().await;
    }

    fn warn_near_ceilings(&self) {
        let today = self.today();
        for (setting, limit, ceiling) in [
            ("DAILY_BUDGET_USD", self.budget.daily, Ceiling::Day),
            ("MONTHLY_BUDGET_USD", self.budget.monthly, Ceiling::Month),
        ] {
            let spent = self.book.read(|book| book.spent(ceiling.period_start(today), today));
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
        clock::now().with_timezone(&self.timezone).date_naive()
    }
}

impl Reservation<'_> {
    pub fn settle(self, cost: Usd, tokens: Tokens) {
        self.ledger.book.update(|book| {
            book.correct(self.day, self.payer, self.estimate, cost);
            book.count_call(self.day, self.payer.purpose, tokens);
        });
        self.ledger.warn_near_ceilings();
    }

    /// For a call that the service refused or never received.
    pub fn cancel(self) {
        self.ledger
            .book
            .update(|book| book.correct(self.day, self.payer, self.estimate, Usd::ZERO));
    }
}
