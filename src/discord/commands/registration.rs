//! Tells Discord which commands exist, only when they have changed.

use std::{fs, sync::Arc};

use reqwest::Method;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use serenity::all::ApplicationId;
use sha2::{Digest, Sha256};
use tracing::{info, warn};

use super::{Commands, reset};
use crate::{
    discord::rest::Payload,
    locale::{Language, text},
    storage::{encoding::decode_leniently, write_atomically},
};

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
        json!([for_administrators(self.definition(reset::NAME, "reset-name", "reset-description"))])
    }

    /// The name is the French one. Members whose Discord is in another language see theirs.
    fn definition(&self, name: &str, name_key: &str, description_key: &str) -> Value {
        let (english, japanese) =
            (text!(Language::English, name_key), text!(Language::Japanese, name_key));
        json!({
            "name": name,
            "name_localizations": {"en-US": english, "en-GB": english, "ja": japanese},
            "description": text!(self.language, description_key),
            "contexts": [0],
            "integration_types": [0],
        })
    }
}

fn for_administrators(mut definition: Value) -> Value {
    definition["default_member_permissions"] = "8".into();
    definition
}
