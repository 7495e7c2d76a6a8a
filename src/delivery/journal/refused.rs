//! The messages that the model refused. If it read them again, it would go on refusing.

use std::{collections::VecDeque, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{
    chat::{Message, Quote},
    util::MessageId,
};

const IDS_KEPT: usize = 500;

/// The ids of the last messages whose turn was refused, and of the bot's notices about them.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RefusedMessages(VecDeque<MessageId>);

impl RefusedMessages {
    pub fn add(&mut self, ids: &[MessageId]) {
        self.0.extend(ids);
        self.0.drain(..self.0.len().saturating_sub(IDS_KEPT));
    }

    pub fn contains(&self, id: MessageId) -> bool {
        self.0.contains(&id)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A reply to a refused message is read without the message that it quotes.
    pub fn hide_quote_in(&self, message: &mut Arc<Message>) {
        if let Some(quoted) = message.quoted_id()
            && self.contains(quoted)
        {
            Arc::make_mut(message).quote = Some(Quote::NotLoaded(quoted));
        }
    }
}
