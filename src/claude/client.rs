//! Calls to the API, each with a deadline, its retries, its line in the log and in the ledger.

use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use chrono::{NaiveDate, TimeDelta};
use eventsource_stream::Eventsource;
use futures::{StreamExt, future};
use reqwest::{Method, RequestBuilder, header::CONTENT_TYPE};
use serde::Serialize;
use serde_json::Value;
use tokio::{
    sync::OnceCell,
    time::{self, Instant},
};
use tracing::{info, warn};

use super::{
    Error, Model, Request, Response,
    error::Failure,
    models::{self, Capabilities, Parameters},
    prices::Prices,
    retry,
    stream::StreamedMessage,
};
use crate::{
    config::{ClaudeSettings, Effort},
    spending::{Ceiling, Ledger, Payer, Tokens},
    util::{Incident, Usd, clock, error_chain, http},
};

const API_VERSION: &str = "2023-06-01";
const LOOK_UP_DEADLINE: Duration = Duration::from_secs(15);
/// Pings keep a live stream busy, so silence means a dead one, however long API_TIMEOUT is.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);
const NOTICE_OF_RETIREMENT: TimeDelta = TimeDelta::days(60);
const QUICK_TOKENS: usize = 1000;
const LARGEST_RESPONSE: usize = 64 << 20;
const LARGEST_DESCRIPTION: usize = 1 << 20;

pub struct Claude {
    http: reqwest::Client,
    origin: String,
    settings: ClaudeSettings,
    prices: Prices,
    capabilities: OnceCell<Capabilities>,
    ledger: Ledger,
}

#[derive(Debug, PartialEq)]
pub enum ModelStatus {
    Fine,
    /// With the date, or `?`.
    Retiring(String),
    /// A compatible server that does not describe this model.
    Unlisted,
    Unreachable(String),
}

/// What makes it pointless to start.
#[derive(Debug, PartialEq)]
pub enum StartError {
    BadKey,
    Forbidden,
    UnknownModel,
}

#[derive(Serialize)]
struct Body<'a> {
    model: &'a str,
    stream: bool,
    #[serde(flatten)]
    parameters: &'a Parameters,
    #[serde(flatten)]
    request: &'a Request,
}

impl Claude {
    pub fn new(http: reqwest::Client, settings: ClaudeSettings, ledger: Ledger) -> Self {
        let origin = http::origin(settings.base_url.as_ref(), "https://api.anthropic.com");
        Self {
            http,
            // Other programs want the address with its `/v1`, so people write it here too.
            origin: origin.strip_suffix("/v1").unwrap_or(&origin).to_owned(),
            prices: Prices::of(&settings),
            capabilities: OnceCell::new_with(models::known(&settings.model).map(Capabilities::of)),
            settings,
            ledger,
        }
    }

    /// Tries the key and the model, free of charge. An outage is not an error.
    pub async fn check(&self) -> Result<ModelStatus, StartError> {
        let is_anthropic = self.settings.base_url.is_none();
        match self.look_up().await {
            Ok((401, _)) => Err(StartError::BadKey),
            Ok((403, _)) if is_anthropic => Err(StartError::Forbidden),
            Ok((404, _)) if is_anthropic => Err(StartError::UnknownModel),
            Ok((200, info)) if info["lifecycle"] == "retired" && is_anthropic => {
                Err(StartError::UnknownModel)
            }
            Ok((200, info)) => {
                Ok(retirement(&info).map_or(ModelStatus::Fine, ModelStatus::Retiring))
            }
            Ok((404, _)) => Ok(ModelStatus::Unlisted),
            Ok((status, _)) => Ok(ModelStatus::Unreachable(format!("HTTP {status}"))),
            Err(cause) => Ok(ModelStatus::Unreachable(cause)),
        }
    }

    /// For a running bot: what the check finds goes to the log, and to the owner.
    pub async fn check_and_report(&self) -> Result<(), StartError> {
        let model = self.settings.model.clone();
        match self.check().await? {
            ModelStatus::Fine => {}
            ModelStatus::Unlisted => warn!("CLAUDE_MODEL {model} could not be checked: HTTP 404"),
            ModelStatus::Unreachable(cause) => {
                warn!("CLAUDE_MODEL {model} could not be checked: {cause}")
            }
            ModelStatus::Retiring(date) => {
                warn!("CLAUDE_MODEL {model} is to be retired ({date}): choose another");
                Incident::Retiring { model, date }.open();
            }
        }
        info!(
            "model {}, called with {}",
            self.settings.model,
            serde_json::json!(self.parameters(false))
        );
        Ok(())
    }

    /// Asks for the model's description, and remembers what it accepts unless the API is down.
    async fn look_up(&self) -> Result<(u16, Value), String> {
        let request = self.request(Method::GET, &format!("models/{}", self.settings.model));
        let response = request.timeout(LOOK_UP_DEADLINE.min(self.settings.timeout)).send().await;
        let response = response.map_err(|error| error_chain(&error.without_url()))?;
        let status = response.status().as_u16();
        let body = http::read_body(response, LARGEST_DESCRIPTION)
            .await
            .map_err(|error| error_chain(&error))?;
        let info = serde_json::from_slice(&body).unwrap_or_default();
        if status < 500 && status != 429 {
            let _ = self.capabilities.set(Capabilities::described_by(&info));
        }
        Ok((status, info))
    }

    fn parameters(&self, is_quick: bool) -> Parameters {
        let ClaudeSettings { thinking, effort, max_tokens, .. } = self.settings;
        let capabilities = self.capabilities.get().cloned().unwrap_or_default();
        if is_quick {
            return capabilities.parameters(false, Some(Effort::Low), max_tokens.min(QUICK_TOKENS));
        }
        capabilities.parameters(thinking, effort, max_tokens)
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}/v1/{path}", self.origin));
        request
            .header("x-api-key", self.settings.key.expose())
            .header("anthropic-version", API_VERSION)
    }

    async fn attempt(
        &self,
        body: Bytes,
        message: &mut StreamedMessage,
    ) -> Result<Response, Failure> {
        let request =
            self.request(Method::POST, "messages").header(CONTENT_TYPE, "application/json");
        let response = request.body(body).send().await.map_err(Failure::transport)?;
        let (status, headers) = (response.status(), response.headers().clone());
        if !status.is_success() {
            let body = http::read_body(response, LARGEST_DESCRIPTION).await.unwrap_or_default();
            return Err(Failure::refused(status.as_u16(), &headers, &body));
        }
        // Some compatible servers ignore `stream`.
        if headers
            .get(CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"))
        {
            let body = http::read_body(response, LARGEST_RESPONSE).await.ok();
            let message = body.and_then(|body| serde_json::from_slice::<Value>(&body).ok());
            let message = message.filter(|message| message["content"].is_array());
            return message
                .map(Response::from_message)
                .ok_or_else(|| Failure::broken("the body is not a message"));
        }
        let mut received = 0;
        let within_bounds = response.bytes_stream().take_while(|chunk| {
            received += chunk.as_ref().map_or(0, Bytes::len);
            future::ready(received <= LARGEST_RESPONSE)
        });
        let mut events = within_bounds.eventsource();
        // A local server can be silent for minutes while it reads the prompt.
        let patience =
            if self.settings.is_local() { self.settings.timeout } else { LONGEST_SILENCE };
        while let Ok(Some(event)) = time::timeout(patience, events.next()).await {
            let event = event.map_err(|error| Failure::broken(&error.to_string()))?;
            if let Some(response) = message.feed(&event.data)? {
                return Ok(response);
            }
        }
        Err(Failure::broken("the stream stopped before its last event"))
    }

    fn log(&self, payer: &Payer, response: &Response, cost: Usd, took: Duration) {
        let Tokens { input, cache_read, cache_write, output, searches } = response.tokens;
        info!(
            "{:?} call to {}: {input} tokens in, {cache_read} read from the cache, {cache_write} written to it, \
             {output} out, {searches} searches, ${cost:.5}, {took:.1?}, {:?}",
            payer.purpose, self.settings.model, response.stop
        );
    }
}

#[async_trait]
impl Model for Claude {
    fn ceiling_reached(&self, payer: &Payer) -> Option<Ceiling> {
        self.ledger.ceiling_reached(payer)
    }

    async fn respond(&self, request: &Request, payer: &Payer) -> Result<Response, Error> {
        let started = Instant::now();
        let deadline = started + self.settings.timeout;
        if !self.capabilities.initialized() {
            // The API was down at the start. If it still is, the call below reports it.
            let _ = self.look_up().await;
        }
        let parameters = self.parameters(request.is_quick);
        let body =
            Body { model: &self.settings.model, stream: true, parameters: &parameters, request };
        let body = Bytes::from(
            serde_json::to_vec(&body).map_err(|error| Error::Rejected(error.to_string()))?,
        );
        let estimate = self.prices.cost(Tokens {
            cache_write: request.estimated_tokens(),
            output: parameters.max_tokens as u64,
            searches: request.searches_allowed(),
            ..Tokens::default()
        });

        let mut retries = 0;
        loop {
            let reservation = self.ledger.reserve(payer, estimate).await?;
            if request.has_become_outdated() {
                reservation.cancel();
                return Err(Error::Outdated);
            }

            let mut message = StreamedMessage::default();
            message.listener.clone_from(&request.listener);
            let failure =
                match time::timeout_at(deadline, self.attempt(body.clone(), &mut message)).await {
                    Ok(Ok(response)) => {
                        let cost = self.prices.cost(response.tokens);
                        reservation.settle(cost, response.tokens);
                        self.log(payer, &response, cost, started.elapsed());
                        [Incident::NoCredit, Incident::KeyRefused].iter().for_each(Incident::close);
                        return Ok(response);
                    }
                    Ok(Err(failure)) => failure,
                    Err(_) => return Err(message.timeout_error()),
                };
            if !failure.may_be_billed {
                reservation.cancel();
            }
            let Some(delay) =
                retry::delay(&failure, retries, deadline - Instant::now(), rand::random())
                    .filter(|_| !message.has_sent_text)
            else {
                match failure.error {
                    Error::NoCredit(_) => _ = Incident::NoCredit.open(),
                    Error::Denied(_) => _ = Incident::KeyRefused.open(),
                    _ => {}
                }
                return Err(failure.error);
            };
            warn!("trying again in {delay:.1?}: {}", failure.error);
            time::sleep(delay).await;
            retries += 1;
        }
    }
}

/// The date on which the model retires, if it is deprecated or that date is near.
fn retirement(info: &Value) -> Option<String> {
    let date = info["retires_at"]
        .as_str()
        .and_then(|text| NaiveDate::parse_and_remainder(text, "%Y-%m-%d").ok());
    let date = date.map(|(date, _)| date);
    let is_near = date.is_some_and(|date| date - clock::now().date_naive() < NOTICE_OF_RETIREMENT);
    (is_near || info["lifecycle"] == "deprecated")
        .then(|| date.map_or("?".to_owned(), |date| date.to_string()))
}
