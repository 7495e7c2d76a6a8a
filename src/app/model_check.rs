//! Asks a service whether it has a model, before a change of settings takes it. It costs nothing.

use tracing::warn;

use super::{Config, Services};
use crate::{
    claude::{ModelStatus, StartError},
    features::settings::Refusal,
    locale::{Language, text},
};

/// Gives a warning for a model that is taken all the same. The causes go to the log alone: they
/// may hold an address.
pub async fn check(
    name: &str,
    before: &Config,
    after: &Config,
    services: &Services,
    language: Language,
) -> Result<Option<String>, Refusal> {
    if before.settings.claude.model != after.settings.claude.model {
        return check_claude(before, after, services, language).await;
    }
    for feature in &after.features {
        if let Err(cause) = feature.check_model(name, &services.http, &services.ledger).await {
            warn!("{name} was not changed: {cause:#}");
            return Err(Refusal(text!(language, "settings-service-refuses")));
        }
    }
    Ok(None)
}

async fn check_claude(
    before: &Config,
    after: &Config,
    services: &Services,
    language: Language,
) -> Result<Option<String>, Refusal> {
    let model = &after.settings.claude.model;
    if !is_model_id(model) {
        return Err(Refusal(text!(language, "settings-model-unknown")));
    }
    let status = (services.make_model)(&after.settings).status().await;
    let key = match &status {
        Ok(ModelStatus::Usable) => return Ok(None),
        Ok(ModelStatus::Retiring(date)) => {
            return Ok(Some(text!(language, "model-retiring", model = model, date = date)));
        }
        // A compatible server that describes the model in use would describe this one, if it had it.
        Ok(ModelStatus::Unlisted) => match (services.make_model)(&before.settings).status().await {
            Ok(ModelStatus::Unlisted) => {
                return Ok(Some(text!(language, "settings-model-unlisted")));
            }
            _ => "settings-model-unknown",
        },
        Err(StartError::UnknownModel(_)) => "settings-model-unknown",
        Ok(ModelStatus::Unreachable(_) | ModelStatus::Unavailable(_)) => "settings-model-unchecked",
        Ok(ModelStatus::NoCredit(_) | ModelStatus::Refused(_)) | Err(_) => "settings-model-refused",
    };
    warn!("CLAUDE_MODEL was not changed to {model}: {status:?}");
    Err(Refusal(text!(language, key)))
}

/// The id goes in the address of the check, where `?`, `#` or `..` would have another one checked.
fn is_model_id(id: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.:/@".contains(c);
    id.chars().all(is_allowed) && id.split('/').all(|part| !part.trim_matches('.').is_empty())
}
