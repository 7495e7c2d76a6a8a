//! The ledger that every paid call goes through.
//!
//! An estimate is on disk before the call starts and is corrected after it, so a crash or a broken
//! call can only make the count too high.

mod book;

use std::sync::Arc;

use chrono::NaiveDate;
use chrono_tz::Tz;

pub use book::{Ceiling, Payer, Purpose, Tokens};

use crate::{
    config::Budget,
    storage::{self, DataFolder, FileError, Store},
    values::{Usd, clock},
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

    /// Counts `estimate` as spent, unless a ceiling has been reached.
    pub async fn reserve<'a>(
        &'a self,
        payer: &'a Payer,
        estimate: Usd,
    ) -> Result<Reservation<'a>, Ceiling> {
        let day = self.today();
        if let Some(ceiling) = self.book.read(|book| book.ceiling_reached(self.budget, day, payer))
        {
            return Err(ceiling);
        }
        self.book.update(|book| book.correct(day, payer, Usd::ZERO, estimate));
        self.book.save().await;
        Ok(Reservation { ledger: self, payer, day, estimate })
    }

    pub async fn save(&self) {
        self.book.save().await;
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
    }

    /// For a call that the service refused or never received.
    pub fn cancel(self) {
        self.ledger
            .book
            .update(|book| book.correct(self.day, self.payer, self.estimate, Usd::ZERO));
    }
}
