//! Posts a channel's pending replies, each post exactly once.

use std::time::Duration;

use chrono::TimeDelta;
use tokio::time::{self, Instant};
use tokio_util::sync::CancellationToken;
use tracing::{error, warn};

use super::{journal::PendingReply, layout, paging, records::Records};
use crate::{
    chat::{ChatError, ChatReader, ChatWriter, Message, Post, markup::emojis_by_name},
    util::{Backoff, ChannelId, MessageId, clock},
};

/// Discord remembers a nonce for "a few minutes". Past this, its word is not taken for it.
const NONCE_LIFE: Duration = Duration::from_secs(60);
const GIVE_UP_AFTER: TimeDelta = TimeDelta::hours(24);
const INSTEAD_OF_A_STICKER: &str = "🙂";

/// Sends what is in one channel's outbox, and tries again while Discord is failing.
pub struct OutboxSender<'a> {
    pub channel: ChannelId,
    pub records: &'a Records,
    pub reader: &'a dyn ChatReader,
    pub writer: &'a dyn ChatWriter,
    pub stop: &'a CancellationToken,
}

impl OutboxSender<'_> {
    /// Returns when the outbox is empty, or when Discord is failing and the bot has to stop. Gives
    /// the last message that it posted.
    pub async fn empty_outbox(&self) -> Option<MessageId> {
        let mut last = None;
        let mut backoff = Backoff::short();
        let mut first_try: Option<Instant> = None;
        while let Some(pending_reply) = self.first_reply() {
            let Some((post, nonce)) = pending_reply.next_post() else {
                self.finish_first_reply().await;
                continue;
            };
            let may_be_posted = match first_try {
                Some(first_try) => first_try.elapsed() > NONCE_LIFE,
                None => !pending_reply.is_untried,
            };
            if !may_be_posted {
                first_try.get_or_insert_with(Instant::now);
            }
            match self.send(post, &nonce, may_be_posted.then_some(pending_reply.after)).await {
                Ok(id) => {
                    self.note_posted(id);
                    last = Some(id);
                }
                Err(ChatError::Unavailable(cause))
                    if clock::now() - pending_reply.created < GIVE_UP_AFTER =>
                {
                    warn!("posting in channel {} will be tried again: {cause}", self.channel);
                    self.update_first(|pending_reply| pending_reply.is_untried = false);
                    if self.stop.run_until_cancelled(time::sleep(backoff.pause())).await.is_none() {
                        break;
                    }
                    continue;
                }
                Err(ChatError::Refused(cause)) if !is_plain_text(post) => {
                    warn!(
                        "a post in channel {} is tried again in a plainer form: {cause}",
                        self.channel
                    );
                    self.update_first(make_next_post_plainer);
                }
                Err(cause) => {
                    error!(
                        "the answer to {:?} in channel {} is undeliverable: {cause}",
                        pending_reply.answers, self.channel
                    );
                    self.finish_first_reply().await;
                }
            }
            first_try = None;
            backoff = Backoff::short();
        }
        last
    }

    /// With `search_after`, the post may already be out, so it is looked for before it is sent.
    async fn send(
        &self,
        post: &Post,
        nonce: &str,
        search_after: Option<MessageId>,
    ) -> Result<MessageId, ChatError> {
        if let Some(after) = search_after {
            let latest = match paging::back_to(self.reader, self.channel, after).await {
                Ok(range) => range.messages,
                Err(outage @ ChatError::Unavailable(_)) => return Err(outage),
                Err(_) => Vec::new(),
            };
            let bot = self.reader.server().bot.id;
            let mut own_posts =
                latest.iter().filter(|message| message.id > after && message.author.id == bot);
            if let Some(found) = own_posts.find(|message| has_text_of(message, post)) {
                return Ok(found.id);
            }
        }
        self.writer.post(self.channel, post, nonce).await
    }

    fn note_posted(&self, id: MessageId) {
        let answered = self.first_reply().map(|reply| reply.answers).unwrap_or_default();
        self.records.journal.update(|journal| {
            journal.seen.note_post(id);
            if answered.iter().any(|answered| journal.refused.contains(*answered)) {
                journal.refused.add(&[id]);
            }
        });
        self.records.update_queue(self.channel, |queue| {
            for pending_reply in &mut queue.outbox {
                pending_reply.after = pending_reply.after.max(id);
            }
            if let Some(first) = queue.outbox.front_mut() {
                first.posted.push(id);
            }
        });
    }

    /// The history is on disk before the pending reply leaves it, so a crash loses neither.
    async fn finish_first_reply(&self) {
        if let Some(pending_reply) = self.first_reply() {
            self.records.record(self.channel, pending_reply);
            self.records.history.save().await;
        }
        self.records.update_queue(self.channel, |queue| queue.outbox.pop_front());
    }

    fn first_reply(&self) -> Option<PendingReply> {
        self.records.queue(self.channel, |queue| queue.outbox.front().cloned())
    }

    fn update_first(&self, change: impl FnOnce(&mut PendingReply)) {
        self.records.update_queue(self.channel, |queue| queue.outbox.front_mut().map(change));
    }
}

fn is_plain_text(post: &Post) -> bool {
    post.reply_to.is_none()
        && post.code_files.is_empty()
        && post.pictures.is_empty()
        && post.stickers.is_empty()
}

/// A reply, a file and a sticker can each be refused where plain text is not.
fn make_next_post_plainer(pending_reply: &mut PendingReply) {
    let index = pending_reply.posted.len();
    if let Some(post) = pending_reply.posts.get(index) {
        let plain = match post.stickers.as_slice() {
            [] => layout::without_files(&layout::full_text(post)),
            [_] => vec![Post::text(INSTEAD_OF_A_STICKER)],
            [_, spares @ ..] => vec![Post { stickers: spares.to_vec(), ..post.clone() }],
        };
        pending_reply.posts.splice(index..=index, plain);
    }
}

/// Discord trims a message, and turns an emoji that the bot may not use into its name.
fn has_text_of(message: &Message, post: &Post) -> bool {
    emojis_by_name(message.body.text.trim()) == emojis_by_name(post.text.trim())
}
