//! What `doctor` hands to a feature, and what it gets back.

use std::fmt;

use crate::{
    config::Settings,
    locale::{Language, text},
    spending::Ledger,
    storage,
    storage::{Document, FileError},
    util::{ServiceError, ServiceFault},
};

/// One line of `doctor`'s report.
pub enum Finding {
    Good(String),
    /// The bot runs, less well than it could.
    Warning(String),
    Failure(String),
}

/// All that a feature may use to check itself.
pub struct CheckContext<'a> {
    pub settings: &'a Settings,
    pub language: Language,
    pub http: reqwest::Client,
    pub ledger: Ledger,
}

impl CheckContext<'_> {
    /// The finding for a service that was tried. `settings` names those that bear on it.
    pub fn service(&self, name: &str, settings: &str, outcome: anyhow::Result<()>) -> Finding {
        let Err(cause) = outcome else {
            return Finding::Good(text!(self.language, "doctor-service", name = name));
        };
        let key = match cause.downcast_ref::<ServiceError>().map(|error| error.fault) {
            Some(ServiceFault::Network) => "doctor-service-unreachable",
            Some(ServiceFault::Key) => "doctor-service-key",
            Some(ServiceFault::Outage) => "doctor-service-outage",
            Some(ServiceFault::Request) | None => "doctor-service-fails",
        };
        let cause = format!("{cause:#}");
        Finding::Failure(text!(self.language, key, name = name, cause = cause, settings = settings))
    }

    /// Nothing if the file of `T` is missing or can be read.
    pub fn file<T: Document>(&self) -> Vec<Finding> {
        self.damaged(storage::inspect_in::<T>(self.settings.data_folder()))
    }

    pub fn damaged(&self, errors: impl IntoIterator<Item = FileError>) -> Vec<Finding> {
        let explain = |error: FileError| {
            text!(self.language, "doctor-damaged", path = error.path.display(), cause = error.cause)
        };
        errors.into_iter().map(explain).map(Finding::Failure).collect()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Good(text) => write!(f, "✓ {text}"),
            Self::Warning(text) => write!(f, "! {text}"),
            Self::Failure(text) => write!(f, "✗ {text}"),
        }
    }
}
