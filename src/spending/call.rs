//! Who pays for a call, what it used, and what can stop it.

use std::ops::AddAssign;

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use crate::util::UserId;

/// What a call is for, and who asked: its cost is shared equally among them.
#[derive(Debug, Clone, PartialEq)]
pub struct Payer {
    pub purpose: Purpose,
    pub members: Vec<UserId>,
}

/// The kind of work that a call pays for.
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

/// A limit on spending that has been reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error, Serialize, Deserialize)]
pub enum Ceiling {
    #[error("MONTHLY_BUDGET_USD is spent")]
    Month,
    #[error("DAILY_BUDGET_USD is spent")]
    Day,
    #[error("the member has used half of DAILY_BUDGET_USD")]
    MemberShare,
}

/// The counts by which a call to the model is billed.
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
