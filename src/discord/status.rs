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
    chat::{Activity, Dot, StatusLine},
    util::text::shorten,
};

const LONGEST_TEXT: usize = 128;
/// Discord silently drops updates beyond this rate.
const UPDATES: (usize, Duration) = (5, Duration::from_secs(21));

#[derive(Clone)]
pub struct StatusDisplay {
    pub shown: watch::Receiver<StatusLine>,
}

impl StatusDisplay {
    pub fn current(&mut self) -> PresenceData {
        let line = self.shown.borrow_and_update();
        let short = |text| shorten(text, LONGEST_TEXT);
        let activity = line.activity.as_ref().map(|activity| match activity {
            Activity::Watching { title, detail } => {
                ActivityData { state: detail.clone(), ..ActivityData::watching(short(title)) }
            }
            Activity::Listening(track) => ActivityData::listening(short(track)),
            Activity::Playing(game) => ActivityData::playing(short(game)),
            Activity::Custom(text) => ActivityData::custom(short(text)),
        });
        let status = match line.dot {
            Dot::Online => OnlineStatus::Online,
            Dot::Idle => OnlineStatus::Idle,
            Dot::DoNotDisturb => OnlineStatus::DoNotDisturb,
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
