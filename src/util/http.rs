//! HTTP with bounds.

use std::time::Duration;

use reqwest::{Client, Response, Url, redirect};

const CONNECT_DEADLINE: Duration = Duration::from_secs(10);
/// Routers forget idle connections without a word, and a request sent on one would hang.
const IDLE_CONNECTION_LIFE: Duration = Duration::from_secs(30);

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the response is too large")]
    TooLarge,
    #[error(transparent)]
    Transport(#[from] reqwest::Error),
}

/// The client that all services share. It follows no redirect, which could carry a key elsewhere.
pub fn client() -> reqwest::Result<Client> {
    Client::builder()
        .user_agent(concat!("maisonnette/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_DEADLINE)
        .pool_idle_timeout(IDLE_CONNECTION_LIFE)
        .build()
}

/// A configured address, or else the service's own, without a final slash.
pub fn origin(configured: Option<&Url>, default: &str) -> String {
    configured.map_or(default, Url::as_str).trim_end_matches('/').to_owned()
}

/// The whole body, unless it is over `limit` bytes.
pub async fn read_body(mut response: Response, limit: usize) -> Result<Vec<u8>, BodyError> {
    let announced = response.content_length().unwrap_or(0).try_into().unwrap_or(usize::MAX);
    if announced > limit {
        return Err(BodyError::TooLarge);
    }
    let mut body = Vec::with_capacity(announced);
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        if body.len() + chunk.len() > limit {
            return Err(BodyError::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// Whether an address is on this machine.
pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: std::net::IpAddr| address.is_loopback())
}
