//! Whether the bot may start a conversation, and the record of when it did.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::schedule::delta;
use crate::{
    chat::{Kind, Message},
    config::PresenceSettings,
    storage::{Document, Format},
    util::{MessageId, clock},
};

pub const MESSAGES_READ: usize = 50;
const QUIET_SECONDS: f64 = 3.0 * 3600.0;
const PERIOD: TimeDelta = TimeDelta::hours(24);

/// Oldest first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Started(Vec<Opening>);

#[derive(Debug, Serialize, Deserialize)]
struct Opening {
    id: MessageId,
    #[serde(serialize_with = "clock::with_offset")]
    date: DateTime<Utc>,
}

impl Started {
    /// Within the daily cap, in a quiet channel, and never twice without a member in between.
    pub fn allows(
        &self,
        latest: &[Message],
        now: DateTime<Utc>,
        settings: &PresenceSettings,
    ) -> bool {
        let member = latest.iter().rfind(|it| it.kind == Kind::Talk && !it.author.is_bot);
        self.0.iter().filter(|it| now - it.date < PERIOD).count() < settings.spontaneous_per_day
            && member.is_none_or(|it| now - it.sent_at >= delta(QUIET_SECONDS / settings.speed))
            && self.0.last().is_none_or(|last| member.is_some_and(|it| it.id > last.id))
    }

    /// Counted before it is written, so that a crash cannot make the bot speak twice.
    pub fn begin(&mut self, now: DateTime<Utc>) {
        self.0.retain(|it| now - it.date < PERIOD);
        self.0.push(Opening { id: MessageId::at(now), date: now });
    }

    pub fn end(&mut self, posted: Option<MessageId>) {
        let begun = self.0.pop();
        self.0.extend(begun.zip(posted).map(|(begun, id)| Opening { id, ..begun }));
    }
}

impl Document for Started {
    const FILE: &'static str = "spontaneous_messages.json";
    const FORMAT: Format = Format::Unversioned;
    const IS_INDENTED: bool = true;
}
