//! Gathers what the model needs to answer a batch, and runs the turn.

use std::sync::Arc;

use chrono::Utc;
use tracing::warn;

use super::{
    batch::Batch,
    history::Line,
    prompt::{Past, Prompt},
    records::Records,
    turn::{Answer, NoAnswer, Turn},
};
use crate::{
    attachments::{FileReader, Reading},
    chat::{ChatError, ChatReader, Message, PAGE, Server},
    claude::Model,
    config::{ConversationSettings, Personality},
    memory::{Company, Memory},
    spending::{Payer, Purpose},
    tools::{MemoryTool, Recall, Tool, Toolbox},
};

const LATE: &str = "You were offline when these messages came, so your reply is late.";

pub struct Responder {
    pub settings: ConversationSettings,
    pub personality: Personality,
    pub files: FileReader,
    pub memory: Option<Memory>,
    pub model: Arc<dyn Model>,
    pub reader: Arc<dyn ChatReader>,
}

impl Responder {
    /// The answer is empty if all the messages were deleted before the model was called.
    pub async fn answer(&self, records: &Records, batch: &Batch) -> Result<Answer, NoAnswer> {
        let (server, channel) = (self.reader.server(), batch.last.channel);
        let is_home = channel == self.settings.home;
        let context = async {
            if is_home { None } else { Some(self.context(records, &server, batch).await) }
        };
        let (mut files, context) =
            tokio::join!(self.files.read(&*self.reader, &batch.messages), context);

        let company = self.company(batch, &server);
        let briefing = match &self.memory {
            Some(memory) => Some(memory.brief(channel, company.clone(), batch.text()).await),
            None => None,
        };

        // Read after the waiting, so that what was edited or deleted in the meantime is not sent.
        let history =
            || Past::History(records.history.read(|history| history.entries(channel).to_vec()));
        let new: Vec<Line> = records.queue(channel, |queue| {
            queue.draft.iter().flat_map(|draft| draft.lines.clone()).collect()
        });
        if new.iter().all(|line| line.deleted) {
            return Ok(Answer::default());
        }
        files.retain(|file| !file.sources.iter().any(|id| records.is_deleted(*id)));
        let personality = self.personality.current();
        let prompt = Prompt {
            personality: &personality,
            name: server.bot.display_name(),
            language: self.settings.language,
            emojis: server.usable_emojis(),
            memory: briefing.as_ref(),
            past: context.unwrap_or_else(history),
            new: &new,
            now: Utc::now().with_timezone(&self.settings.timezone),
            notes: batch.is_late.then(|| LATE.to_owned()).into_iter().collect(),
        };
        let payer = Payer {
            purpose: if is_home { Purpose::Conversation } else { Purpose::Mention },
            members: batch.authors(),
        };
        let turn = || Turn {
            model: &*self.model,
            payer: &payer,
            tools: self.tools(&company),
            web_uses: self.settings.web_uses,
        };
        match turn().run(prompt.request(&files)).await {
            Err(NoAnswer::Call(cause))
                if cause.may_come_from_media() && files.iter().any(Reading::is_media) =>
            {
                warn!("answering without the images and PDFs: {cause}");
                files.iter_mut().for_each(Reading::reject_media);
                turn().run(prompt.request(&files)).await
            }
            outcome => outcome,
        }
    }

    /// Who takes part. Their names are brought up to date on the way.
    fn company(&self, batch: &Batch, server: &Server) -> Company {
        let Some(memory) = &self.memory else { return Company::default() };
        let authors = batch.messages.iter().map(|message| &message.author);
        batch.cited().chain(authors).for_each(|member| memory.see(member));
        Company::new(
            batch.authors(),
            batch.cited().map(|member| member.id).collect(),
            server.is_open_to_readers_of(batch.last.channel, self.settings.home),
        )
    }

    fn tools(&self, company: &Company) -> Toolbox {
        let mut tools: Vec<Arc<dyn Tool>> = Vec::new();
        if let Some(memory) = &self.memory {
            tools.push(Arc::new(MemoryTool { memory: memory.clone(), company: company.clone() }));
            tools.push(Arc::new(Recall { memory: memory.clone(), company: company.clone() }));
        }
        Toolbox::new(tools)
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
        let excess = messages.len().saturating_sub(self.settings.context_messages);
        let lines: Vec<Line> =
            messages.iter().skip(excess).map(|it| records.scribe(server).line(it)).collect();
        Past::Context {
            channel: server.channels.get(&channel).map(|it| it.name.clone()).unwrap_or_default(),
            lines,
        }
    }

    /// The latest messages, unless the talk has moved on so far that they miss the mention.
    async fn surroundings(&self, batch: &Batch) -> Result<Vec<Message>, ChatError> {
        let (channel, limit) = (batch.last.channel, self.settings.context_messages);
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
