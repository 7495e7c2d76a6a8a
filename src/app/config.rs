//! Everything that the owner has set: the bot's own settings, and each feature's.

use std::mem;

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
    pub features: Vec<Box<dyn Feature>>,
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

    /// Those that the bot can run without, each once.
    pub fn optional_permissions(&self) -> Vec<OptionalPermission> {
        let mut permissions = vec![OptionalPermission::THREADS, OptionalPermission::ATTACH];
        for permission in self.features.iter().flat_map(|feature| feature.permissions()) {
            if !permissions.contains(&permission) {
                permissions.push(permission);
            }
        }
        permissions
    }
}
