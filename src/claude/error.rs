//! Why a call failed, sorted by what can be done about it.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde_json::Value;

use super::retry;
use crate::{
    spending::Ceiling,
    util::{clock, error_chain, text},
};

const LONGEST_DETAIL: usize = 500;

/// Why a call gave no response. The text is for the log. Members get a notice chosen by the variant.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the API is unavailable: {0}")]
    Unavailable(String),
    /// Unavailable, and the service has said for how long.
    #[error("the API asks to wait {delay:.0?}: {detail}")]
    Postponed { detail: String, delay: Duration },
    #[error("the answer was cut off: {0}")]
    Broken(String),
    #[error("no answer began within API_TIMEOUT")]
    Stalled,
    #[error("the answer was not finished within API_TIMEOUT")]
    TooSlow,
    #[error("the account has no credit left, or has reached its spending limit: {0}")]
    NoCredit(String),
    #[error("check ANTHROPIC_API_KEY and CLAUDE_MODEL: {0}")]
    Denied(String),
    /// In bytes.
    #[error("the request is too large: {0}")]
    TooLarge(String),
    /// In tokens: it does not fit the model's context window.
    #[error("the prompt is too long for the model: {0}")]
    PromptTooLong(String),
    /// The request's own check said so before it left.
    #[error("the request was out of date, and was not sent")]
    Outdated,
    #[error("the request was rejected: {0}")]
    Rejected(String),
    #[error(transparent)]
    Budget(#[from] Ceiling),
}

/// One attempt that failed.
#[derive(Debug)]
pub struct Failure {
    pub error: Error,
    pub retry: bool,
    pub retry_after: Option<Duration>,
    /// Whether the model may have started, in which case the estimate stays in the ledger.
    pub may_be_billed: bool,
}

impl Error {
    /// Whether the fault ends by itself, so that the same request is worth sending later.
    pub fn will_pass(&self) -> bool {
        matches!(
            self,
            Self::Unavailable(_) | Self::Postponed { .. } | Self::Broken(_) | Self::Stalled
        )
    }

    /// How much longer the service has asked to be left alone. Until then, every call fails at once.
    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Postponed { delay, .. } => Some(*delay),
            _ => None,
        }
    }

    /// Whether the same request without its images and PDFs would stand a chance.
    pub fn may_come_from_media(&self) -> bool {
        match self {
            Self::TooLarge(_) | Self::PromptTooLong(_) => true,
            Self::Rejected(detail) => {
                ["image", "pdf", "document"].iter().any(|word| detail.to_lowercase().contains(word))
            }
            _ => false,
        }
    }

    pub fn blames_a_schema(&self) -> bool {
        matches!(self, Self::Rejected(detail) if detail.contains("input_schema"))
    }
}

impl Failure {
    pub fn refused(status: u16, headers: &HeaderMap, body: &[u8]) -> Self {
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let message = json["error"]["message"]
            .as_str()
            .map_or_else(|| String::from_utf8_lossy(body), Into::into);
        let detail =
            format!("HTTP {status}: {}", text::shorten(&text::one_line(&message), LONGEST_DETAIL));
        let detail = match header("request-id") {
            Some(id) => format!("{detail} (request {id})"),
            None => detail,
        };
        let says =
            |phrases: &[&str]| phrases.iter().any(|phrase| message.to_lowercase().contains(phrase));
        let capped = json["error"]["details"]["error_code"] == "enforced_spend_limit_reached";
        let error = match status {
            402 => Error::NoCredit(detail),
            429 if capped => Error::NoCredit(detail),
            400 if says(&["credit balance", "usage limit", "spend limit"]) => {
                Error::NoCredit(detail)
            }
            400 if says(&["too long", "context size", "context window"]) => {
                Error::PromptTooLong(detail)
            }
            // llama.cpp, when its model cannot see.
            500 if says(&["image input is not supported"]) => Error::Rejected(detail),
            413 => Error::TooLarge(detail),
            300..400 | 401 | 403 | 404 => Error::Denied(detail),
            408 | 409 | 429 | 500.. => Error::Unavailable(detail),
            _ => Error::Rejected(detail),
        };
        let advised = header("x-should-retry").and_then(|advice| advice.parse().ok());
        Self {
            retry: advised.unwrap_or(matches!(error, Error::Unavailable(_))),
            retry_after: retry::asked_delay(
                header("retry-after-ms"),
                header("retry-after"),
                clock::now(),
            ),
            may_be_billed: false,
            error,
        }
    }

    pub fn transport(error: reqwest::Error) -> Self {
        let never_sent = error.is_connect() || error.is_builder();
        let detail = error_chain(&error.without_url());
        if never_sent {
            return Self {
                error: Error::Unavailable(detail),
                may_be_billed: false,
                ..Self::broken("")
            };
        }
        Self::broken(&detail)
    }

    /// An `error` event, which comes after the status line said that all was well.
    pub fn in_stream(error: &Value, has_begun: bool) -> Self {
        let detail = text::shorten(&error.to_string(), LONGEST_DETAIL);
        match error["type"].as_str() {
            Some("invalid_request_error") => {
                Self { error: Error::Rejected(detail), retry: false, ..Self::broken("") }
            }
            _ if has_begun => Self::broken(&detail),
            _ => {
                Self { error: Error::Unavailable(detail), may_be_billed: false, ..Self::broken("") }
            }
        }
    }

    pub fn broken(detail: &str) -> Self {
        Self {
            error: Error::Broken(detail.to_owned()),
            retry: true,
            retry_after: None,
            may_be_billed: true,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::mem::discriminant;

    use super::*;

    #[test]
    fn refusals_are_sorted_by_what_can_be_done() {
        let with = |message: &str| format!(r#"{{"error":{{"message":"{message}"}}}}"#);
        let capped = r#"{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}"#;
        let any = String::new;
        for (status, body, expected, retry) in [
            (529, with("Overloaded"), Error::Unavailable(any()), true),
            (502, "<html>Bad gateway".to_owned(), Error::Unavailable(any()), true),
            (429, with("slow down"), Error::Unavailable(any()), true),
            (429, capped.to_owned(), Error::NoCredit(any()), false),
            (400, with("Your credit balance is too low"), Error::NoCredit(any()), false),
            (400, with("prompt is too long: 9 > 8"), Error::PromptTooLong(any()), false),
            (400, with("effort: invalid"), Error::Rejected(any()), false),
            (404, with("model"), Error::Denied(any()), false),
        ] {
            let failure = Failure::refused(status, &HeaderMap::new(), body.as_bytes());
            assert_eq!(
                (discriminant(&failure.error), failure.retry),
                (discriminant(&expected), retry),
                "{body}"
            );
        }
    }

    #[test]
    fn the_servers_advice_overrides_the_status() {
        let headers =
            HeaderMap::from_iter([("x-should-retry".parse().unwrap(), "false".parse().unwrap())]);
        assert!(!Failure::refused(500, &headers, b"").retry);
    }
}
