//! Which sheets each channel's prompt holds. They keep their places, so that the cache does too.

use std::{collections::HashMap, time::Duration};

use tokio::time::Instant;

use crate::util::{ChannelId, UserId};

pub const SHEETS_CACHED: usize = 5;
const CACHE_LIFE: Duration = Duration::from_secs(300);

/// Each member with the last time that they took part, in order of arrival.
#[derive(Default)]
pub struct CachedSheets(HashMap<ChannelId, ChannelSheets>);

struct ChannelSheets {
    cached: Vec<(UserId, Instant)>,
    last_turn: Instant,
}

impl CachedSheets {
    /// Seats the first of `arriving`, and returns all who are seated.
    pub fn take(&mut self, channel: ChannelId, arriving: &[UserId], now: Instant) -> Vec<UserId> {
        self.0.retain(|_, room| now - room.last_turn < CACHE_LIFE);
        let room =
            self.0.entry(channel).or_insert(ChannelSheets { cached: Vec::new(), last_turn: now });
        room.last_turn = now;
        let (cached, arriving) = (&mut room.cached, &arriving[..arriving.len().min(SHEETS_CACHED)]);
        for id in arriving {
            match cached.iter_mut().find(|(other, _)| other == id) {
                Some((_, active)) => *active = now,
                None => cached.push((*id, now)),
            }
        }
        while cached.len() > SHEETS_CACHED {
            let idlest =
                cached.iter().min_by_key(|(id, active)| (arriving.contains(id), *active)).copied();
            cached.retain(|seat| Some(*seat) != idlest);
        }
        cached.iter().map(|(id, _)| *id).collect()
    }

    pub fn remove(&mut self, member: UserId) {
        self.0.values_mut().for_each(|room| room.cached.retain(|(id, _)| *id != member));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::fixtures::{GENERAL, HOME};

    #[test]
    fn order_of_arrival_holds_the_idlest_leaves_and_a_cold_cache_empties_the_room() {
        let (mut cached_sheets, start) = (CachedSheets::default(), Instant::now());
        let mut take = |channel, arriving: &[u64], second| -> Vec<u64> {
            let arriving: Vec<_> = arriving.iter().copied().map(UserId::new).collect();
            let cached =
                cached_sheets.take(channel, &arriving, start + Duration::from_secs(second));
            cached.into_iter().map(UserId::get).collect()
        };
        assert_eq!(take(HOME, &[3, 1], 0), [3, 1]);
        assert_eq!(take(HOME, &[2, 4, 5, 3], 1), [3, 1, 2, 4, 5]);
        assert_eq!(take(HOME, &[6], 2), [3, 2, 4, 5, 6]);
        assert_eq!(take(GENERAL, &[1, 2, 3, 4, 5, 6, 7], 3), [1, 2, 3, 4, 5]);
        assert_eq!(take(HOME, &[], 301), [3, 2, 4, 5, 6]);
        assert_eq!(take(HOME, &[2], 601), [2]);
    }
}
