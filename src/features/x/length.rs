//! A post's length, as X counts it: <https://docs.x.com/fundamentals/counting-characters>.

use linkify::{LinkFinder, LinkKind};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

pub const LONGEST: usize = 280;
const LINK: usize = 23;

pub fn length(text: &str) -> usize {
    let text = unaccented(text);
    let spans = finder().spans(&text).map(|span| match span.kind() {
        Some(LinkKind::Url) if is_surely_a_link(span.as_str()) => LINK,
        // Whether X takes "name.ext" for a link depends on its list of domains, so the larger count holds.
        Some(LinkKind::Url) => LINK.max(weight(span.as_str())),
        _ => weight(span.as_str()),
    });
    spans.sum()
}

pub fn has_link(text: &str) -> bool {
    finder().links(&unaccented(text)).any(|link| *link.kind() == LinkKind::Url)
}

/// X takes accented Latin letters in a link, and the finder does not. They all weigh one.
fn unaccented(text: &str) -> String {
    text.nfc().map(|c| if matches!(c, 'À'..='ɏ') && c.is_alphabetic() { 'e' } else { c }).collect()
}

fn is_surely_a_link(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, rest)| {
        scheme.to_lowercase().starts_with("http")
            && rest.split('/').next().is_some_and(|host| host.contains('.'))
    })
}

fn finder() -> LinkFinder {
    let mut finder = LinkFinder::new();
    finder.url_must_have_scheme(false).url_can_be_iri(false);
    finder
}

fn weight(text: &str) -> usize {
    let is_light = |c| matches!(c, '\0'..='\u{10ff}' | '\u{2000}'..='\u{200d}' | '\u{2010}'..='\u{201f}' | '\u{2032}'..='\u{2037}');
    let of = |grapheme: &str| match emojis::get(grapheme) {
        Some(_) if grapheme.len() > 2 => 2,
        _ => grapheme.chars().map(|c| if is_light(c) { 1 } else { 2 }).sum(),
    };
    text.graphemes(true).map(of).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_x_does() {
        let long_link = format!("https://example.com/{}", "a".repeat(99));
        for (text, expected) in [
            ("cafe\u{301}", 4),
            ("œ€…", 5),
            ("日本語", 6),
            ("example.com", 23),
            (&long_link, 23),
            ("👨‍👩‍👧🇫🇷©", 5),
            ("3.14 a@b.fr", 11),
            ("café.fr et bien", 31),
            (&long_link.to_uppercase(), 23),
            ("http://localhost/a/long/way/down", 32),
            ("voir https://x.fr.", 29),
        ] {
            assert_eq!(length(text), expected, "{text}");
        }
    }
}
