//! Whether a new line gives away a private one. It goes by words, so it catches a copy or a
//! rewording that keeps one telling word, and not one that changes them all.

use std::{collections::HashSet, sync::LazyLock};

use super::{
    episodes::{agenda, split_date, terms},
    private_mark::comparable_text,
};
use crate::util::text::is_unspaced;

/// Words that start alike are taken for the same: "diabète", "diabétique" and "diabetic".
const ROOT_LENGTH: usize = 5;
const SHORTEST_WORD: usize = 3;
/// A longer number is a member's id.
const LONGEST_NUMBER: usize = 14;

static COMMON_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lists = [
        include_str!("episodes/stop_words/en.txt"),
        include_str!("episodes/stop_words/fr.txt"),
        include_str!("episodes/stop_words/ja.txt"),
        include_str!("episodes/stop_words/common_in_notes.txt"),
    ];
    lists.into_iter().flat_map(str::split_whitespace).collect()
});

/// A word that is already in one of the `public` lines gives nothing away.
pub fn discloses(line: &str, private: &str, public: &[String]) -> bool {
    let line = folded(line);
    let private = folded(private);
    let spaced = |text: &str| format!(" {} ", terms::words(text).join(" "));
    if !terms::words(&private).is_empty() && spaced(&line).contains(&spaced(&private)) {
        return true;
    }
    let mut telling = roots(&private);
    // One kanji is part of many words, so it counts only for want of anything longer.
    if telling.iter().any(|root| root.chars().count() > 1) {
        telling.retain(|root| root.chars().count() > 1);
    }
    for public_line in public {
        telling = &telling - &roots(&folded(public_line));
    }
    !telling.is_disjoint(&roots(&line))
}

/// Whether a folded word is too common to tell anything.
pub fn is_common_word(word: &str) -> bool {
    COMMON_WORDS.contains(word)
}

fn folded(line: &str) -> String {
    terms::fold(&comparable_text(&agenda::without_mark(split_date(line).1)))
}

fn roots(folded: &str) -> HashSet<String> {
    terms::words(folded).into_iter().filter_map(root).collect()
}

/// `None` for a word that tells nothing.
fn root(word: &str) -> Option<String> {
    let singular =
        word.strip_suffix('s').filter(|rest| rest.len() >= SHORTEST_WORD).unwrap_or(word);
    if COMMON_WORDS.contains(word) || COMMON_WORDS.contains(singular) {
        return None;
    }
    if word.starts_with(is_unspaced) {
        let is_hiragana = word.starts_with(|c| matches!(c, 'ぁ'..='ゟ'));
        return (!is_hiragana).then(|| word.to_owned());
    }
    let number = word.parse::<u64>().ok();
    let is_year_or_id =
        number.is_some_and(|n| (1900..2100).contains(&n) || word.len() > LONGEST_NUMBER);
    if is_year_or_id || word.chars().count() < SHORTEST_WORD {
        return None;
    }
    Some(singular.chars().take(ROOT_LENGTH).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_or_a_rewording_discloses() {
        for (line, private) in [
            ("2026-01-01 a appris qu'il est DIABETIQUE", "[privé] est diabétique"),
            ("son diabète le fatigue", "[privé] est diabétique depuis 2019, sous insuline"),
            ("is diabetic", "[privé] est diabétique"),
            ("vit avec le VIH", "[privé] a le VIH depuis 2019"),
            ("touche 3200 par mois", "[privé] salaire : 3200"),
            ("昨日、糖尿病の検査に行った", "[privé] 糖尿病です"),
            ("癌の治療中", "[privé] 癌です"),
            ("il a 17 ans", "[privé] a 17 ans"),
        ] {
            assert!(discloses(line, private, &[]), "{line}");
        }
    }

    #[test]
    fn common_words_dates_sources_and_public_words_do_not() {
        let public = ["habite Lyon".to_owned()];
        for (line, private) in [
            ("aime le café", "[privé] aime les hommes"),
            ("2026-01-01 a un chat depuis 2019", "2026-01-01 [privé] est diabétique depuis 2019"),
            (
                "danse (d'après <@310000000000000001>)",
                "[privé] boit (d'après <@310000000000000001>)",
            ),
            ("a couru à Lyon", "[privé] habite 3 rue Mercière à Lyon"),
            ("猫が好きです", "[privé] 糖尿病です"),
            ("anything", "[privé]"),
        ] {
            assert!(!discloses(line, private, &public), "{line}");
        }
    }
}
