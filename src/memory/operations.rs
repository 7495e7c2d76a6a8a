//! What the model does to the memory through its tools.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tracing::info;

use super::{
    Memory, State, Subject,
    edit::{self, Edit, Editor, Refusal},
    episodes::{self, MOST_PER_MEMBER},
    files::File,
    naming::{self, Names},
    notes,
};
use crate::util::{UserId, text};

const EPISODES_RECALLED: usize = 10;
const EPISODES_COMPARED: usize = 50;
const LONGEST_EPISODE: usize = 500;
/// Each one's episodes have to be loaded, and a message can mention anyone.
const MOST_PARTICIPANTS: usize = 10;

/// Who takes part in a turn, and where. It decides what the turn may read and write.
#[derive(Debug, Clone, Default)]
pub struct Participants {
    pub authors: Vec<UserId>,
    /// Quoted or mentioned.
    pub others: Vec<UserId>,
    /// Whether all who read the dedicated channel can read this one.
    pub is_public: bool,
    /// Whether nobody but the authors has written in the channel lately.
    is_alone: bool,
    known: Arc<Mutex<SeenFiles>>,
}

/// What one turn has seen of each file.
#[derive(Debug, Default)]
struct SeenFiles {
    /// So that several small cuts count as one.
    first_sizes: BTreeMap<Subject, usize>,
    /// So that a rewrite cannot undo what someone else did meanwhile.
    lines: BTreeMap<Subject, Vec<String>>,
}

#[derive(Debug, Clone)]
pub enum MemoryOperation {
    Read,
    Edit(Edit),
    Episode(String),
}

impl Participants {
    pub fn new(authors: Vec<UserId>, others: Vec<UserId>, is_public: bool, is_alone: bool) -> Self {
        Self { authors, others, is_public, is_alone, known: Arc::default() }
    }

    /// The member whose private lines the turn may see.
    pub(super) fn lone_author(&self) -> Option<UserId> {
        match self.authors[..] {
            [only] if self.is_alone => Some(only),
            _ => None,
        }
    }

    pub(super) fn record_seen(&self, subject: Subject, lines: &[String]) {
        self.known.lock().lines.insert(subject, lines.to_vec());
    }

    fn everyone(&self) -> impl Iterator<Item = UserId> {
        self.authors.iter().chain(&self.others).copied()
    }
}

impl MemoryOperation {
    /// From the tool's `action`, `text` and `old`.
    pub fn named(action: &str, text: String, old: String) -> Option<Self> {
        Some(match action {
            "read" => Self::Read,
            "add" => Self::Edit(Edit::Add(text)),
            "replace" => Self::Edit(Edit::Replace { old, new: text }),
            "rewrite" => Self::Edit(Edit::Rewrite(text)),
            "episode" => Self::Episode(text),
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
    /// Those of the company who have turned memory on, authors first.
    pub(super) fn consenting(&self, participants: &Participants) -> Vec<UserId> {
        let mut members = Vec::new();
        for id in participants.everyone().filter(|id| self.may_keep(Subject::Member(*id))) {
            if !members.contains(&id) && members.len() < MOST_PARTICIPANTS {
                members.push(id);
            }
        }
        members
    }

    /// The best episodes of those taking part, each with its score, as stored and after its member.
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
        let members = self.consenting(participants);
        let found = self.episodes.search(
            &mut self.files,
            &members,
            participants.lone_author(),
            &format!("{query}{named}"),
            count,
        );
        let attributed = |found: episodes::FoundEpisode| {
            (
                found.score,
                format!("<@{}>: {}", found.member, text::shorten(&found.line, 2 * LONGEST_EPISODE)),
            )
        };
        found.into_iter().map(attributed).collect()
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
        let is_shared_further =
            subject == Subject::Server || matches!(operation, MemoryOperation::Episode(_));
        if is_shared_further
            && !participants.is_public
            && !matches!(operation, MemoryOperation::Read)
        {
            return Err(Refusal::ClosedChannel);
        }
        let is_author = subject.member().is_some_and(|id| participants.authors.contains(&id));
        if sensitive && !is_author && !matches!(operation, MemoryOperation::Read) {
            return Err(Refusal::SecondHand);
        }
        let edit = match operation {
            MemoryOperation::Episode(text) => {
                return self.add_episode(participants, subject, &text, sensitive);
            }
            MemoryOperation::Edit(edit) => Some(edit),
            MemoryOperation::Read => None,
        };

        let content = self.files.read(subject);
        let editor = Editor {
            stored: &content.lines,
            sees_private: is_author && participants.lone_author().is_some(),
            may_add_private: is_author,
            show: &|stored| self.show(stored),
            store: &|shown| self.stored_form(shown, participants),
        };
        let Some(edit) = edit else {
            participants.record_seen(subject, &content.lines);
            let edited = self.files.edit_date(subject).map(|date| format!("(edited {date})\n"));
            let lines = editor.visible();
            let text =
                if lines.is_empty() { "(empty)".to_owned() } else { self.show(&lines.join("\n")) };
            return Ok(edited.unwrap_or_default() + &text);
        };
        if content.is_damaged {
            return Err(Refusal::Damaged);
        }
        let is_stale = participants
            .known
            .lock()
            .lines
            .get(&subject)
            .is_some_and(|seen| *seen != content.lines);
        if is_stale && matches!(edit, Edit::Rewrite(_)) {
            return Err(Refusal::Stale);
        }
        let lines = editor.apply(&edit, sensitive)?;
        let (size, limit) = (notes::size(&lines), self.limit(subject));
        edit::check_size(notes::size(&content.lines), size, limit)?;
        let at_first = *participants
            .known
            .lock()
            .first_sizes
            .entry(subject)
            .or_insert(notes::size(&editor.visible()));
        edit::check_loss(
            at_first,
            notes::size(&Editor { stored: &lines, ..editor }.visible()),
            limit,
        )?;
        if lines != content.lines {
            self.files.write(subject, &lines).map_err(|_| Refusal::Unsaved)?;
        }
        if !is_stale {
            participants.record_seen(subject, &lines);
        }
        if subject == Subject::Server {
            // Every member's answers depend on this file, so its changes can be traced.
            let added: Vec<_> = lines.iter().filter(|line| !content.lines.contains(line)).collect();
            info!(
                "the model wrote {added:?} to the server file, answering {:?}",
                participants.authors
            );
        }
        Ok(format!("Saved: {size} of {limit} characters."))
    }

    fn add_episode(
        &mut self,
        participants: &Participants,
        subject: Subject,
        text: &str,
        sensitive: bool,
    ) -> Result<String, Refusal> {
        let id = subject.member().ok_or(Refusal::ServerEpisode)?;
        let text = self.stored_form(&text::one_line(text), participants);
        let size = notes::comparable_text(&text).chars().count();
        edit::check_size(0, size, LONGEST_EPISODE)?;
        if size == 0 {
            return Err(Refusal::NoText);
        }
        if notes::is_private(&text) && !participants.authors.contains(&id) {
            return Err(Refusal::SecondHand);
        }
        let line = episodes::dated(&text, self.now().date_naive(), sensitive);

        let mut content = self.files.read(File::Episodes(id));
        if content.is_damaged {
            return Err(Refusal::Damaged);
        }
        if content.lines.len() >= MOST_PER_MEMBER {
            return Err(Refusal::TooManyEpisodes);
        }
        // A turn that a crash cut short is run again, and a model can think twice about privacy.
        let (date, said) =
            (episodes::split_date(&line).0, notes::comparable_text(episodes::split_date(&line).1));
        let mut latest = content.lines.iter_mut().rev().take(EPISODES_COMPARED);
        match latest.find(|old| {
            episodes::split_date(old).0 == date
                && notes::comparable_text(episodes::split_date(old).1) == said
        }) {
            Some(twin) if notes::is_private(&line) => *twin = line,
            Some(_) => {}
            None => content.lines.push(line),
        }
        self.episodes.drop_index(id);
        self.files.write(File::Episodes(id), &content.lines).map_err(|_| Refusal::Unsaved)?;
        Ok("Saved.".to_owned())
    }

    /// A source that is given by a bare name is recognised among those taking part.
    fn stored_form(&self, shown: &str, participants: &Participants) -> String {
        self.registry.read(|registry| {
            let people = participants.everyone().take(MOST_PARTICIPANTS);
            people.fold(naming::with_ids(shown, registry), |text, id| {
                Names::of(id, registry).replace_sources(&text, &format!("<@{id}>"))
            })
        })
    }
}
