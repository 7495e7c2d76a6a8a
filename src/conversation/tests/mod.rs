//! The whole conversation on a paused clock, between a fake chat and a fake model.

mod delivery;
mod fake_chat;
mod presence;
mod stored;
mod talk;
mod tools;

use std::{fs, time::Duration};

use fake_chat::FakeChat;
use rand::{SeedableRng, rngs::StdRng};
use tempfile::TempDir;
use tokio::{task::JoinSet, time::sleep};
use tokio_util::task::AbortOnDropHandle;

use super::*;
use crate::{
    attachments::FileReader,
    chat::{Member, Message, fixtures::*},
    claude::fake::FakeModel,
    config::{self, Personality, ToolGroup},
    memory::Availability,
    presence::{Mood, Presence, PresenceTask, Sources, StatusWriter},
    storage::DataFolder,
    tools::{Supplies, Toolkit, reminders::Reminders},
    util::{ChannelId, clock},
};

struct Bot {
    chat: Arc<FakeChat>,
    model: Arc<FakeModel>,
    status_model: Arc<FakeModel>,
    folder: TempDir,
    settings: String,
    running: Option<Running>,
}

struct Running {
    triggers: mpsc::Sender<Trigger>,
    stop: CancellationToken,
    task: AbortOnDropHandle<()>,
    presence: Option<Presence>,
    _tasks: JoinSet<()>,
}

async fn pass(seconds: u64) {
    sleep(Duration::from_millis(seconds * 1000 + 1)).await;
}

impl Bot {
    async fn start(settings: &str) -> Self {
        let mut bot = Self::stopped(settings);
        bot.restart().await;
        bot
    }

    fn stopped(settings: &str) -> Self {
        let settings = format!(
            "CHANNEL_ID={HOME}\nREPLY_PAUSE=0\nBOT_LANGUAGE=en\nPRESENCE=off\nMEMBER_MESSAGES_PER_MINUTE=off\n{settings}"
        );
        let folder = tempfile::tempdir().unwrap();
        Self {
            chat: Arc::default(),
            model: Arc::default(),
            status_model: Arc::default(),
            folder,
            settings,
            running: None,
        }
    }

    /// Ends every task where it stands, saving nothing.
    async fn crash(&mut self) {
        self.running = None;
        pass(0).await;
    }

    async fn restart(&mut self) {
        self.crash().await;
        let memories = [("MEMORY_DIR".to_owned(), self.folder.path().display().to_string())];
        let settings = config::from_sources(self.settings.as_bytes(), memories.into()).settings;
        let folder = DataFolder::open(self.folder.path()).unwrap();
        let records =
            Records::open(&folder, &folder.file("history.json"), settings.conversation.clone())
                .unwrap();
        let ((triggers, inbox), stop) = (mpsc::channel(16), CancellationToken::new());
        let personality = Arc::new(Personality::new(folder.file("personality.txt")));
        let mut agent =
            Agent::new(settings.conversation.clone(), personality.clone(), self.model.clone());
        let mut tasks = JoinSet::new();
        agent.memory = Availability::open(settings.memory.as_ref()).await.get().cloned();
        agent.mood = settings.abilities.emotions.then(|| Mood::open(&folder).unwrap());
        let reminders = settings
            .abilities
            .has(ToolGroup::Reminders)
            .then(|| Arc::new(Reminders::open(&folder, &agent.settings).unwrap()));
        if let Some((reminders, triggers)) = reminders.clone().zip(Some(triggers.clone())) {
            tasks.spawn(async move { reminders.keep_delivering(triggers).await });
        }
        let (memory, mood) = (agent.memory.clone(), agent.mood.clone());
        agent.toolkit = Toolkit::new(
            &settings,
            Supplies {
                reader: self.chat.clone(),
                memory,
                mood,
                reminders,
                skills: None,
                images: None,
                drafts: None,
                servers: Vec::new(),
                triggers: triggers.clone(),
            },
        );
        if let Some(settings) = settings.presence {
            let sources = Sources::new(reqwest::Client::new(), &settings);
            let (task, presence) = PresenceTask::open(&folder, settings, triggers.clone()).unwrap();
            let (language, timezone) = (agent.settings.language, agent.settings.timezone);
            let writer = StatusWriter {
                model: self.status_model.clone(),
                personality,
                mood: agent.mood.clone(),
                language,
                timezone,
            };
            let random = StdRng::seed_from_u64(clock::now().timestamp().cast_unsigned());
            tasks.spawn(task.run(sources, writer, self.chat.clone(), random));
            agent.presence = Some(presence);
        }
        let presence = agent.presence.clone();
        let responder = Responder {
            agent: Arc::new(agent),
            files: FileReader::new(settings.files, None),
            reader: self.chat.clone(),
        };
        let conversation = Conversation::new(records, responder, self.chat.clone(), stop.clone());
        let task = AbortOnDropHandle::new(tokio::spawn(conversation.run(inbox)));
        self.running = Some(Running { triggers, stop, task, presence, _tasks: tasks });
        self.send(Trigger::Connected).await;
    }

    /// Returns when the bot has done all that it can do without time passing.
    async fn send(&self, trigger: Trigger) {
        self.running.as_ref().unwrap().triggers.send(trigger).await.unwrap();
        pass(0).await;
    }

    async fn say(&self, text: &str) -> Message {
        self.publish(self.chat.write(HOME, bob(), text)).await
    }

    async fn mention(&self, channel: ChannelId, author: Member, text: &str) -> Message {
        self.publish(self.chat.mention(channel, author, text)).await
    }

    async fn publish(&self, message: Message) -> Message {
        self.chat.keep(&message);
        self.send(Trigger::Message(Box::new(message.clone()))).await;
        message
    }

    async fn edit(&self, message: &Message, text: &str) {
        self.send(Trigger::Edited(Box::new(self.chat.edit(message, text)))).await;
    }

    async fn delete(&self, message: &Message) {
        self.chat.remove(message);
        self.send(Trigger::Deleted { channel: message.channel, ids: vec![message.id] }).await;
    }

    fn think_for(&self, seconds: u64) {
        *self.model.delay.lock() = Duration::from_secs(seconds);
    }

    fn calls(&self) -> usize {
        self.model.requests().len()
    }

    fn last_prompt(&self) -> String {
        self.model.requests().last().unwrap().to_string()
    }

    /// All that is in the data folder, once pending saves are done.
    async fn stored(&self) -> String {
        pass(1).await;
        let files = fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path());
        files.filter_map(|path| fs::read_to_string(path).ok()).collect()
    }
}
