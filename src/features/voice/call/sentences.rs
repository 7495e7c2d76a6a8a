//! Turns an answer, as it is written, into sentences to say.

use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    claude::without_reasoning,
    util::text::{one_line, regex},
};

/// A longer sentence is cut at a space, so that speaking need not wait for its end.
const LONGEST: usize = 300;

static UNSPOKEN: LazyLock<Regex> =
    LazyLock::new(|| regex(r"<?https?://\S+|</?3+\b|<[^<>\s][^<>]*>|:[A-Za-z_]\w+:|[*_`#|~]"));
static OPENING_TAG: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*<[A-Za-z_:]+[\s>]"));

/// Collects the pieces of an answer until they make a sentence.
#[derive(Default)]
pub struct Sentences {
    pending: String,
    /// The model has opened a tag, and may be reasoning aloud. Its final answer is the one to say.
    is_held: bool,
    is_final: bool,
}

impl Sentences {
    /// All those of an answer that is known to hold no reasoning.
    pub fn of_final(answer: &str) -> Vec<String> {
        Self { is_final: true, ..Self::default() }.push(&format!("{answer}\n"))
    }

    /// Those that this piece completes.
    pub fn push(&mut self, piece: &str) -> Vec<String> {
        let mut finished = Vec::new();
        for c in piece.chars() {
            let last_word = self.pending.rsplit(' ').next().unwrap_or_default();
            // "M." and "1." end nothing.
            let is_stop = last_word.ends_with(['!', '?', '…'])
                || last_word.ends_with('.') && last_word.chars().count() > 2;
            let ends = matches!(c, '\n' | '。' | '！' | '？')
                || c == ' ' && (is_stop || self.pending.len() > LONGEST)
                || self.pending.len() > 3 * LONGEST;
            self.pending.push(c);
            if ends {
                let sentence = std::mem::take(&mut self.pending);
                let has_tag = OPENING_TAG.is_match(&sentence)
                    || without_reasoning(&sentence) != sentence.trim();
                self.is_held |= has_tag && !self.is_final;
                if !self.is_held {
                    finished.extend(spoken(&sentence));
                }
            }
        }
        finished
    }
}

/// Without the links, emojis and marks that a voice would spell out.
fn spoken(sentence: &str) -> Option<String> {
    let plain = UNSPOKEN.replace_all(sentence, "");
    let words =
        one_line(&plain.graphemes(true).filter(|it| emojis::get(it).is_none()).collect::<String>());
    words.contains(char::is_alphanumeric).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sentence_comes_as_soon_as_it_ends_and_reasoning_never_does() {
        let mut sentences = Sentences::default();
        assert_eq!(sentences.push("**Salut** M. Roy ! Il fait 3."), ["Salut M. Roy !"]);
        assert_eq!(
            sentences.push("5 degrés 🥶 :froid:. https://x.fr\nはい。そう"),
            ["Il fait 3.5 degrés .", "はい。"]
        );
        assert_eq!(
            Sentences::default().push("<thinking>Il veut savoir. Donc. </thinking>Oui.\n"),
            [""; 0]
        );
    }

    #[test]
    fn hearts_mentions_and_links_silence_nothing() {
        assert_eq!(
            Sentences::default().push("Merci ! <3 Oui. <@1> Non. <https://x.fr> 1 < 2 et 3 > 2.\n"),
            ["Merci !", "Oui.", "Non.", "1 < 2 et 3 > 2."]
        );
        assert_eq!(Sentences::of_final("<b>Oui</b>"), ["Oui"]);
    }

    #[test]
    fn a_tag_in_the_middle_of_a_sentence_holds_the_rest() {
        let said = Sentences::default().push("Oui. Bon <think>il ment. Donc.</think>\n");
        assert_eq!(said, ["Oui."]);
    }
}
