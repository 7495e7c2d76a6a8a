//! A client of the paid services whose API has OpenAI's form. Images and speech share it.

use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use reqwest::{Method, RequestBuilder, Url};
use tracing::info;

use crate::{
    config::Reader,
    spending::{Ledger, Payer, Tokens},
    util::{Secret, Usd, error_chain, http},
};

const CHECK_DEADLINE: Duration = Duration::from_secs(15);
pub const LARGEST_RESPONSE: usize = 32 << 20;

/// Where one such service is, and what it costs.
#[derive(Debug, Clone, PartialEq)]
pub struct ApiSettings {
    /// Up to and including `/v1`.
    pub url: Url,
    pub key: Option<Secret>,
    pub model: String,
    /// For one unit, which each service defines.
    pub price: Usd,
}

/// The names of one service's settings, and its defaults.
pub struct ApiNames {
    pub url: &'static str,
    pub key: &'static str,
    pub model: &'static str,
    pub price: &'static str,
    pub usual_model: &'static str,
    pub usual_price: Usd,
}

/// A paid service with an API in OpenAI's form.
pub struct Api {
    pub http: reqwest::Client,
    pub settings: ApiSettings,
    ledger: Ledger,
}

impl ApiSettings {
    /// `None` without an address. With no price, another model than the usual one is free on this machine.
    pub fn read(reader: &mut Reader, names: &ApiNames) -> Option<Self> {
        let url = reader.url(names.url);
        let key = reader.secret(names.key);
        let model = reader.text(names.model).unwrap_or(names.usual_model.to_owned());
        let price = reader.price(names.price);
        if key.is_some() && url.is_none() {
            reader.warn_needs(names.key, names.url);
        }
        let url = url?;
        let is_free = http::is_loopback(&url) && (model != names.usual_model || model.is_empty());
        let usual_price = if is_free { Usd::ZERO } else { names.usual_price };
        Some(Self { url, key, model, price: price.unwrap_or(usual_price) })
    }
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

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let ApiSettings { url, key, .. } = &self.settings;
        let version = if url.path() == "/" { "/v1" } else { "" };
        let request =
            self.http.request(method, format!("{}{version}/{path}", http::origin(Some(url), "")));
        match key {
            Some(key) => request.bearer_auth(key.expose()),
            None => request,
        }
    }

    /// Never retried: a call that broke may have been billed. No error quotes the service.
    pub async fn paid(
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
