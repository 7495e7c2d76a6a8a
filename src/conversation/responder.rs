//! Gathers from the chat and the records what the model needs to answer a batch or a request to speak.

use std::sync::Arc;

use tracing::warn;

use super::{
    agent::{Agent, Scene},
    batch::Batch,
    history::Line,
    prompt::Past,
    records::Records,
    turn::{Answer, NoAnswer},
};
use crate::{
    attachments::FileReader,
    chat::{ChatError, ChatReader, Message, PAGE, Server, SpeakReason, SpeakRequest},
    claude::Saving,
    spending::Purpose,
    tools::ToolHost,
    util::ChannelId,
};

const LATE: &str = "You were offline when these messages came, so your reply is late.";
const GOODBYE: &str = "Nobody has written anything new. Tell the channel that you are leaving, in one short message that asks nothing.";
const OPENING: &str = "The channel has been quiet for hours. If this gives you something worth saying, start a conversation \
    in one short message, with no spoiler. Otherwise write only: RIEN";
const NOTIFICATION: &str = "Nobody has written anything new. Pass this on now, in one short message that names who it is for.";
const LISTENING_IN: &str =
    "Nobody mentioned you. Speak only if a friend in the room would; otherwise call stay_silent.";
/// The words with which a model declines to start a conversation.
const NOTHING: [&str; 2] = ["RIEN", "NOTHING"];

pub struct Responder {
    pub agent: Arc<Agent>,
    pub files: FileReader,
    pub reader: Arc<dyn ChatReader>,
}

impl Responder {
    /// The answer is empty if all the messages were deleted before the model was called.
    /// That call waits for `saving`.
    pub async fn answer(
        &self,
        records: &Records,
        batch: &Batch,
        host: &dyn ToolHost,
        saving: Saving,
    ) -> Result<Answer, NoAnswer> {
        let (server, channel) = (self.reader.server(), batch.last.channel);
        let is_home = channel == self.agent.settings.home;
        let context = async {
            if is_home { None } else { Some(self.context(records, &server, batch).await) }
        };
        let (mut files, context) =
            tokio::join!(self.files.read(&*self.reader, &batch.messages), context);

        let purpose = match (is_home, batch.is_unasked) {
            (true, _) => Purpose::Conversation,
            (false, false) => Purpose::Mention,
            (false, true) => Purpose::Ambient,
        };

        // Read after the waiting, so that what was edited or deleted in the meantime is not sent.
        let scene = self.scene(records, channel, purpose);
        if scene.new.iter().all(|line| line.deleted) {
            return Ok(Answer::default());
        }
        files.retain(|file| !file.sources.iter().any(|id| records.is_deleted(*id)));
        let absence = records
            .queue(channel, |queue| queue.absence.as_ref().map(|it| it.status.description()));
        let lateness = match absence {
            Some(doing) => Some(format!(
                "These messages came while you were {doing}, so you only see them now."
            )),
            None => batch.is_late.then(|| LATE.to_owned()),
        };
        let scene = Scene {
            message: Some(batch.last.id),
            expects_words: !batch.is_unasked,
            authors: batch.authors(),
            cited: batch.cited().cloned().collect(),
            past: context.unwrap_or(scene.past),
            said: batch.text(),
            files,
            notes: lateness
                .into_iter()
                .chain(batch.is_unasked.then(|| LISTENING_IN.to_owned()))
                .collect(),
            not_before: Some(saving),
            ..scene
        };
        self.agent.answer(scene, host).await
    }

    /// `None` when the model finds that it has nothing to say.
    pub async fn speak(
        &self,
        records: &Records,
        speak_request: &SpeakRequest,
        host: &dyn ToolHost,
    ) -> Result<Option<Answer>, NoAnswer> {
        let (instruction, on_behalf_of) = match speak_request.reason {
            SpeakReason::Goodbye => (GOODBYE, None),
            SpeakReason::Opening => (OPENING, None),
            SpeakReason::Notification(member) => (NOTIFICATION, member),
        };
        let scene = self.scene(records, speak_request.channel, Purpose::Initiative);
        let answer = self
            .agent
            .answer(
                Scene {
                    notes: vec![instruction.to_owned()],
                    on_behalf_of,
                    expects_words: speak_request.reason != SpeakReason::Opening,
                    ..scene
                },
                host,
            )
            .await?;
        let first_word =
            answer.text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
        let whole = answer.text.trim_matches(|c: char| !c.is_alphabetic());
        let declines =
            NOTHING.iter().any(|word| first_word == Some(word) || whole.eq_ignore_ascii_case(word));
        Ok((!declines).then_some(answer))
    }

    /// With the channel's history, and the lines of its draft.
    fn scene(&self, records: &Records, channel: ChannelId, purpose: Purpose) -> Scene {
        let is_home = channel == self.agent.settings.home;
        let entries = records
            .history
            .read(|history| if is_home { history.entries(channel).to_vec() } else { Vec::new() });
        Scene {
            past: Past::History(entries),
            new: records.queue(channel, |queue| {
                queue
                    .current_turn
                    .iter()
                    .flat_map(|current_turn| current_turn.lines.clone())
                    .collect()
            }),
            ..Scene::new(self.reader.server(), channel, purpose)
        }
    }

    async fn context(&self, records: &Records, server: &Server, batch: &Batch) -> Past {
        let channel = batch.last.channel;
        let mut messages = self.surroundings(batch).await.unwrap_or_else(|cause| {
            warn!("a mention is answered without the messages around it: {cause}");
            Vec::new()
        });
        // Waiting messages are either in the batch, or will get an answer of their own.
        let waiting: Vec<_> =
            records.queue(channel, |queue| queue.waiting.iter().map(|it| it.id).collect());
        messages.retain(|it| {
            !waiting.contains(&it.id) && !records.is_deleted(it.id) && it.is_worth_reading()
        });
        let excess = messages.len().saturating_sub(self.agent.settings.context_messages);
        let lines: Vec<Line> =
            messages.iter().skip(excess).map(|it| records.line_writer(server).line(it)).collect();
        Past::Context {
            channel: server.channels.get(&channel).map(|it| it.name.clone()).unwrap_or_default(),
            lines,
        }
    }

    /// The latest messages, unless the talk has moved on so far that they miss the mention.
    async fn surroundings(&self, batch: &Batch) -> Result<Vec<Message>, ChatError> {
        let (channel, limit) = (batch.last.channel, self.agent.settings.context_messages);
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
