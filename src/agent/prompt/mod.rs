//! Lays the prompt out, most stable first, so that most of it is read from the cache.

mod limits;
mod room;

use std::sync::Arc;

pub use room::Room;

use chrono::{DateTime, Utc};
use tokio::sync::mpsc::UnboundedSender;

use super::{
    TurnContext,
    history::{self, Entry, Line},
};
use crate::{
    attachments::ReadFile,
    chat::{
        markup::DATE_FORMAT,
        quoting::{element, escape, note},
    },
    claude::{Block, OutdatedCheck, Request, Role},
    memory::MemoryPrompt,
    util::{MessageId, text},
};

const RULES: &str = include_str!("rules.txt");
const MEMORY_RULES: &str = include_str!("memory.txt");
const TOOL_RULES: &str =
    "Call your tools first, and write your whole reply last, once you have their results.\n";
const EMOJIS: &str = "The server's emojis, to write exactly like this: ";
const SEARCHED: &str = "You used the web for this answer.";

/// What the agent adds to a turn's input.
pub struct Prompt<'a> {
    pub context: &'a TurnContext,
    pub personality: Arc<str>,
    /// What the model must know to use its tools.
    pub tools: String,
    pub tool_names: Vec<String>,
    /// `None` when memory is off.
    pub memory: Option<MemoryPrompt>,
    pub now: DateTime<Utc>,
    /// Remarks on the bot's own state.
    pub notes: Vec<String>,
    pub is_outdated: OutdatedCheck,
}

/// The conversation that one turn is to answer.
pub struct TurnInput {
    pub room: Room,
    pub past: Past,
    pub new: Vec<Line>,
    pub files: Vec<ReadFile>,
    /// Remarks that hold for this turn only.
    pub notes: Vec<String>,
    /// Gets the answer as it is written.
    pub listener: Option<UnboundedSender<String>>,
}

/// What was said before the new messages.
#[derive(Clone)]
pub enum Past {
    /// The new messages will join it, so they are cached with it.
    History(Vec<Entry>),
    /// Read for one mention. The next one will read something else, so it is not cached.
    Context(Vec<Line>),
}

impl Past {
    /// The messages whose text it holds.
    pub fn message_ids(&self) -> Vec<MessageId> {
        match self {
            Self::History(entries) => {
                let links = entries.iter().flat_map(Entry::lines).flat_map(|line| &line.links);
                history::ids_in(entries).into_iter().chain(links.map(|link| link.id)).collect()
            }
            Self::Context(lines) => lines.iter().flat_map(Line::all_ids).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::History(entries) => entries.is_empty(),
            Self::Context(lines) => lines.is_empty(),
        }
    }

    /// Drops at least one entry or line, if there is any.
    pub fn drop_older_half(&mut self) {
        match self {
            Self::History(entries) => {
                let half = entries.len() / 2;
                history::keep_last(entries, half);
            }
            Self::Context(lines) => {
                lines.drain(..lines.len().div_ceil(2));
            }
        }
    }
}

impl Prompt<'_> {
    pub fn request(&self, input: &TurnInput) -> Request {
        let mut request = Request::default();
        request.system = self.system();
        request.listener.clone_from(&input.listener);
        request.is_outdated = Some(self.is_outdated.clone());
        request.push(Role::User, [Block::text(input.room.place(self.context))]);
        match &input.past {
            Past::History(entries) => {
                for entry in entries {
                    push_entry(&mut request, entry);
                }
                request.push(Role::User, blocks(&input.new));
                request.cache_up_to_here();
            }
            Past::Context(lines) => {
                let lines: String = lines.iter().map(|line| line.render() + "\n").collect();
                request.push(
                    Role::User,
                    [Block::text(element("context", &[], &format!("\n{lines}")) + "\n")],
                );
                request.push(Role::User, blocks(&input.new));
            }
        }

        request.push(Role::User, input.files.iter().flat_map(ReadFile::blocks));
        request.push(
            Role::User,
            self.memory.as_ref().map(|memory| Block::text(&memory.for_this_turn)),
        );
        request.push(Role::User, [Block::text(input.room.lately(self.context, self.now))]);
        let now = self.now.with_timezone(&self.context.settings.timezone);
        let mut notes = vec![format!("Now: {} {}.", now.format("%A"), now.format(DATE_FORMAT))];
        notes.extend_from_slice(&self.notes);
        notes.extend_from_slice(&input.notes);
        request.push(Role::User, [Block::text(note(&notes.join(" ")))]);
        request
    }

    /// Three cache marks at most, each ending a part that changes more often than the one before.
    fn system(&self) -> Vec<Block> {
        let mut rules = RULES.replace("{language}", self.context.settings.language.english_name());
        let server = &self.context.server;
        let quoted =
            |name| format!("\"{}\"", escape(&text::one_line(name).replace(['"', '{'], "'")));
        rules = rules.replace("{name}", &quoted(server.bot.display_name()));
        rules = rules.replace("{server}", &quoted(&server.name));
        rules += &limits::sentence(&self.tool_names);
        if !self.tool_names.is_empty() {
            rules += TOOL_RULES;
        }
        if self.memory.is_some() {
            rules += MEMORY_RULES;
        }
        let emojis = self.context.server.usable_emojis();
        if !emojis.is_empty() {
            let names: Vec<_> = emojis.iter().map(|emoji| format!(":{}:", emoji.name)).collect();
            rules += &format!("{EMOJIS}{}\n", escape(&names.join(" ")));
        }
        let mut blocks = vec![
            Block::text(format!("{}\n\n{rules}{}", self.personality, self.tools))
                .cached_for_an_hour(),
        ];
        if let Some(memory) = self.memory.as_ref().filter(|memory| !memory.shared.is_empty()) {
            blocks.push(Block::text(&memory.shared).cached_for_an_hour());
            // A block each, so that those already there are still read from the cache when one joins.
            if let Some((last, earlier)) = memory.sheets.split_last() {
                blocks.extend(earlier.iter().map(Block::text).chain([Block::text(last).cached()]));
            }
        }
        blocks
    }
}

fn push_entry(request: &mut Request, entry: &Entry) {
    match entry {
        Entry::User { lines, web } => {
            request.push(Role::User, blocks(lines));
            if *web {
                request.push(Role::User, [Block::text(note(SEARCHED))]);
            }
        }
        Entry::Assistant(parts) => {
            request.push(Role::Assistant, [Block::text(history::text_of(parts))])
        }
    }
}

/// A block each, so that what was cached stays as it was when a line is added. Each ends with a line
/// break, because some servers join blocks with nothing in between.
fn blocks(lines: &[Line]) -> impl Iterator<Item = Block> {
    lines.iter().map(|line| Block::text(line.render() + "\n"))
}
