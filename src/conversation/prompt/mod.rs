//! Lays the prompt out, most stable first, so that most of it is read from the cache.

use chrono::DateTime;
use chrono_tz::Tz;

use super::history::{self, Entry, Line};
use crate::{
    attachments::Reading,
    chat::{
        Emoji,
        markup::DATE_FORMAT,
        quoting::{element, escape, note},
    },
    claude::{Block, Request, Role},
    locale::Language,
    values::text,
};

const RULES: &str = include_str!("rules.txt");
const EMOJIS: &str = "The server's emojis, to write exactly like this: ";
const SEARCHED: &str = "You used the web for this answer.";

pub struct Prompt<'a> {
    pub personality: &'a str,
    pub name: &'a str,
    pub language: Language,
    pub emojis: Vec<&'a Emoji>,
    pub past: Past,
    pub new: &'a [Line],
    pub now: DateTime<Tz>,
    /// Remarks that hold for this turn only.
    pub notes: Vec<String>,
}

/// What was said before the new messages.
pub enum Past {
    /// The new messages will join it, so they are cached with it.
    History(Vec<Entry>),
    /// Read for one mention. The next one will read something else, so it is not cached.
    Context { channel: String, lines: Vec<Line> },
}

impl Prompt<'_> {
    pub fn request(&self, files: &[Reading]) -> Request {
        let mut request = Request::default();
        let rules = RULES.replace("{language}", self.language.english_name());
        let rules = rules.replace("{name}", &escape(&text::one_line(self.name)));
        let names: Vec<String> =
            self.emojis.iter().map(|emoji| format!(":{}:", emoji.name)).collect();
        let emojis = if names.is_empty() {
            String::new()
        } else {
            format!("{EMOJIS}{}\n", escape(&names.join(" ")))
        };
        request
            .system
            .push(Block::text(format!("{}\n\n{rules}{emojis}", self.personality)).cached());

        let new = Block::text(render(self.new));
        match &self.past {
            Past::History(entries) => {
                for entry in entries {
                    match entry {
                        Entry::User { lines, web } => {
                            // A block of its own, so that the lines stay as they were cached.
                            let searched = web.then(|| Block::text(note(SEARCHED)));
                            request.push(
                                Role::User,
                                [Block::text(render(lines))].into_iter().chain(searched),
                            );
                        }
                        Entry::Assistant(parts) => {
                            request.push(Role::Assistant, [Block::text(history::text_of(parts))])
                        }
                    }
                }
                request.push(Role::User, [new.cached()]);
            }
            Past::Context { channel, lines } => {
                let context =
                    element("context", &[("channel", channel)], &format!("\n{}", render(lines)));
                request.push(Role::User, [Block::text(context + "\n"), new]);
            }
        }

        request.push(Role::User, files.iter().flat_map(Reading::blocks));
        let now = format!("Now: {} {}.", self.now.format("%A"), self.now.format(DATE_FORMAT));
        request.push(
            Role::User,
            [Block::text(note(&[vec![now], self.notes.clone()].concat().join(" ")))],
        );
        request
    }
}

/// Each line ends with a line break, because some servers join blocks with nothing in between.
fn render(lines: &[Line]) -> String {
    lines.iter().map(|line| line.render() + "\n").collect()
}
