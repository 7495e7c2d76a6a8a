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
    /// Oldest first.
    recent: VecDeque<RecentMessage>,
    /// Messages since the model last saw the channel.
    backlog: i32,
    /// The times at which the model was asked, since it last spoke.
    silences: VecDeque<DateTime<Utc>>,
}

#[derive(Debug)]
struct RecentMessage {
    sent_at: DateTime<Utc>,
    is_from_self: bool,
}

impl AmbientGate {
    /// Takes note of every message. `is_open` is false when only its name may wake the bot.
    pub fn passes(&mut self, message: &Message, bot: &Member, is_open: bool) -> bool {
        let now = message.sent_at;
        let is_from_self = message.author.id == bot.id;
        let is_from_other_bot = message.author.is_bot && !is_from_self;
        if message.kind != Kind::Talk || message.is_empty() || is_from_other_bot {
            return false;
        }
        self.recent.retain(|recent| now - recent.sent_at < RECENT);
        self.silences.retain(|time| now - *time < SILENCE_COUNTS_FOR);
        if is_from_self {
            self.silences.clear();
        }

        let is_named = names(&message.body.text, bot);
        let scores_enough = is_open && self.score(message) >= THRESHOLD;
        let passes = !is_from_self && (is_named || scores_enough);

        self.backlog = if passes || is_from_self { 0 } else { self.backlog.saturating_add(1) };
        if passes && is_open && self.silences.len() < MESSAGES_KEPT {
            self.silences.push_back(now);
        }
        self.recent.push_back(RecentMessage { sent_at: now, is_from_self });
        if self.recent.len() > MESSAGES_KEPT {
            self.recent.pop_front();
        }
        passes
    }

    fn score(&self, message: &Message) -> i32 {
        let is_question = message
            .body
            .text
            .split_whitespace()
            .any(|word| !word.contains("://") && word.contains(['?', '？']));
        let messages_since_it_spoke =
            self.recent.iter().rev().position(|recent| recent.is_from_self);
        let mut score = match messages_since_it_spoke {
            Some(0) => 4,
            Some(1..=3) => 2,
            Some(_) => 1,
            None => 0,
        };
        score += (self.backlog / MESSAGES_PER_POINT).min(THRESHOLD);
        if is_question {
            score += 4;
        }
        let is_for_another = message.quote.is_some() || !message.body.mentions.is_empty();
        if is_for_another {
            score -= 2;
        }
        let own_messages = self.recent.iter().filter(|recent| recent.is_from_self).count();
        let talks_too_much = own_messages >= 3 && own_messages * 3 > self.recent.len();
        if talks_too_much {
            score -= 5;
        }
        score - 3 * self.silences.len() as i32
    }
}

/// Whether a text holds one of the bot's names as a whole word, with or without its accents.
pub fn names(text: &str, bot: &Member) -> bool {
    let text = spaced_words(text);
    let names = [bot.display_name(), &bot.username].map(spaced_words);
    names.iter().any(|name| !name.trim().is_empty() && text.contains(name))
}

/// The words without case or accents, each between spaces. In Japanese, each character is a word.
fn spaced_words(text: &str) -> String {
    let mut letters = String::new();
    for character in caseless(text).nfd() {
        let is_accent = matches!(character, '\u{300}'..='\u{36f}');
        if is_unspaced(character) {
            letters.extend([' ', character, ' ']);
        } else if !is_accent {
            letters.push(if character.is_alphanumeric() { character } else { ' ' });
        }
    }
    let words: Vec<_> = letters.split_whitespace().collect();
    format!(" {} ", words.join(" "))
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
        assert!(names("ねえシャノンちゃん", &member(1, "x", "シャノン")));
        assert!(names("merci zoe", &member(1, "x", "Zoé 🌙")));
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
