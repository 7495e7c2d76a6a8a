//! The waiting messages that get one answer together.

use std::{collections::BTreeSet, sync::Arc};

use super::journal::Waiting;
use crate::{
    attachments::RequestSize,
    chat::Message,
    config::FileSettings,
    util::{MessageId, UserId},
};

/// The messages that one answer covers. Never empty, oldest first.
pub struct Batch {
    pub messages: Vec<Arc<Message>>,
    pub last: Arc<Message>,
    /// One of them came while the bot was offline, or waited through an outage.
    pub is_late: bool,
    /// None of its messages addresses the bot.
    pub is_unaddressed: bool,
    /// False when the queue was too heavy for one answer.
    pub is_whole_queue: bool,
}

impl Batch {
    /// As many of the loaded messages as one answer can take, and always the first.
    pub fn take(queue: &[Waiting], settings: FileSettings) -> Option<Self> {
        let mut batch: Option<Self> = None;
        let mut size = RequestSize::default();
        for waiting in queue {
            let Some(message) = &waiting.message else { continue };
            size += RequestSize::of(message, settings);
            match &mut batch {
                None => batch = Some(Self::starting_with(waiting, message)),
                Some(batch) if size.fits_one_answer() => batch.push(waiting, message),
                Some(batch) => {
                    batch.is_whole_queue = false;
                    break;
                }
            }
        }
        batch
    }

    fn starting_with(waiting: &Waiting, message: &Arc<Message>) -> Self {
        Self {
            messages: vec![Arc::clone(message)],
            last: Arc::clone(message),
            is_late: waiting.arrived.is_none(),
            is_unaddressed: waiting.is_unaddressed,
            is_whole_queue: true,
        }
    }

    fn push(&mut self, waiting: &Waiting, message: &Arc<Message>) {
        self.messages.push(Arc::clone(message));
        self.last = Arc::clone(message);
        self.is_late |= waiting.arrived.is_none();
        self.is_unaddressed &= waiting.is_unaddressed;
    }

    /// Each once.
    pub fn author_ids(&self) -> Vec<UserId> {
        let authors: BTreeSet<_> = self.messages.iter().map(|message| message.author.id).collect();
        authors.into_iter().collect()
    }

    pub fn ids(&self) -> Vec<MessageId> {
        self.messages.iter().map(|message| message.id).collect()
    }
}
