//! Discord's REST API, with deadlines and rate limits.
//!
//! serenity's own client is not used: with its rate limiter on it ignores `DISCORD_API_URL`, and
//! with it off a 429 loses its delay.

use std::{collections::HashMap, time::Duration};

use parking_lot::Mutex;
use reqwest::{
    Method, RequestBuilder, Url,
    header::{AUTHORIZATION, HeaderMap, USER_AGENT},
    multipart::{Form, Part},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::{self, Instant};

use crate::{
    chat::ChatError,
    config::DiscordSettings,
    util::{Secret, error_chain, http, text},
};

const DEADLINE: Duration = Duration::from_secs(10);
const UPLOAD_DEADLINE: Duration = Duration::from_secs(60);
/// A longer rate limit is reported as an outage, and the caller decides whether to wait.
const LONGEST_WAIT: Duration = Duration::from_secs(15);
const TRIES: usize = 3;
const LARGEST_RESPONSE: usize = 16 << 20;
const ALL_ROUTES: &str = "*";
const UNKNOWN_CHANNEL: u64 = 10003;
const UNKNOWN_MEMBER: u64 = 10007;
const UNKNOWN_MESSAGE: u64 = 10008;
const UNKNOWN_USER: u64 = 10013;

pub struct Rest {
    pub http: reqwest::Client,
    pub token: Secret,
    /// `DISCORD_API_URL`.
    pub stand_in: Option<Url>,
    origin: String,
    /// The routes that are used up, and until when.
    limits: Mutex<HashMap<String, Instant>>,
}

/// A JSON body and the files that go with it.
#[derive(Default)]
pub struct Payload {
    pub json: Option<Value>,
    pub files: Vec<(String, Vec<u8>)>,
}

#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub struct RestError {
    /// `None` when there was no answer.
    pub status: Option<u16>,
    code: u64,
    detail: String,
}

impl Rest {
    pub fn new(http: reqwest::Client, settings: &DiscordSettings) -> Self {
        Self {
            http,
            token: settings.token.clone(),
            stand_in: settings.api_url.clone(),
            origin: http::origin(settings.api_url.as_ref(), "https://discord.com"),
            limits: Mutex::default(),
        }
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, RestError> {
        self.call(Method::GET, path, &Payload::default()).await
    }

    /// Waits out short rate limits. Nothing else is retried here: a write may have gone through.
    pub async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        payload: &Payload,
    ) -> Result<T, RestError> {
        let route = route(&method, path);
        for _ in 0..TRIES {
            match self.limited_until(&route, path) {
                Some(until) if until - Instant::now() > LONGEST_WAIT => break,
                Some(until) => time::sleep_until(until).await,
                None => {}
            }
            let response = self.request(method.clone(), path, payload).send().await;
            let response = response.map_err(|error| RestError::unanswered(&error.without_url()))?;
            let (status, headers) = (response.status().as_u16(), response.headers().clone());
            let body = http::read_body(response, LARGEST_RESPONSE)
                .await
                .map_err(|error| RestError::unanswered(&error))?;
            let error = if status < 300 {
                Value::Null
            } else {
                serde_json::from_slice(&body).unwrap_or_default()
            };
            if let Some(delay) = asked_delay(status, &headers, &error) {
                self.limit(if error["global"] == true { ALL_ROUTES } else { &route }, delay);
            }
            match status {
                429 => {}
                ..300 => {
                    let body: &[u8] = if body.is_empty() { b"null" } else { &body };
                    return serde_json::from_slice(body)
                        .map_err(|error| RestError::unanswered(&error));
                }
                _ => return Err(RestError::refused(status, &error)),
            }
        }
        Err(RestError::refused(429, &json!({"message": "rate limited"})))
    }

    fn request(&self, method: Method, path: &str, payload: &Payload) -> RequestBuilder {
        let has_body = method != Method::GET;
        let request = (self.http.request(method, format!("{}/api/v10{path}", self.origin)))
            .header(AUTHORIZATION, format!("Bot {}", self.token.expose()))
            .header(USER_AGENT, serenity::constants::USER_AGENT)
            .timeout(DEADLINE);
        match &payload.json {
            // Discord wants a length even when there is nothing to send.
            None if has_body => request.header("content-length", "0"),
            None => request,
            Some(json) if payload.files.is_empty() => request.json(json),
            Some(json) => {
                let form = Form::new().percent_encode_noop().text("payload_json", json.to_string());
                let form =
                    payload.files.iter().enumerate().fold(form, |form, (index, (name, bytes))| {
                        form.part(
                            format!("files[{index}]"),
                            Part::bytes(bytes.clone()).file_name(name.clone()),
                        )
                    });
                request.multipart(form).timeout(UPLOAD_DEADLINE)
            }
        }
    }

    fn limited_until(&self, route: &str, path: &str) -> Option<Instant> {
        let limits = self.limits.lock();
        let global = limits.get(ALL_ROUTES).filter(|_| !path.starts_with("/interactions"));
        limits.get(route).max(global).copied().filter(|until| *until > Instant::now())
    }

    fn limit(&self, route: &str, delay: Duration) {
        let (mut limits, now) = (self.limits.lock(), Instant::now());
        limits.retain(|_, until| *until > now);
        limits.insert(route.to_owned(), now + delay);
    }
}

impl Payload {
    /// Every message goes through here, which is what keeps the bot from ever pinging anyone.
    pub fn message(mut json: Value, files: Vec<(String, Vec<u8>)>) -> Self {
        json["allowed_mentions"] = json!({"parse": [], "replied_user": false});
        if !files.is_empty() {
            let listed = files
                .iter()
                .enumerate()
                .map(|(index, (name, _))| json!({"id": index.to_string(), "filename": name}));
            json["attachments"] = listed.collect();
        }
        Self { json: Some(json), files }
    }

    pub fn json(json: Value) -> Self {
        Self { json: Some(json), files: Vec::new() }
    }
}

impl RestError {
    pub fn is_passing(&self) -> bool {
        self.status.is_none_or(|status| matches!(status, 408 | 429 | 500..))
    }

    pub fn unanswered(cause: &dyn std::error::Error) -> Self {
        Self { status: None, code: 0, detail: error_chain(cause) }
    }

    fn refused(status: u16, body: &Value) -> Self {
        let (code, message) =
            (body["code"].as_u64().unwrap_or(0), body["message"].as_str().unwrap_or_default());
        Self {
            status: Some(status),
            code,
            detail: format!("HTTP {status}, code {code}: {}", text::shorten(message, 200)),
        }
    }
}

impl From<RestError> for ChatError {
    fn from(error: RestError) -> Self {
        match error.code {
            UNKNOWN_CHANNEL | UNKNOWN_MEMBER | UNKNOWN_MESSAGE | UNKNOWN_USER => {
                Self::Gone(error.detail)
            }
            // A revoked token stops the bot. What is pending is kept for the run with the new one.
            _ if error.is_passing() || error.status == Some(401) => Self::Unavailable(error.detail),
            _ => Self::Refused(error.detail),
        }
    }
}

/// Limits are kept per method and per channel or server, whatever the ids further down the path.
fn route(method: &Method, path: &str) -> String {
    let segments = path.split('?').next().unwrap_or_default().split('/').enumerate();
    let general =
        segments.map(
            |(index, segment)| {
                if index > 2 && segment.parse::<u64>().is_ok() { "-" } else { segment }
            },
        );
    format!("{method} {}", general.collect::<Vec<_>>().join("/"))
}

fn asked_delay(status: u16, headers: &HeaderMap, body: &Value) -> Option<Duration> {
    let number = |name| headers.get(name)?.to_str().ok()?.parse::<f64>().ok();
    let seconds = match status {
        429 => body["retry_after"].as_f64().or_else(|| number("retry-after")).unwrap_or(1.0),
        _ if number("x-ratelimit-remaining")? == 0.0 => number("x-ratelimit-reset-after")?,
        _ => return None,
    };
    Duration::try_from_secs_f64(seconds.min(86_400.0)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_covers_one_method_in_one_channel() {
        assert_eq!(
            route(&Method::GET, "/channels/1/messages/22?x=3"),
            "GET /channels/1/messages/-"
        );
    }

    #[test]
    fn waits_when_told_to_and_when_a_bucket_is_empty() {
        let headers = |remaining: &str| {
            [("x-ratelimit-remaining", remaining), ("x-ratelimit-reset-after", "2.5")]
                .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
                .into_iter()
                .collect()
        };
        let millis = |status, remaining, body| {
            asked_delay(status, &headers(remaining), &body).map(|it| it.as_millis())
        };
        assert_eq!(millis(200, "1", Value::Null), None);
        assert_eq!(millis(200, "0", Value::Null), Some(2500));
        assert_eq!(millis(429, "1", json!({"retry_after": 0.25})), Some(250));
    }
}
