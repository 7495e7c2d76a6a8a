//! Forgetting a member entirely: an opt-out, then their names wherever they are left.

use std::io;

use super::{Memory, OptOutReport, State, Subject, files, naming::Names};
use crate::{chat::Member, util::UserId};

/// A name that is on more lines of one file is probably also an ordinary word. Anyone can take
/// such a word as a nickname, and must not spoil others' notes with it.
const MOST_LINES_CHANGED: usize = 3;

/// What is left of a member who was forgotten.
#[derive(Debug, Default, PartialEq)]
pub struct Remains {
    /// Lines of other members' files, or of the server's, that still hold one of their names.
    pub lines: usize,
    pub has_shared_name: bool,
    /// A file is damaged or cannot be written. The names are then kept, for another try.
    pub is_unfinished: bool,
}

impl Memory {
    /// The names that only this member has had.
    pub fn names_of(&self, id: UserId) -> Vec<String> {
        self.registry.read(|registry| {
            let names = registry.get(id).into_iter().flat_map(|entry| entry.all_names());
            names.filter(|name| !registry.is_anothers(name, id)).map(str::to_owned).collect()
        })
    }

    pub async fn remove_member(&self, member: &Member) -> io::Result<Remains> {
        let id = member.id;
        // Others' notes may name someone who has never been listed.
        self.register(member);
        let report = self.opt_out(id).await?;
        let mut remains = self.locked(move |state| state.remove_member(id, report)).await?;
        remains.is_unfinished |= !self.registry.save().await;
        Ok(remains)
    }
}

impl State {
    fn remove_member(&mut self, id: UserId, mut report: OptOutReport) -> Remains {
        let names = self.registry.read(|registry| Names::of(id, registry));
        let count_naming =
            |lines: &[String]| lines.iter().filter(|line| names.appear_in(line)).count();
        let mut lines_left = 0;
        let mut all_files = files::member_files(&self.settings.folder);
        all_files.push(Subject::Server.into());
        for file in all_files {
            let content = self.files.read(file);
            let mut lines = content.lines.clone();
            if count_naming(&lines) <= MOST_LINES_CHANGED {
                for line in &mut lines {
                    *line = names.anonymise_everywhere(line);
                }
            }
            lines_left += count_naming(&lines);
            self.write_cleaned(file, &content, &lines, &mut report);
        }
        let is_unfinished = report.is_unfinished || report.is_in_damaged_file;
        if !is_unfinished {
            self.files.remove_edit_date(Subject::Member(id));
            self.server_file_cleaned.remove(&id);
            self.registry.update(|registry| registry.remove(id));
            self.advance_revision();
        }
        Remains { lines: lines_left, has_shared_name: report.has_shared_name, is_unfinished }
    }
}
