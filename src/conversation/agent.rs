//! The bot's one way of answering, wherever it is spoken to: the prompt, the tools and the turn.

use std::sync::Arc;

use tokio::sync::mpsc::UnboundedSender;
use tracing::warn;

use super::{
    history::Line,
    prompt::{Past, Prompt},
    turn::{Answer, NoAnswer, Turn},
};
use crate::{
    attachments::Reading,
    chat::{Member, Server},
    claude::{Model, Saving},
    config::{ConversationSettings, Personality},
    memory::{Memory, Participants},
    presence::{Mood, Presence},
    spending::{Payer, Purpose},
    tools::{Place, ToolHost, ToolRunner, Toolkit},
    util::{ChannelId, MessageId, UserId, clock},
};

pub struct Agent {
    pub settings: ConversationSettings,
    pub personality: Arc<Personality>,
    pub model: Arc<dyn Model>,
    pub memory: Option<Memory>,
    pub presence: Option<Presence>,
    pub mood: Option<Mood>,
    pub toolkit: Toolkit,
}

/// All that one answer is about.
pub struct Scene {
    pub server: Arc<Server>,
    pub channel: ChannelId,
    pub purpose: Purpose,
    /// The last of those being answered.
    pub message: Option<MessageId>,
    pub expects_words: bool,
    /// The member who pays when nobody wrote.
    pub on_behalf_of: Option<UserId>,
    /// Each once. None, when the bot speaks unasked.
    pub authors: Vec<Member>,
    /// Quoted or mentioned.
    pub cited: Vec<Member>,
    pub past: Past,
    pub new: Vec<Line>,
    /// The text of the new messages, to find what it recalls.
    pub said: String,
    pub files: Vec<Reading>,
    /// Remarks that hold for this turn only.
    pub notes: Vec<String>,
    /// Gets the answer as it is written.
    pub listener: Option<UnboundedSender<String>>,
    pub not_before: Option<Saving>,
}

impl Scene {
    /// With nobody in it and nothing said.
    pub fn new(server: Arc<Server>, channel: ChannelId, purpose: Purpose) -> Self {
        Self {
            server,
            channel,
            purpose,
            message: None,
            expects_words: true,
            on_behalf_of: None,
            authors: Vec::new(),
            cited: Vec::new(),
            past: Past::History(Vec::new()),
            new: Vec::new(),
            said: String::new(),
            files: Vec::new(),
            notes: Vec::new(),
            listener: None,
            not_before: None,
        }
    }
}

impl Agent {
    /// With no memory, no tools and no life of its own.
    pub fn new(
        settings: ConversationSettings,
        personality: Arc<Personality>,
        model: Arc<dyn Model>,
    ) -> Self {
        Self {
            settings,
            personality,
            model,
            memory: None,
            presence: None,
            mood: None,
            toolkit: Toolkit::default(),
        }
    }

    /// Neither away, asleep nor busy.
    pub fn is_there(&self) -> bool {
        self.presence.as_ref().is_none_or(|presence| presence.current().borrow().is_available())
    }

    pub(super) async fn answer(
        &self,
        mut scene: Scene,
        host: &dyn ToolHost,
    ) -> Result<Answer, NoAnswer> {
        let place = self.place(&scene, host);
        let briefing = match &self.memory {
            Some(memory) => Some(
                memory
                    .prompt_for(scene.channel, place.participants.clone(), scene.said.clone())
                    .await,
            ),
            None => None,
        };
        let (personality, now) = (self.personality.current(), clock::now());
        let doing = self.presence.as_ref().and_then(|presence| presence.note(now));
        let prompt = Prompt {
            personality: &personality,
            name: scene.server.bot.display_name(),
            language: self.settings.language,
            emojis: scene.server.usable_emojis(),
            tools: self.toolkit.briefing(),
            memory: briefing.as_ref(),
            past: scene.past,
            new: &scene.new,
            now: now.with_timezone(&self.settings.timezone),
            notes: doing
                .into_iter()
                .chain(self.mood.iter().flat_map(Mood::note))
                .chain(scene.notes)
                .collect(),
        };
        let tools = self.toolkit.tools();
        let payer = Payer { purpose: scene.purpose, members: place.payers.clone() };
        let turn = |tools| Turn {
            model: &*self.model,
            payer: &payer,
            tools: ToolRunner::new(tools, &place, host),
            web_uses: self.settings.web_uses,
        };
        let mut request = prompt.request(&scene.files);
        (request.listener, request.not_before) = (scene.listener, scene.not_before);
        match turn(&tools).run(request).await {
            Err(NoAnswer::Call(cause))
                if cause.may_come_from_media() && scene.files.iter().any(Reading::is_media) =>
            {
                warn!("answering without the images and PDFs: {cause}");
                scene.files.iter_mut().for_each(Reading::reject_media);
                turn(&tools).run(prompt.request(&scene.files)).await
            }
            Err(NoAnswer::Call(cause)) if cause.blames_a_schema() => {
                warn!("answering without the tools of MCP_CONFIG: {cause}");
                turn(self.toolkit.own_tools()).run(prompt.request(&scene.files)).await
            }
            outcome => outcome,
        }
    }

    /// The names of those who take part are brought up to date on the way.
    fn place(&self, scene: &Scene, host: &dyn ToolHost) -> Place {
        if let Some(memory) = &self.memory {
            scene.cited.iter().chain(&scene.authors).for_each(|member| memory.see(member));
        }
        let is_public = scene.server.is_open_to_readers_of(scene.channel, self.settings.home);
        Place {
            server: Arc::clone(&scene.server),
            channel: scene.channel,
            authors: scene.authors.clone(),
            payers: ids(&scene.authors).into_iter().chain(scene.on_behalf_of).collect(),
            message: scene.message,
            picture: None,
            takes_posts: host.takes_posts(),
            is_addressed: scene.expects_words,
            is_public,
            participants: Participants::new(ids(&scene.authors), ids(&scene.cited), is_public),
        }
    }
}

fn ids(members: &[Member]) -> Vec<UserId> {
    members.iter().map(|member| member.id).collect()
}
