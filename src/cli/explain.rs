//! Why the bot cannot run, in sentences that name the fix.

use std::{io, path::Path};

use crate::{
    claude::StartError,
    config::Settings,
    locale::{Language, text},
    storage::{self, FileError},
};

pub type Problems = Vec<String>;

pub fn all(problems: &[String], language: Language) -> String {
    format!("{}\n- {}", text!(language, "start-failed"), problems.join("\n- "))
}

pub fn unwritable(setting: &str, path: &Path, cause: &io::Error, language: Language) -> String {
    text!(
        language,
        "start-unwritable",
        name = setting,
        path = path.display(),
        cause = cause,
        user = storage::user_id()
    )
}

pub fn file(error: &FileError, language: Language) -> String {
    text!(
        language,
        "start-unreadable",
        path = error.path.display(),
        cause = error.cause,
        user = storage::user_id()
    )
}

pub fn claude(error: &StartError, settings: &Settings) -> String {
    let language = settings.owner_language;
    match error {
        StartError::BadKey => {
            text!(language, "model-bad-key", help = text!(language, "help-anthropic-key"))
        }
        StartError::Forbidden => text!(language, "model-forbidden", model = settings.claude.model),
        StartError::UnknownModel => text!(language, "model-unknown", model = settings.claude.model),
    }
}

/// For a fault of the machine, which has no fix of ours.
pub fn other(cause: impl ToString) -> Problems {
    vec![cause.to_string()]
}
