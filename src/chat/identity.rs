//! The names by which a member can be recognised in text.

use super::{Member, Nickname};
use crate::util::{
    UserId,
    text::{caseless, is_unspaced},
};

/// A shorter name is too likely to be an ordinary word.
const SHORTEST_NAME: usize = 3;

/// A member's id, with the names that they have or had.
#[derive(Debug, Clone)]
pub struct Identity {
    pub id: UserId,
    /// Caseless.
    names: Vec<String>,
    /// The caseless endings of their labels, such as `(bob)`.
    label_endings: Vec<String>,
}

impl Identity {
    /// None of `former_names` may be another member's.
    pub fn new(member: &Member, former_names: &[String]) -> Self {
        let mut names = vec![caseless(&member.username)];
        names.extend(former_names.iter().map(|name| caseless(name)));
        let label_endings = names.iter().map(|name| format!("({name})")).collect();
        if let Some(name) = &member.global_name {
            names.push(caseless(name));
        }
        if let Nickname::Known(Some(name)) = &member.nickname {
            names.push(caseless(name));
        }
        names.push(member.id.to_string());
        names.retain(|name| {
            name.chars().count() >= SHORTEST_NAME - usize::from(name.starts_with(is_unspaced))
        });
        Self { id: member.id, names, label_endings }
    }

    /// Whether the text holds a [`Member::label`] of theirs, as opposed to a namesake's.
    pub fn is_labelled_in(&self, text: &str) -> bool {
        let text = caseless(text);
        self.label_endings.iter().any(|ending| text.contains(ending))
    }

    /// Whether the text holds their label, their id, or one of their names as a whole word.
    pub fn is_named_in(&self, text: &str) -> bool {
        let folded = caseless(text);
        self.is_labelled_in(text) || self.names.iter().any(|name| holds_word(&folded, name))
    }
}

fn holds_word(text: &str, word: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    text.match_indices(word).any(|(start, _)| {
        let (before, from_word) = text.split_at(start);
        let after = from_word.strip_prefix(word).unwrap_or_default();
        let starts_inside = before.ends_with(is_letter) && word.starts_with(is_letter);
        let ends_inside = after.starts_with(is_letter) && word.ends_with(is_letter);
        !starts_inside && !ends_inside
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::fixtures::bob;

    #[test]
    fn a_member_is_named_by_whole_words_in_any_case_and_by_former_names() {
        let identity = Identity::new(&bob(), &["太郎".to_owned()]);
        for (text, expected) in [
            ("salut BOBBY !", true),
            ("@Robert (bob)", true),
            ("山田太郎さんへ", true),
            ("Bobbyは猫が好き", true),
            ("une bobine, un kabob", false),
        ] {
            assert_eq!(identity.is_named_in(text), expected, "{text}");
        }
    }
}
