//! The settings of what the bot is connected to: MCP servers, a Minecraft server and X.

use std::{collections::BTreeMap, path::PathBuf};

use reqwest::Url;

use super::{McpServer, mcp, reader::Reader};
use crate::{
    locale::text,
    util::{Secret, Usd},
};

const MINECRAFT_PORT: u16 = 25565;

#[derive(Debug, Clone, PartialEq)]
pub struct WorldSettings {
    pub mcp: BTreeMap<String, McpServer>,
    pub minecraft: Option<MinecraftSettings>,
    pub x: Option<XSettings>,
}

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

#[derive(Debug, Clone, PartialEq)]
pub struct XSettings {
    pub key: Secret,
    pub key_secret: Secret,
    pub token: Secret,
    pub token_secret: Secret,
    pub url: Option<Url>,
    pub price: Usd,
    pub price_with_link: Usd,
}

impl WorldSettings {
    pub(super) fn read(reader: &mut Reader) -> Self {
        let (minecraft, x) = (MinecraftSettings::read(reader), XSettings::read(reader));
        Self { mcp: mcp::read(reader), minecraft, x }
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let mcp = self.mcp.values().flat_map(McpServer::secrets);
        let rcon = self.minecraft.iter().flat_map(|it| &it.rcon).map(|(_, password)| password);
        mcp.chain(rcon)
            .chain(self.x.iter().flat_map(|x| [&x.key, &x.key_secret, &x.token, &x.token_secret]))
    }
}

impl MinecraftSettings {
    fn read(reader: &mut Reader) -> Option<Self> {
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
        let (start, stop) =
            (reader.command("MINECRAFT_START_COMMAND"), reader.command("MINECRAFT_STOP_COMMAND"));
        let rcon_port = reader.integer("MINECRAFT_RCON_PORT", 1..=65_535).unwrap_or(25_575) as u16;
        let rcon = reader
            .text("MINECRAFT_RCON_PASSWORD")
            .map(|password| (rcon_port, Secret::new(password)));
        let folder = reader.path("MINECRAFT_FOLDER", ".");
        if address.is_none() && (start.is_some() || stop.is_some() || rcon.is_some()) {
            reader.warn_needs("MINECRAFT_*", "MINECRAFT_ADDRESS");
        }
        address.map(|(host, port)| Self { host, port, start, stop, folder, rcon })
    }
}

impl XSettings {
    fn read(reader: &mut Reader) -> Option<Self> {
        let names = ["X_API_KEY", "X_API_SECRET", "X_ACCESS_TOKEN", "X_ACCESS_SECRET"];
        let secrets = names.map(|name| reader.secret(name));
        let (url, price, price_with_link) = (
            reader.url("X_API_URL"),
            reader.price("X_PRICE_USD"),
            reader.price("X_PRICE_WITH_LINK_USD"),
        );
        let unset: Vec<_> = names
            .into_iter()
            .zip(&secrets)
            .filter(|(_, it)| it.is_none())
            .map(|(name, _)| name)
            .collect();
        if (1..names.len()).contains(&unset.len()) {
            reader.warn_needs("X_*", &unset.join(", "));
        }
        let [Some(key), Some(key_secret), Some(token), Some(token_secret)] = secrets else {
            return None;
        };
        let (price, price_with_link) =
            (price.unwrap_or(Usd::from(0.015)), price_with_link.unwrap_or(Usd::cents(20)));
        Some(Self { key, key_secret, token, token_secret, url, price, price_with_link })
    }
}
