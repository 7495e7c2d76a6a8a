//! Shows the bot's status under its name.

use std::{collections::VecDeque, time::Duration};

use serenity::{
    all::{ActivityData, OnlineStatus, ShardMessenger},
    gateway::PresenceData,
};
use tokio::{
    sync::watch,
    time::{self, Instant},
};

use crate::{
    config::StatusKind,
    locale::{Language, text},
    presence::Status,
    util::text::shorten,
};

const LONGEST_TEXT: usize = 128;
/// Discord silently drops updates beyond this rate.
const UPDATES: (usize, Duration) = (5, Duration::from_secs(21));

#[derive(Clone)]
pub struct StatusDisplay {
    pub shown: watch::Receiver<Status>,
    pub language: Language,
}

impl StatusDisplay {
    pub fn current(&mut self) -> PresenceData {
        let status = self.shown.borrow_and_update();
        let title = status.title.as_ref().map(|title| shorten(title, LONGEST_TEXT));
        let activity = match status.kind {
            StatusKind::Anime => title.map(|title| ActivityData {
                state: status
                    .episode
                    .map(|number| text!(self.language, "status-episode", number = number)),
                ..ActivityData::watching(title)
            }),
            StatusKind::Music => track(&status, self.language)
                .map(|track| ActivityData::listening(shorten(&track, LONGEST_TEXT))),
            StatusKind::Game => title.map(ActivityData::playing),
            _ => title.map(ActivityData::custom),
        };
        let status = match status.kind {
            StatusKind::Busy => OnlineStatus::DoNotDisturb,
            StatusKind::Away | StatusKind::Asleep => OnlineStatus::Idle,
            _ => OnlineStatus::Online,
        };
        PresenceData { activity, status }
    }

    /// Sends the status when it changes, and on each new or resumed session, which may have lost it.
    pub async fn keep_shown(mut self, mut session: watch::Receiver<Option<ShardMessenger>>) {
        let mut sent: VecDeque<Instant> = VecDeque::new();
        loop {
            tokio::select! {
                Ok(()) = self.shown.changed() => {}
                Ok(()) = session.changed() => {}
                else => return,
            }
            if sent.len() == UPDATES.0
                && let Some(oldest) = sent.pop_front()
            {
                time::sleep_until(oldest + UPDATES.1).await;
            }
            if let Some(messenger) = &*session.borrow_and_update() {
                let PresenceData { activity, status } = self.current();
                messenger.set_presence(activity, status);
                sent.push_back(Instant::now());
            }
        }
    }
}

pub fn track(status: &Status, language: Language) -> Option<String> {
    let track = status.track.as_ref()?;
    Some(text!(language, "status-track", title = track.title, artist = track.artist))
}
