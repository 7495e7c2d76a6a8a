//! The permissions that the bot lacks in its channels.

use std::sync::Arc;

use crate::{
    chat::Server,
    config::ConversationSettings,
    features::{
        self, Feature,
        Finding::{self, Failure, Good, Warning},
    },
    locale::text,
    util::clock,
};

pub fn check(
    server: &Server,
    settings: &ConversationSettings,
    features: &[Arc<dyn Feature>],
) -> Vec<Finding> {
    let language = settings.language;
    let mut findings = Vec::new();
    if let Some(end) = server.bot_timed_out_until.filter(|end| *end > clock::now()) {
        let end = format!("<t:{}:f>", end.timestamp());
        findings.push(Failure(text!(language, "doctor-timed-out", end = end)));
    }
    let mut channels = settings.dedicated().to_vec();
    channels.extend(settings.ambient.iter().filter(|id| !settings.is_dedicated(**id)));
    for id in channels {
        let missing = server.missing_permissions(id);
        if !server.channels.contains_key(&id) {
            findings.push(Warning(text!(language, "state-unknown-channel", id = id)));
        } else if !missing.is_empty() {
            let names: Vec<_> = missing.iter().map(|key| text!(language, key)).collect();
            findings.push(Failure(text!(
                language,
                "state-lacks",
                id = id,
                names = names.join(", ")
            )));
        }
    }
    for optional in features::optional_permissions(features) {
        let lacking =
            settings.dedicated().into_iter().find(|id| !server.bot_may(*id, optional.permission));
        if let Some(id) = lacking {
            let name = text!(language, optional.name);
            let loss = text!(language, optional.loss);
            findings.push(Warning(text!(
                language,
                "state-lacks-optional",
                id = id,
                name = name,
                loss = loss
            )));
        }
    }
    if findings.is_empty() {
        findings.push(Good(text!(language, "state-permissions-good")));
    }
    findings
}
