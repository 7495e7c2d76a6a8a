//! The settings of statuses, absences and nights.

use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::{
    ConversationSettings,
    reader::{Reader, is_off, parse_integer},
};
use crate::{
    locale::{Language, text},
    util::{ChannelId, Secret, Tz},
};

/// Deezer's charts for the world, France and Japan.
const PLAYLISTS: [u64; 3] = [3_155_776_842, 1_109_890_291, 1_362_508_955];

/// What the bot shows as its status, and when.
#[derive(Debug, Clone, PartialEq)]
pub struct PresenceSettings {
    pub weights: Vec<(StatusKind, u32)>,
    pub night: Option<Night>,
    /// Divides every duration but the night's.
    pub speed: f64,
    pub spontaneous_per_day: usize,
    pub sources: SourceSettings,
    pub home: ChannelId,
    pub language: Language,
}

/// Where the music, games and anime of its statuses come from.
#[derive(Debug, Clone, PartialEq)]
pub struct SourceSettings {
    pub playlists: Vec<u64>,
    pub steam_key: Option<Secret>,
    pub anilist_url: Option<Url>,
    pub deezer_url: Option<Url>,
    pub steam_store_url: Option<Url>,
    pub steam_api_url: Option<Url>,
}

/// From one whole hour to another, which is excluded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Night {
    pub start: u32,
    pub end: u32,
    pub timezone: Tz,
}

/// Named in French in the settings and on disk.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum StatusKind {
    #[serde(rename = "anime")]
    Anime,
    #[serde(rename = "musique")]
    Music,
    #[serde(rename = "pensee")]
    Thought,
    #[serde(rename = "jeu")]
    Game,
    #[default]
    #[serde(rename = "en_ligne")]
    Online,
    #[serde(rename = "ne_pas_deranger")]
    Busy,
    #[serde(rename = "absent")]
    Away,
    #[serde(rename = "nuit")]
    Asleep,
}

const WEIGHTS: [(StatusKind, u32); 7] = [
    (StatusKind::Anime, 20),
    (StatusKind::Music, 20),
    (StatusKind::Thought, 10),
    (StatusKind::Game, 20),
    (StatusKind::Online, 20),
    (StatusKind::Busy, 5),
    (StatusKind::Away, 5),
];

impl PresenceSettings {
    /// `None` when presence is off.
    pub(super) fn read(reader: &mut Reader, conversation: &ConversationSettings) -> Option<Self> {
        let timezone = conversation.timezone;
        let night = reader.parsed(
            "PRESENCE_NIGHT",
            |language| text!(language, "expected-night"),
            parse_night,
        );
        let playlists = reader.list("DEEZER_PLAYLISTS", "expected-numbers", |id| id.parse().ok());
        let speed = reader.parsed(
            "PRESENCE_SPEED",
            |language| text!(language, "expected-speed"),
            |value| {
                value.replace(',', ".").parse().ok().filter(|speed| *speed > 0.0 && *speed <= 100.0)
            },
        );
        let settings = Self {
            weights: read_weights(reader),
            night: night.unwrap_or(Some((2, 6))).map(|(start, end)| Night { start, end, timezone }),
            speed: speed.unwrap_or(1.0),
            spontaneous_per_day: reader.integer("SPONTANEOUS_PER_DAY", 0..=10).unwrap_or(0),
            sources: SourceSettings {
                playlists: if playlists.is_empty() { PLAYLISTS.into() } else { playlists },
                steam_key: reader.secret("STEAM_API_KEY"),
                anilist_url: reader.url("ANILIST_API_URL"),
                deezer_url: reader.url("DEEZER_API_URL"),
                steam_store_url: reader.url("STEAM_STORE_URL"),
                steam_api_url: reader.url("STEAM_API_URL"),
            },
            home: conversation.home,
            language: conversation.language,
        };
        let is_on = reader.switch("PRESENCE").unwrap_or(true);
        if !is_on && settings.spontaneous_per_day > 0 {
            reader.warn_needs("SPONTANEOUS_PER_DAY", "PRESENCE=on");
        }
        is_on.then_some(settings)
    }

    pub fn weight(&self, kind: StatusKind) -> u32 {
        self.weights.iter().find(|(other, _)| *other == kind).map_or(0, |(_, weight)| *weight)
    }
}

/// A kind that is left out keeps its default.
fn read_weights(reader: &mut Reader) -> Vec<(StatusKind, u32)> {
    let mut repeats = false;
    let weights = reader.parsed(
        "PRESENCE_WEIGHTS",
        |language| text!(language, "expected-weights"),
        |value| {
            let mut weights = WEIGHTS.to_vec();
            let mut named = Vec::new();
            for item in value.split([',', ';']).filter(|item| !item.trim().is_empty()) {
                let (name, weight) = item.split_once('=')?;
                let name = serde_json::Value::from(name.trim().to_lowercase().replace('é', "e"));
                let kind = StatusKind::deserialize(name).ok()?;
                weights.iter_mut().find(|(other, _)| *other == kind)?.1 =
                    parse_integer(weight)?.try_into().ok()?;
                repeats |= named.contains(&kind);
                named.push(kind);
            }
            weights.iter().any(|(_, weight)| *weight > 0).then_some(weights)
        },
    );
    if repeats {
        reader.findings.warnings.push(text!(reader.language, "setting-repeated-weight"));
    }
    weights.unwrap_or(WEIGHTS.into())
}

fn parse_night(value: &str) -> Option<Option<(u32, u32)>> {
    if is_off(value) {
        return Some(None);
    }
    let hour = |text: &str| {
        text.trim().trim_end_matches(['h', 'H']).parse().ok().filter(|hour| *hour < 24)
    };
    let (start, end) = value.split_once(['-', '–'])?;
    let start = hour(start)?;
    let end = hour(end)?;
    (start != end).then_some(Some((start, end)))
}
