//! Tries a server for `doctor`.

use std::{
    fs::File,
    io::{Read, Seek},
};

use anyhow::{anyhow, ensure};

use super::{ServerSettings, connection::Connection, offer};
use crate::util::text::{one_line, shorten};

const ERRORS_READ: u64 = 64 << 10;
const LONGEST_QUOTE: usize = 400;

/// Connects once, and holds the entry against the tools that the server lists.
pub async fn check(name: &str, settings: &ServerSettings) -> anyhow::Result<()> {
    let errors = tempfile::tempfile()?;
    let connection = Connection::open(settings, None, errors.try_clone()?.into()).await;
    let connection = connection.map_err(|cause| anyhow!("{cause:#}{}", clues(settings, errors)))?;
    let (_, faults) = offer::all(name, settings, &connection.list().await?);
    ensure!(faults.is_empty(), "{}", faults.join("; "));
    Ok(())
}

/// What a child wrote before it failed, and the likeliest cure.
fn clues(settings: &ServerSettings, mut errors: File) -> String {
    let mut bytes = Vec::new();
    let _ = errors.rewind().and_then(|()| errors.take(ERRORS_READ).read_to_end(&mut bytes));
    let said = String::from_utf8_lossy(&bytes).into_owned();
    let said = settings.secrets().fold(said, |said, secret| secret.hide_in(said));
    if said.trim().is_empty() {
        return String::new();
    }
    let cure = match settings.env.contains_key("PATH") {
        true => "",
        false => r#"; it may need "env": {"PATH": "${PATH}", "HOME": "${HOME}"}"#,
    };
    format!("; it said: {}{cure}", shorten(&one_line(&said), LONGEST_QUOTE))
}
