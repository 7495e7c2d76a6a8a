//! Builds the running bot from the settings and the list of features, and watches its tasks.

mod config;
mod services;
#[cfg(test)]
mod tests;
pub mod watchers;

use std::sync::Arc;

pub use config::Config;
use futures::future::BoxFuture;
pub use services::Services;
use tokio::{sync::mpsc, task::JoinSet};
use tokio_util::sync::CancellationToken;
use tracing::error;

use crate::{
    agent::Agent,
    attachments::FileReader,
    chat::{StatusLine, Trigger},
    config::Personality,
    delivery::{Delivery, Records},
    discord::Commands,
    features::{BuildContext, Command, CommandContext, Parts},
    memory::{Availability, SharedMemory},
    presence::Mood,
    storage::FileError,
    util::{Current, Instances},
};
use std::sync::atomic::AtomicBool;

const TRIGGERS_BUFFERED: usize = 256;

/// The running bot, apart from its connection to the gateway.
pub struct App {
    pub delivery: Arc<Delivery>,
    pub commands: Current<Commands>,
    agent: Current<Agent>,
    builder: Builder,
    /// Those of the features, and the renewals of the cache.
    tasks: JoinSet<()>,
}

/// What lasts from one build to the next.
struct Builder {
    services: Services,
    triggers: mpsc::Sender<Trigger>,
    instances: Instances,
    memory: SharedMemory,
}

/// All that depends on the settings.
struct Build {
    agent: Agent,
    commands: Vec<Arc<dyn Command>>,
    tasks: Vec<BoxFuture<'static, ()>>,
}

impl App {
    /// Also returns the triggers, for [`Delivery::run`].
    pub async fn start(
        config: &Config,
        services: Services,
        stop: CancellationToken,
    ) -> Result<(Self, mpsc::Receiver<Trigger>), FileError> {
        let (triggers, inbox) = mpsc::channel(TRIGGERS_BUFFERED);
        let mut builder = Builder {
            services,
            triggers,
            instances: Instances::default(),
            memory: SharedMemory::default(),
        };
        let build = builder.build(config).await?;
        let agent = Current::new(build.agent);
        let Services { folder, reader, writer, .. } = &builder.services;
        let records = Records::open(folder, &config.settings.history_file, agent.clone())?;
        let mut app = Self {
            delivery: Delivery::new(records, agent.clone(), reader.clone(), writer.clone(), stop),
            commands: Current::new(builder.commands(build.commands, &agent)),
            tasks: JoinSet::new(),
            agent,
            builder,
        };
        app.start_tasks(build.tasks);
        Ok((app, inbox))
    }

    /// Builds the bot again. Turns under way finish as they began. An error changes nothing.
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "nothing changes the settings of a running bot yet")
    )]
    pub async fn reconfigure(&mut self, config: &Config) -> Result<(), FileError> {
        let build = self.builder.build(config).await?;
        let settings = &config.settings;
        self.builder.services.ledger.set_limits(settings.budget, settings.conversation.timezone);
        self.agent.set(build.agent);
        self.commands.set(self.builder.commands(build.commands, &self.agent));
        self.tasks.shutdown().await;
        self.start_tasks(build.tasks);
        if settings.presence.is_none() {
            self.builder.services.writer.show_status(StatusLine::default());
        }
        let _ = self.builder.triggers.send(Trigger::SettingsChanged).await;
        Ok(())
    }

    pub fn agent(&self) -> Arc<Agent> {
        self.agent.get()
    }

    fn start_tasks(&mut self, of_features: Vec<BoxFuture<'static, ()>>) {
        self.tasks.extend(of_features);
        self.tasks
            .spawn(self.agent.get().keep_renewing_cache(self.builder.services.reader.clone()));
    }

    pub fn triggers(&self) -> mpsc::Sender<Trigger> {
        self.builder.triggers.clone()
    }

    /// Never returns. A feature whose task has panicked leaves the others running.
    pub async fn watch_tasks(&mut self) {
        while let Some(ended) = self.tasks.join_next().await {
            if ended.is_err() {
                error!("a background task has stopped; restart the bot to have it back");
            }
        }
        std::future::pending().await
    }

    /// Nothing new then starts by itself, while the last answers finish.
    pub fn stop_tasks(&mut self) {
        self.tasks.abort_all();
    }

    pub async fn save(&self) {
        tokio::join!(self.delivery.save(), self.builder.services.ledger.save());
        self.builder.memory.save().await;
    }
}

impl Builder {
    async fn build(&mut self, config: &Config) -> Result<Build, FileError> {
        let settings = &config.settings;
        let memory = match &settings.memory {
            Some(settings) => self.memory.open(settings).await,
            None => Availability::Off,
        };
        let services = &self.services;
        let personality = Arc::new(Personality::new(settings.personality_file.clone()));
        // Read once now, so that a fault is in the log before the first message.
        personality.current();
        let context = BuildContext {
            settings,
            features: &config.features,
            folder: &services.folder,
            instances: &self.instances,
            http: services.http.clone(),
            ledger: services.ledger.clone(),
            model: (services.make_model)(settings),
            personality,
            reader: services.reader.clone(),
            writer: services.writer.clone(),
            voice_link: services.voice_link.clone(),
            triggers: self.triggers.clone(),
            memory,
            shared_memory: self.memory.clone(),
            mood: if settings.emotions { Some(Mood::open(&services.folder)?) } else { None },
            random: services.random,
        };
        let mut parts = Parts::default();
        for feature in &config.features {
            parts.merge(feature.build(&context)?);
        }
        let agent = Agent {
            settings: Arc::new(settings.conversation.clone()),
            personality: context.personality,
            model: context.model,
            files: FileReader::new(settings.files, parts.transcriber),
            tools: parts.tools,
            memory: context.memory.get().cloned(),
            presence: parts.presence,
            mood: context.mood,
            refuses_tools: AtomicBool::new(false),
        };
        Ok(Build { agent, commands: parts.commands, tasks: parts.tasks })
    }

    fn commands(&self, list: Vec<Arc<dyn Command>>, agent: &Current<Agent>) -> Commands {
        let context = CommandContext {
            language: agent.get().settings.language,
            agent: agent.clone(),
            commands: list.iter().map(|command| command.spec()).collect(),
            reader: self.services.reader.clone(),
            writer: self.services.writer.clone(),
            triggers: self.triggers.clone(),
        };
        Commands { list, context }
    }
}
