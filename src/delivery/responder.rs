//! Gathers from the chat and the records what the model needs to answer a batch or a request to speak.

use tracing::warn;

use super::{batch::Batch, records::Records};
use crate::{
    agent::{Agent, Answer, NoAnswer, Past, TurnContext, TurnInput, history::Line},
    chat::{ChatError, ChatReader, Message, PAGE, SpeakReason},
};

const LATE: &str = "You were offline when these messages came, so your reply is late.";
const GOODBYE: &str = "Nobody has written anything new. Tell the channel that you are leaving, in one short message that asks nothing.";
const OPENING: &str = "The channel has been quiet for hours. If this gives you something worth saying, start a conversation \
    in one short message, with no spoiler. Otherwise write only: RIEN";
const NOTIFICATION: &str = "Nobody has written anything new. Pass this on now, in one short message that names who it is for.";
const NOT_ADDRESSED: &str =
    "Nobody mentioned you. Speak only if a friend in the room would; otherwise call stay_silent.";
/// The words with which a model declines to start a conversation.
const NOTHING: [&str; 2] = ["RIEN", "NOTHING"];

/// Builds the agent's input for one turn in a text channel.
pub struct Responder<'a> {
    pub agent: &'a Agent,
    pub records: &'a Records,
    pub reader: &'a dyn ChatReader,
    pub context: TurnContext,
}

impl Responder<'_> {
    /// The answer is empty if all the messages were deleted before the model was called.
    pub async fn answer(&self, batch: &Batch) -> Result<Answer, NoAnswer> {
        let (mut files, surroundings) = tokio::join!(
            self.agent.files.read(self.reader, &batch.messages),
            self.surroundings(batch)
        );

        // Read after the waiting, so that what was edited or deleted in the meantime is not sent.
        let new = self.new_lines();
        if new.iter().all(|line| line.deleted) {
            return Ok(Answer::default());
        }
        files.retain(|file| !file.sources.iter().any(|id| self.records.is_deleted(*id)));
        let past = surroundings.unwrap_or_else(|| self.history());
        let input = TurnInput { past, new, files, notes: self.notes(batch), listener: None };
        self.ask_agent(input).await
    }

    /// `None` when the model finds that it has nothing to say.
    pub async fn speak(&self, reason: SpeakReason) -> Result<Option<Answer>, NoAnswer> {
        let instruction = match reason {
            SpeakReason::Goodbye => GOODBYE,
            SpeakReason::Opening => OPENING,
            SpeakReason::Notification(_) => NOTIFICATION,
        };
        let input = TurnInput {
            past: self.history(),
            new: self.new_lines(),
            files: Vec::new(),
            notes: vec![instruction.to_owned()],
            listener: None,
        };
        let answer = self.ask_agent(input).await?;
        Ok(if declines(&answer.text) { None } else { Some(answer) })
    }

    async fn ask_agent(&self, input: TurnInput) -> Result<Answer, NoAnswer> {
        let answer = self.agent.answer(&self.context, input).await?;
        if let Some(count) = answer.history_that_fits {
            self.records.history.update(|history| history.cut_to(self.context.channel, count));
        }
        Ok(answer)
    }

    fn notes(&self, batch: &Batch) -> Vec<String> {
        let mut notes = Vec::new();
        let absence = self.records.queue(self.context.channel, |queue| {
            queue.absence.as_ref().map(|absence| absence.status.description())
        });
        if let Some(doing) = absence {
            notes.push(format!(
                "These messages came while you were {doing}, so you only see them now."
            ));
        } else if batch.is_late {
            notes.push(LATE.to_owned());
        }
        if batch.is_unaddressed {
            notes.push(NOT_ADDRESSED.to_owned());
        }
        notes
    }

    /// Only the dedicated channel has one.
    fn history(&self) -> Past {
        let channel = self.context.channel;
        if channel != self.context.settings.home {
            return Past::History(Vec::new());
        }
        Past::History(self.records.history.read(|history| history.entries(channel).to_vec()))
    }

    fn new_lines(&self) -> Vec<Line> {
        self.records.queue(self.context.channel, |queue| {
            queue.current_turn.as_ref().map(|turn| turn.lines.clone()).unwrap_or_default()
        })
    }

    /// The messages around a mention. `None` in the dedicated channel.
    async fn surroundings(&self, batch: &Batch) -> Option<Past> {
        let TurnContext { settings, server, channel, .. } = &self.context;
        if *channel == settings.home {
            return None;
        }
        let records = self.records;
        let mut messages = self.read_around(batch).await.unwrap_or_else(|cause| {
            warn!("a mention is answered without the messages around it: {cause}");
            Vec::new()
        });
        // Waiting messages are either in the batch, or will get an answer of their own.
        let waiting: Vec<_> = records
            .queue(*channel, |queue| queue.waiting.iter().map(|waiting| waiting.id).collect());
        messages.retain(|message| {
            !waiting.contains(&message.id)
                && !records.is_deleted(message.id)
                && message.is_worth_reading()
        });
        records.journal.read(|journal| {
            messages.retain(|message| !journal.refused.contains(message.id));
            for message in &mut messages {
                journal.refused.hide_quote_in(message);
            }
        });
        let excess = messages.len().saturating_sub(self.context.settings.context_messages);
        let lines: Vec<Line> = messages
            .iter()
            .skip(excess)
            .map(|message| records.line_writer(server).line(message))
            .collect();
        let name = server.channels.get(channel).map(|channel| channel.name.clone());
        Some(Past::Context { channel: name.unwrap_or_default(), lines })
    }

    /// The latest messages, unless the talk has moved on so far that they miss the mention.
    async fn read_around(&self, batch: &Batch) -> Result<Vec<Message>, ChatError> {
        let channel = batch.last.channel;
        let limit = self.context.settings.context_messages;
        if limit == 0 {
            return Ok(Vec::new());
        }
        let count = (limit + batch.messages.len()).min(PAGE);
        let latest = self.reader.messages(channel, None, count).await?;
        if latest.len() < count || latest.first().is_some_and(|first| first.id < batch.last.id) {
            return Ok(latest);
        }
        self.reader.messages(channel, Some(batch.last.id), count).await
    }
}

fn declines(answer: &str) -> bool {
    let first_word = answer.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    let whole = answer.trim_matches(|c: char| !c.is_alphabetic());
    NOTHING.iter().any(|word| first_word == Some(word) || whole.eq_ignore_ascii_case(word))
}
