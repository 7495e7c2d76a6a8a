//! The turn in progress in a channel, and whether what it has read is still true.

use std::collections::BTreeSet;

use crate::{
    agent::history::{Line, LinkedMessage},
    delivery::journal::Exchange,
    util::MessageId,
};

/// Past this many changes on the server during one turn, it is simply started again.
const MOST_CHANGES: usize = 5000;

/// What the turn in progress is about. It is not stored.
#[derive(Debug)]
pub struct CurrentTurn {
    /// They follow edits and deletions like the history.
    pub lines: Vec<Line>,
    joins_history: bool,
    /// The messages whose text the model has been given, by the prompt or by a tool.
    pub read: BTreeSet<MessageId>,
    /// The messages that were edited or deleted since it began. A read may return one of them
    /// as it was, so they are kept whether or not the turn has read them yet.
    changed: BTreeSet<MessageId>,
    is_cancelled: bool,
    was_reset: bool,
}

impl CurrentTurn {
    pub fn new(lines: Vec<Line>, joins_history: bool) -> Self {
        let read = lines.iter().flat_map(Line::all_ids).collect();
        Self {
            lines,
            joins_history,
            read,
            changed: BTreeSet::new(),
            is_cancelled: false,
            was_reset: false,
        }
    }

    /// Puts what bots posted among the messages being answered, in the order of the channel.
    pub fn add_context(&mut self, lines: Vec<Line>) {
        self.read.extend(lines.iter().flat_map(Line::all_ids));
        self.lines.extend(lines);
        // A note has no id, and stays last.
        self.lines.sort_by_key(|line| (line.id.is_none(), line.id));
    }

    pub fn add_link(&mut self, holder: MessageId, link: LinkedMessage) {
        self.read.insert(link.id);
        if let Some(line) = self.lines.iter_mut().find(|line| line.id == Some(holder)) {
            line.links.push(link);
        }
    }

    pub fn note_change(&mut self, id: MessageId) {
        if self.changed.len() < MOST_CHANGES {
            self.changed.insert(id);
        } else {
            self.is_cancelled = true;
        }
    }

    /// After `/reset`, it may neither send the old history again nor start the new one.
    pub fn note_reset(&mut self) {
        self.was_reset = true;
    }

    /// What is kept of it once its answer is out.
    pub fn into_exchange(self, trace: Option<Line>, web: bool) -> Option<Exchange> {
        if self.was_reset {
            return None;
        }
        let mut lines = if self.joins_history { self.lines } else { Vec::new() };
        lines.extend(trace);
        (!lines.is_empty()).then_some(Exchange { lines, web })
    }

    /// What it was given has changed, so it starts again or ends.
    pub fn cancel(&mut self) {
        self.is_cancelled = true;
    }

    /// Whether it must send nothing more and run no more tools.
    pub fn is_outdated(&self) -> bool {
        self.was_reset || self.is_cancelled || !self.read.is_disjoint(&self.changed)
    }
}
