//! Settings: read from `.env` and the environment, checked, and explained when they are wrong.

pub mod catalogue;
mod env_edit;
mod env_file;
mod memory;
mod overrides;
mod personality;
mod presence;
mod reader;
mod settings;
mod sources;

pub use env_edit::save_values;
pub use env_file::typed_value;
pub use memory::{LARGEST_MEMORY_FILE, MemorySettings};
pub use overrides::{Override, Overrides};
pub use personality::{
    BUILT_IN as BUILT_IN_PERSONALITY, Personality, PersonalityEdits, PersonalityView,
};
pub use presence::{Night, PresenceSettings, SourceSettings, StatusKind};
pub use reader::{ALL_TOOLS, Reader, absolute, is_off, items};
pub use settings::{
    Budget, ClaudeSettings, ConversationSettings, DiscordSettings, Effort, FileSettings, Settings,
};
pub use sources::{Origin, Sources, VisibleValues};

use crate::locale::Language;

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

/// The settings that these lines of `.env` give, for unit tests.
#[cfg(test)]
pub fn settings_from(lines: impl AsRef<[u8]>) -> Settings {
    Settings::read(&mut Reader::from_sources(lines.as_ref(), [].into()))
}

/// The language of start-up errors: the chosen one, else the system's.
fn owner_language(chosen: Option<&str>) -> Language {
    chosen.and_then(Language::from_tag).unwrap_or_else(Language::of_system)
}
