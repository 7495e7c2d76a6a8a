//! Counts each member's messages by the minute.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};

use crate::{chat::Message, values::UserId};

const MINUTE: TimeDelta = TimeDelta::minutes(1);

/// A member's minute starts with their first message in it.
#[derive(Default)]
pub struct Pace(HashMap<UserId, (DateTime<Utc>, usize)>);

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Within,
    /// The moment to tell the member.
    JustOver,
    Over,
}

impl Pace {
    /// Counts a message only if it is within the limit, so that the member is still told in time.
    pub fn has_room(&mut self, message: &Message, limit: usize) -> bool {
        let is_full = |(start, count): &(DateTime<Utc>, usize)| {
            message.sent_at - *start < MINUTE && *count >= limit
        };
        !self.0.get(&message.author.id).is_some_and(is_full)
            && self.count(message, limit) == Verdict::Within
    }

    /// By the time of sending, so that messages which are caught up on at once are no flood.
    pub fn count(&mut self, message: &Message, limit: usize) -> Verdict {
        self.0.retain(|_, (start, _)| (message.sent_at - *start).abs() < MINUTE);
        let (_, count) = self.0.entry(message.author.id).or_insert((message.sent_at, 0));
        *count += 1;
        match count.saturating_sub(limit) {
            0 => Verdict::Within,
            1 => Verdict::JustOver,
            _ => Verdict::Over,
        }
    }
}
