//! `POST /images/generations`.

use std::time::Duration;

use anyhow::Context;
use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Api, IMAGES, LARGEST_RESPONSE};
use crate::{spending::Payer, util::http};

pub const DEADLINE: Duration = Duration::from_secs(180);

impl Api {
    pub async fn generate_image(&self, prompt: &str, payer: &Payer) -> anyhow::Result<Vec<u8>> {
        let body =
            json!({"model": self.settings.model, "prompt": prompt, "n": 1, "size": "1024x1024"});
        let request = self.request(Method::POST, IMAGES).json(&body).timeout(DEADLINE);
        let answer: Value =
            serde_json::from_slice(&self.paid(request, payer, self.settings.price).await?)?;
        let image = &answer["data"][0];
        if let Some(encoded) = image["b64_json"].as_str() {
            return Ok(BASE64_STANDARD.decode(encoded.trim())?);
        }
        // Local servers give an address. Any other than their own could lead anywhere.
        let url = image["url"].as_str().and_then(|url| self.settings.url.join(url).ok());
        let url = url
            .filter(|url| url.origin() == self.settings.url.origin())
            .context("the answer holds no image")?;
        let response =
            self.http.get(url).timeout(DEADLINE).send().await.and_then(|it| it.error_for_status());
        Ok(http::read_body(response.map_err(reqwest::Error::without_url)?, LARGEST_RESPONSE)
            .await?)
    }
}
