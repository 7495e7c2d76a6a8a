//! The messages that a member has missed in a channel.

use std::sync::{Arc, atomic::Ordering};

use tokio::sync::oneshot;

use crate::{
    chat::{Kind, Message, PAGE, ReadableMessages, Trigger},
    claude::OutdatedCheck,
    features::CommandContext,
    util::{ChannelId, UserId},
};

const MOST_MESSAGES: usize = 500;

/// What was said in a channel since a member last wrote there.
pub struct Missed {
    /// Those that the model may be given, oldest first.
    pub messages: Vec<Arc<Message>>,
    /// False if the member's last message is too far back, or if they never wrote.
    pub is_complete: bool,
    pub is_outdated: OutdatedCheck,
}

impl Missed {
    pub async fn read(
        context: &CommandContext,
        channel: ChannelId,
        member: UserId,
    ) -> anyhow::Result<Self> {
        let mut messages: Vec<Message> = Vec::new();
        let mut is_complete = false;
        while !is_complete && messages.len() < MOST_MESSAGES {
            let before = messages.first().map(|oldest| oldest.id);
            let mut page = context.reader.messages(channel, before, PAGE).await?;
            let is_last_page = page.len() < PAGE;
            // A pin or an arrival bears the member's name too, and is not their writing.
            let own = page.iter().rposition(|it| it.author.id == member && it.kind == Kind::Talk);
            if let Some(own) = own {
                page.drain(..=own);
                is_complete = true;
            }
            messages.splice(..0, page);
            if is_last_page {
                break;
            }
        }
        let (done, readable) = oneshot::channel();
        let messages = messages.into_iter().map(Arc::new).collect();
        context.triggers.send(Trigger::KeepReadable(messages, done)).await?;
        let ReadableMessages { messages, has_changed } = readable.await?;
        let is_outdated = OutdatedCheck::new(move || has_changed.load(Ordering::Relaxed));
        Ok(Self { messages, is_complete, is_outdated })
    }
}
