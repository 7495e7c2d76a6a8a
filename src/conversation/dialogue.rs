//! A conversation that is held in memory only, outside any text channel.

use std::sync::Arc;

use tracing::warn;

use super::{
    failure::Notice,
    history::{Entry, History, Part, Scribe},
    mind::{Mind, Scene},
    prompt::Past,
};
use crate::{
    chat::{Body, Kind, Member, Message, Server},
    locale::text,
    spending::Purpose,
    tools::NoStage,
    values::{ChannelId, clock},
};

pub struct Dialogue {
    mind: Arc<Mind>,
    channel: ChannelId,
    purpose: Purpose,
    /// Tells the model where it is being spoken to.
    setting: &'static str,
    history: History,
}

impl Dialogue {
    pub fn new(
        mind: Arc<Mind>,
        channel: ChannelId,
        purpose: Purpose,
        setting: &'static str,
    ) -> Self {
        Self { mind, channel, purpose, setting, history: History::default() }
    }

    /// The answer, or a sentence that says why there is none.
    pub async fn answer(
        &mut self,
        server: Arc<Server>,
        author: Member,
        said: String,
    ) -> Result<String, String> {
        let settings = &self.mind.settings;
        let body = Body { text: said.clone(), ..Body::default() };
        let message = Message {
            author: author.clone(),
            sent_at: clock::now(),
            kind: Kind::Talk,
            body,
            ..Message::default()
        };
        let lines = vec![Scribe { server: &server, timezone: settings.timezone }.line(&message)];
        let scene = Scene {
            authors: vec![author],
            past: Past::History(self.history.entries(self.channel).to_vec()),
            new: lines.clone(),
            said,
            notes: vec![self.setting.to_owned()],
            ..Scene::new(server, self.channel, self.purpose)
        };
        let answer = self.mind.answer(scene, &NoStage).await.map_err(|failure| {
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
