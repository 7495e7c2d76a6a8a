//! `health`: reads the heartbeat of a running bot.

use super::terminal::say;
use crate::{config::Settings, locale::text, storage::Heartbeat};

pub fn main(settings: &Settings) -> bool {
    let heartbeat = Heartbeat::read(settings.data_folder());
    let key = match heartbeat {
        Some(true) => "health-well",
        Some(false) => "health-unwell",
        None => "health-not-running",
    };
    say(&text!(settings.owner_language, key, path = settings.data_folder().display()));
    heartbeat == Some(true)
}
