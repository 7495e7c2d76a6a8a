//! OAuth 1.0a signatures, for requests whose address has no query and whose body is not a form.

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, Mac};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha1::Sha1;

use super::XSettings;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The value of the `Authorization` header.
pub fn authorization(
    keys: &XSettings,
    method: &str,
    url: &str,
    nonce: &str,
    timestamp: i64,
) -> String {
    let timestamp = timestamp.to_string();
    // In the order in which they are signed.
    let fields = [
        ("oauth_consumer_key", keys.key.expose()),
        ("oauth_nonce", nonce),
        ("oauth_signature_method", "HMAC-SHA1"),
        ("oauth_timestamp", &timestamp),
        ("oauth_token", keys.token.expose()),
        ("oauth_version", "1.0"),
    ];
    let signed = fields.map(|(name, value)| format!("{name}={}", encode(value))).join("&");
    let key =
        format!("{}&{}", encode(keys.key_secret.expose()), encode(keys.token_secret.expose()));
    let mac = Hmac::<Sha1>::new_from_slice(key.as_bytes()).expect("HMAC takes a key of any length");
    let base = format!("{method}&{}&{}", encode(url), encode(&signed));
    let signature = BASE64_STANDARD.encode(mac.chain_update(base).finalize().into_bytes());
    let mut pairs = Vec::new();
    for (name, value) in fields.into_iter().chain([("oauth_signature", signature.as_str())]) {
        pairs.push(format!("{name}=\"{}\"", encode(value)));
    }
    format!("OAuth {}", pairs.join(", "))
}

fn encode(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Reader;

    /// The expected signature comes from Python's oauthlib, given the same values.
    #[test]
    fn agrees_with_an_independent_implementation() {
        let keys =
            b"X_API_KEY=key\nX_API_SECRET=s&c/r+t\nX_ACCESS_TOKEN=12-tok~en\nX_ACCESS_SECRET=a=b*";
        let keys = XSettings::read(&mut Reader::from_sources(keys, [].into())).unwrap();
        let header =
            authorization(&keys, "POST", "https://api.x.com/2/tweets", "abc123", 1_800_000_000);
        assert!(
            header.ends_with(r#"oauth_signature="lvQR7vfz%2FSBcJ1BMapuRvyLZDPU%3D""#),
            "{header}"
        );
    }
}
