//! What a button or a form asks for. It travels in their id, so nothing is kept between clicks.

use std::fmt;

use crate::memory::{Part, Subject};

/// One step on one subject's memory.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Request {
    pub subject: Subject,
    pub step: Step,
}

/// What a click or a form does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Step {
    /// A page of the sheet or of the server file.
    Notes(usize),
    Episodes(usize),
    Export,
    Enable,
    Edit(Part),
    /// With the version of the text that the form was opened on.
    Save(Part, u64),
    AskErase,
    Erase,
    AskDisable,
    Disable,
}

impl Request {
    pub fn parse(id: &str) -> Option<Self> {
        let words: Vec<&str> = id.split(':').collect();
        let ["memory", subject, step @ ..] = &words[..] else { return None };
        let part = |word: &str| {
            if word == "notes" { Some(Part::Notes) } else { word.parse().ok().map(Part::Episodes) }
        };
        let step = match step {
            ["notes", page] => Step::Notes(page.parse().ok()?),
            ["episodes", page] => Step::Episodes(page.parse().ok()?),
            ["export"] => Step::Export,
            ["enable"] => Step::Enable,
            ["edit", edited] => Step::Edit(part(edited)?),
            ["save", edited, version] => Step::Save(part(edited)?, version.parse().ok()?),
            ["erase?"] => Step::AskErase,
            ["erase"] => Step::Erase,
            ["disable?"] => Step::AskDisable,
            ["disable"] => Step::Disable,
            _ => return None,
        };
        Some(Self { subject: subject.parse().ok()?, step })
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |part| match part {
            Part::Notes => "notes".to_owned(),
            Part::Episodes(page) => page.to_string(),
        };
        write!(f, "memory:{}:", self.subject)?;
        match self.step {
            Step::Notes(page) => write!(f, "notes:{page}"),
            Step::Episodes(page) => write!(f, "episodes:{page}"),
            Step::Export => write!(f, "export"),
            Step::Enable => write!(f, "enable"),
            Step::Edit(part) => write!(f, "edit:{}", word(part)),
            Step::Save(part, version) => write!(f, "save:{}:{version}", word(part)),
            Step::AskErase => write!(f, "erase?"),
            Step::Erase => write!(f, "erase"),
            Step::AskDisable => write!(f, "disable?"),
            Step::Disable => write!(f, "disable"),
        }
    }
}
