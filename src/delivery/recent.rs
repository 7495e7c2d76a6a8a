//! The last messages of a channel, as a member who looks at it sees them.

use std::{
    collections::{BTreeMap, HashMap},
    mem,
    sync::Arc,
};

use chrono::{DateTime, TimeDelta, Utc};
use parking_lot::Mutex;

use crate::{
    chat::{ChatError, ChatReader, Member, Message, PAGE, Quote},
    util::{ChannelId, MessageId, UserId},
};

const MESSAGES_KEPT: usize = 50;
/// A member is alone in a channel when nobody else has written there for this long.
const ALONE_AFTER: TimeDelta = TimeDelta::minutes(30);

/// A copy of the end of each dedicated channel, which events keep up to date. It is in memory only,
/// and spares a read for each answer.
#[derive(Default)]
pub struct ChannelEnds(Mutex<HashMap<ChannelId, ChannelEnd>>);

#[derive(Default)]
struct ChannelEnd {
    messages: BTreeMap<MessageId, Arc<Message>>,
    /// False until the channel has been read. Events are taken in before that too.
    is_loaded: bool,
}

/// Some messages of one channel, oldest first.
#[derive(Default)]
pub struct Recent {
    pub messages: Vec<Arc<Message>>,
    /// Every message from this time on is among them. `None` if the last ones may be missing.
    complete_since: Option<DateTime<Utc>>,
}

impl ChannelEnds {
    /// Takes in a message that is new or has changed.
    pub fn keep(&self, message: &Message) {
        if let Some(end) = self.0.lock().get_mut(&message.channel) {
            let earlier = end.messages.get(&message.id).map(|earlier| &**earlier);
            end.messages.insert(message.id, Arc::new(message.replacing(earlier)));
            end.change_quotes(message.id, &Quote::Loaded(Box::new(message.clone())));
            end.trim();
        }
    }

    pub fn remove(&self, channel: ChannelId, id: MessageId) {
        if let Some(end) = self.0.lock().get_mut(&channel) {
            end.messages.remove(&id);
            end.change_quotes(id, &Quote::Deleted(id));
            // It must be filled up again, or it would pass for the whole channel.
            end.is_loaded = false;
        }
    }

    pub fn written_by(&self, member: UserId) -> Vec<MessageId> {
        let ends = self.0.lock();
        let messages = ends.values().flat_map(|end| end.messages.values());
        messages.filter(|message| message.author.id == member).map(|message| message.id).collect()
    }

    /// Events do not give the counts of reactions and votes, so the channel is read again for them.
    pub fn note_feedback(&self, channel: ChannelId, id: MessageId) {
        if let Some(end) = self.0.lock().get_mut(&channel)
            && end.messages.contains_key(&id)
        {
            end.is_loaded = false;
        }
    }

    /// After a gap in the events, or a change of the dedicated channels.
    pub fn clear(&self) {
        self.0.lock().clear();
    }

    /// Reads the channel only if the copy is not whole. `is_deleted` covers what went during that read.
    pub async fn of_dedicated(
        &self,
        channel: ChannelId,
        reader: &dyn ChatReader,
        is_deleted: impl Fn(MessageId) -> bool,
    ) -> Result<Recent, ChatError> {
        // Set before the read, so that a change during the read calls for another.
        let was_loaded =
            mem::replace(&mut self.0.lock().entry(channel).or_default().is_loaded, true);
        let read = if was_loaded {
            Ok(Vec::new())
        } else {
            reader.messages(channel, None, MESSAGES_KEPT).await
        };
        let mut ends = self.0.lock();
        // The connection was lost during the read.
        let Some(end) = ends.get_mut(&channel) else { return Ok(Recent::default()) };
        end.is_loaded &= read.is_ok();
        for message in read?.into_iter().filter(|message| !is_deleted(message.id)) {
            end.take_in(message);
        }
        end.trim();
        Ok(Recent::latest(end.messages.values().cloned().collect(), MESSAGES_KEPT))
    }
}

impl ChannelEnd {
    /// An event may be newer than the read, so only the counts of a known message are taken.
    fn take_in(&mut self, read: Message) {
        match self.messages.get_mut(&read.id) {
            Some(known) => {
                let known = Arc::make_mut(known);
                known.reactions = read.reactions;
                known.poll = read.poll;
            }
            None => {
                self.messages.insert(read.id, Arc::new(read));
            }
        }
    }

    fn trim(&mut self) {
        while self.messages.len() > MESSAGES_KEPT {
            self.messages.pop_first();
        }
    }

    fn change_quotes(&mut self, quoted: MessageId, quote: &Quote) {
        for message in self.messages.values_mut() {
            if message.quoted_id() == Some(quoted) {
                Arc::make_mut(message).quote = Some(quote.clone());
            }
        }
    }
}

impl Recent {
    /// At least `count` of the latest messages, unless the talk has moved on so far that they miss `mention`.
    pub async fn read_for_mention(
        mention: &Message,
        count: usize,
        reader: &dyn ChatReader,
    ) -> Result<Self, ChatError> {
        let count = count.clamp(MESSAGES_KEPT, PAGE);
        let shared = |messages: Vec<Message>| messages.into_iter().map(Arc::new).collect();
        let latest = reader.messages(mention.channel, None, count).await?;
        if latest.len() < count || latest.first().is_some_and(|first| first.id < mention.id) {
            return Ok(Self::latest(shared(latest), count));
        }
        let before = reader.messages(mention.channel, Some(mention.id), count).await?;
        Ok(Self { messages: shared(before), complete_since: None })
    }

    /// `asked` is how many were asked for. No message at all is how Discord refuses a read.
    fn latest(messages: Vec<Arc<Message>>, asked: usize) -> Self {
        let is_whole_channel = messages.len() < asked;
        let complete_since = messages
            .first()
            .map(|first| if is_whole_channel { DateTime::<Utc>::MIN_UTC } else { first.sent_at });
        Self { messages, complete_since }
    }

    /// Whether nobody but its author has written around this message. In doubt, someone has.
    pub fn is_alone(&self, message: &Message) -> bool {
        let since = message.sent_at - ALONE_AFTER;
        let is_another_person = |author: &Member| {
            author.id != message.author.id && (!author.is_bot || author.is_webhook)
        };
        let mut lately = self.messages.iter().filter(|other| other.sent_at > since);
        self.complete_since.is_some_and(|complete| complete <= since)
            && !lately.any(|other| is_another_person(&other.author))
    }
}
