//! Applies the effects of a turn's tools in its channel, and keeps what they did on disk.

use std::sync::Arc;

use async_trait::async_trait;

use super::{
    Delivery,
    journal::{Progress, Queue},
    layout,
};
use crate::{
    agent::{
        Answer,
        tools::{Effect, RecordedCall, ToolHost},
    },
    chat::{ChatError, MESSAGE_WIDTH, Picture, Post},
    util::{ChannelId, text},
};

const MOST_PICTURES: usize = 6;
/// Under the 25 MiB of one request to Discord, and the 20 MiB of one file.
const PICTURE_BYTES: usize = 16 << 20;

pub struct ChannelToolHost {
    pub delivery: Arc<Delivery>,
    pub channel: ChannelId,
    /// The same if the turn is repeated, so that its checklist is posted once.
    pub nonce: String,
    /// For a turn that no message asked for.
    pub is_own: bool,
}

#[async_trait]
impl ToolHost for ChannelToolHost {
    async fn apply(&self, effect: Effect) -> Result<(), String> {
        let Delivery { records, reader, writer, .. } = &*self.delivery;
        let (channel, server) = (self.channel, reader.server());
        match effect {
            Effect::KeepQuiet => Ok(()),
            Effect::React { message, emoji } => {
                writer.react(channel, message, &emoji).await.map_err(explain)
            }
            Effect::Revise { message, text } if text.is_empty() => {
                writer.delete(channel, message).await.map_err(explain)?;
                records.delete(channel, message);
                Ok(())
            }
            // The history follows when the chat reports the edit.
            Effect::Revise { message, text } => match layout::with_emojis(&text, &server) {
                text if text::width(&text) > MESSAGE_WIDTH => {
                    Err("The new text is too long for one message.".to_owned())
                }
                text => writer.edit(channel, message, &text).await.map_err(explain),
            },
            Effect::Checklist(text) => self.show_checklist(text).await.map_err(explain),
            Effect::Append(text) => {
                self.update(|progress| {
                    progress.appendix.extend((!progress.appendix.contains(&text)).then_some(text))
                });
                Ok(())
            }
            Effect::FollowUp(post) => {
                self.update(|progress| progress.follow_ups.push(post));
                Ok(())
            }
            Effect::Attach(picture) => self.update(|Progress { pictures, .. }| {
                pictures.retain(|other| *other != picture);
                let bytes: usize = pictures.iter().chain([&picture]).map(|it| it.size()).sum();
                if pictures.len() >= MOST_PICTURES || bytes > PICTURE_BYTES {
                    return Err("Your reply has no room for this picture.".to_owned());
                }
                pictures.push(picture);
                Ok(())
            }),
        }
    }

    fn last_picture(&self) -> Option<Picture> {
        self.read(|progress| progress.pictures.last().cloned())
    }

    fn recorded_calls(&self) -> Vec<RecordedCall> {
        self.read(|progress| progress.recorded_calls.clone())
    }

    async fn save_calls(&self, recorded_calls: Vec<RecordedCall>) {
        self.update(|progress| progress.recorded_calls = recorded_calls);
        self.delivery.records.journal.save().await;
    }
}

impl ChannelToolHost {
    /// An answer's posts, with what its tools made.
    pub fn posts(&self, answer: &Answer) -> Vec<Post> {
        let server = self.delivery.reader.server();
        self.read(|progress| layout::posts_with(answer, progress, &server, self.channel))
    }

    fn read<R: Default>(&self, read: impl FnOnce(&Progress) -> R) -> R {
        let progress =
            |queue: &Queue| read(if self.is_own { &queue.own_progress } else { &queue.progress });
        self.delivery.records.queue(self.channel, progress)
    }

    async fn show_checklist(&self, text: String) -> Result<(), ChatError> {
        let Delivery { records, writer, .. } = &*self.delivery;
        if let Some(id) = self.read(|progress| progress.checklist) {
            return writer.edit(self.channel, id, &text).await;
        }
        let id = writer.post(self.channel, &Post::text(text), &self.nonce).await?;
        self.update(|progress| progress.checklist = Some(id));
        records.journal.save().await;
        Ok(())
    }

    fn update<R>(&self, change: impl FnOnce(&mut Progress) -> R) -> R {
        self.delivery
            .records
            .update_queue(self.channel, |queue| change(queue.progress(self.is_own)))
    }
}

fn explain(error: ChatError) -> String {
    match error {
        ChatError::Gone(_) => "That message does not exist here.",
        ChatError::Refused(_) => "Discord refused: you may lack the permission.",
        ChatError::Unavailable(_) => "Discord did not answer.",
    }
    .to_owned()
}
