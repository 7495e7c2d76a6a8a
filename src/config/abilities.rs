//! The settings of the abilities that are off until they are asked for.

use reqwest::Url;

use super::{reader::Reader, settings::is_loopback};
use crate::values::{Secret, Usd, http};

#[derive(Debug, Clone, PartialEq)]
pub struct Abilities {
    pub emotions: bool,
    pub tools: Vec<ToolGroup>,
    pub images: Option<ApiSettings>,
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
        Self {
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
        self.images.iter().flat_map(|api| &api.key)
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
        let is_free = is_loopback(&url) && model != usual_model;
        Some(Self {
            url,
            key,
            model,
            price: price.unwrap_or(if is_free { Usd::ZERO } else { usual_price }),
        })
    }

    pub fn request(
        &self,
        http: &reqwest::Client,
        method: reqwest::Method,
        path: &str,
    ) -> reqwest::RequestBuilder {
        let base = http::origin(Some(&self.url), "");
        let version = if self.url.path() == "/" { "/v1" } else { "" };
        let request = http.request(method, format!("{base}{version}/{path}"));
        self.key.iter().fold(request, |request, key| request.bearer_auth(key.expose()))
    }
}
