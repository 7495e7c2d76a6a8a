//! What the model is told that it cannot do, so that it does not promise it.

/// What members often ask for, each with the tool that it takes.
const ABILITIES: [(&str, &str); 7] = [
    ("remind", "set reminders"),
    ("memory", "remember anything beyond the messages shown"),
    ("web_search", "search the web or open links"),
    ("generate_image", "make pictures"),
    ("react", "add a reaction on request"),
    ("roll", "roll real dice"),
    ("create_poll", "start polls"),
];
const NEVER: &str = "ping anyone or moderate";

pub fn sentence(tools: &[String]) -> String {
    let mut missing = Vec::new();
    for (tool, ability) in ABILITIES {
        if !tools.iter().any(|name| name == tool) {
            missing.push(ability);
        }
    }
    missing.push(NEVER);
    format!("Here you cannot: {}. Say so if asked, and never pretend.\n", missing.join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ability_that_is_off_is_named() {
        assert!(sentence(&[]).contains("reminders"));
    }

    #[test]
    fn an_ability_that_is_on_is_not() {
        assert!(!sentence(&["remind".to_owned()]).contains("reminders"));
    }
}
