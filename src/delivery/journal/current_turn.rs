//! The turn in progress in a channel, and whether what it has read is still true.

use crate::agent::history::Line;
use crate::util::MessageId;
use std::collections::BTreeSet;

/// Past this many changes on the server during one turn, it is simply started again.
const MOST_CHANGES: usize = 5000;

/// What the turn in progress is about. It is not stored.
#[derive(Debug)]
pub struct CurrentTurn {
    /// They follow edits and deletions like the history.
    pub lines: Vec<Line>,
    pub joins_history: bool,
    /// The messages whose text the model has been given, by the prompt or by a tool.
    pub read: BTreeSet<MessageId>,
    /// The messages that were edited or deleted since it began. A read may return one of them
    /// as it was, so they are kept whether or not the turn has read them yet.
    changed: BTreeSet<MessageId>,
    is_cancelled: bool,
}

impl CurrentTurn {
    pub fn new(lines: Vec<Line>, joins_history: bool) -> Self {
        let read = lines.iter().flat_map(Line::ids).collect();
        Self { lines, joins_history, read, changed: BTreeSet::new(), is_cancelled: false }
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
        self.joins_history = false;
        self.is_cancelled = true;
    }

    /// What it was given has changed, so it starts again or ends.
    pub fn cancel(&mut self) {
        self.is_cancelled = true;
    }

    /// Whether it must send nothing more and run no more tools.
    pub fn is_outdated(&self) -> bool {
        self.is_cancelled || !self.read.is_disjoint(&self.changed)
    }
}
