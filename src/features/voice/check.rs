//! Tries the speech synthesiser for `doctor`, free of charge.

use chrono::NaiveDate;
use reqwest::Method;

use super::speech::{self, SPEECH, Synthesiser};
use crate::{
    features::{CheckContext, Finding, openai::Api},
    locale::{Language, text},
    util::clock,
};

/// <https://developers.openai.com/api/docs/deprecations>
const OPENAI_SPEECH_ENDS: NaiveDate = NaiveDate::from_ymd_opt(2027, 1, 6).expect("it is a date");

pub async fn synthesiser(synthesiser: &Synthesiser, context: &CheckContext<'_>) -> Vec<Finding> {
    let Synthesiser::Api { api, voice } = synthesiser else {
        let outcome = synthesiser.say("Test.", &[]).await;
        return vec![context.service("TTS", "TTS_COMMAND", outcome.map(|_sound| ()))];
    };
    let mut findings = Vec::new();
    if api.settings.is_openai() {
        findings.push(openai_shutdown(clock::now().date_naive(), context.language));
    }
    let needed = settings_needed(api, voice.as_deref()).await;
    if needed.is_empty() {
        findings.push(context.service("TTS", "TTS_*", api.check(SPEECH).await));
    } else {
        let settings = needed.join(", ");
        findings.push(Finding::Failure(text!(
            context.language,
            "doctor-speech-needs",
            settings = settings
        )));
    }
    findings
}

fn openai_shutdown(today: NaiveDate, language: Language) -> Finding {
    let date = OPENAI_SPEECH_ENDS.to_string();
    if today < OPENAI_SPEECH_ENDS {
        Finding::Warning(text!(language, "doctor-speech-ends", date = date))
    } else {
        Finding::Failure(text!(language, "doctor-speech-ended", date = date))
    }
}

/// The blank settings that the service cannot do without. Many local ones need neither.
async fn settings_needed(api: &Api, voice: Option<&str>) -> Vec<&'static str> {
    let mut blank = Vec::new();
    if api.settings.model.is_empty() {
        blank.push(("model", "TTS_MODEL"));
    }
    if voice.is_none() {
        blank.push(("voice", "TTS_VOICE"));
    }
    if !blank.is_empty() && !api.settings.is_openai() {
        let refusal = refusal_of_empty_text(api, voice).await.unwrap_or_default().to_lowercase();
        blank.retain(|(field, _)| refusal.contains(field));
    }
    blank.into_iter().map(|(_, setting)| setting).collect()
}

/// Speech is billed by the character, so this costs nothing.
async fn refusal_of_empty_text(api: &Api, voice: Option<&str>) -> Option<String> {
    let body = speech::request_body("", &api.settings.model, voice);
    let response = api.probe(api.request(Method::POST, SPEECH).json(&body)).await.ok()?;
    if !matches!(response.status().as_u16(), 400 | 422) {
        return None;
    }
    Some(api.refusal(response).await.cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn openais_shutdown_is_a_warning_until_its_day_and_then_a_failure() {
        let on = |day: &str| openai_shutdown(day.parse().unwrap(), Language::English);
        assert!(matches!(on("2027-01-05"), Finding::Warning(_)));
        assert!(matches!(on("2027-01-06"), Finding::Failure(_)));
    }
}
