//! The settings of what the bot is connected to: MCP servers, a Minecraft server and X.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context, ensure};
use reqwest::Url;
use serde::Deserialize;
use serde_json::Value;

use super::reader::{Reader, absolute};
use crate::{
    locale::text,
    storage::encoding::decode_leniently,
    values::{Secret, Usd},
};

const MINECRAFT_PORT: u16 = 25565;

#[derive(Debug, Clone, PartialEq)]
pub struct WorldSettings {
    pub mcp: BTreeMap<String, McpServer>,
    pub minecraft: Option<MinecraftSettings>,
    pub x: Option<XSettings>,
}

/// One entry of `mcpServers`. Other programs' fields are ignored.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct McpServer {
    pub command: Option<String>,
    pub args: Vec<String>,
    pub env: BTreeMap<String, Secret>,
    pub cwd: Option<PathBuf>,
    pub url: Option<Secret>,
    pub headers: BTreeMap<String, Secret>,
    /// `None` offers them all.
    pub tools: Option<Vec<String>>,
    pub admin_only: Selection,
    /// The tool that answers those who speak to the bot through this server.
    pub chat_tool: Option<String>,
    pub timeout_seconds: Option<u16>,
    disabled: bool,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged, expecting = "true, false or a list of tool names")]
pub enum Selection {
    All(bool),
    Named(Vec<String>),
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
        let mcp = reader.text("MCP_CONFIG").map(|path| absolute(&path)).and_then(|path| {
            let servers = std::fs::read(&path)
                .map_err(Into::into)
                .and_then(|bytes| parse_servers(&decode_leniently(&bytes)));
            let explain = |cause| {
                text!(
                    reader.language,
                    "setting-bad-mcp",
                    path = path.display(),
                    cause = format!("{cause:#}")
                )
            };
            servers.map_err(explain).map_err(|problem| reader.findings.problems.push(problem)).ok()
        });
        Self {
            mcp: mcp.unwrap_or_default(),
            minecraft: MinecraftSettings::read(reader),
            x: XSettings::read(reader),
        }
    }

    pub(super) fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let mcp = self
            .mcp
            .values()
            .flat_map(|it| it.env.values().chain(it.headers.values()).chain(&it.url));
        let rcon = self.minecraft.iter().flat_map(|it| &it.rcon).map(|(_, password)| password);
        mcp.chain(rcon)
            .chain(self.x.iter().flat_map(|x| [&x.key, &x.key_secret, &x.token, &x.token_secret]))
    }
}

impl Selection {
    pub fn holds(&self, tool: &str) -> bool {
        match self {
            Self::All(all) => *all,
            Self::Named(names) => names.iter().any(|name| name == tool),
        }
    }
}

impl Default for Selection {
    fn default() -> Self {
        Self::All(false)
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

fn parse_servers(text: &str) -> anyhow::Result<BTreeMap<String, McpServer>> {
    let file: Value = serde_json::from_str(text)?;
    let mut servers = BTreeMap::new();
    for (name, entry) in
        file["mcpServers"].as_object().context("there is no \"mcpServers\" object")?
    {
        let server = McpServer::deserialize(entry).with_context(|| name.clone())?;
        // A typing mistake here would open its tools to everyone.
        let is_near = |key: &&String| *key != "adminOnly" && key.to_lowercase().contains("admin");
        if let Some(key) = entry.as_object().and_then(|fields| fields.keys().find(is_near)) {
            anyhow::bail!("{name}: write \"adminOnly\", not {key:?}");
        }
        ensure!(
            server.command.is_some() != server.url.is_some(),
            "{name}: give either \"command\" or \"url\""
        );
        ensure!(
            entry["type"] != "sse",
            "{name}: the old SSE transport is not supported; use its streamable HTTP address"
        );
        servers.extend((!server.disabled).then(|| (name.clone(), server)));
    }
    Ok(servers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_entry_is_named_with_its_fix() {
        for (entry, told) in [
            (r#"{"args": []}"#, "either"),
            (r#"{"url": "x", "admin_only": true}"#, "adminOnly"),
            (r#"{"url": "x", "adminOnly": "yes"}"#, "true, false"),
        ] {
            let error = format!(
                "{:#}",
                parse_servers(&format!(r#"{{"mcpServers": {{"mine": {entry}}}}}"#)).unwrap_err()
            );
            assert!(error.starts_with("mine") && error.contains(told), "{error}");
        }
    }
}
