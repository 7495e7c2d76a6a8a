//! Which sheets each channel's prompt holds. They keep their places, so that the cache does too.

use std::{collections::HashMap, time::Duration};

use tokio::time::Instant;

use crate::util::{ChannelId, UserId};

pub const SHEETS_CACHED: usize = 5;
const CACHE_LIFE: Duration = Duration::from_secs(300);

/// The members whose sheets are in the cached part of each channel's prompt.
#[derive(Default)]
pub struct CachedSheets(HashMap<ChannelId, ChannelSheets>);

struct ChannelSheets {
    /// Each with the last time that they took part, in order of arrival.
    members: Vec<(UserId, Instant)>,
    last_turn: Instant,
}

impl CachedSheets {
    /// Adds the first few of `arriving`, and returns all whose sheets the channel's prompt holds.
    pub fn update(&mut self, channel: ChannelId, arriving: &[UserId], now: Instant) -> Vec<UserId> {
        self.0.retain(|_, sheets| now - sheets.last_turn < CACHE_LIFE);
        let sheets =
            self.0.entry(channel).or_insert(ChannelSheets { members: Vec::new(), last_turn: now });
        sheets.last_turn = now;
        let members = &mut sheets.members;
        let arriving = &arriving[..arriving.len().min(SHEETS_CACHED)];
        for id in arriving {
            match members.iter_mut().find(|(other, _)| other == id) {
                Some((_, active)) => *active = now,
                None => members.push((*id, now)),
            }
        }
        while members.len() > SHEETS_CACHED {
            let idlest =
                members.iter().min_by_key(|(id, active)| (arriving.contains(id), *active)).copied();
            members.retain(|member| Some(*member) != idlest);
        }
        members.iter().map(|(id, _)| *id).collect()
    }

    pub fn remove(&mut self, member: UserId) {
        for sheets in self.0.values_mut() {
            sheets.members.retain(|(id, _)| *id != member);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::fixtures::{GENERAL, HOME};

    #[test]
    fn order_of_arrival_holds_the_idlest_leaves_and_a_cold_cache_starts_afresh() {
        let mut cached_sheets = CachedSheets::default();
        let start = Instant::now();
        let mut update = |channel, arriving: &[u64], second| -> Vec<u64> {
            let arriving: Vec<_> = arriving.iter().copied().map(UserId::new).collect();
            let cached =
                cached_sheets.update(channel, &arriving, start + Duration::from_secs(second));
            cached.into_iter().map(UserId::get).collect()
        };
        assert_eq!(update(HOME, &[3, 1], 0), [3, 1]);
        assert_eq!(update(HOME, &[2, 4, 5, 3], 1), [3, 1, 2, 4, 5]);
        assert_eq!(update(HOME, &[6], 2), [3, 2, 4, 5, 6]);
        assert_eq!(update(GENERAL, &[1, 2, 3, 4, 5, 6, 7], 3), [1, 2, 3, 4, 5]);
        assert_eq!(update(HOME, &[], 301), [3, 2, 4, 5, 6]);
        assert_eq!(update(HOME, &[2], 601), [2]);
    }
}
