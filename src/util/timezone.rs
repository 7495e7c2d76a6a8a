//! The IANA time zones.

use chrono_tz::{TZ_VARIANTS, Tz};

/// The zone of this name, in any letter case.
pub fn timezone_named(name: &str) -> Option<Tz> {
    TZ_VARIANTS.iter().copied().find(|zone| zone.name().eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_matches_in_any_letter_case() {
        assert_eq!(timezone_named("europe/PARIS"), Some(Tz::Europe__Paris));
        assert_eq!(timezone_named("utc"), Some(Tz::UTC));
    }

    #[test]
    fn what_is_not_a_zone_is_refused() {
        for name in ["", "Paris", "Europe/", "Europe/Pâris", "Europe/Pariss"] {
            assert_eq!(timezone_named(name), None, "{name}");
        }
    }
}
