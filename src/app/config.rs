//! Everything that the owner has set: the bot's own settings, and each feature's.

use std::{mem, sync::Arc};

use crate::{
    chat::OptionalPermission,
    claude,
    config::{Findings, Reader, Settings},
    features,
    features::Feature,
    util::Secret,
};

/// The settings once they are read. Each bad value stands at its default, and is in `findings`.
pub struct Config {
    pub settings: Settings,
    /// Those that are on.
    pub features: Vec<Arc<dyn Feature>>,
    pub secrets: Vec<Secret>,
    pub findings: Findings,
}

impl Config {
    /// From `.env` in the working folder, and the environment.
    pub fn load() -> Self {
        Self::read(&mut Reader::of_this_process())
    }

    pub fn read(reader: &mut Reader) -> Self {
        let settings = Settings::read(reader);
        let features = features::read_all(reader, &settings);
        reader.finish();
        let mut findings = mem::take(&mut reader.findings);
        claude::check_settings(&settings.claude, settings.owner_language, &mut findings);
        Self { settings, features, secrets: reader.secrets.clone(), findings }
    }

    pub fn optional_permissions(&self) -> Vec<OptionalPermission> {
        features::optional_permissions(&self.features)
    }
}
