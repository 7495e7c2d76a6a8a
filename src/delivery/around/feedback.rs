//! Reactions and votes, as sentences for the model.

use std::{collections::VecDeque, sync::Arc};

use chrono::TimeDelta;
use parking_lot::Mutex;

use crate::{
    agent::history::LineWriter,
    chat::{FeedbackChange, Member, Message, Reaction},
    util::MessageId,
};

const REACTORS_KEPT: usize = 500;
/// Further up than this, or older, a reaction is off everyone's screen.
const MESSAGES_LOOKED_AT: usize = 20;
const RECENT: TimeDelta = TimeDelta::hours(24);
const MOST_REACTED_MESSAGES: usize = 5;
const MOST_EMOJIS: usize = 8;
const MOST_NAMES: usize = 5;
const MOST_POLLS: usize = 3;

/// Who added the last reactions. A read gives only their counts. It is in memory only.
#[derive(Default)]
pub struct Reactors(Mutex<VecDeque<Reactor>>);

struct Reactor {
    message: MessageId,
    emoji: String,
    member: Member,
}

impl Reactors {
    pub fn apply(&self, message: MessageId, change: FeedbackChange) {
        let mut reactors = self.0.lock();
        match change {
            FeedbackChange::ReactionAdded { emoji, member } => {
                if reactors.len() == REACTORS_KEPT {
                    reactors.pop_front();
                }
                reactors.push_back(Reactor { message, emoji, member });
            }
            FeedbackChange::ReactionRemoved { emoji, member } => {
                reactors.retain(|it| {
                    !(it.message == message && it.emoji == emoji && it.member.id == member)
                });
            }
            FeedbackChange::ReactionsCleared => reactors.retain(|it| it.message != message),
            FeedbackChange::CountsOnly => {}
        }
    }

    /// After a gap in the events, some of them may have taken theirs back.
    pub fn clear(&self) {
        self.0.lock().clear();
    }

    fn members(&self, message: MessageId, emoji: &str) -> Vec<Member> {
        let reactors = self.0.lock();
        let theirs = reactors.iter().filter(|it| it.message == message && it.emoji == emoji);
        theirs.map(|it| it.member.clone()).take(MOST_NAMES).collect()
    }

    fn has_any(&self, message: MessageId) -> bool {
        self.0.lock().iter().any(|it| it.message == message)
    }
}

/// Each with the message that it is about. `messages` are a channel's last ones, oldest first.
pub fn sentences(
    messages: &[Arc<Message>],
    reactors: &Reactors,
    writer: LineWriter,
) -> Vec<(MessageId, String)> {
    let mut sentences = Vec::new();
    for message in reacted_to(messages, reactors, writer) {
        let mut emojis = Vec::new();
        for reaction in message.reactions.iter().take(MOST_EMOJIS) {
            emojis.push(describe(reaction, &reactors.members(message.id, &reaction.emoji), writer));
        }
        sentences.push((
            message.id,
            format!("Reactions to {}: {}", writer.reference(message), emojis.join(", ")),
        ));
    }
    let polls = messages.iter().rev().filter_map(|message| Some((message, message.poll.as_ref()?)));
    for (message, poll) in polls.take(MOST_POLLS) {
        sentences.push((
            message.id,
            format!("Poll by {}: {}", writer.author(message), poll.description()),
        ));
    }
    sentences
}

/// The latest ones, and the bot's own before any other.
fn reacted_to<'a>(
    messages: &'a [Arc<Message>],
    reactors: &Reactors,
    writer: LineWriter,
) -> Vec<&'a Message> {
    let Some(newest) = messages.last() else { return Vec::new() };
    let mut chosen: Vec<&Message> = Vec::new();
    for message in messages.iter().rev().take(MESSAGES_LOOKED_AT) {
        let is_recent = newest.sent_at - message.sent_at < RECENT || reactors.has_any(message.id);
        if is_recent && !message.reactions.is_empty() {
            chosen.push(message);
        }
    }
    chosen.sort_by_key(|message| message.author.id != writer.server.bot.id);
    chosen.truncate(MOST_REACTED_MESSAGES);
    chosen.sort_by_key(|message| message.id);
    chosen
}

fn describe(reaction: &Reaction, members: &[Member], writer: LineWriter) -> String {
    let count = format!("{} ×{}", reaction.emoji, reaction.count);
    if members.is_empty() {
        return count;
    }
    let names: Vec<String> = members.iter().map(|member| writer.name(member)).collect();
    format!("{count} by {}", names.join(" and "))
}
