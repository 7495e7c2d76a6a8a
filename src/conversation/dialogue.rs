//! A conversation that is held in memory only, outside any text channel.

use std::{collections::BTreeMap, sync::Arc};

use tokio::sync::mpsc::UnboundedSender;
use tracing::warn;

use super::{
    agent::{Agent, Scene},
    failure::Notice,
    history::{Entry, History, LineWriter, Part},
    prompt::Past,
};
use crate::{
    chat::{Body, Kind, Member, Message, Server},
    locale::text,
    spending::Purpose,
    tools::NoChannel,
    util::{ChannelId, clock},
};

const LINES_KEPT: usize = 20;

pub struct Dialogue {
    agent: Arc<Agent>,
    channel: ChannelId,
    purpose: Purpose,
    /// Tells the model where it is being spoken to.
    setting: &'static str,
    history: History,
    heard: Vec<Message>,
}

impl Dialogue {
    pub fn new(
        agent: Arc<Agent>,
        channel: ChannelId,
        purpose: Purpose,
        setting: &'static str,
    ) -> Self {
        Self { agent, channel, purpose, setting, history: History::default(), heard: Vec::new() }
    }

    /// Adds to what the next reply is about.
    pub fn hear(&mut self, author: Member, said: String) {
        let body = Body { text: said, ..Body::default() };
        self.heard.push(Message {
            author,
            sent_at: clock::now(),
            kind: Kind::Talk,
            body,
            ..Message::default()
        });
        self.heard.drain(..self.heard.len().saturating_sub(LINES_KEPT));
    }

    /// Drops what others have said and has not been answered yet.
    #[cfg(feature = "voice")]
    pub fn keep_only(&mut self, is_kept: impl Fn(crate::util::UserId) -> bool) {
        self.heard.retain(|message| is_kept(message.author.id));
    }

    /// The answer, or a sentence that says why there is none.
    pub async fn reply(
        &mut self,
        server: Arc<Server>,
        remark: Option<&str>,
        listener: Option<UnboundedSender<String>>,
    ) -> Result<String, String> {
        let (settings, heard) = (&self.agent.settings, std::mem::take(&mut self.heard));
        let lines: Vec<_> = heard
            .iter()
            .map(|it| LineWriter { server: &server, timezone: settings.timezone }.line(it))
            .collect();
        let authors: BTreeMap<_, _> =
            heard.iter().map(|it| (it.author.id, it.author.clone())).collect();
        let scene = Scene {
            authors: authors.into_values().collect(),
            past: Past::History(self.history.entries(self.channel).to_vec()),
            new: lines.clone(),
            said: heard.iter().map(|it| format!("{}\n", it.body.text)).collect(),
            notes: [self.setting].into_iter().chain(remark).map(str::to_owned).collect(),
            listener,
            ..Scene::new(server, self.channel, self.purpose)
        };
        let answer = self.agent.answer(scene, &NoChannel).await.map_err(|failure| {
            warn!("no answer: {failure}");
            text!(settings.language, Notice::of(&failure, false).key)
        })?;
        let question = Entry::User { lines, web: answer.web.is_used() };
        self.history.record(
            self.channel,
            question,
            vec![Part { ids: Vec::new(), text: answer.text.clone() }],
        );
        self.history.trim(self.channel, settings.history_length);
        Ok(answer.text)
    }
}
