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
        let is_over = |start: DateTime<Utc>| (message.sent_at - start).abs() >= MINUTE;
        // Swept only when it would have to grow, so that a crowd does not slow each message.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, (start, _)| !is_over(*start));
        }
        let (start, count) = self.0.entry(message.author.id).or_insert((message.sent_at, 0));
        if is_over(*start) {
            (*start, *count) = (message.sent_at, 0);
        }
        *count += 1;
        match count.saturating_sub(limit) {
            0 => Verdict::Within,
            1 => Verdict::JustOver,
            _ => Verdict::Over,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::fixtures::*;

    #[test]
    fn a_new_minute_starts_afresh_and_quiet_members_are_forgotten() {
        let (mut pace, mut message) = (Pace::default(), message(1, bob(), "hi"));
        assert_eq!([(); 2].map(|()| pace.count(&message, 1)), [Verdict::Within, Verdict::JustOver]);
        for member in [bob().id.get()].into_iter().chain(100..1000) {
            (message.author.id, message.sent_at) = (UserId::new(member), message.sent_at + MINUTE);
            assert_eq!(pace.count(&message, 1), Verdict::Within);
        }
        assert!(pace.0.len() < 10);
    }
}
