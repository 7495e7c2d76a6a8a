//! Who takes part in a turn, and what that turn has seen of the memory.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use parking_lot::Mutex;

use super::{Subject, private_mark::is_private};
use crate::util::UserId;

/// Who takes part in a turn, and where. It decides what the turn may read and write.
#[derive(Debug, Clone, Default)]
pub struct Participants {
    pub authors: Vec<UserId>,
    /// Quoted or mentioned.
    pub others: Vec<UserId>,
    /// Whether all who read the dedicated channel can read this one.
    pub is_public: bool,
    /// Whether nobody but the author has written in the channel for 30 minutes.
    is_alone: bool,
    /// Talked about by name. Only the memory knows the names, so it finds them when it builds the prompt.
    named: Arc<Mutex<Vec<UserId>>>,
    seen: Arc<Mutex<SeenFiles>>,
}

/// What one turn has seen of each file.
#[derive(Debug, Default)]
struct SeenFiles {
    /// So that several small cuts count as one.
    first_sizes: BTreeMap<Subject, usize>,
    /// So that a rewrite cannot undo what someone else did meanwhile.
    lines: BTreeMap<Subject, Vec<String>>,
    /// Those that the model was given or wrote, each with its member, so that none is copied out.
    private_lines: BTreeSet<(UserId, String)>,
}

impl Participants {
    pub fn new(authors: Vec<UserId>, others: Vec<UserId>, is_public: bool, is_alone: bool) -> Self {
        Self { authors, others, is_public, is_alone, named: Arc::default(), seen: Arc::default() }
    }

    /// The member whose private lines the turn may see.
    pub(super) fn lone_author(&self) -> Option<UserId> {
        match self.authors[..] {
            [only] if self.is_alone => Some(only),
            _ => None,
        }
    }

    pub(super) fn everyone(&self) -> impl Iterator<Item = UserId> {
        let named = self.named.lock().clone();
        self.authors.iter().chain(&self.others).copied().chain(named)
    }

    pub(super) fn set_named(&self, members: Vec<UserId>) {
        *self.named.lock() = members;
    }

    pub(super) fn record_seen(&self, subject: Subject, lines: &[String]) {
        self.seen.lock().lines.insert(subject, lines.to_vec());
    }

    pub(super) fn saw_other_lines(&self, subject: Subject, lines: &[String]) -> bool {
        self.seen.lock().lines.get(&subject).is_some_and(|seen| seen != lines)
    }

    /// The size that was given at the turn's first call for this subject.
    pub(super) fn first_size(&self, subject: Subject, size: usize) -> usize {
        *self.seen.lock().first_sizes.entry(subject).or_insert(size)
    }

    /// Takes note of the private ones among lines that the model knows.
    pub(super) fn record_private(&self, member: UserId, lines: &[String]) {
        let mut seen = self.seen.lock();
        for line in lines.iter().filter(|line| is_private(line)) {
            seen.private_lines.insert((member, line.clone()));
        }
    }

    pub(super) fn private_lines(&self) -> BTreeSet<(UserId, String)> {
        self.seen.lock().private_lines.clone()
    }
}
