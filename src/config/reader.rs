//! Turns named text into typed values, and collects every fault instead of stopping at the first.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
    path::{self, PathBuf},
};

use reqwest::Url;
use unicode_normalization::UnicodeNormalization;

use super::{Findings, Sources, owner_language};
use crate::{
    locale::{Language, text},
    util::{Id, Secret, Usd, text},
};

/// In `TOOLS`, it stands for every word.
pub const ALL_TOOLS: &str = "all";
/// A longer bad value is not repeated: it may be a secret pasted on the wrong line.
const LONGEST_VALUE_SHOWN: usize = 30;
/// An unknown name within this many typing mistakes of a known one gets a warning.
const NEAR_NAME: usize = 2;

/// The owner's settings as text, with what has been read of them and what was wrong.
pub struct Reader {
    pub sources: Sources,
    pub language: Language,
    pub findings: Findings,
    pub names_read: BTreeSet<&'static str>,
    /// Every secret that has been read, to be hidden wherever it could show.
    pub secrets: Vec<Secret>,
    /// The words that `TOOLS` may hold, as features have asked for them.
    pub tool_names: Vec<&'static str>,
}

impl Reader {
    pub fn new(sources: Sources) -> Self {
        let language = owner_language(sources.value("BOT_LANGUAGE"));
        let mut findings = Findings::default();
        if let Some(cause) = &sources.file.read_error {
            findings.problems.push(text!(language, "env-unreadable", cause = cause));
        }
        if sources.file.is_not_text {
            let cause = text!(language, "file-not-text");
            findings.problems.push(text!(language, "env-unreadable", cause = cause));
        }
        if sources.file.is_misnamed {
            findings.warnings.push(text!(language, "env-misnamed"));
        }
        Self {
            sources,
            language,
            findings,
            names_read: BTreeSet::new(),
            secrets: Vec::new(),
            tool_names: Vec::new(),
        }
    }

    pub fn from_sources(env_file: &[u8], environment: BTreeMap<String, String>) -> Self {
        Self::new(Sources::new(env_file, environment))
    }

    /// The value set in Discord, else in `.env`, else in the environment. Blank counts as unset.
    pub fn text(&mut self, name: &'static str) -> Option<String> {
        self.names_read.insert(name);
        if self.sources.is_set_twice(name) {
            self.findings.warnings.push(text!(self.language, "setting-set-twice", name = name));
        }
        if self.sources.file.unclosed.iter().any(|unclosed| unclosed == name) {
            self.findings.problems.push(text!(self.language, "setting-unclosed", name = name));
        }
        self.sources.value(name).map(str::to_owned)
    }

    /// A variable that is not among the settings read so far. Windows spells `PATH` as `Path`.
    pub fn foreign(&self, name: &str) -> Option<&str> {
        let is_own = self.names_read.iter().any(|own| own.eq_ignore_ascii_case(name));
        let mut variables =
            self.sources.file.values.iter().chain(&self.sources.environment).filter(|_| !is_own);
        let (_, value) = variables
            .find(|(other, value)| other.eq_ignore_ascii_case(name) && !value.is_empty())?;
        Some(value)
    }

    /// `None` when unset, or when `parse` refuses it: the owner is then told what is `expected`.
    pub fn parsed<T>(
        &mut self,
        name: &'static str,
        expected: impl FnOnce(Language) -> String,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let value = self.text(name)?;
        // NFKC reads the full-width digits and letters that a Japanese keyboard types.
        let parsed = parse(&value.nfkc().collect::<String>());
        if parsed.is_none() {
            let shown = if value.chars().count() <= LONGEST_VALUE_SHOWN { &value } else { "…" };
            let expected = expected(self.language);
            self.findings.problems.push(text!(
                self.language,
                "setting-invalid",
                name = name,
                value = shown,
                expected = expected
            ));
        }
        parsed
    }

    /// Reports the setting if it is unset; `help` is the text that says where to find its value.
    pub fn require(&mut self, name: &'static str, help: &str) {
        let is_set = self.sources.value(name).is_some();
        if !is_set && !self.sources.file.unclosed.iter().any(|unclosed| unclosed == name) {
            let help = text!(self.language, help);
            self.findings.missing.push(name);
            self.findings.problems.push(text!(
                self.language,
                "setting-missing",
                name = name,
                help = help
            ));
        }
    }

    pub fn secret(&mut self, name: &'static str) -> Option<Secret> {
        let value = self.text(name)?;
        let value = value.strip_prefix("Bot ").unwrap_or(&value);
        if !value.chars().all(|c| c.is_ascii_graphic()) {
            self.findings.problems.push(text!(self.language, "setting-bad-secret", name = name));
        }
        self.secrets.push(Secret::new(value));
        Some(Secret::new(value))
    }

    /// Whether `TOOLS` lists this word, which it may hold from now on.
    pub fn has_tool(&mut self, name: &'static str) -> bool {
        self.names_read.insert("TOOLS");
        if !self.tool_names.contains(&name) {
            self.tool_names.push(name);
        }
        let listed = self.sources.value("TOOLS");
        let listed = text::caseless(listed.unwrap_or_default());
        items(&listed).any(|word| word == name || word == ALL_TOOLS)
    }

    fn check_tools(&mut self) {
        let mut known = self.tool_names.clone();
        known.push(ALL_TOOLS);
        let is_known = |word: &str| known.iter().any(|name| name.eq_ignore_ascii_case(word));
        self.parsed(
            "TOOLS",
            |language| text!(language, "expected-tools", choices = known.join(", ")),
            |value| (is_off(value) || items(value).all(is_known)).then_some(()),
        );
    }

    pub fn switch(&mut self, name: &'static str) -> Option<bool> {
        self.parsed(name, |language| text!(language, "expected-switch"), parse_switch)
    }

    pub fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Option<T> {
        let words = || choices.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ");
        self.parsed(
            name,
            |language| text!(language, "expected-choice", choices = words()),
            |value| Some(choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(value))?.1),
        )
    }

    pub fn integer(&mut self, name: &'static str, range: RangeInclusive<usize>) -> Option<usize> {
        let expected = |language: Language| match (range.start(), *range.end()) {
            (min, usize::MAX) => text!(language, "expected-integer-from", min = min),
            (min, max) => text!(language, "expected-integer", min = min, max = max),
        };
        self.parsed(name, expected, |value| parse_integer(value).filter(|n| range.contains(n)))
    }

    pub fn decimal(&mut self, name: &'static str, range: RangeInclusive<f64>) -> Option<f64> {
        self.parsed(
            name,
            |language| text!(language, "expected-number", min = range.start(), max = range.end()),
            |value| parse_decimal(value).filter(|number| range.contains(number)),
        )
    }

    pub fn price(&mut self, name: &'static str) -> Option<Usd> {
        self.parsed(name, |language| text!(language, "expected-price"), parse_amount)
    }

    /// An amount, or `None` for `off`.
    pub fn ceiling(&mut self, name: &'static str, default: Usd) -> Option<Usd> {
        let parse =
            |value: &str| parse_amount(value).map(Some).or_else(|| is_off(value).then_some(None));
        self.parsed(name, |language| text!(language, "expected-ceiling"), parse)
            .unwrap_or(Some(default))
    }

    pub fn id<Kind>(&mut self, name: &'static str) -> Option<Id<Kind>> {
        let parse = |value: &str| value.parse().ok().filter(|id| *id > 0).map(Id::new);
        self.parsed(name, |language| text!(language, "expected-id"), parse)
    }

    /// `Some(None)` for `off`.
    pub fn id_or_off<Kind>(&mut self, name: &'static str) -> Option<Option<Id<Kind>>> {
        let parse = |value: &str| {
            if is_off(value) {
                return Some(None);
            }
            value.parse().ok().filter(|id| *id > 0).map(|id| Some(Id::new(id)))
        };
        self.parsed(name, |language| text!(language, "expected-id"), parse)
    }

    /// Items between commas or spaces. `expected` is the key of the text that describes them.
    pub fn list<T>(
        &mut self,
        name: &'static str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Vec<T> {
        let parse_all = |value: &str| {
            if is_off(value) {
                return Some(Vec::new());
            }
            items(value).map(parse).collect()
        };
        self.parsed(name, |language| text!(language, expected), parse_all).unwrap_or_default()
    }

    /// A program and its arguments, split as a shell would, but never given to one.
    pub fn command(&mut self, name: &'static str) -> Option<Vec<String>> {
        let line = self.text(name)?;
        // A backslash is part of a Windows path.
        let words = shlex::split(&if cfg!(windows) { line.replace('\\', "/") } else { line });
        let words = words.filter(|words| !words.is_empty());
        if words.is_none() {
            self.findings.problems.push(text!(self.language, "setting-unclosed", name = name));
        }
        words
    }

    /// For a setting that does nothing without another.
    pub fn warn_needs(&mut self, name: &str, needed: &str) {
        self.findings.warnings.push(text!(
            self.language,
            "setting-needs",
            name = name,
            needed = needed
        ));
    }

    pub fn url(&mut self, name: &'static str) -> Option<Url> {
        let parse = |value: &str| {
            Url::parse(value).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
        };
        self.parsed(name, |language| text!(language, "expected-url"), parse)
    }

    pub fn path(&mut self, name: &'static str, default: &str) -> PathBuf {
        absolute(self.text(name).as_deref().unwrap_or(default))
    }

    /// Adds what only shows once every known name has been read.
    pub fn finish(&mut self) {
        self.check_tools();
        for line in &self.sources.file.unreadable_lines {
            self.findings.warnings.push(text!(self.language, "env-bad-line", line = line));
        }
        for name in
            self.sources.file.values.keys().filter(|name| !self.names_read.contains(name.as_str()))
        {
            let distances = self
                .names_read
                .iter()
                .map(|known| (strsim::damerau_levenshtein(name, known), known));
            if let Some((0..=NEAR_NAME, known)) = distances.min() {
                self.findings.warnings.push(text!(
                    self.language,
                    "setting-unknown",
                    name = name,
                    known = known
                ));
            }
        }
    }
}

/// Errors then name the real place, whatever the working folder is.
pub fn absolute(path: &str) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| path.into())
}

pub fn is_off(value: &str) -> bool {
    parse_switch(value) == Some(false)
}

pub fn parse_integer(value: &str) -> Option<usize> {
    value.replace(['_', ' '], "").parse().ok()
}

fn parse_switch(value: &str) -> Option<bool> {
    match value.to_lowercase().as_str() {
        "on" | "true" | "yes" | "oui" | "1" => Some(true),
        "off" | "false" | "no" | "non" | "0" => Some(false),
        _ => None,
    }
}

fn parse_decimal(value: &str) -> Option<f64> {
    value.replace(',', ".").replace('_', "").parse().ok().filter(|number: &f64| number.is_finite())
}

fn parse_amount(value: &str) -> Option<Usd> {
    let value = value.trim_matches(['$', ' ']);
    if may_separate_thousands(value) {
        return None;
    }
    parse_decimal(value).filter(|amount| *amount >= 0.0).map(Usd::from)
}

/// `1,000` is a thousand in English and one in French, and a wrong guess costs money or answers.
fn may_separate_thousands(amount: &str) -> bool {
    let Some((whole, rest)) = amount.split_once(',') else { return false };
    rest.len() == 3 && !whole.trim_start_matches(['+', '0']).is_empty()
}

/// The items of a list, between commas or spaces.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ';', ' ', '、']).filter(|item| !item.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_is_a_decimal_point_unless_it_could_separate_thousands() {
        for (typed, dollars) in [("0,5", 0.5), ("5,50 $", 5.5), ("0,125", 0.125), ("1_000", 1000.0)]
        {
            assert_eq!(parse_amount(typed), Some(Usd::from(dollars)), "{typed}");
        }
        for typed in ["1,000", "$12,500", "1,000,000", "1,000.50", "1.000,50"] {
            assert_eq!(parse_amount(typed), None, "{typed}");
        }
    }
}
