//! The history and the journal, changed together as messages come, change and go.

use std::collections::HashMap;
use std::{
    collections::{BTreeSet, VecDeque},
    path::Path,
    sync::Arc,
};

use parking_lot::Mutex;
use tokio::time::Instant;
use tracing::{info, warn};

use super::{
    journal::{CurrentTurn, Journal, PendingReply, Queue, Waiting, WaitingList},
    layout,
    rate_limit::{RateLimiter, RateVerdict},
    recent::RecentMessages,
    route,
    route::ANSWERS_TO_BOTS_IN_A_ROW,
};
use crate::agent::history::Line;
use crate::chat::Quote;
use crate::claude::SHORT_CACHE_LIFE;
use crate::delivery::around::{MentionTraces, Reactors};
use crate::delivery::edits::LatestEdits;
use crate::util::UserId;
use crate::{
    agent::{
        Agent,
        history::{Change, Entry, History, LineWriter, Part},
        web,
    },
    chat::{Kind, Message, Post, Server, markup},
    config::{ConversationSettings, Settings},
    locale::text,
    storage::{self, DataFolder, FileError, Store},
    util::{ChannelId, Current, MessageId},
};

const WAITING_PER_CHANNEL: usize = 1000;
/// A deletion can overtake the read that returns its message, or the post that creates it.
const DELETIONS_KEPT: usize = 1000;

/// All that delivery keeps on disk: the history, and where each accepted message stands.
pub struct Records {
    pub history: Store<History>,
    pub journal: Arc<Store<Journal>>,
    waiting_list: Arc<Store<WaitingList>>,
    pub recent: RecentMessages,
    pub edits: LatestEdits,
    pub reactors: Reactors,
    pub mention_traces: MentionTraces,
    /// The channels whose history may hold something that was deleted while the bot was away.
    pub unchecked: Mutex<BTreeSet<ChannelId>>,
    deleted: Mutex<VecDeque<MessageId>>,
    rate_limiter: Mutex<RateLimiter>,
    /// When each channel whose history is still cached was last given to the model.
    last_turns: Mutex<HashMap<ChannelId, Instant>>,
    agent: Current<Agent>,
}

/// How a message reached the bot.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Live,
    Missed,
}

impl Records {
    pub fn open(
        folder: &DataFolder,
        history_file: &Path,
        agent: Current<Agent>,
    ) -> Result<Self, FileError> {
        let records = Self {
            history: Store::open(history_file)?,
            journal: folder.store()?,
            waiting_list: folder.store()?,
            recent: RecentMessages::default(),
            edits: LatestEdits::default(),
            reactors: Reactors::default(),
            mention_traces: MentionTraces::default(),
            unchecked: Mutex::default(),
            deleted: Mutex::default(),
            rate_limiter: Mutex::default(),
            last_turns: Mutex::default(),
            agent,
        };
        records.import_waiting_list();
        records.journal.update_if(|journal| {
            journal.seen.note_start();
            false
        });
        records.follow_settings();
        Ok(records)
    }

    /// Keeps the histories of the dedicated channels only, each within its length.
    pub fn follow_settings(&self) {
        let settings = self.settings();
        self.recent.clear();
        self.history.update_if(|history| {
            let mut changed = history.keep_only(&settings.dedicated());
            for channel in settings.dedicated() {
                changed |= history.trim(channel, settings.history_length);
            }
            changed
        });
    }

    /// Takes over the messages that the Python bot left waiting. Anything else in the list was
    /// written by us, and the journal knows better.
    fn import_waiting_list(&self) {
        for (channel, id) in self.waiting_list.read(|list| list.0.clone()) {
            let is_answered = self.history.read(|history| history.has_answered(channel, id));
            self.journal.update_if(|journal| {
                let is_new = !is_answered && journal.seen.is_missed(id) && journal.seen.take(id);
                if is_new {
                    journal.with_queue(channel, |queue| queue.insert(Waiting::unloaded(id)));
                }
                is_new
            });
        }
    }

    fn settings(&self) -> Arc<ConversationSettings> {
        Arc::clone(&self.agent.get().settings)
    }

    /// The files that cannot be read. It changes nothing.
    pub fn inspect(settings: &Settings) -> Vec<FileError> {
        let faults = [
            storage::inspect_at::<History>(&settings.history_file),
            storage::inspect_in::<Journal>(settings.data_folder()),
            storage::inspect_in::<WaitingList>(settings.data_folder()),
        ];
        faults.into_iter().flatten().collect()
    }

    pub async fn save(&self) {
        // The watermark moves without a write of its own.
        self.journal.update(|_| ());
        tokio::join!(self.history.save(), self.journal.save(), self.waiting_list.save());
    }

    pub fn line_writer<'a>(&self, server: &'a Server) -> LineWriter<'a> {
        LineWriter { server, timezone: self.settings().timezone }
    }

    pub fn queue<R: Default>(&self, channel: ChannelId, read: impl FnOnce(&Queue) -> R) -> R {
        self.journal.read(|journal| journal.queues.get(&channel).map(read).unwrap_or_default())
    }

    pub fn update_queue<R>(&self, channel: ChannelId, change: impl FnOnce(&mut Queue) -> R) -> R {
        let result = self.journal.update(|journal| journal.with_queue(channel, change));
        let list = self.journal.read(Journal::waiting_list);
        if self.waiting_list.read(|saved| *saved != list) {
            self.waiting_list.update(|saved| *saved = list);
        }
        result
    }

    pub fn note_typing(&self, channel: ChannelId, member: UserId) {
        self.journal.update_if(|journal| {
            if let Some(queue) = journal.queues.get_mut(&channel) {
                queue.note_typing(member, Instant::now());
            }
            // It is not stored.
            false
        });
    }

    /// Changes the turn in progress, if there is one. It is not stored, so nothing is written.
    pub fn update_turn(&self, channel: ChannelId, change: impl FnOnce(&mut CurrentTurn)) {
        self.journal.update_if(|journal| {
            if let Some(turn) =
                journal.queues.get_mut(&channel).and_then(|queue| queue.current_turn.as_mut())
            {
                change(turn);
            }
            false
        });
    }

    /// Queues a message if it calls for an answer, and says whether the channel has new work.
    pub fn accept(&self, message: &Message, server: &Server, arrival: Arrival) -> bool {
        let id = message.id;
        let channel = message.channel;
        let wanted = route::is_for_bot(message, server, self.settings().is_dedicated(channel))
            && !self.is_deleted(id)
            && !self.history.read(|history| history.has_answered(channel, id));
        let taken = self.journal.update_if(|journal| {
            let taken = wanted && journal.seen.take(id);
            journal.seen.observe(id);
            taken
        });
        let is_human = message.kind == Kind::Talk && !message.author.is_bot;
        let ends_bot_streak =
            |queue: &Queue| queue.bot_streak.first().is_some_and(|first| *first < id);
        if is_human && self.queue(channel, ends_bot_streak) {
            self.update_queue(channel, |queue| queue.bot_streak.retain(|taken| *taken > id));
        }
        taken && self.update_queue(channel, |queue| self.enqueue(queue, message, arrival))
    }

    /// Queues a message that the bot may or may not answer, and says whether it did. It is not marked
    /// as taken, so that a mention which an edit adds to it is still answered.
    pub fn accept_unaddressed(&self, message: &Message) -> bool {
        if self.queue(message.channel, |queue| queue.waiting.len()) >= WAITING_PER_CHANNEL {
            return false;
        }
        if let Some(limit) = self.settings().messages_per_minute
            && !self.rate_limiter.lock().has_room(message, limit)
        {
            return false;
        }

        let waiting = Waiting {
            message: Some(Arc::new(message.clone())),
            arrived: Some(Instant::now()),
            is_unaddressed: true,
            ..Waiting::unloaded(message.id)
        };
        self.update_queue(message.channel, |queue| queue.insert(waiting));
        true
    }

    /// Takes note of a message as it is now, whether or not it has changed.
    pub fn refresh(&self, message: &Message, server: &Server) {
        let message = &self.latest_form(message);
        if self.queue(message.channel, Queue::has_work) && !self.is_deleted(message.id) {
            self.update_queue(message.channel, |queue| queue.refresh(message));
        }
        if !self.is_deleted(message.id) {
            self.edits.keep(message);
            self.recent.keep(message);
        }
        let may_have_a_preview = message.body.text.contains("://");
        if message.edited_at.is_some() || may_have_a_preview {
            self.apply(&self.line_writer(server).update(message));
        }
        // Some bots edit a post every few seconds, and no turn would ever end.
        let is_from_a_person = !message.author.is_bot || message.author.is_webhook;
        if message.edited_at.is_some() && is_from_a_person {
            self.tell_turns_of_change(message.id);
        }
    }

    pub fn delete(&self, channel: ChannelId, id: MessageId) {
        let mut deleted = self.deleted.lock();
        if deleted.len() >= DELETIONS_KEPT {
            deleted.pop_front();
        }
        deleted.push_back(id);
        drop(deleted);
        self.edits.remove(id);
        self.recent.remove(channel, id);
        self.mention_traces.forget(id);
        self.apply(&Change::Deleted(id));
        self.tell_turns_of_change(id);
    }

    pub fn is_deleted(&self, id: MessageId) -> bool {
        self.deleted.lock().contains(&id)
    }

    /// Whether the model may be given a message that a member points at: not if it is deleted, or
    /// if the model has refused it.
    pub fn is_quotable(&self, message: &Message) -> bool {
        let is_refused = self.journal.read(|journal| journal.refused.contains(message.id));
        message.is_worth_reading() && !self.is_deleted(message.id) && !is_refused
    }

    /// Those that the model may be given unasked, or find by itself: none from before a `/reset` either.
    pub fn readable(&self, messages: &[Arc<Message>]) -> Vec<Arc<Message>> {
        let mut readable = messages.to_vec();
        readable.retain(|message| self.is_quotable(message));
        self.journal.read(|journal| {
            readable.retain(|message| !journal.marks.is_before_reset(message));
            for message in &mut readable {
                journal.refused.hide_quote_in(message);
            }
        });
        readable
    }

    /// The history for a turn. If the cache is cold, it must be paid for in full in any case, so
    /// this is when it is cut back to its length.
    pub fn history_for_turn(&self, channel: ChannelId) -> Vec<Entry> {
        let mut last_turns = self.last_turns.lock();
        last_turns.retain(|_, last| last.elapsed() < SHORT_CACHE_LIFE);
        let is_cold = last_turns.insert(channel, Instant::now()).is_none();
        drop(last_turns);

        let length = self.settings().history_length;
        if is_cold && self.history.read(|history| history.entries(channel).len() > length) {
            self.history.update(|history| history.cut_to(channel, length));
        }
        self.history.read(|history| history.entries(channel).to_vec())
    }

    pub fn reset(&self, channel: ChannelId) {
        self.history.update(|history| history.clear(channel));
        self.journal.update(|journal| journal.marks.note_reset(channel, journal.seen.newest()));
        self.update_queue(channel, Queue::keep_out_of_history);
    }

    /// Adds what was posted of a pending reply to the history. After a crash, doing it again is harmless.
    pub fn record(&self, channel: ChannelId, pending_reply: PendingReply) {
        let Some(exchange) = pending_reply.exchange else { return };
        let has_kept_quiet = pending_reply.posts.is_empty() && !pending_reply.withdrawn;
        if pending_reply.posted.is_empty() && !has_kept_quiet {
            return;
        }
        if !self.settings().is_dedicated(channel) {
            return self.mention_traces.keep(&pending_reply.posted, exchange.lines);
        }
        let mut parts = Vec::new();
        for (id, post) in pending_reply.posted.iter().zip(&pending_reply.posts) {
            parts.push(Part { ids: vec![*id], text: history_text(post, exchange.web) });
        }
        self.history.update(|history| {
            let mut answered = exchange.lines.iter().filter_map(Line::answered_id);
            if pending_reply
                .posted
                .first()
                .is_some_and(|first| history.ids(channel).contains(first))
                || answered.any(|id| history.has_answered(channel, id))
            {
                return;
            }
            history.record(
                channel,
                Entry::User { lines: exchange.lines, web: exchange.web },
                parts,
            );
            for id in pending_reply.posted.iter().filter(|id| self.is_deleted(**id)) {
                history.apply(&Change::Deleted(*id));
            }
            history.trim(channel, self.settings().history_length);
        });
    }

    /// A message that was read from the chat, with what events have told since of it and of its quote.
    fn latest_form(&self, read: &Message) -> Message {
        let mut message = self.edits.newer_than(read).unwrap_or_else(|| read.clone());
        if let Some(quoted) = message.quoted() {
            if self.is_deleted(quoted.id) {
                message.quote = Some(Quote::Deleted(quoted.id));
            } else if let Some(latest) = self.edits.newer_than(quoted) {
                message.quote = Some(Quote::Loaded(Box::new(latest)));
            }
        }
        message
    }

    fn enqueue(&self, queue: &mut Queue, message: &Message, arrival: Arrival) -> bool {
        let id = message.id;
        let channel = message.channel;
        if message.author.is_bot {
            if queue.bot_streak.len() >= ANSWERS_TO_BOTS_IN_A_ROW {
                info!(
                    "message {id} from a bot is ignored until a human speaks in channel {channel}"
                );
                return false;
            }
            queue.bot_streak.push(id);
        }
        let verdict = match self.settings().messages_per_minute {
            Some(limit) => self.rate_limiter.lock().count(message, limit),
            None => RateVerdict::Within,
        };
        match verdict {
            RateVerdict::Within => {}
            RateVerdict::JustOver => {
                warn!(
                    "member {} is over MEMBER_MESSAGES_PER_MINUTE, and is ignored until the minute ends",
                    message.author.id
                );
                let notice = Post {
                    reply_to: Some(id),
                    ..Post::text(text!(self.settings().language, "notice-too-fast"))
                };
                queue.outbox.push_back(PendingReply::new(vec![notice], id));
                return true;
            }
            RateVerdict::Over => return false,
        }
        if queue.waiting.len() >= WAITING_PER_CHANNEL {
            warn!("message {id} is declined: too many are waiting in channel {channel}");
            if !queue.overflowed {
                queue.overflowed = true;
                let notice = Post::text(text!(self.settings().language, "notice-queue-full"));
                queue.outbox.push_back(PendingReply::new(vec![notice], id));
            }
            return true;
        }
        queue.overflowed = false;
        let arrived = (arrival == Arrival::Live).then(Instant::now);
        queue.insert(Waiting {
            message: Some(Arc::new(self.latest_form(message))),
            arrived,
            ..Waiting::unloaded(id)
        });
        true
    }

    /// In every channel, since a message can be linked from another one.
    fn apply(&self, change: &Change) {
        self.history.update_if(|history| history.apply(change));
        for channel in self.journal.read(Journal::busy_channels) {
            self.update_queue(channel, |queue| queue.apply(change));
        }
    }

    fn tell_turns_of_change(&self, id: MessageId) {
        for channel in self.journal.read(Journal::busy_channels) {
            self.update_turn(channel, |turn| turn.note_change(id));
        }
    }
}

fn history_text(post: &Post, used_web: bool) -> String {
    let text = if used_web { web::without_sources(&post.text) } else { &post.text };
    layout::full_text(&Post { text: markup::emojis_by_name(text), ..post.clone() })
}
