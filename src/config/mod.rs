//! Settings: read from `.env` and the environment, checked, and explained when they are wrong.

mod env_edit;
mod env_file;
mod memory;
mod personality;
mod presence;
mod reader;
mod settings;

use std::{collections::BTreeMap, path::Path};

pub use env_edit::save_values;
use env_file::EnvFile;
pub use memory::{LARGEST_MEMORY_FILE, MemorySettings};
pub use personality::{BUILT_IN as BUILT_IN_PERSONALITY, Personality};
pub use presence::{Night, PresenceSettings, SourceSettings, StatusKind};
pub use reader::{Reader, absolute};
pub use settings::{
    Budget, ClaudeSettings, ConversationSettings, DiscordSettings, Effort, FileSettings, Settings,
};

use crate::{
    locale::{Language, text},
    storage,
};

pub const ENV_FILE: &str = ".env";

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

impl Reader {
    /// A reader of `.env` in the working folder, and of the environment.
    pub fn of_this_process() -> Self {
        let mut environment = BTreeMap::new();
        for (name, value) in std::env::vars_os() {
            if let (Ok(name), Ok(value)) = (name.into_string(), value.into_string()) {
                environment.insert(name, value);
            }
        }
        let file = storage::read_if_present(Path::new(ENV_FILE));
        let bytes = file.as_ref().ok().and_then(Option::as_deref).unwrap_or_default();
        let mut reader = Self::from_sources(bytes, environment);
        let language = reader.language;
        match file {
            Err(cause) => {
                reader.findings.problems.push(text!(language, "env-unreadable", cause = cause));
            }
            // Notepad adds the extension, and Explorer hides it.
            Ok(None) if Path::new(".env.txt").exists() => {
                reader.findings.warnings.push(text!(language, "env-misnamed"));
            }
            Ok(_) => {}
        }
        reader
    }

    pub fn from_sources(env_file: &[u8], environment: BTreeMap<String, String>) -> Self {
        Self::new(EnvFile::parse(env_file), environment)
    }
}

/// The settings that these lines of `.env` give, for unit tests.
#[cfg(test)]
pub fn settings_from(lines: impl AsRef<[u8]>) -> Settings {
    Settings::read(&mut Reader::from_sources(lines.as_ref(), BTreeMap::new()))
}

/// The language of start-up errors: the chosen one, else the system's.
fn owner_language(chosen: Option<&str>) -> Language {
    chosen.and_then(Language::from_tag).unwrap_or_else(Language::of_system)
}
