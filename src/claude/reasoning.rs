//! Reasoning that a model sometimes writes out as text, ahead of its answer.

const TAGS: [&str; 5] = ["think", "thinking", "reasoning", "function_calls", "invoke"];

/// Removes such elements from the start of a text. Further on, they may be what was asked for.
pub fn without_reasoning(text: &str) -> &str {
    let mut text = text.trim();
    while let Some(tag) = opening_tag(text) {
        // ASCII case does not move any character, so positions hold for the original.
        let closing = format!("</{}>", tag.to_ascii_lowercase());
        let Some(start) = text.to_ascii_lowercase().find(&closing) else { break };
        text = text.split_at(start + closing.len()).1.trim_start();
    }
    text
}

pub fn opens_with_reasoning(text: &str) -> bool {
    opening_tag(text).is_some()
}

fn opening_tag(text: &str) -> Option<&str> {
    let (tag, _) = text.strip_prefix('<')?.split_once(|c: char| c == '>' || c.is_whitespace())?;
    let unprefixed = tag.rsplit(':').next()?;
    TAGS.iter().any(|known| known.eq_ignore_ascii_case(unprefixed)).then_some(tag)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_leading_elements_are_removed() {
        for (text, expected) in [
            ("<thinking>plan</thinking>hi", "hi"),
            (" <THINK>é</think>\n<invoke name=\"x\">y</invoke> hi", "hi"),
            ("<think> is a tag", "<think> is a tag"),
            ("hi <think>a</think>", "hi <think>a</think>"),
            ("```\n<think>a</think>\n```", "```\n<think>a</think>\n```"),
            ("<thinker> <3", "<thinker> <3"),
        ] {
            assert_eq!(without_reasoning(text), expected);
        }
    }
}
