//! Takes a member out of the history: their lines, the lines that name them, and the answers to both.

use std::mem;

use super::{DELETED_ANSWER, Entry, History, Line, Part, push, text_of};
use crate::{
    chat::{Identity, quoting::escape},
    util::MessageId,
};

impl History {
    /// `messages` are known to be theirs, under whatever name they were written.
    pub fn forget(&mut self, member: &Identity, messages: &[MessageId]) {
        for entries in self.channels.values_mut() {
            let mut has_lost_lines = false;
            let mut has_no_lines_left = false;
            for mut entry in mem::take(entries) {
                match &mut entry {
                    Entry::User { lines, .. } => {
                        let count = lines.len();
                        lines.retain(|line| !line.concerns(member, messages));
                        has_lost_lines = lines.len() < count;
                        // What tools did for a message repeats it.
                        if has_lost_lines {
                            lines.retain(|line| !line.is_trace);
                        }
                        has_no_lines_left = lines.is_empty();
                    }
                    Entry::Assistant(_) if has_no_lines_left => continue,
                    // An answer repeats what it answers.
                    Entry::Assistant(parts) => {
                        if has_lost_lines || member.is_named_in(&text_of(parts)) {
                            *parts =
                                vec![Part { ids: Vec::new(), text: DELETED_ANSWER.to_owned() }];
                        }
                    }
                }
                push(entries, entry);
            }
        }
    }
}

impl Line {
    /// Whether it is the member's, quotes them or names them.
    pub fn concerns(&self, member: &Identity, messages: &[MessageId]) -> bool {
        if self.id.into_iter().chain(self.all_ids()).any(|id| messages.contains(&id)) {
            return true;
        }
        let Some(author) = self.author() else { return member.is_named_in(&self.render()) };
        // Another author may go by the same display name.
        let without_author = self.render().replacen(&escape(author), "", 1);
        member.is_labelled_in(author) || member.is_named_in(&without_author)
    }
}
