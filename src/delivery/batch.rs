//! The waiting messages that get one answer together.

use std::sync::Arc;

use super::journal::Waiting;
use crate::{attachments::RequestSize, chat::Message, config::FileSettings, util::MessageId};

/// Never empty, oldest first.
pub struct Batch {
    pub messages: Vec<Arc<Message>>,
    pub last: Arc<Message>,
    pub is_late: bool,
    /// None of its messages addresses the bot.
    pub is_unasked: bool,
    /// False when the queue was too heavy for one answer.
    pub is_whole_queue: bool,
}

impl Batch {
    /// As many of the loaded messages as one answer can take, and always the first.
    pub fn take(waiting: &[Waiting], settings: FileSettings) -> Option<Self> {
        let loaded =
            || waiting.iter().filter_map(|waiting| Some((waiting, waiting.message.as_ref()?)));
        let mut weight = RequestSize::default();
        let fitting = loaded().take_while(|(_, message)| {
            weight += RequestSize::of(message, settings);
            weight.fits_one_answer()
        });
        let count = fitting.count().max(1);
        let messages: Vec<_> =
            loaded().take(count).map(|(_, message)| Arc::clone(message)).collect();
        Some(Self {
            last: Arc::clone(messages.last()?),
            is_late: loaded().take(count).any(|(waiting, _)| waiting.arrived.is_none()),
            is_unasked: loaded().take(count).all(|(waiting, _)| waiting.is_unasked),
            is_whole_queue: count == loaded().count(),
            messages,
        })
    }

    pub fn ids(&self) -> Vec<MessageId> {
        self.messages.iter().map(|message| message.id).collect()
    }

    pub fn has_files(&self) -> bool {
        self.messages.iter().any(|message| message.has_files())
    }
}
