use chrono::{Datelike, Timelike};
use rand::{SeedableRng, rngs::StdRng};
use serde_json::json;

use super::{catalogue::Catalogue, schedule::Change, *};
use crate::{
    config,
    config::{PresenceSettings, StatusKind},
};

fn settings(lines: &str) -> PresenceSettings {
    config::settings_from(lines.as_bytes()).presence.unwrap()
}

fn catalogue() -> Catalogue {
    let tracks: Vec<_> =
        (0..30).map(|n| json!({"title": n.to_string(), "artist": "A", "duration": 200})).collect();
    let anime = json!([{"title": "Short", "episodes": 3, "duration": 24}, {"title": "Film", "episodes": 1, "duration": 100}]);
    serde_json::from_value(json!({"anime": anime, "music": tracks, "top_games": [1]})).unwrap()
}

fn time(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}

#[test]
fn a_year_with_restarts_keeps_the_variety_rule_and_every_night() {
    for (zone, start, end) in
        [("Europe/Paris", 2, 6), ("America/Santiago", 23, 1), ("Australia/Lord_Howe", 1, 5)]
    {
        let settings = settings(&format!("TIMEZONE={zone}\nPRESENCE_NIGHT={start}-{end}"));
        let timezone = settings.night.unwrap().timezone;
        let catalogue = catalogue();
        let mut schedule = Schedule::default();
        let mut random = StdRng::seed_from_u64(1);
        let mut now = time("2026-01-01T00:00:00Z");
        let mut kinds = Vec::new();
        let mut nights = std::collections::BTreeSet::new();
        let is_night = |at: DateTime<Utc>| {
            (start..end + if end < start { 24 } else { 0 })
                .any(|hour| hour % 24 == at.with_timezone(&timezone).hour())
        };
        while now.year() == 2026 {
            if schedule.advance(now, &settings) == Change::Over {
                let kind = draw::kind(&settings, &catalogue, &schedule.recent_kinds, &mut random);
                schedule.start(
                    draw::steps(kind, &catalogue, &schedule.status, &mut random),
                    now,
                    1.0,
                );
                if matches!(kind, StatusKind::Game | StatusKind::Thought) {
                    schedule.complete(Status::titled(kind, "x".to_owned()));
                }
                kinds.push(schedule.status.kind);
            }
            let next = schedule.next_change(now, &settings);
            let is_asleep = schedule.status.kind == StatusKind::Asleep;
            assert!(next > now);
            assert!(schedule.status.episode.is_none_or(|episode| (1..=3).contains(&episode)));
            assert_eq!(
                [now, next - TimeDelta::milliseconds(1)].map(is_night),
                [is_asleep; 2],
                "{zone} {now}"
            );
            if is_asleep {
                nights.insert(next);
            }
            if random.random_bool(0.02) {
                now += TimeDelta::seconds(random.random_range(0..3000));
                schedule = serde_json::from_slice(&serde_json::to_vec(&schedule).unwrap()).unwrap();
                schedule.resume(now, &settings);
            } else {
                now = next;
            }
        }
        assert!(
            kinds
                .windows(3)
                .all(|last| last[0] != last[1] && last[1] != last[2] && last[0] != last[2])
        );
        assert!(settings.weights.iter().all(|(kind, _)| kinds.contains(kind)));
        assert!((365..=366).contains(&nights.len()), "{zone} {}", nights.len());
    }
}

#[test]
fn after_a_restart_it_is_where_it_would_have_been() {
    let episode = |number| json!({"kind": "anime", "title": "A", "episode": number});
    let saved = json!({"saved_at": "2026-03-02T00:00:00+00:00", "status": episode(1), "step_end": "2026-03-02T00:10:00+00:00",
                       "program": [[episode(2), 1200.0], [episode(3), 1200.0], [episode(4), 1e99]]});
    for (now, lines, expected) in [
        ("00:09:59", "", (StatusKind::Anime, Some(1))),
        ("00:31:00", "", (StatusKind::Anime, Some(3))),
        ("00:31:00", "PRESENCE_WEIGHTS=anime=0", (StatusKind::Online, None)),
        ("01:00:00", "", (StatusKind::Asleep, None)),
        ("05:00:00", "", (StatusKind::Online, None)),
        ("05:00:00", "PRESENCE_NIGHT=off", (StatusKind::Anime, Some(4))),
    ] {
        let mut schedule: Schedule = serde_json::from_value(saved.clone()).unwrap();
        schedule.resume(time(&format!("2026-03-02T{now}Z")), &settings(lines));
        assert_eq!((schedule.status.kind, schedule.status.episode), expected, "{now} {lines}");
    }
}

#[test]
fn a_kind_is_not_drawn_without_its_list_and_repeats_only_when_nothing_else_is_left() {
    let mut random = StdRng::seed_from_u64(1);
    let only =
        settings("PRESENCE_WEIGHTS=musique=0,pensee=0,jeu=0,en_ligne=0,ne_pas_deranger=0,absent=0");
    assert_eq!(draw::kind(&only, &Catalogue::default(), &[], &mut random), StatusKind::Online);
    assert_eq!(
        draw::kind(&only, &catalogue(), &[StatusKind::Anime; 3], &mut random),
        StatusKind::Anime
    );
}

#[test]
fn the_last_four_activities_are_told_across_a_restart_and_for_a_day() {
    let start = time("2026-03-02T10:00:00Z");
    let mut schedule = Schedule::default();
    for (hour, title) in (0..).zip(["A", "B", "C", "D", "E"]) {
        let game = Status::titled(StatusKind::Game, title.to_owned());
        schedule.start(vec![(game, 3600.0)], start + TimeDelta::hours(hour), 1.0);
    }
    let mut schedule: Schedule = serde_json::from_value(json!(schedule)).unwrap();
    let now = time("2026-03-02T15:30:00Z");
    schedule.resume(now, &settings(""));
    let expected = "Earlier you were playing \"E\" (until 30 min ago); \
        before that, playing \"D\" (until 90 min ago); before that, playing \"C\" (until 2 h ago); \
        before that, playing \"B\" (until 3 h ago). Bring it up only if it fits.";
    assert_eq!(schedule.note(now).unwrap(), expected);
    assert_eq!(schedule.note(now + TimeDelta::days(1)), None);
}
