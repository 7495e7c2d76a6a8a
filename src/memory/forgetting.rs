//! Turning memory on and off. An opt-out can be run again from any point, so a crash only delays it.

use std::{io, time::Duration};

use tokio::time;
use tracing::warn;

use super::{
    Memory, State, Subject,
    files::{self, File, FileContent},
    naming::Names,
};
use crate::util::{Backoff, UserId};

/// A name that is on more lines than this is probably also an ordinary word.
const SERVER_LINES_REMOVED: usize = 3;
const RETRIES: Backoff = Backoff::new(Duration::from_secs(1), Duration::from_secs(300));

/// What an opt-out leaves, for the member to be told.
#[derive(Debug, Default, PartialEq)]
pub struct OptOutReport {
    /// Lines of the server file that still name the member.
    pub server_lines: usize,
    /// A file that cites the member is damaged, and so was left untouched.
    pub is_in_damaged_file: bool,
    /// One of the member's names is also another's, and was left where it stands.
    pub has_shared_name: bool,
    /// The disk failed. The opt-out applies, and the rest is done as soon as it can be.
    pub is_unfinished: bool,
}

impl Memory {
    /// Says whether the choice is on disk. It applies either way.
    pub async fn opt_in(&self, id: UserId) -> io::Result<bool> {
        self.finish_opt_outs().await;
        let is_clear = self.locked(move |state| {
            state.registry.update(|registry| registry.set_consent(id, true));
            state.files.read(Subject::Member(id));
            state.server_file_cleaned.remove(&id);
            state.files.end_opt_out(id).is_ok()
        });
        let is_clear = is_clear.await?;
        let is_saved = self.registry.save().await;
        Ok(is_clear && is_saved)
    }

    pub async fn opt_out(&self, id: UserId) -> io::Result<OptOutReport> {
        self.locked(move |state| {
            state.files.begin_opt_out(id);
            state.registry.update(|registry| registry.set_consent(id, false));
            state.placed_sheets.remove(id);
            state.advance_revision();
        })
        .await?;
        self.finish_opt_out(id).await
    }

    /// Never returns. Once the disk is back, the erasing must not wait for someone to write.
    pub async fn retry_failed_opt_outs(self) {
        let mut pauses = RETRIES;
        loop {
            let unfinished = self.locked(|state| state.files.unfinished_opt_outs()).await;
            if unfinished.is_ok_and(|members| members.is_empty()) {
                self.opt_out_failed.notified().await;
                pauses = RETRIES;
            }
            time::sleep(pauses.pause()).await;
            self.finish_opt_outs().await;
        }
    }

    /// Those that a crash or a failing disk interrupted.
    pub(super) async fn finish_opt_outs(&self) {
        // If the lock is taken, the next turn looks again.
        let unfinished = self.state.try_lock().map(|state| state.files.unfinished_opt_outs());
        for id in unfinished.unwrap_or_default() {
            let _ = self.finish_opt_out(id).await;
        }
    }

    async fn finish_opt_out(&self, id: UserId) -> io::Result<OptOutReport> {
        let mut report = self.locked(move |state| state.forget(id)).await?;
        report.is_unfinished |= !self.registry.save().await;
        if report.is_unfinished {
            self.opt_out_failed.notify_one();
        } else {
            // A marker that stays only makes the next start run the opt-out again.
            let _ = self.locked(move |state| state.files.end_opt_out(id)).await?;
        }
        Ok(report)
    }
}

impl State {
    /// Deletes the sheet, the episodes and the affinity, trying each whatever happens.
    pub(super) fn erase(&mut self, subject: Subject) -> io::Result<()> {
        let mut outcome = self.files.write(subject, &[]);
        self.episodes.drop_index(subject);
        outcome = outcome.and(self.files.write(File::Episodes(subject), &[]));
        if let Subject::Member(id) = subject {
            outcome = outcome.and(self.files.write(File::Affinity(id), &[]));
        }
        self.record_edit(subject);
        outcome
    }

    fn forget(&mut self, id: UserId) -> OptOutReport {
        if self.may_keep(Subject::Member(id)) {
            // The member has opted in again in the meantime.
            return OptOutReport::default();
        }
        let names = self.registry.read(|registry| Names::of(id, registry));
        let mut report =
            OptOutReport { has_shared_name: names.has_clash, ..OptOutReport::default() };
        // First, while the sheet still tells the member's nicknames.
        self.remove_group_episodes(id, &names, &mut report);
        report.is_unfinished |= self.erase(Subject::Member(id)).is_err();
        if names.has_clash {
            warn!(
                "member {id} opted out, and shares a name with another member: that name is left where it stands"
            );
        }
        for file in files::member_files(&self.settings.folder) {
            let content = self.files.read(file);
            let lines: Vec<String> =
                content.lines.iter().map(|line| names.anonymise(line)).collect();
            self.write_cleaned(file, &content, &lines, &mut report);
        }
        self.clean_server_file(id, &names, &mut report);
        if report.server_lines > 0 {
            warn!(
                "member {id} opted out, and {} lines of the server file still name them: check it with /memoire-serveur",
                report.server_lines
            );
        }
        report
    }

    fn remove_group_episodes(&mut self, id: UserId, names: &Names, report: &mut OptOutReport) {
        self.files.read(Subject::Member(id));
        let known = self.known_names();
        let file = File::Episodes(Subject::Server);
        let content = self.files.read(file);
        let mut lines = content.lines.clone();
        lines.retain(|line| !names.appear_in(line) && !known.members_in(line).contains(&id));
        self.write_cleaned(file, &content, &lines, report);
    }

    fn clean_server_file(&mut self, id: UserId, names: &Names, report: &mut OptOutReport) {
        let content = self.files.read(Subject::Server);
        let count_naming =
            |lines: &[String]| lines.iter().filter(|line| names.appear_in(line)).count();
        let mut lines = content.lines.clone();
        if !self.server_file_cleaned.contains(&id) && count_naming(&lines) <= SERVER_LINES_REMOVED {
            lines.retain(|line| !names.appear_in(line));
        }
        for line in &mut lines {
            *line = names.anonymise(line);
        }
        report.server_lines = count_naming(&lines);
        if self.write_cleaned(Subject::Server.into(), &content, &lines, report) {
            self.server_file_cleaned.insert(id);
        }
    }

    /// Says whether the file has been changed.
    pub(super) fn write_cleaned(
        &mut self,
        file: File,
        before: &FileContent,
        lines: &[String],
        report: &mut OptOutReport,
    ) -> bool {
        if lines == before.lines {
            return false;
        }
        if before.is_damaged {
            report.is_in_damaged_file = true;
            return false;
        }
        if let File::Episodes(owner) = file {
            self.episodes.drop_index(owner);
        }
        if self.files.write(file, lines).is_err() {
            report.is_unfinished = true;
            return false;
        }
        // Only now: while a disk fails this runs before each prompt, which it must not outdate.
        self.advance_revision();
        true
    }
}
