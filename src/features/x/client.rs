//! Publishing on X: <https://docs.x.com/x-api/posts/create-post>.

use std::time::Duration;

use reqwest::{
    Method, RequestBuilder,
    header::AUTHORIZATION,
    multipart::{Form, Part},
};
use serde_json::{Value, json};

use super::{XSettings, length, oauth};
use crate::{
    chat::Picture,
    spending::{Ceiling, Ledger, Payer, Purpose, Tokens},
    util::{ServiceError, Usd, clock, error_chain, http, text::shorten},
};

pub const LARGEST_PICTURE: usize = 5_000_000;
const DEADLINE: Duration = Duration::from_secs(30);
const LARGEST_RESPONSE: usize = 1 << 20;

/// A client of X's API.
#[derive(Clone)]
pub struct XClient {
    pub http: reqwest::Client,
    pub settings: XSettings,
    pub ledger: Ledger,
}

/// Why a post was not published, or may not have been.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Budget(#[from] Ceiling),
    /// Nothing was published.
    #[error("HTTP {0}: {1}")]
    Refused(u16, String),
    /// Nothing was published.
    #[error("{0}")]
    NotSent(String),
    #[error("{0}")]
    MayHaveGoneThrough(String),
}

impl XClient {
    /// Asks for no post at all: X checks the keys first, and bills by the post.
    pub async fn check(&self) -> anyhow::Result<()> {
        let request = self.request(Method::GET, "tweets");
        let response = request.send().await.map_err(ServiceError::unreachable)?;
        if response.status().is_success() || response.status() == 400 {
            return Ok(());
        }
        Err(ServiceError::of_response(response, Some(&self.settings.token)).await.into())
    }

    pub fn price(&self, text: &str) -> Usd {
        if length::has_link(text) { self.settings.price_with_link } else { self.settings.price }
    }

    /// Returns the post's id. It is never tried twice.
    pub async fn publish(&self, text: &str, picture: Option<&Picture>) -> Result<String, Failure> {
        let payer = Payer { purpose: Purpose::X, members: Vec::new() };
        let reservation = self.ledger.reserve(&payer, self.price(text)).await?;
        let outcome = self.post(text, picture).await;
        match &outcome {
            Ok(_) => reservation.settle(self.price(text), Tokens::default()),
            Err(Failure::MayHaveGoneThrough(_)) => {}
            Err(_) => reservation.cancel(),
        }
        outcome
    }

    async fn post(&self, text: &str, picture: Option<&Picture>) -> Result<String, Failure> {
        let mut body = json!({"text": text});
        if let Some(picture) = picture {
            let form = Form::new()
                .text("media_category", "tweet_image")
                .part("media", Part::bytes(picture.bytes()).file_name(picture.name.clone()));
            let id = send(self.request(Method::POST, "media/upload").multipart(form))
                .await
                .map_err(|failure| match failure {
                    Failure::MayHaveGoneThrough(cause) => Failure::NotSent(cause),
                    other => other,
                })?;
            body["media"] = json!({"media_ids": [id]});
            body["made_with_ai"] = true.into();
        }
        send(self.request(Method::POST, "tweets").json(&body)).await
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url =
            format!("{}/2/{path}", http::origin(self.settings.url.as_ref(), "https://api.x.com"));
        let nonce = format!("{:032x}", rand::random::<u128>());
        let header = oauth::authorization(
            &self.settings,
            method.as_str(),
            &url,
            &nonce,
            clock::now().timestamp(),
        );
        self.http.request(method, url).header(AUTHORIZATION, header).timeout(DEADLINE)
    }
}

/// The id of what was created.
async fn send(request: RequestBuilder) -> Result<String, Failure> {
    let response = request.send().await.map_err(|error| {
        let cause = error_chain(&error);
        if error.is_connect() {
            Failure::NotSent(cause)
        } else {
            Failure::MayHaveGoneThrough(cause)
        }
    })?;
    let status = response.status().as_u16();
    let body = http::read_body(response, LARGEST_RESPONSE).await.unwrap_or_default();
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    match (status, body["data"]["id"].as_str()) {
        (200..300, Some(id)) => Ok(id.to_owned()),
        (400..500, _) if status != 408 => {
            Err(Failure::Refused(status, shorten(body["detail"].as_str().unwrap_or_default(), 200)))
        }
        _ => Err(Failure::MayHaveGoneThrough(format!("HTTP {status}"))),
    }
}
