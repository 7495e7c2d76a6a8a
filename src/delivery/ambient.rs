//! The free gate that decides whether a message in an open channel is worth a call to the model.

use std::collections::VecDeque;

use chrono::{DateTime, TimeDelta, Utc};
use unicode_normalization::UnicodeNormalization;

use crate::{
    chat::{Kind, Member, Message},
    util::text::{caseless, is_unspaced},
};

const RECENT: TimeDelta = TimeDelta::minutes(5);
const SILENCE_COUNTS_FOR: TimeDelta = TimeDelta::minutes(10);
const MESSAGES_KEPT: usize = 30;
const THRESHOLD: i32 = 4;
const MESSAGES_PER_POINT: i32 = 6;

/// What the gate remembers of one channel. It holds no text.
#[derive(Debug, Default)]
pub struct AmbientGate {
    /// Each with whether it was the bot's own, oldest first.
    recent: VecDeque<(DateTime<Utc>, bool)>,
    /// Messages since the model last saw the channel.
    backlog: i32,
    /// The times at which the model was asked, since it last spoke.
    silences: VecDeque<DateTime<Utc>>,
}

impl AmbientGate {
    /// Takes note of every message. `is_open` is false when only its name may wake the bot.
    pub fn passes(&mut self, message: &Message, bot: &Member, is_open: bool) -> bool {
        let (now, is_own) = (message.sent_at, message.author.id == bot.id);
        if message.kind != Kind::Talk || message.is_empty() || (message.author.is_bot && !is_own) {
            return false;
        }
        self.recent.retain(|(time, _)| now - *time < RECENT);
        self.silences.retain(|time| now - *time < SILENCE_COUNTS_FOR && !is_own);
        let passes = !is_own
            && (names(&message.body.text, bot) || is_open && self.score(message) >= THRESHOLD);
        self.backlog = if passes || is_own { 0 } else { self.backlog.saturating_add(1) };
        self.silences.extend((passes && is_open).then_some(now));
        self.silences.truncate(MESSAGES_KEPT);
        self.recent.push_back((now, is_own));
        self.recent.drain(..self.recent.len().saturating_sub(MESSAGES_KEPT));
        passes
    }

    fn score(&self, message: &Message) -> i32 {
        let is_question = message
            .body
            .text
            .split_whitespace()
            .any(|word| !word.contains("://") && word.contains(['?', '？']));
        let own = self.recent.iter().filter(|(_, is_own)| *is_own).count();
        let part = match self.recent.iter().rev().position(|(_, is_own)| *is_own) {
            Some(0) => 4,
            Some(1..=3) => 2,
            Some(_) => 1,
            None => 0,
        };
        let is_for_another = message.quote.is_some() || !message.body.mentions.is_empty();
        let talks_too_much = own >= 3 && own * 3 > self.recent.len();
        4 * i32::from(is_question) + part + (self.backlog / MESSAGES_PER_POINT).min(THRESHOLD)
            - 2 * i32::from(is_for_another)
            - 5 * i32::from(talks_too_much)
            - 3 * self.silences.len() as i32
    }
}

/// Whether a text holds one of the bot's names as a whole word, with or without its accents.
pub fn names(text: &str, bot: &Member) -> bool {
    let spaced = |text: &str| {
        let bare = caseless(text).nfd().collect::<String>();
        let bare = bare.replace(|c| matches!(c, '\u{300}'..='\u{36f}'), "");
        let letters = bare.chars().map(|c| match c {
            _ if is_unspaced(c) => format!(" {c} "),
            _ if c.is_alphanumeric() => c.to_string(),
            _ => " ".to_owned(),
        });
        format!(
            " {} ",
            letters.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
        )
    };
    let text = spaced(text);
    [bot.display_name(), &bot.username]
        .map(spaced)
        .iter()
        .any(|name| !name.trim().is_empty() && text.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::fixtures::*;

    /// A line that starts with `>` is the bot's own. Returns those that pass.
    fn passing(lines: &[&str]) -> Vec<usize> {
        let mut gate = AmbientGate::default();
        let passes = |at: &usize| {
            gate.passes(
                &message(1, if lines[*at].starts_with('>') { bot() } else { bob() }, lines[*at]),
                &bot(),
                true,
            )
        };
        (0..lines.len()).filter(passes).collect()
    }

    #[test]
    fn its_name_always_passes_and_a_question_does_until_it_has_kept_quiet() {
        assert_eq!(
            passing(&[
                "ok",
                "qui vient ?",
                "et toi ?",
                "bravo NOVA!",
                "Novaすごい",
                "innovation",
                "https://x.fr/?a"
            ]),
            [1, 3, 4]
        );
        assert!(
            names("ねえシャノンちゃん", &member(1, "x", "シャノン"))
                && names("merci zoe", &member(1, "x", "Zoé 🌙"))
        );
    }

    #[test]
    fn it_follows_up_on_its_own_words_but_does_not_take_the_talk_over() {
        assert_eq!(passing(&["> a", "ah bon", "> b", "ok", "> c", "ok", "pourquoi ?"]), [1, 3]);
    }

    #[test]
    fn a_long_backlog_passes_once() {
        assert_eq!(passing(&["mdr"; 200]), [24]);
    }
}
