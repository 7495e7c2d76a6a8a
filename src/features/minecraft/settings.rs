//! Where the Minecraft server is, and how to start and stop it.

use std::path::PathBuf;

use reqwest::Url;

use crate::{config::Reader, locale::text, util::Secret};

const MINECRAFT_PORT: u16 = 25565;

/// The `MINECRAFT_*` settings.
#[derive(Debug, Clone, PartialEq)]
pub struct MinecraftSettings {
    pub host: String,
    pub port: u16,
    pub start: Option<Vec<String>>,
    pub stop: Option<Vec<String>>,
    pub folder: PathBuf,
    /// Its port and its password.
    pub rcon: Option<(u16, Secret)>,
}

impl MinecraftSettings {
    pub fn read(reader: &mut Reader) -> Option<Self> {
        let address = reader.parsed(
            "MINECRAFT_ADDRESS",
            |language| text!(language, "expected-address"),
            |value| {
                let url = Url::parse(&format!("minecraft://{value}"))
                    .ok()
                    .filter(|url| url.path().is_empty())?;
                Some((
                    url.host_str()?.trim_matches(['[', ']']).to_owned(),
                    url.port().unwrap_or(MINECRAFT_PORT),
                ))
            },
        );
        let start = reader.command("MINECRAFT_START_COMMAND");
        let stop = reader.command("MINECRAFT_STOP_COMMAND");
        let rcon_port = reader.integer("MINECRAFT_RCON_PORT", 1..=65_535).unwrap_or(25_575) as u16;
        let rcon = reader
            .text("MINECRAFT_RCON_PASSWORD")
            .map(|password| (rcon_port, Secret::new(password)));
        reader.secrets.extend(rcon.as_ref().map(|(_, password)| password.clone()));
        let folder = reader.path("MINECRAFT_FOLDER", ".");
        if address.is_none() && (start.is_some() || stop.is_some() || rcon.is_some()) {
            reader.warn_needs("MINECRAFT_*", "MINECRAFT_ADDRESS");
        }
        address.map(|(host, port)| Self { host, port, start, stop, folder, rcon })
    }
}
