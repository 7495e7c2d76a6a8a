//! The last faults, each with its fix.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};

use crate::{
    features::check::file_name,
    locale::{Language, explain_incident, text},
    util::{Fault, Incident},
};

/// `latest` has the newest first, and `open` holds the incidents that are not over.
pub fn lines(
    latest: &[(Fault, DateTime<Utc>)],
    open: &BTreeSet<Incident>,
    language: Language,
) -> Vec<String> {
    let mut lines = Vec::new();
    for (fault, time) in latest {
        let is_over = matches!(fault, Fault::Incident(incident) if !open.contains(incident));
        let key = if is_over { "state-fault-over" } else { "state-fault" };
        let time = format!("<t:{}:R>", time.timestamp());
        lines.push(text!(language, key, time = time, fault = explain(fault, language)));
    }
    if lines.is_empty() {
        lines.push(text!(language, "state-no-fault"));
    }
    lines
}

fn explain(fault: &Fault, language: Language) -> String {
    let key = match fault {
        Fault::Incident(incident) => {
            let alert = explain_incident(incident, language, file_name);
            return alert.trim_start_matches("⚠️").trim_start().to_owned();
        }
        Fault::ModelUnreachable => "fault-model-unreachable",
        Fault::RequestRejected => "fault-rejected",
        Fault::AnswerTooSlow => "fault-too-slow",
        Fault::OutOfTokens => "fault-out-of-tokens",
        Fault::Undeliverable => "fault-undeliverable",
        Fault::OwnerUnreachable => "fault-owner-unreachable",
        Fault::Internal => "fault-internal",
    };
    text!(language, key)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_for(incident: Incident) -> String {
        let latest = [(Fault::Incident(incident), DateTime::default())];
        lines(&latest, &BTreeSet::new(), Language::English).remove(0)
    }

    #[test]
    fn a_file_is_named_without_its_folder() {
        let line = line_for(Incident::Damaged("/home/alice/bot/skills.json".into()));
        assert!(line.contains("The file `skills.json` cannot be read"), "{line}");
    }

    #[test]
    fn an_incident_that_is_closed_is_shown_as_over() {
        assert!(line_for(Incident::NoCredit).starts_with("• <t:0:R>, now over:"));
    }
}
