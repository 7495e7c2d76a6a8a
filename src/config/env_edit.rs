//! Writes settings into `.env`, and leaves the rest of it as it is.

use std::{io, path::Path};

use super::{ENV_FILE, env_file::split_assignment};
use crate::storage::{self, encoding::decode_leniently};

const EXAMPLE: &str = include_str!("../../.env.exemple");

/// The values must need no quotes. A new file starts as a copy of the example.
pub fn save_values(values: &[(&str, &str)]) -> io::Result<()> {
    // Through a link, to the file that it points to.
    let path = Path::new(ENV_FILE).canonicalize().unwrap_or(ENV_FILE.into());
    let saved = storage::read_if_present(&path)?.map(|bytes| decode_leniently(&bytes));
    let text = saved.filter(|text| !text.trim().is_empty()).unwrap_or_else(|| {
        // The example's values would hide those of the environment.
        let names = EXAMPLE.lines().filter_map(|line| Some(split_assignment(line)?.0));
        names
            .filter(|name| std::env::var_os(name).is_some())
            .fold(EXAMPLE.to_owned(), |text, name| with_value(&text, &name, ""))
    });
    let text = values.iter().fold(text, |text, (name, value)| with_value(&text, name, value));
    storage::write_atomically(&path, text.as_bytes())
}

/// Of several lines for one name, the last is the one that counts.
fn with_value(text: &str, name: &str, value: &str) -> String {
    let (mut lines, assignment): (Vec<&str>, _) =
        (text.lines().collect(), format!("{name}={value}"));
    match lines
        .iter_mut()
        .rfind(|line| split_assignment(line.trim()).is_some_and(|(other, _)| other == name))
    {
        Some(line) => *line = &assignment,
        None => lines.push(&assignment),
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_line_that_counts_is_changed() {
        let text = "# A=comment\nA=first\n export a = \"last\"\nAB=other";
        assert_eq!(
            with_value(&with_value(text, "A", "1"), "C", "2"),
            "# A=comment\nA=first\nA=1\nAB=other\nC=2\n"
        );
    }
}
