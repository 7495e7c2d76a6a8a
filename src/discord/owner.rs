//! Tells the owner of each incident once, in a private message.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use chrono::{DateTime, TimeDelta, Utc};
use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time;
use tracing::warn;

use super::{Discord, client::Created, rest::Payload};
use crate::{
    chat::{ChatError, ChatWriter, MESSAGE_WIDTH, Post},
    locale::{Language, text},
    storage::{DataFolder, Document, FileError, Store},
    util::{Backoff, ChannelId, Incident, UserId, clock, text::shorten},
};

/// Incidents that come together go in one message.
const GATHERING: Duration = Duration::from_millis(200);
const LOOK_AGAIN: Duration = Duration::from_secs(1800);

pub struct Alerts {
    sent: Arc<Store<SentAlerts>>,
    owner: UserId,
    language: Language,
}

/// Until when each incident counts as the one that the owner knows of.
#[derive(Default, Serialize, Deserialize)]
struct SentAlerts {
    until: BTreeMap<String, DateTime<Utc>>,
}

impl Alerts {
    pub fn open(folder: &DataFolder, owner: UserId, language: Language) -> Result<Self, FileError> {
        Ok(Self { sent: folder.store()?, owner, language })
    }

    /// Never returns.
    pub async fn run(self, discord: Arc<Discord>) {
        let (mut board, mut before) = (Incident::watch(), Vec::new());
        loop {
            time::sleep(GATHERING).await;
            let open: Vec<Incident> = board.borrow_and_update().iter().cloned().collect();
            let news = self.news(&before, &open);
            if !news.is_empty() {
                self.send(&discord, &news.join("\n")).await;
            }
            let renewed = open
                .iter()
                .map(|incident| (identity(incident).0, clock::now() + identity(incident).1));
            self.sent.update_if(|sent| {
                sent.until.extend(renewed);
                !open.is_empty() || !before.is_empty()
            });
            self.sent.save().await;
            before = open;
            let _ = time::timeout(LOOK_AGAIN, board.changed()).await;
        }
    }

    fn news(&self, before: &[Incident], open: &[Incident]) -> Vec<String> {
        let mut news = BTreeMap::new();
        self.sent.update_if(|sent| {
            // Credit that runs out again is news. A disk at its limit fails on and off, which is not.
            for ended in
                before.iter().filter(|it| !open.contains(it) && !matches!(it, Incident::Unsaved(_)))
            {
                sent.until.remove(&identity(ended).0);
            }
            sent.until.retain(|_, until| *until > clock::now());
            let untold =
                open.iter().filter(|incident| !sent.until.contains_key(&identity(incident).0));
            news.extend(untold.map(|incident| (identity(incident).0, self.explain(incident))));
            false
        });
        news.into_values().collect()
    }

    /// An owner who takes no private messages is not asked again.
    async fn send(&self, discord: &Discord, words: &str) {
        let (post, nonce) =
            (Post::text(shorten(words, MESSAGE_WIDTH)), rand::random::<u64>().to_string());
        let (recipient, mut backoff) =
            (Payload::json(json!({"recipient_id": self.owner.to_string()})), Backoff::short());
        let attempt = async || {
            let channel: Created =
                discord.rest.call(Method::POST, "/users/@me/channels", &recipient).await?;
            discord.post(ChannelId::new(channel.id.get()), &post, &nonce).await
        };
        while let Err(cause) = attempt().await {
            if !matches!(cause, ChatError::Unavailable(_)) {
                return warn!(
                    "OWNER_ID {} cannot be written to ({cause}): allow private messages from the server",
                    self.owner
                );
            }
            time::sleep(backoff.pause()).await;
        }
    }

    fn explain(&self, incident: &Incident) -> String {
        let language = self.language;
        match incident {
            Incident::Budget { setting, period } => {
                text!(language, "alert-budget", name = setting, period = period)
            }
            Incident::SpendingUnknown { path, day } => {
                text!(language, "alert-spending-unknown", path = path.display(), day = day)
            }
            Incident::NoCredit => text!(language, "alert-no-credit"),
            Incident::KeyRefused => text!(language, "alert-key-refused"),
            Incident::Retiring { model, date } => {
                text!(language, "model-retiring", model = model, date = date)
            }
            Incident::Damaged(path) => text!(language, "alert-damaged", path = path.display()),
            Incident::Unsaved(path) => text!(language, "alert-disk", path = path.display()),
        }
    }
}

/// What makes it the same incident, and for how long after it was last seen.
fn identity(incident: &Incident) -> (String, TimeDelta) {
    match incident {
        Incident::Unsaved(_) => ("disk".to_owned(), TimeDelta::hours(6)),
        Incident::Damaged(path) => (format!("damaged {}", path.display()), TimeDelta::days(7)),
        Incident::SpendingUnknown { day, .. } => (format!("ledger {day}"), TimeDelta::days(2)),
        Incident::NoCredit => ("credit".to_owned(), TimeDelta::days(1)),
        Incident::KeyRefused => ("key".to_owned(), TimeDelta::days(1)),
        Incident::Budget { period, .. } => (format!("budget {period}"), TimeDelta::days(31)),
        Incident::Retiring { model, .. } => (format!("model {model}"), TimeDelta::days(31)),
    }
}

impl Document for SentAlerts {
    const FILE: &'static str = "alerts.json";
}
