//! Reasoning and tool calls that a model sometimes writes out as text, among the words of its answer.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::util::text::regex;

const REASONING_TAGS: [&str; 8] = [
    "think",
    "thinking",
    "thought",
    "thoughts",
    "reasoning",
    "reflection",
    "scratchpad",
    "inner_monologue",
];
const CALL_TAGS: [&str; 10] = [
    "function_calls",
    "function_call",
    "function_results",
    "invoke",
    "tool_call",
    "tool_calls",
    "tool_code",
    "tool_use",
    "tool_result",
    "tool_response",
];
/// Everyday words, which only belong to a call when they carry a name: `<function=react>`.
const CALL_PART_TAGS: [&str; 2] = ["function", "parameter"];

/// A tag at the start of a text, with any namespace. The text may stop before the tag ends.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^<(/?)(?:[A-Za-z][\w-]*:)?([A-Za-z_]+)((?:\s+[\w:-]+)?\s*=[^<>]*)?\s*(?:/?>|$)")
});

struct Tag {
    /// In lower case and without its namespace.
    name: String,
    is_reasoning: bool,
    form: Form,
    /// In bytes.
    length: usize,
}

#[derive(PartialEq)]
enum Form {
    Opening,
    Closing,
    SelfClosing,
}

/// The text without such elements, wherever they are. In inline or fenced code, tags are left alone.
///
/// An element that is never closed runs to the end. One that was never opened runs from the start,
/// since some chat templates write the opening tag themselves.
pub fn without_reasoning(text: &str) -> String {
    // The stretches of text between the elements.
    let mut kept = vec![String::new()];
    let mut open: Vec<Tag> = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let Some(tag) = Tag::at_start_of(rest, &open) else {
            let (words, after) = rest.split_at(length_of_words(rest, open.is_empty()));
            if open.is_empty()
                && let Some(stretch) = kept.last_mut()
            {
                stretch.push_str(words);
            }
            rest = after;
            continue;
        };
        rest = rest.split_at(tag.length).1;
        if open.is_empty() {
            if tag.form == Form::Closing && tag.is_reasoning {
                kept.clear();
            } else if tag.form == Form::Closing {
                kept.pop();
            }
            kept.push(String::new());
        }
        match tag.form {
            Form::Opening => open.push(tag),
            Form::Closing => {
                if let Some(depth) = open.iter().rposition(|opening| tag.closes(opening)) {
                    open.truncate(depth);
                }
            }
            Form::SelfClosing => {}
        }
    }
    joined(&kept)
}

impl Tag {
    fn at_start_of(text: &str, open: &[Self]) -> Option<Self> {
        if !text.starts_with('<') {
            return None;
        }
        let found = TAG.captures(text)?;
        let name = found[2].to_ascii_lowercase();
        let form = if !found[1].is_empty() {
            Form::Closing
        } else if found[0].ends_with("/>") {
            Form::SelfClosing
        } else {
            Form::Opening
        };
        let is_reasoning = REASONING_TAGS.contains(&name.as_str());
        let has_attributes = found.get(3).is_some();
        let is_call_part =
            CALL_PART_TAGS.contains(&name.as_str()) && (has_attributes || !open.is_empty());
        if !is_reasoning && !is_call_part && !CALL_TAGS.contains(&name.as_str()) {
            return None;
        }
        Some(Self { name, is_reasoning, form, length: found[0].len() })
    }

    /// Models close `<think>` with `</thinking>` too.
    fn closes(&self, opening: &Self) -> bool {
        self.name == opening.name || (self.is_reasoning && opening.is_reasoning)
    }
}

/// How many bytes at the start of a text hold no tag: a piece of code, or words up to the next
/// place where a tag or code may begin.
fn length_of_words(text: &str, may_leave_block_open: bool) -> usize {
    let inside = text.trim_start_matches('`');
    let (ticks, _) = text.split_at(text.len() - inside.len());
    if ticks.is_empty() {
        let mut later = text.char_indices().skip(1);
        return later.find(|(_, c)| matches!(c, '<' | '`')).map_or(text.len(), |(index, _)| index);
    }
    let is_block = ticks.len() >= 3;
    let searched = if is_block { inside } else { inside.lines().next().unwrap_or_default() };
    match searched.find(ticks) {
        Some(end) => end + 2 * ticks.len(),
        // An answer that was cut short leaves its block open.
        None if is_block && may_leave_block_open => text.len(),
        None => ticks.len(),
    }
}

/// Where an element was, the white space of one side is kept: the one with more line breaks.
fn joined(stretches: &[String]) -> String {
    let mut text = String::new();
    for stretch in stretches {
        let before = text.split_off(text.trim_end().len());
        let (after, words) = stretch.split_at(stretch.len() - stretch.trim_start().len());
        let keeps_after =
            before.is_empty() || after.matches('\n').count() > before.matches('\n').count();
        text += if keeps_after { after } else { &before };
        text += words;
    }
    text.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_is_removed_wherever_it_is_and_however_it_is_tagged() {
        for (text, expected) in [
            ("<thinking>plan</thinking>hi", "hi"),
            (" <THINK>é</think>\n hi", "hi"),
            ("one <think>plan</think> two", "one two"),
            ("one <think>plan</think>\n\ntwo", "one\n\ntwo"),
            ("plan\n</think>\n\nhi", "hi"),
            ("hi\n<think>plan", "hi"),
            ("hi <think", "hi"),
            ("<think>a<think>b</think>c</think>hi", "hi"),
            ("<think>a</think>b</think>hi", "hi"),
            ("<think>plan</thinking>hi", "hi"),
            ("<seed:think>plan</seed:think>はい", "はい"),
            ("<think>end with `</think>`, then</think>hi", "hi"),
            ("<think>open ``` only</think>hi", "hi"),
            ("a ` tick\n<think>plan</think>`b`", "a ` tick\n`b`"),
        ] {
            assert_eq!(without_reasoning(text), expected, "{text}");
        }
    }

    #[test]
    fn calls_written_as_text_are_removed() {
        for text in [
            "hi\n<function_calls><invoke name=\"x\"><parameter name=\"y\">z</parameter></invoke></function_calls>",
            "hi <ns:invoke name=\"x\"><ns:parameter name=\"y\">z",
            "<invoke name=\"x\"/>hi",
            "<tool_call>{\"name\": \"x\"}</tool_call>hi",
            "{\"name\": \"x\"}</tool_call>hi",
            "hi <invoke name=\"x\"></invoke>\n</function_calls>",
            "<function=x><parameter=y>z</parameter></function>hi",
        ] {
            assert_eq!(without_reasoning(text), "hi", "{text}");
        }
    }

    #[test]
    fn code_and_other_tags_are_left_alone() {
        for text in [
            "like `</think>` or ``<think>`x``",
            "```xml\n<think>a</think>\n```",
            "````\n```\n<invoke>\n```\n````",
            "```\n<think>cut short",
            "<thinker> <3 <:think:1> <a:thinking:2> <thinking hard> 1 < 2",
            "usage: run <function> <parameter>",
        ] {
            assert_eq!(without_reasoning(text), text);
        }
    }
}
