//! Settings: read from `.env` and the environment, checked, and explained when they are wrong.

mod abilities;
mod env_edit;
mod env_file;
mod mcp;
mod memory;
mod personality;
mod presence;
mod reader;
mod settings;
#[cfg(test)]
mod tests;
mod world;

use std::{collections::BTreeMap, path::Path};

pub use abilities::{Abilities, ApiSettings, Speech, ToolGroup};
pub use env_edit::save_values;
pub use mcp::{McpServer, Selection};
pub use memory::{LARGEST_MEMORY_FILE, MemorySettings};
pub use personality::{BUILT_IN as BUILT_IN_PERSONALITY, Personality};
pub use presence::{Night, PresenceSettings, SourceSettings, StatusKind};
pub use settings::{
    Budget, ClaudeSettings, ConversationSettings, DiscordSettings, Effort, FileSettings, Settings,
};
pub use world::{MinecraftSettings, WorldSettings, XSettings};

use crate::{
    locale::{Language, text},
    storage,
};
use env_file::EnvFile;
use reader::Reader;

pub const ENV_FILE: &str = ".env";

/// Settings in which each bad value stands at its default, and what was found wrong.
#[derive(Debug)]
pub struct Loaded {
    pub settings: Settings,
    pub findings: Findings,
}

/// Sentences for the owner, each naming a cause and its fix.
#[derive(Debug, Default)]
pub struct Findings {
    /// The bot cannot start with these.
    pub problems: Vec<String>,
    pub warnings: Vec<String>,
    /// The required settings that are unset. Each is among the problems too.
    pub missing: Vec<&'static str>,
}

impl Findings {
    /// For a subcommand that does without these settings.
    pub fn excuse(&mut self, names: &[&str]) {
        self.problems.retain(|problem| !names.iter().any(|name| problem.contains(name)));
    }
}

/// Reads `.env` in the working folder, and the environment.
pub fn load() -> Loaded {
    let environment = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let file = storage::read_if_present(Path::new(ENV_FILE));
    let bytes = file.as_ref().ok().and_then(Option::as_deref).unwrap_or_default();
    let Loaded { settings, mut findings } = from_sources(bytes, environment.collect());
    let language = settings.owner_language;
    match file {
        Err(cause) => findings.problems.insert(0, text!(language, "env-unreadable", cause = cause)),
        // Notepad adds the extension, and Explorer hides it.
        Ok(None) if Path::new(".env.txt").exists() => {
            findings.warnings.push(text!(language, "env-misnamed"));
        }
        Ok(_) => {}
    }
    Loaded { settings, findings }
}

pub fn from_sources(env_file: &[u8], environment: BTreeMap<String, String>) -> Loaded {
    let mut reader = Reader::new(EnvFile::parse(env_file), environment);
    let settings = Settings::read(&mut reader);
    Loaded { settings, findings: reader.finish() }
}

/// The language of start-up errors: the chosen one, else the system's.
fn owner_language(chosen: Option<&str>) -> Language {
    chosen.and_then(Language::from_tag).unwrap_or_else(Language::of_system)
}
