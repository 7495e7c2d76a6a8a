//! `/skip`: drops the current status and draws another.

use super::{Commands, Invocation, Screen, screen::Audience};
use crate::{
    config::StatusKind,
    discord::status,
    locale::{Language, text},
    presence::{Drawn, Status},
};

pub const NAME: &str = "skip";

pub async fn run(commands: &Commands, invocation: &Invocation<'_>) -> anyhow::Result<()> {
    let Some(presence) = &commands.presence else {
        return invocation.show(commands.private("command-unknown")).await;
    };
    let skip = async {
        let Some(Drawn { status, length }) = presence.skip().await? else {
            return Ok(commands.private("skip-asleep"));
        };
        let (status, minutes) =
            (in_words(&status, commands.language), length.as_secs().div_ceil(60));
        Ok(Screen::private(text!(
            commands.language,
            "skip-done",
            status = status,
            minutes = minutes
        )))
    };
    invocation.show_when_ready(Audience::Caller, skip).await
}

fn in_words(status: &Status, language: Language) -> String {
    let key = match status.kind {
        StatusKind::Anime => "status-watching",
        StatusKind::Music => "status-listening",
        StatusKind::Game => "status-playing",
        StatusKind::Busy => "status-busy",
        StatusKind::Away | StatusKind::Asleep => "status-away",
        StatusKind::Thought | StatusKind::Online => "status-online",
    };
    let episode = status.episode.map(|number| text!(language, "status-episode", number = number));
    let parts = [
        Some(text!(language, key)),
        status.title.clone(),
        status::track(status, language),
        episode,
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
