//! The latest edits. The event of an edit can overtake a read that returns the message as it was.

use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::{chat::Message, util::MessageId};

const EDITS_KEPT: usize = 100;

/// The newest known form of each message that was edited lately, oldest edit first. In memory only.
#[derive(Default)]
pub struct LatestEdits(Mutex<VecDeque<Message>>);

impl LatestEdits {
    pub fn keep(&self, message: &Message) {
        if message.edited_at.is_none() {
            return;
        }
        let mut edits = self.0.lock();
        edits.retain(|other| other.id != message.id);
        if edits.len() >= EDITS_KEPT {
            edits.pop_front();
        }
        edits.push_back(message.clone());
    }

    /// `None` unless a later edit is known.
    pub fn newer_than(&self, message: &Message) -> Option<Message> {
        let edits = self.0.lock();
        let latest = edits.iter().find(|other| other.id == message.id)?;
        (latest.edited_at > message.edited_at).then(|| latest.replacing(Some(message)))
    }

    pub fn remove(&self, id: MessageId) {
        self.0.lock().retain(|other| other.id != id);
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}
