//! What the model does to the memory through its tools.

use std::slice;

use tracing::info;

use super::{
    Memory, Participants, State, Subject,
    disclosure::discloses,
    edit::{self, Edit, Editor, Refusal},
    episodes::{FoundEpisode, MOST_PER_SUBJECT, agenda},
    files::File,
    naming::{self, Names},
    new_episode::{self, LONGEST_EPISODE, NewEpisode},
    notes,
    private_mark::{self, is_private},
};
use crate::util::{UserId, text};

const EPISODES_RECALLED: usize = 10;

/// Each one's episodes have to be loaded, and a message can mention anyone.
const MOST_PARTICIPANTS: usize = 10;

/// What one call to the `memory` tool asks for.
#[derive(Debug, Clone)]
pub enum MemoryOperation {
    Read,
    Edit(Edit),
    Episode(NewEpisode),
}

impl MemoryOperation {
    /// From the tool's `action`, `text` and `old`.
    pub fn named(action: &str, text: String, old: String) -> Option<Self> {
        Some(match action {
            "read" => Self::Read,
            "add" => Self::Edit(Edit::Add(text)),
            "replace" => Self::Edit(Edit::Replace { old, new: text }),
            "rewrite" => Self::Edit(Edit::Rewrite(text)),
            "episode" => Self::Episode(NewEpisode { text, ..NewEpisode::default() }),
            _ => return None,
        })
    }
}

impl Memory {
    /// Both the result and the refusal are for the model.
    pub async fn run_operation(
        &self,
        participants: Participants,
        subject: Subject,
        operation: MemoryOperation,
        sensitive: bool,
    ) -> Result<String, String> {
        let outcome = self
            .locked(move |state| state.run_operation(&participants, subject, operation, sensitive))
            .await;
        outcome.unwrap_or(Err(Refusal::Unsaved)).map_err(|refusal| refusal.to_string())
    }

    pub async fn recall(
        &self,
        participants: Participants,
        query: String,
    ) -> Result<Vec<String>, String> {
        let found = self.locked(move |state| {
            let found = state.search(&participants, &query, EPISODES_RECALLED);
            found.iter().map(|(_, line)| state.show(line)).collect()
        });
        found.await.map_err(|_| "The episodes could not be read.".to_owned())
    }

    pub fn by_username(&self, name: &str) -> Option<UserId> {
        self.registry.read(|registry| registry.by_username(name.trim().trim_start_matches('@')))
    }
}

impl State {
    /// The participants who have turned memory on, authors first.
    pub(super) fn consenting(&self, participants: &Participants) -> Vec<UserId> {
        let mut members = Vec::new();
        for id in participants.everyone().filter(|id| self.may_keep(Subject::Member(*id))) {
            if !members.contains(&id) && members.len() < MOST_PARTICIPANTS {
                members.push(id);
            }
        }
        members
    }

    /// The best episodes of those taking part and of the group, each with its score, as stored and after its subject.
    pub(super) fn search(
        &mut self,
        participants: &Participants,
        query: &str,
        count: usize,
    ) -> Vec<(f32, String)> {
        // An episode holds the id of a member where the query has their name.
        let named: String = self.registry.read(|registry| {
            let words = query.split(|c: char| !c.is_alphanumeric());
            words.flat_map(|word| registry.holders(word)).map(|id| format!(" {id}")).collect()
        });
        let members = self.consenting(participants).into_iter().map(Subject::Member);
        let subjects: Vec<_> = members.chain([Subject::Server]).collect();
        let found = self.episodes.search(
            &mut self.files,
            &subjects,
            participants.lone_author().map(Subject::Member),
            &format!("{query}{named}"),
            count,
        );
        let mut attributed = Vec::new();
        for FoundEpisode { subject, line, score } in found {
            if let Subject::Member(id) = subject {
                participants.record_private(id, slice::from_ref(&line));
            }
            attributed.push((score, new_episode::attributed(subject, &line)));
        }
        attributed
    }

    fn run_operation(
        &mut self,
        participants: &Participants,
        subject: Subject,
        operation: MemoryOperation,
        sensitive: bool,
    ) -> Result<String, Refusal> {
        if !self.may_keep(subject) {
            return Err(Refusal::NoConsent);
        }
        if let Some(id) = participants.lone_author()
            && self.may_keep(Subject::Member(id))
        {
            participants.record_private(id, &self.files.read(Subject::Member(id)).lines);
        }
        match operation {
            MemoryOperation::Read => Ok(self.read_notes(participants, subject)),
            MemoryOperation::Edit(edit) => {
                check_rights(participants, subject, subject == Subject::Server, sensitive)?;
                self.edit_notes(participants, subject, &edit, sensitive)
            }
            MemoryOperation::Episode(episode) => {
                check_rights(participants, subject, true, sensitive)?;
                self.add_episode(participants, subject, &episode, sensitive)
            }
        }
    }

    fn read_notes(&mut self, participants: &Participants, subject: Subject) -> String {
        let mut lines = self.files.read(subject).lines;
        participants.record_seen(subject, &lines);
        if !sees_private(participants, subject) {
            lines.retain(|line| !is_private(line));
        }
        let text =
            if lines.is_empty() { "(empty)".to_owned() } else { self.show(&lines.join("\n")) };
        match self.files.edit_date(subject) {
            Some(date) => format!("(edited {date})\n{text}"),
            None => text,
        }
    }

    fn edit_notes(
        &mut self,
        participants: &Participants,
        subject: Subject,
        edit: &Edit,
        sensitive: bool,
    ) -> Result<String, Refusal> {
        let content = self.files.read(subject);
        if content.is_damaged {
            return Err(Refusal::Damaged);
        }
        let is_stale = participants.saw_other_lines(subject, &content.lines);
        if is_stale && matches!(edit, Edit::Rewrite(_)) {
            return Err(Refusal::Stale);
        }
        let own_private = own_private_lines(participants, subject);
        let public = self.public_text(subject, &content.lines);
        let editor = Editor {
            stored: &content.lines,
            sees_private: sees_private(participants, subject),
            may_add_private: is_author(participants, subject),
            discloses_private: &|line| {
                own_private.iter().any(|private| discloses(line, private, &public))
            },
            show: &|stored| self.show(stored),
            store: &|shown| self.stored_form(shown, participants),
        };
        let lines = editor.apply(edit, sensitive)?;
        let size = notes::size(&lines);
        let limit = self.limit(subject);
        edit::check_size(notes::size(&content.lines), size, limit)?;
        let first_size = participants.first_size(subject, notes::size(&editor.visible()));
        let visible_size = notes::size(&Editor { stored: &lines, ..editor }.visible());
        edit::check_loss(first_size, visible_size, limit)?;
        let added = missing_from(&content.lines, &lines);
        self.check_disclosure(participants, subject, &added, &missing_from(&lines, &public))?;

        if lines != content.lines {
            self.files.write(subject, &lines).map_err(|_| Refusal::Unsaved)?;
        }
        if !is_stale {
            participants.record_seen(subject, &lines);
        }
        match subject {
            Subject::Member(id) => participants.record_private(id, &added),
            // Every member's answers depend on this file, so its changes can be traced.
            Subject::Server => info!(
                "the model wrote {added:?} to the server file, answering {:?}",
                participants.authors
            ),
        }
        Ok(format!("Saved: {size} of {limit} characters."))
    }

    fn add_episode(
        &mut self,
        participants: &Participants,
        subject: Subject,
        episode: &NewEpisode,
        sensitive: bool,
    ) -> Result<String, Refusal> {
        let text = self.stored_form(&text::one_line(&episode.text), participants);
        let size = private_mark::comparable_text(&agenda::without_mark(&text)).chars().count();
        edit::check_size(0, size, LONGEST_EPISODE)?;
        if size == 0 {
            return Err(Refusal::NoText);
        }
        if is_private(&text) && !is_author(participants, subject) {
            return Err(Refusal::SecondHand);
        }
        self.check_disclosure(participants, subject, slice::from_ref(&text), &[])?;
        let is_sensitive =
            sensitive || self.episode_discloses_private(participants, subject, &text);
        let line = episode.line(&text, self.now().date_naive(), is_sensitive)?;
        if let Subject::Member(id) = subject
            && (sensitive || is_private(&text))
        {
            participants.record_private(id, slice::from_ref(&line));
        }

        let mut content = self.files.read(File::Episodes(subject));
        if content.is_damaged {
            return Err(Refusal::Damaged);
        }
        if content.lines.len() >= MOST_PER_SUBJECT {
            return Err(Refusal::TooManyEpisodes);
        }
        new_episode::add(&mut content.lines, line);
        self.episodes.drop_index(subject);
        self.files.write(File::Episodes(subject), &content.lines).map_err(|_| Refusal::Unsaved)?;
        Ok("Saved.".to_owned())
    }

    /// An author's whole sheet counts even if they are not alone: an earlier answer may repeat it.
    fn episode_discloses_private(
        &mut self,
        participants: &Participants,
        subject: Subject,
        text: &str,
    ) -> bool {
        if !is_author(participants, subject) {
            return false;
        }
        let sheet = self.files.read(subject).lines;
        let public = self.public_text(subject, &sheet);
        let mut private = own_private_lines(participants, subject);
        private.extend(missing_from(&public, &sheet));
        private.iter().any(|private| discloses(text, private, &public))
    }

    /// Refuses lines that would take a member's private line into a file that is not theirs. Only
    /// those that the turn knows count, or the refusal itself would tell what the others say.
    fn check_disclosure(
        &mut self,
        participants: &Participants,
        subject: Subject,
        added: &[String],
        replaced: &[String],
    ) -> Result<(), Refusal> {
        for (member, private) in participants.private_lines() {
            if subject == Subject::Member(member) {
                continue;
            }
            let sheet = self.files.read(Subject::Member(member)).lines;
            let mut public = self.public_text(Subject::Member(member), &sheet);
            public.extend_from_slice(replaced);
            if added.iter().any(|line| discloses(line, &private, &public)) {
                return Err(Refusal::DisclosesPrivate);
            }
        }
        Ok(())
    }

    /// What anyone may know of a subject: its names, and those of its lines that are not private.
    fn public_text(&self, subject: Subject, lines: &[String]) -> Vec<String> {
        let mut public: Vec<String> =
            lines.iter().filter(|line| !is_private(line)).cloned().collect();
        self.registry.read(|registry| {
            if let Some(entry) = subject.member().and_then(|id| registry.get(id)) {
                public.extend(entry.all_names().map(str::to_owned));
            }
        });
        public
    }

    /// A source that is given by a bare name is recognised among those taking part.
    fn stored_form(&self, shown: &str, participants: &Participants) -> String {
        self.registry.read(|registry| {
            let mut text = naming::with_ids(shown, registry);
            for id in participants.everyone().take(MOST_PARTICIPANTS) {
                text = Names::of(id, registry).replace_sources(&text, &format!("<@{id}>"));
            }
            text
        })
    }
}

/// `is_shared` is set for the server file and for episodes.
fn check_rights(
    participants: &Participants,
    subject: Subject,
    is_shared: bool,
    sensitive: bool,
) -> Result<(), Refusal> {
    if is_shared && !participants.is_public {
        return Err(Refusal::ClosedChannel);
    }
    if sensitive && !is_author(participants, subject) {
        return Err(Refusal::SecondHand);
    }
    Ok(())
}

fn is_author(participants: &Participants, subject: Subject) -> bool {
    subject.member().is_some_and(|id| participants.authors.contains(&id))
}

fn sees_private(participants: &Participants, subject: Subject) -> bool {
    participants.lone_author().map(Subject::Member) == Some(subject)
}

/// Those of the subject that the turn knows.
fn own_private_lines(participants: &Participants, subject: Subject) -> Vec<String> {
    let known = participants.private_lines().into_iter();
    known.filter(|(member, _)| subject == Subject::Member(*member)).map(|(_, line)| line).collect()
}

/// Those of `lines` that are not in `reference`.
fn missing_from(reference: &[String], lines: &[String]) -> Vec<String> {
    lines.iter().filter(|line| !reference.contains(line)).cloned().collect()
}
