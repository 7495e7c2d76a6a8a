//! The file of `MCP_CONFIG`, as the other programs that use one write it.

use std::{collections::BTreeMap, path::PathBuf, sync::LazyLock};

use anyhow::{Context, bail, ensure};
use regex_lite::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    config::{Reader, absolute},
    locale::text,
    storage::encoding,
    util::{Secret, text::regex},
};

/// `${NAME}`, `${env:NAME}` and `${NAME:-default}`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| regex(r"\$\{(?:env:)?(.+?)(?::-(.*?))?\}"));
const SECRET_NAMES: [&str; 6] = ["KEY", "TOKEN", "SECRET", "PASS", "AUTH", "CREDENTIAL"];

/// One entry of `mcpServers`. Other programs' fields are ignored.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ServerSettings {
    pub command: Option<String>,
    pub args: Vec<Secret>,
    pub env: BTreeMap<String, Secret>,
    pub cwd: Option<PathBuf>,
    #[serde(alias = "serverUrl", alias = "httpUrl")]
    pub url: Option<Secret>,
    pub headers: BTreeMap<String, Secret>,
    /// `None` offers them all.
    #[serde(alias = "includeTools")]
    pub tools: Option<Vec<String>>,
    #[serde(alias = "excludeTools")]
    pub disabled_tools: Vec<String>,
    pub admin_only: Selection,
    /// The tool that answers those who speak to the bot through this server.
    pub chat_tool: Option<String>,
    pub timeout_seconds: Option<u16>,
}

/// All of a server's tools, none, or those that are named.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(untagged, expecting = "true, false or a list of tool names")]
pub enum Selection {
    All(bool),
    Named(Vec<String>),
}

/// To be called after all the other settings have been read, so that none can be handed on.
pub(super) fn read(reader: &mut Reader) -> BTreeMap<String, ServerSettings> {
    let Some(path) = reader.text("MCP_CONFIG").map(|path| absolute(&path)) else {
        return BTreeMap::new();
    };
    let language = reader.language;
    let mut variable = |name: &str, default: Option<&str>| {
        let value = reader.foreign(name).or(default).map(str::to_owned);
        let warning = || text!(language, "setting-mcp-variable", name = name);
        reader.findings.warnings.extend(value.is_none().then(warning));
        value
    };
    let bytes = std::fs::read(&path).map_err(Into::into);
    let decoded = bytes.and_then(|bytes| {
        encoding::decode(&bytes).map_err(|_| anyhow::anyhow!(text!(language, "file-not-text")))
    });
    match decoded.and_then(|decoded| parse(&decoded.text, &mut variable)) {
        Ok(servers) => {
            reader.secrets.extend(servers.values().flat_map(ServerSettings::secrets).cloned());
            servers
        }
        Err(cause) => {
            let cause = format!("{cause:#}");
            let problem = text!(language, "setting-bad-mcp", path = path.display(), cause = cause);
            reader.findings.problems.push(problem);
            BTreeMap::new()
        }
    }
}

impl ServerSettings {
    /// Hiding every variable would garble the log: one may hold the bot's own name.
    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        let variables = self.env.iter().filter(|(name, value)| {
            SECRET_NAMES.iter().any(|word| name.to_uppercase().contains(word))
                || value.expose().contains("://")
        });
        variables.map(|(_, value)| value).chain(self.headers.values()).chain(&self.url)
    }
}

impl Default for Selection {
    fn default() -> Self {
        Self::All(false)
    }
}

/// Given a variable's name and its default.
type Lookup<'a> = dyn FnMut(&str, Option<&str>) -> Option<String> + 'a;

fn parse(text: &str, variable: &mut Lookup) -> anyhow::Result<BTreeMap<String, ServerSettings>> {
    // JSON5 takes the comments and the final commas that editors allow.
    let file: Value = json5::from_str(text)?;
    let entries = file["mcpServers"].as_object().or(file["servers"].as_object());
    let is_on = |entry: &Value| entry["disabled"] != true && entry["enabled"] != false;
    (entries.context("there is no \"mcpServers\" object")?.iter())
        .filter(|(_, entry)| is_on(entry))
        .map(|(name, entry)| Ok((name.clone(), server(entry, variable).context(name.clone())?)))
        .collect()
}

fn server(entry: &Value, variable: &mut Lookup) -> anyhow::Result<ServerSettings> {
    // A typing mistake here would open its tools to everyone.
    let is_near = |key: &&String| *key != "adminOnly" && key.to_lowercase().contains("admin");
    if let Some(key) = entry.as_object().and_then(|fields| fields.keys().find(is_near)) {
        bail!("write \"adminOnly\", not {key:?}");
    }
    ensure!(
        entry["type"] != "sse",
        "the old SSE transport is not supported; use its streamable HTTP address"
    );
    let server = ServerSettings::deserialize(expanded(entry, variable))?;
    ensure!(server.command.is_some() != server.url.is_some(), "give either \"command\" or \"url\"");
    Ok(server)
}

/// With its variables filled in, and without its null fields.
fn expanded(value: &Value, variable: &mut Lookup) -> Value {
    match value {
        Value::String(text) => {
            let fill = |found: &Captures| {
                variable(&found[1], found.get(2).map(|it| it.as_str()))
                    .unwrap_or_else(|| found[0].to_owned())
            };
            VARIABLE.replace_all(text, fill).into()
        }
        Value::Array(items) => items.iter().map(|item| expanded(item, variable)).collect(),
        Value::Object(fields) => (fields.iter().filter(|(_, field)| !field.is_null()))
            .map(|(name, field)| (name.clone(), expanded(field, variable)))
            .collect(),
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(file: &str, env: &str) -> BTreeMap<String, ServerSettings> {
        let saved = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&saved, file).unwrap();
        let path = saved.path().display().to_string();
        let mut reader =
            Reader::from_sources(env.as_bytes(), [("MCP_CONFIG".to_owned(), path)].into());
        read(&mut reader)
    }

    #[test]
    fn a_bad_entry_is_named_with_its_fix() {
        for (entry, told) in [
            (r#"{"args": []}"#, "either"),
            (r#"{"url": "x", "admin_only": true}"#, "adminOnly"),
            (r#"{"url": "x", "adminOnly": "yes"}"#, "true, false"),
        ] {
            let file = format!(r#"{{"mcpServers": {{"mine": {entry}}}}}"#);
            let error = format!("{:#}", parse(&file, &mut |_, _| None).unwrap_err());
            assert!(error.starts_with("mine"), "{error}");
            assert!(error.contains(told), "{error}");
        }
    }

    #[test]
    fn a_file_from_another_program_gives_the_same_servers_as_a_plain_one() {
        let plain = r#"{"mcpServers": {
            "a": {"command": "x", "args": ["80", "/me/x", "b"], "disabledTools": ["t"]},
            "b": {"url": "http://b"}}}"#;
        let copied = r#"{"servers": {
            // A comment.
            "a": {"command": "x", "args": [80, "${env:MINE}/x", "${UNSET:-b}"], "env": null, "excludeTools": ["t"],},
            "b": {"serverUrl": "http://b"},
            "old": {"type": "sse", "url": "http://c", "disabled": true},
            "off": {"command": "x", "enabled": false},
        }}"#;
        let servers = |file| load(file, "MINE=/me");
        assert_eq!(servers(copied), servers(plain));
        assert_eq!(servers(plain).len(), 2);
    }
}
