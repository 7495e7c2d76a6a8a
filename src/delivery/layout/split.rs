//! Cuts a long text into messages: between lines, else between words, else between characters.

use super::fences::{Code, Segment, segments};
use crate::{
    chat::MESSAGE_WIDTH,
    util::text::{split_at_width, width},
};

/// `<a:name:id>` at its longest.
const LONGEST_EMOJI_CODE: usize = 57;

/// No part is blank or too long, and each closes the code blocks that it opens.
pub fn split(text: &str) -> Vec<String> {
    let mut parts = Parts::default();
    for segment in segments(text) {
        match segment {
            Segment::Prose(prose) => parts.push_prose(prose),
            Segment::Code(code) => parts.push_code(&code),
        }
    }
    parts.finish_part();
    parts.finished
}

#[derive(Default)]
struct Parts {
    finished: Vec<String>,
    current: String,
}

impl Parts {
    fn room(&self) -> usize {
        MESSAGE_WIDTH.saturating_sub(width(&self.current))
    }

    fn finish_part(&mut self) {
        let part = std::mem::take(&mut self.current);
        if !part.trim().is_empty() {
            self.finished.push(part.trim().to_owned());
        }
    }

    fn push_prose(&mut self, mut text: &str) {
        while width(text) > self.room() {
            let (fitting, _) = split_at_width(text, self.room());
            let late_line_end = fitting.rfind('\n').filter(|end| *end >= fitting.len() / 2);
            let head = match late_line_end.or_else(|| fitting.rfind([' ', '\n', '\t', '\u{3000}']))
            {
                Some(end) if end > 0 => fitting.split_at(end).0,
                _ if self.current.is_empty() => unbroken_start(text, MESSAGE_WIDTH),
                _ => "",
            };
            self.current += head;
            self.finish_part();
            text = text.split_at(head.len()).1.trim_start();
        }
        self.current += text;
    }

    fn push_code(&mut self, code: &Code) {
        let Code { fence, info, .. } = code;
        let whole = if code.closed {
            code.source.to_owned()
        } else {
            format!("{}\n{fence}", code.source.trim_end())
        };
        // A block that fits in one message is never cut.
        if width(&whole) <= MESSAGE_WIDTH {
            if width(&whole) > self.room() {
                self.finish_part();
            }
            self.current += &whole;
            return;
        }
        if self.room() < MESSAGE_WIDTH / 2 {
            self.finish_part();
        }
        let frame = |lines: &str| format!("{fence}{info}\n{lines}\n{fence}");
        let mut body = code.body;
        while !body.is_empty() {
            let room = self.room().saturating_sub(width(&frame("")));
            let head = match split_at_width(body, room) {
                (all, "") => all,
                (fitting, _) => fitting
                    .rsplit_once('\n')
                    .map_or_else(|| unbroken_start(body, room), |(lines, _)| lines),
            };
            let rest = body.split_at(head.len()).1;
            body = rest.strip_prefix('\n').unwrap_or(rest);
            if !head.trim().is_empty() {
                self.current += &frame(head);
            }
            if !body.is_empty() {
                self.finish_part();
            }
        }
    }
}

/// The start of a text that has no space to cut at. It is never empty, so splitting always ends.
fn unbroken_start(text: &str, room: usize) -> &str {
    let (fitting, _) = split_at_width(text, room);
    if fitting.is_empty() {
        // One letter under a pile of accents can be wider than a message.
        return text
            .split_at(text.char_indices().nth(room / 2).map_or(text.len(), |(index, _)| index))
            .0;
    }
    let sentences = fitting.trim_end_matches(|c| !matches!(c, '。' | '！' | '？'));
    match fitting.rsplit_once('<') {
        _ if sentences.len() > fitting.len() / 2 => sentences,
        Some((before, code))
            if !code.contains('>') && code.len() < LONGEST_EMOJI_CODE && !before.is_empty() =>
        {
            before
        }
        _ => fitting,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Splits, and checks what must hold for any text.
    fn check(text: &str) -> Vec<String> {
        let parts = split(text);
        for part in &parts {
            assert!(width(part) <= MESSAGE_WIDTH, "{part:?}");
            assert!(!part.trim().is_empty(), "{part:?}");
        }
        parts
    }

    fn check_fenced(text: &str) -> Vec<String> {
        let parts = check(text);
        for part in &parts {
            assert_eq!(part.matches("```").count() % 2, 0, "{part:?}");
            assert!(!part.contains("```py\n```"), "empty block in {part:?}");
            assert!(!part.contains("```py\n\n```"), "empty block in {part:?}");
        }
        parts
    }

    fn numbered_lines(count: usize) -> String {
        (0..count).map(|n| format!("    line_{n} = 'é😀'\n")).collect()
    }

    #[test]
    fn the_limit_is_2000_units() {
        assert_eq!(check(&"é".repeat(2000)).len(), 1);
        assert_eq!(check(&"é".repeat(2001)).len(), 2);
    }

    #[test]
    fn cuts_between_lines_then_words_then_japanese_sentences() {
        let long = "a ".repeat(600);
        let short = "b ".repeat(500);
        assert_eq!(check(&format!("{long}\n{short}")), [long.trim(), short.trim()]);
        assert!(
            check(&"word ".repeat(900))
                .iter()
                .all(|part| part.split(' ').all(|word| word == "word"))
        );
        assert!(
            check(&"日本語の文です。".repeat(300).split_off(3))
                .iter()
                .all(|part| part.ends_with('。'))
        );
    }

    #[test]
    fn emojis_are_never_cut() {
        for emoji in ["👨‍👩‍👧‍👦", "🇫🇷", "<a:danse:600000000000000002>"] {
            let parts = check(&format!("x{}", emoji.repeat(600)));
            assert_eq!(parts.iter().map(|part| part.matches(emoji).count()).sum::<usize>(), 600);
        }
    }

    #[test]
    fn a_fence_may_open_or_close_anywhere_around_the_limit() {
        for shift in 1970..2010 {
            let parts = check_fenced(&format!("{}\n```py\nx = 1\n```\nafter", "a".repeat(shift)));
            assert!(parts.iter().any(|part| part.contains("```py\nx = 1\n```")));
            let parts = check_fenced(&format!("```py\n{}\n```\nafter", "b".repeat(shift)));
            assert_eq!(parts.concat().matches('b').count(), shift);
        }
    }

    #[test]
    fn a_long_block_is_reopened_with_its_language_and_loses_no_line() {
        let code = numbered_lines(300);
        let parts = check_fenced(&format!("```py\n{code}```"));
        let inner = parts
            .iter()
            .map(|part| part.strip_prefix("```py\n").unwrap().strip_suffix("```").unwrap());
        assert_eq!(inner.collect::<String>(), code);
    }

    #[test]
    fn a_huge_language_tag_is_kept_as_code() {
        for length in [1900, 1995, 2100] {
            let whole =
                check_fenced(&format!("```{}\n{}```", "q".repeat(length), numbered_lines(300)))
                    .concat();
            assert_eq!(whole.matches('q').count(), length);
            assert_eq!(whole.matches("line_").count(), 300);
        }
    }

    #[test]
    fn prose_after_a_one_line_snippet_stays_prose() {
        let parts = check_fenced(&format!("```ls -l``` then\n{}", "word ".repeat(900)));
        assert!(parts.iter().skip(1).all(|part| !part.contains('`')));
    }

    #[test]
    fn a_block_left_open_is_closed() {
        assert_eq!(check("see\n```py\nx = 1\n"), ["see\n```py\nx = 1\n```"]);
    }

    #[test]
    fn fuzz_splitting() {
        let long = format!(
            "{}\n```rust\n{}```\nfin 👍🏽 <:a1:1>",
            "un mot ".repeat(280),
            "let x = 1;\n".repeat(200)
        );
        crate::util::fuzz::fuzz(&[&long, "a ```b``` c\n````\nd"], |bytes| {
            let parts = split(&String::from_utf8_lossy(bytes));
            assert!(
                parts
                    .iter()
                    .all(|part| crate::util::text::width(part) <= 2000 && !part.trim().is_empty())
            );
        });
    }

    proptest! {
        #![proptest_config(crate::util::seeded_cases())]

        #[test]
        fn any_text_is_split_with_nothing_lost(pieces in prop::collection::vec((0..10usize, 0..4usize), 0..14)) {
            let kinds = ["```", "```py\n", "\n", " ", "w", "w w", "w\n", "😀", "\u{301}", "<"];
            let text: String = pieces.iter().map(|&(kind, size)| kinds[kind].repeat([1, 2, 700, 2100][if kind < 2 { size % 2 } else { size }])).collect();
            let whole = check(&text).concat();
            for kept in ["w", "😀", "\u{301}", "<"] {
                // What is on a fence's line is repeated each time the block is reopened.
                prop_assert!(whole.matches(kept).count() >= text.matches(kept).count());
            }
        }
    }
}
