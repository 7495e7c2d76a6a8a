//! Tells Discord which commands exist, only when they have changed.

use std::{fs, sync::Arc};

use reqwest::Method;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use serenity::all::ApplicationId;
use sha2::{Digest, Sha256};
use tracing::{info, warn};

use super::{Commands, costs, memory, reset, skills, skip};
use crate::{
    discord::rest::Payload,
    locale::{Language, text},
    storage::{encoding::decode_leniently, write_atomically},
};

const USER_OPTION: u8 = 6;

impl Commands {
    /// A failure only means that the next start tries again.
    pub(in crate::discord) async fn register(self: Arc<Self>, application: ApplicationId) {
        let definitions = self.definitions();
        let hash = format!("{:x}", Sha256::digest(format!("{application}{definitions}")));
        if fs::read(&self.hash_file).is_ok_and(|saved| decode_leniently(&saved).trim() == hash) {
            return;
        }
        let (path, payload) =
            (format!("/applications/{application}/commands"), Payload::json(definitions));
        if let Err(cause) = self.discord.rest.call::<IgnoredAny>(Method::PUT, &path, &payload).await
        {
            return warn!("the slash commands could not be registered: {cause}");
        }
        info!("slash commands registered");
        if let Err(cause) = write_atomically(&self.hash_file, hash.as_bytes()) {
            warn!("{} could not be saved: {cause}", self.hash_file.display());
        }
    }

    fn definitions(&self) -> Value {
        let mut member = self.named("membre", "memory-option-name", "memory-option-description");
        member["type"] = USER_OPTION.into();
        let mut own_memory = self.command(memory::NAME, "memory-name", "memory-description");
        own_memory["options"] = json!([member]);
        let restricted = [
            (true, memory::SERVER_NAME, "memory-server-name", "memory-server-description"),
            (true, costs::NAME, "costs-name", "costs-description"),
            (true, reset::NAME, "reset-name", "reset-description"),
            (self.skills.is_some(), skills::NAME, "skills-name", "skills-description"),
            (self.presence.is_some(), skip::NAME, "skip-name", "skip-description"),
        ];
        let restricted = restricted.into_iter().filter(|(is_on, ..)| *is_on);
        let restricted = restricted
            .map(|(_, name, key, about)| for_administrators(self.command(name, key, about)));
        let voice = self
            .joins_voice_channels()
            .then(|| self.command("vocal", "voice-name", "voice-description"));
        [own_memory].into_iter().chain(restricted).chain(voice).collect()
    }

    fn command(&self, name: &str, name_key: &str, description_key: &str) -> Value {
        let mut command = self.named(name, name_key, description_key);
        (command["contexts"], command["integration_types"]) = (json!([0]), json!([0]));
        command
    }

    /// The name is the French one. Members whose Discord is in another language see theirs.
    fn named(&self, name: &str, name_key: &str, description_key: &str) -> Value {
        let (english, japanese) =
            (text!(Language::English, name_key), text!(Language::Japanese, name_key));
        json!({
            "name": name,
            "name_localizations": {"en-US": english, "en-GB": english, "ja": japanese},
            "description": text!(self.language, description_key),
        })
    }
}

fn for_administrators(mut definition: Value) -> Value {
    definition["default_member_permissions"] = "8".into();
    definition
}
