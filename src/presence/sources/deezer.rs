//! The tracks of Deezer playlists: <https://developers.deezer.com/api/playlist>.

use std::collections::BTreeMap;

use anyhow::Context;
use serde_json::Value;

use super::{Sources, count, explanation, fetch, text};
use crate::{presence::status::Track, util::http};

const TRACKS_PER_PLAYLIST: usize = 100;
const USUAL_SECONDS: u32 = 180;
const LONGEST_SECONDS: u32 = 3600;

impl Sources {
    pub(super) async fn tracks(&self) -> anyhow::Result<Vec<Track>> {
        let origin = http::origin(self.settings.deezer_url.as_ref(), "https://api.deezer.com");
        let mut tracks = BTreeMap::new();
        for playlist in &self.settings.playlists {
            let url = format!("{origin}/playlist/{playlist}/tracks?limit={TRACKS_PER_PLAYLIST}");
            let answer: Value = fetch(None, || self.http.get(&url)).await?;
            // Deezer reports its errors with a 200.
            let listed = answer["data"].as_array().filter(|_| answer.get("error").is_none());
            let listed = listed.with_context(|| {
                format!("playlist {playlist} cannot be read: {}", explanation(&answer))
            })?;
            tracks.extend(listed.iter().take(TRACKS_PER_PLAYLIST).filter_map(track));
        }
        Ok(tracks.into_values().collect())
    }
}

fn track(json: &Value) -> Option<(i64, Track)> {
    let title = text(&json["title"])?;
    let artist = text(&json["artist"]["name"])?;
    let duration = count(&json["duration"]).unwrap_or(USUAL_SECONDS).min(LONGEST_SECONDS);
    Some((json["id"].as_i64()?, Track { title, artist, duration }))
}
