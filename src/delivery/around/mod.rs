//! What a member in the room would see around the messages being answered.

mod feedback;
mod mention_traces;
mod selection;

use std::{sync::Arc, time::Duration};

pub use feedback::Reactors;
pub use mention_traces::MentionTraces;
use tokio::time;
use tracing::{info, warn};

use super::{Delivery, batch::Batch, recent::Recent, records::Records};
use crate::{
    agent::{Room, history::Line},
    chat::{ChatError, Message, Quote, Server, links},
    util::{ChannelId, MessageId},
};

const MOST_LINKS: usize = 4;
/// The answer does not wait longer for a linked message or a thread's opening post.
const READ_DEADLINE: Duration = Duration::from_secs(5);

/// Reads one channel for its turn in progress, and tells that turn which messages it now holds.
pub struct Around<'a> {
    delivery: &'a Delivery,
    server: Arc<Server>,
    channel: ChannelId,
    /// The channel's last messages that the model may be given, oldest first.
    messages: Vec<Arc<Message>>,
}

impl<'a> Around<'a> {
    pub fn new(delivery: &'a Delivery, channel: ChannelId, recent: &Recent) -> Self {
        let messages = delivery.records.readable(&recent.messages);
        Self { delivery, server: delivery.server(), channel, messages }
    }

    /// In a dedicated channel: adds to the turn what bots have posted since the last answer, with polls and arrivals.
    pub fn add_context_to_turn(&self) {
        let mut unseen = self.without_waiting();
        let forgetting = self.records().journal.read(|journal| journal.marks.last_forgetting());
        self.records().history.read(|history| {
            let newest = history.newest_answered(self.channel).max(forgetting);
            let held = history.ids(self.channel);
            unseen.retain(|message| Some(message.id) > newest && !held.contains(&message.id));
        });
        let writer = self.records().line_writer(&self.server);
        let context = selection::context(&unseen, self.server.bot.id);
        let lines = context.into_iter().map(|message| writer.context_line(message)).collect();
        self.records().update_turn(self.channel, |turn| turn.add_context(lines));
    }

    /// Elsewhere: the last `count` messages of members, with what came between them.
    pub fn lines_before_mention(&self, count: usize) -> Vec<Line> {
        let writer = self.records().line_writer(&self.server);
        let messages = self.without_waiting();
        let mut lines = Vec::new();
        for message in selection::before_mention(&messages, count, self.server.bot.id) {
            lines.extend(self.records().mention_traces.of(message.id));
            lines.push(writer.line(message));
        }
        lines
    }

    /// The files that its author posted just before a mention.
    pub fn files_before(&self, batch: &Batch) -> Vec<Arc<Message>> {
        let messages = self.without_waiting();
        let mut holders = Vec::new();
        for mention in &batch.messages {
            holders.extend(selection::files_before(mention, &messages, self.server.bot.id));
        }
        self.note_read(holders.iter().map(|holder| holder.id));
        holders
    }

    /// Adds the messages that the batch links to, if the room may read them, to the turn's lines. Each is
    /// returned as if the linking message quoted it, so that its files are read like a quote's.
    pub async fn add_links_to_turn(&self, batch: &Batch) -> Vec<Arc<Message>> {
        let mut wanted = Vec::new();
        for holder in &batch.messages {
            for (channel, id) in links::linked_messages(&holder.body.text, &self.server) {
                wanted.push((holder, channel, id));
            }
        }
        let mut quotes = Vec::new();
        for (holder, channel, id) in wanted.into_iter().take(MOST_LINKS) {
            if !self.server.channels.contains_key(&channel) {
                self.read(self.delivery.reader.load_thread(channel)).await;
            }
            if !self.delivery.server().may_repeat(channel, self.channel) {
                continue;
            }
            let Some(linked) = self.read(self.delivery.reader.message(channel, id)).await else {
                continue;
            };
            if !self.records().is_quotable(&linked) {
                continue;
            }
            let link = self.records().line_writer(&self.server).link(&linked);
            self.records().update_turn(self.channel, |turn| turn.add_link(holder.id, link));
            quotes.push(Arc::new(Message {
                author: holder.author.clone(),
                quote: Some(Quote::Loaded(Box::new(linked))),
                ..Message::default()
            }));
        }
        quotes
    }

    pub async fn room(&self) -> Room {
        let settings = self.delivery.settings();
        if settings.context_messages == 0 && !settings.is_dedicated(self.channel) {
            // The owner wants nothing around a mention to be sent.
            return Room::default();
        }
        let writer = self.records().line_writer(&self.server);
        let opening_post =
            self.opening_post().await.filter(|post| self.records().is_quotable(post));
        let opening_post = opening_post.map(|post| writer.line(&post));
        self.note_read(opening_post.iter().flat_map(Line::all_ids));

        let mut feedback = Vec::new();
        for (id, sentence) in feedback::sentences(&self.messages, &self.records().reactors, writer)
        {
            self.note_read([id]);
            feedback.push(sentence);
        }
        Room { opening_post, feedback }
    }

    /// A thread has the id of the message that it was started from, which is in its parent channel.
    /// That of a forum's post, or of a thread started from nothing, is its own first message.
    async fn opening_post(&self) -> Option<Message> {
        let parent = self.server.parent_of(self.channel)?;
        let reader = &self.delivery.reader;
        let is_forum =
            self.server.channels.get(&parent).is_some_and(|parent| parent.holds_no_messages);
        if !is_forum
            && let Some(start) =
                self.read(reader.message(parent, MessageId::new(self.channel.get()))).await
        {
            return Some(start);
        }
        self.read(reader.first_message(self.channel)).await?
    }

    async fn read<T>(&self, read: impl Future<Output = Result<T, ChatError>>) -> Option<T> {
        match time::timeout(READ_DEADLINE, read).await {
            Ok(Ok(found)) => return Some(found),
            Ok(Err(ChatError::Gone(_))) => {}
            Ok(Err(cause)) => info!("answering without a message that could not be read: {cause}"),
            Err(_) => warn!("answering without a message that took too long to read"),
        }
        None
    }

    /// Waiting messages are either being answered, or will get an answer of their own.
    fn without_waiting(&self) -> Vec<Arc<Message>> {
        let mut messages = self.messages.clone();
        self.records().queue(self.channel, |queue| {
            messages.retain(|message| queue.waiting.iter().all(|waiting| waiting.id != message.id));
        });
        messages
    }

    fn note_read(&self, ids: impl IntoIterator<Item = MessageId>) {
        self.records().update_turn(self.channel, |turn| turn.read.extend(ids));
    }

    fn records(&self) -> &Records {
        &self.delivery.records
    }
}
