//! The IANA time zones, for chrono.
//!
//! chrono-tz would do this, but its tables are full of pointers, which the loader has to write at
//! each start: they stay in memory whichever zone is used.

use std::fmt;

use chrono::{
    FixedOffset, MappedLocalTime, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeZone, Utc,
};
use tz::TimeZoneRef;
use tzdb_data::time_zone;

/// In seconds. No offset is this large, and no zone changes twice in twice this time.
const DAY: i64 = 86_400;

#[derive(Clone, Copy, PartialEq)]
pub struct Tz(&'static TimeZoneRef<'static>);

/// A zone's offset at some instant.
#[derive(Clone, Copy, Debug)]
pub struct TzOffset {
    zone: Tz,
    fixed: FixedOffset,
}

impl Tz {
    pub const PARIS: Self = Self(&time_zone::europe::PARIS);
    #[cfg(test)]
    pub const TOKYO: Self = Self(&time_zone::asia::TOKYO);
    #[cfg(test)]
    pub const UTC: Self = Self(&time_zone::UTC);

    /// In any case of letters.
    pub fn named(name: &str) -> Option<Self> {
        tzdb_data::find_tz(name.as_bytes()).map(Self)
    }

    fn offset_at(self, timestamp: i64) -> TzOffset {
        let found = self.0.find_local_time_type(timestamp).ok();
        let fixed = found.and_then(|it| FixedOffset::east_opt(it.ut_offset()));
        TzOffset { zone: self, fixed: fixed.unwrap_or(Utc.fix()) }
    }
}

impl TimeZone for Tz {
    type Offset = TzOffset;

    fn from_offset(offset: &TzOffset) -> Self {
        offset.zone
    }

    fn offset_from_local_datetime(&self, local: &NaiveDateTime) -> MappedLocalTime<TzOffset> {
        let local = local.and_utc().timestamp();
        let holds = |offset: &TzOffset| {
            self.offset_at(local - i64::from(offset.fixed.local_minus_utc())).fixed == offset.fixed
        };
        match [local - DAY, local + DAY].map(|near| Some(self.offset_at(near)).filter(holds)) {
            [Some(before), Some(after)] if before.fixed != after.fixed => {
                MappedLocalTime::Ambiguous(before, after)
            }
            [Some(offset), _] | [_, Some(offset)] => MappedLocalTime::Single(offset),
            [None, None] => MappedLocalTime::None,
        }
    }

    fn offset_from_utc_datetime(&self, utc: &NaiveDateTime) -> TzOffset {
        self.offset_at(utc.and_utc().timestamp())
    }

    fn offset_from_local_date(&self, local: &NaiveDate) -> MappedLocalTime<TzOffset> {
        self.offset_from_local_datetime(&local.and_time(NaiveTime::MIN))
    }

    fn offset_from_utc_date(&self, utc: &NaiveDate) -> TzOffset {
        self.offset_from_utc_datetime(&utc.and_time(NaiveTime::MIN))
    }
}

impl fmt::Debug for Tz {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let is_this = |name: &&&str| Self::named(name) == Some(*self);
        formatter.write_str(tzdb_data::TZ_NAMES.iter().find(is_this).unwrap_or(&"?"))
    }
}

impl Offset for TzOffset {
    fn fix(&self) -> FixedOffset {
        self.fixed
    }
}

impl fmt::Display for TzOffset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.fixed.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_time_comes_once_twice_or_never() {
        for (zone, local, expected) in [
            ("europe/paris", "2026-03-29T01:59:59", "+01:00"),
            ("Europe/Paris", "2026-03-29T02:00:00", ""),
            ("Europe/Paris", "2026-03-29T03:00:00", "+02:00"),
            ("Europe/Paris", "2026-10-25T01:59:59", "+02:00"),
            ("Europe/Paris", "2026-10-25T02:00:00", "+02:00 +01:00"),
            ("Europe/Paris", "2026-10-25T03:00:00", "+01:00"),
            ("Europe/Paris", "2150-07-01T12:00:00", "+02:00"),
            ("America/Montreal", "2026-11-01T01:30:00", "-04:00 -05:00"),
            ("Australia/Lord_Howe", "2026-04-05T01:45:00", "+11:00 +10:30"),
            ("Pacific/Apia", "2011-12-30T12:00:00", ""),
            ("UTC", "2026-01-01T00:00:00", "+00:00"),
        ] {
            let found = Tz::named(zone).unwrap().from_local_datetime(&local.parse().unwrap());
            let mut times: Vec<_> = found.earliest().into_iter().chain(found.latest()).collect();
            times.dedup();
            let offsets: Vec<_> = times.iter().map(|time| time.offset().to_string()).collect();
            assert_eq!(offsets.join(" "), expected, "{local} in {zone}");
        }
    }

    #[test]
    fn what_is_not_a_zone_is_refused() {
        for name in ["", "Paris", "Europe/", "Europe/Pâris", "Europe/Pariss"] {
            assert_eq!(Tz::named(name), None, "{name}");
        }
    }
}
