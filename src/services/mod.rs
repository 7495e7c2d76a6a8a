//! Clients of outside services other than the model: images, speech, Minecraft and X.

mod images;
pub mod minecraft;
mod speech;
mod transcript;
pub mod wav;
pub mod x;

use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
pub use images::DEADLINE as IMAGE_DEADLINE;
use reqwest::{Method, RequestBuilder};
pub use speech::{Recording, Synthesiser, Transcriber};
use tracing::info;

use crate::{
    config::ApiSettings,
    spending::{Ledger, Payer, Tokens},
    util::{Usd, error_chain, http},
};

pub const IMAGES: &str = "images/generations";
pub const TRANSCRIPTIONS: &str = "audio/transcriptions";
const SPEECH: &str = "audio/speech";

const CHECK_DEADLINE: Duration = Duration::from_secs(15);
const LARGEST_RESPONSE: usize = 32 << 20;

/// A paid service with an API in OpenAI's form.
pub struct Api {
    http: reqwest::Client,
    settings: ApiSettings,
    ledger: Ledger,
}

impl Api {
    pub fn new(settings: &ApiSettings, http: &reqwest::Client, ledger: &Ledger) -> Self {
        Self { http: http.clone(), settings: settings.clone(), ledger: ledger.clone() }
    }

    /// Free of charge. A local server need not list its models, but it must know the endpoint.
    pub async fn check(&self, endpoint: &str) -> anyhow::Result<()> {
        let status = self.status_of(Method::GET, "models").await?;
        ensure!(!matches!(status, 401 | 500..), "HTTP {status}");
        ensure!(
            status != 404 || self.status_of(Method::OPTIONS, endpoint).await? != 404,
            "HTTP 404: there is no {endpoint} at this address"
        );
        Ok(())
    }

    async fn status_of(&self, method: Method, path: &str) -> anyhow::Result<u16> {
        let response = self.request(method, path).timeout(CHECK_DEADLINE).send().await;
        Ok(response.map_err(|error| anyhow!(error_chain(&error.without_url())))?.status().as_u16())
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let ApiSettings { url, key, .. } = &self.settings;
        let version = if url.path() == "/" { "/v1" } else { "" };
        let request =
            self.http.request(method, format!("{}{version}/{path}", http::origin(Some(url), "")));
        key.iter().fold(request, |request, key| request.bearer_auth(key.expose()))
    }

    /// Never retried: a call that broke may have been billed. No error quotes the service.
    async fn paid(
        &self,
        request: RequestBuilder,
        payer: &Payer,
        cost: Usd,
    ) -> anyhow::Result<Vec<u8>> {
        let reservation = self.ledger.reserve(payer, cost).await?;
        let response = match request.send().await {
            Ok(response) if response.status().is_success() => response,
            Ok(response) => {
                reservation.cancel();
                bail!("the service refused it (HTTP {})", response.status().as_u16());
            }
            Err(error) => {
                if error.is_connect() {
                    reservation.cancel();
                }
                bail!("the service did not answer ({})", error_chain(&error.without_url()));
            }
        };
        reservation.settle(cost, Tokens::default());
        info!("{:?} call to {}: ${cost:.5}", payer.purpose, self.settings.model);
        Ok(http::read_body(response, LARGEST_RESPONSE).await?)
    }
}
