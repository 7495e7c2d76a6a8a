//! Counts each member's messages by the minute.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};

use crate::{chat::Message, util::UserId};

const MINUTE: TimeDelta = TimeDelta::minutes(1);

/// A member's minute starts with their first message in it.
#[derive(Default)]
pub struct RateLimiter(HashMap<UserId, (DateTime<Utc>, usize)>);

#[derive(Debug, PartialEq)]
pub enum RateVerdict {
    Within,
    /// The moment to tell the member.
    JustOver,
    Over,
}

impl RateLimiter {
    /// Counts a message only if it is within the limit, so that the member is still told in time.
    pub fn has_room(&mut self, message: &Message, limit: usize) -> bool {
        let is_full = |(start, count): &(DateTime<Utc>, usize)| {
            message.sent_at - *start < MINUTE && *count >= limit
        };
        !self.0.get(&message.author.id).is_some_and(is_full)
            && self.count(message, limit) == RateVerdict::Within
    }

    /// By the time of sending, so that messages which are caught up on at once are no flood.
    pub fn count(&mut self, message: &Message, limit: usize) -> RateVerdict {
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
            0 => RateVerdict::Within,
            1 => RateVerdict::JustOver,
            _ => RateVerdict::Over,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::fixtures::*;

    #[test]
    fn a_new_minute_starts_afresh_and_quiet_members_are_forgotten() {
        let (mut rate_limit, mut message) = (RateLimiter::default(), message(1, bob(), "hi"));
        assert_eq!(
            [(); 2].map(|()| rate_limit.count(&message, 1)),
            [RateVerdict::Within, RateVerdict::JustOver]
        );
        for member in [bob().id.get()].into_iter().chain(100..1000) {
            (message.author.id, message.sent_at) = (UserId::new(member), message.sent_at + MINUTE);
            assert_eq!(rate_limit.count(&message, 1), RateVerdict::Within);
        }
        assert!(rate_limit.0.len() < 10);
    }
}
