//! The settings of the abilities that are off until they are asked for.

use std::time::Duration;

use reqwest::Url;

use super::{reader::Reader, settings::is_loopback};
use crate::util::{Secret, Usd};

#[derive(Debug, Clone, PartialEq)]
pub struct Abilities {
    pub emotions: bool,
    pub tools: Vec<ToolGroup>,
    pub images: Option<ApiSettings>,
    pub transcription: Option<ApiSettings>,
    pub speech: Option<Speech>,
    pub longest_call: Duration,
}

/// How text becomes sound.
#[derive(Debug, Clone, PartialEq)]
pub enum Speech {
    Api {
        api: ApiSettings,
        voice: Option<String>,
    },
    /// A program and its arguments.
    Command(Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ToolGroup {
    Reactions,
    Revise,
    History,
    Charts,
    Reminders,
    Plans,
    Skills,
}

/// A service with an API in OpenAI's form.
#[derive(Debug, Clone, PartialEq)]
pub struct ApiSettings {
    /// Up to and including `/v1`.
    pub url: Url,
    pub key: Option<Secret>,
    pub model: String,
    /// For one unit, which each service defines.
    pub price: Usd,
}

impl ToolGroup {
    pub const NAMED: [(&str, Self); 7] = [
        ("reactions", Self::Reactions),
        ("revise", Self::Revise),
        ("history", Self::History),
        ("charts", Self::Charts),
        ("reminders", Self::Reminders),
        ("plans", Self::Plans),
        ("skills", Self::Skills),
    ];
}

impl Abilities {
    pub(super) fn read(reader: &mut Reader) -> Self {
        let group = |word: &str| {
            Some(ToolGroup::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?.1)
        };
        let names = ["STT_API_URL", "STT_API_KEY", "STT_MODEL", "STT_PRICE_PER_MINUTE"];
        let transcription = ApiSettings::read(reader, names, ("gpt-transcribe", Usd::cents(1)));
        let names = ["TTS_API_URL", "TTS_API_KEY", "TTS_MODEL", "TTS_PRICE_PER_1000_CHARACTERS"];
        let (api, voice) =
            (ApiSettings::read(reader, names, ("", Usd::cents(3))), reader.text("TTS_VOICE"));
        let speech = reader
            .command("TTS_COMMAND")
            .map(Speech::Command)
            .or(api.map(|api| Speech::Api { api, voice }));
        if speech.is_some() && transcription.is_none() {
            reader.warn_needs("TTS_*", "STT_API_URL");
        } else if speech.is_some() && !cfg!(feature = "voice") {
            reader.warn_needs("TTS_*", "cargo build --features voice");
        }
        Self {
            transcription,
            speech,
            longest_call: Duration::from_secs(
                60 * reader.integer("VOICE_MAX_MINUTES", 1..=1440).unwrap_or(60) as u64,
            ),
            emotions: reader.switch("EMOTIONS").unwrap_or(false),
            tools: reader.list("TOOLS", "expected-tools", group),
            images: ApiSettings::read(
                reader,
                ["IMAGE_API_URL", "IMAGE_API_KEY", "IMAGE_MODEL", "IMAGE_PRICE_USD"],
                ("gpt-image-2.6-flare", Usd::cents(20)),
            ),
        }
    }

    pub fn has(&self, group: ToolGroup) -> bool {
        self.tools.contains(&group)
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let speech =
            if let Some(Speech::Api { api, .. }) = &self.speech { Some(api) } else { None };
        self.images.iter().chain(&self.transcription).chain(speech).flat_map(|api| &api.key)
    }

    pub fn joins_voice_channels(&self) -> bool {
        cfg!(feature = "voice") && self.transcription.is_some() && self.speech.is_some()
    }
}

impl ApiSettings {
    /// Without a price, another model than the usual one is free on this machine.
    fn read(
        reader: &mut Reader,
        names: [&'static str; 4],
        (usual_model, usual_price): (&str, Usd),
    ) -> Option<Self> {
        let (url, key) = (reader.url(names[0]), reader.secret(names[1]));
        let (model, price) =
            (reader.text(names[2]).unwrap_or(usual_model.to_owned()), reader.price(names[3]));
        if key.is_some() && url.is_none() {
            reader.warn_needs(names[1], names[0]);
        }
        let url = url?;
        let is_free = is_loopback(&url) && (model != usual_model || model.is_empty());
        Some(Self {
            url,
            key,
            model,
            price: price.unwrap_or(if is_free { Usd::ZERO } else { usual_price }),
        })
    }
}
