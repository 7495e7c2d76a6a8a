//! `health`, and the running bot's side of it.

use std::sync::Arc;

use tokio::time;

use super::terminal::say;
use crate::{config::Settings, discord::Discord, locale::text, storage::Heartbeat, util::Incident};

pub fn main(settings: &Settings) -> bool {
    let heartbeat = Heartbeat::take(settings.data_folder());
    let key = match heartbeat {
        Some(true) => "health-well",
        Some(false) => "health-unwell",
        None => "health-not-running",
    };
    say(&text!(settings.owner_language, key, path = settings.data_folder().display()));
    heartbeat == Some(true)
}

/// Never returns.
pub async fn keep_beating(heartbeat: Heartbeat, discord: Arc<Discord>) {
    let (mut link, mut incidents) = (discord.link.subscribe(), Incident::watch());
    loop {
        let now = *link.borrow_and_update();
        let disk_fails =
            incidents.borrow_and_update().iter().any(|it| matches!(it, Incident::Unsaved(_)));
        heartbeat.beat(now.gateway && now.server && !disk_fails);
        tokio::select! {
            Ok(()) = link.changed() => {}
            Ok(()) = incidents.changed() => {}
            () = time::sleep(Heartbeat::EVERY) => {}
        }
    }
}
