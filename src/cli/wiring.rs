//! Builds the running bot from its parts.

use std::{sync::Arc, time::Duration};

use rand::{SeedableRng, rngs::StdRng};
use tokio::{sync::mpsc, task::JoinSet, time};
use tokio_util::sync::CancellationToken;

use super::{
    explain::{self, Problems},
    health,
};
use crate::{
    attachments::FileReader,
    chat::Trigger,
    claude::Claude,
    config::{McpServer, Personality, Settings, ToolGroup},
    conversation::{Agent, Conversation, Records, Responder, answer_guests},
    discord::{Alerts, Commands, Discord, HomeChannel, Listener},
    memory::Availability,
    presence::{Mood, PresenceTask, Sources, StatusWriter},
    services::{Api, Transcriber, x::X},
    spending::Ledger,
    storage::{DataFolder, FileError, Heartbeat},
    tools::{Supplies, Toolkit, mcp, reminders::Reminders, skills::Skills, x::Drafts},
    util::http,
};

const TRIGGERS_BUFFERED: usize = 256;
const CHECK_MODEL_EVERY: Duration = Duration::from_secs(24 * 3600);

/// The clients that are needed before the bot knows that it can run.
pub struct Services {
    http: reqwest::Client,
    pub ledger: Ledger,
    pub claude: Arc<Claude>,
    pub discord: Arc<Discord>,
}

pub struct Bot {
    pub listener: Listener,
    pub conversation: Arc<Conversation>,
    pub inbox: mpsc::Receiver<Trigger>,
    /// All that runs in the background. Each can be dropped at any point.
    pub tasks: JoinSet<()>,
}

impl Services {
    pub fn new(settings: &Settings, folder: &DataFolder) -> Result<Self, Problems> {
        let http = http::client().map_err(explain::other)?;
        let ledger = Ledger::open(folder, settings.budget, settings.conversation.timezone)
            .map_err(|error| vec![explain::file(&error, settings.owner_language)])?;
        Ok(Self {
            claude: Arc::new(Claude::new(http.clone(), settings.claude.clone(), ledger.clone())),
            discord: Arc::new(Discord::new(http.clone(), &settings.discord)),
            http,
            ledger,
        })
    }
}

impl Bot {
    pub async fn assemble(
        settings: &Settings,
        folder: &DataFolder,
        services: &Services,
        home: HomeChannel,
        stop: CancellationToken,
    ) -> Result<Self, FileError> {
        let Services { http, ledger, claude, discord } = services;
        let (language, timezone) = (settings.conversation.language, settings.conversation.timezone);
        let (triggers, inbox) = mpsc::channel(TRIGGERS_BUFFERED);
        let mut tasks = watchers(settings, folder, services)?;

        let personality = Arc::new(Personality::new(settings.personality_file.clone()));
        // Read once now, so that a fault is in the log before the first message.
        personality.current();
        let mut agent =
            Agent::new(settings.conversation.clone(), personality.clone(), claude.clone());
        let memory = Availability::open(settings.memory.as_ref()).await;
        agent.memory = memory.get().cloned();
        agent.mood = settings.abilities.emotions.then(|| Mood::open(folder)).transpose()?;
        if let Some(settings) = &settings.presence {
            let (task, presence) = PresenceTask::open(folder, settings.clone(), triggers.clone())?;
            let writer = StatusWriter {
                model: claude.clone(),
                personality,
                mood: agent.mood.clone(),
                language,
                timezone,
            };
            tasks.spawn(task.run(
                Sources::new(http.clone(), settings),
                writer,
                discord.clone(),
                StdRng::from_os_rng(),
            ));
            agent.presence = Some(presence);
        }
        let has = |group| settings.abilities.has(group);
        let skills =
            has(ToolGroup::Skills).then(|| Skills::open(folder).map(Arc::new)).transpose()?;
        let reminders = has(ToolGroup::Reminders)
            .then(|| Reminders::open(folder, &settings.conversation).map(Arc::new))
            .transpose()?;
        if let Some(reminders) = reminders.clone() {
            let triggers = triggers.clone();
            tasks.spawn(async move { reminders.keep_delivering(triggers).await });
        }
        let x = settings.world.x.clone().map(|settings| X {
            http: http.clone(),
            settings,
            ledger: ledger.clone(),
        });
        let drafts = x.map(|x| Drafts::open(folder, x, language).map(Arc::new)).transpose()?;
        let supplies = Supplies {
            reader: discord.clone(),
            memory: agent.memory.clone(),
            mood: agent.mood.clone(),
            reminders,
            skills: skills.clone(),
            images: settings.abilities.images.as_ref().map(|it| Api::new(it, http, ledger)),
            drafts: drafts.clone(),
            servers: start_mcp_servers(settings, &agent, discord, &mut tasks),
            triggers: triggers.clone(),
        };
        agent.toolkit = Toolkit::new(settings, supplies);
        let agent = Arc::new(agent);

        let transcription = settings.abilities.transcription.as_ref();
        let transcriber = transcription
            .map(|it| Arc::new(Transcriber { api: Api::new(it, http, ledger), language }));
        let commands = Commands {
            #[cfg(feature = "voice")]
            voice: transcriber
                .clone()
                .and_then(|transcriber| voice(settings, services, &agent, transcriber)),
            drafts,
            discord: discord.clone(),
            language,
            ledger: ledger.clone(),
            memory,
            skills,
            presence: agent.presence.clone(),
            triggers: triggers.clone(),
            hash_file: folder.file(Commands::HASH_FILE),
        };
        let records = Records::open(folder, &settings.history_file, settings.conversation.clone())?;
        let responder = Responder {
            agent,
            files: FileReader::new(settings.files, transcriber),
            reader: discord.clone(),
        };
        Ok(Self {
            listener: Listener::new(discord.clone(), commands, home, language, triggers),
            conversation: Conversation::new(records, responder, discord.clone(), stop),
            inbox,
            tasks,
        })
    }
}

fn start_mcp_servers(
    settings: &Settings,
    agent: &Agent,
    discord: &Arc<Discord>,
    tasks: &mut JoinSet<()>,
) -> Vec<Arc<mcp::Server>> {
    let start = |(name, entry): (&String, &McpServer)| {
        let server = Arc::new(mcp::Server::new(name, entry, discord.clone()));
        let remarks = entry.chat_tool.is_some().then(|| {
            let (sender, remarks) = mpsc::channel(mcp::REMARKS_BUFFERED);
            let mut in_game =
                Agent::new(agent.settings.clone(), agent.personality.clone(), agent.model.clone());
            (in_game.toolkit, in_game.mood) =
                (Toolkit::of_server(server.clone()), agent.mood.clone());
            in_game.settings.web_uses = None;
            tasks.spawn(answer_guests(in_game, server.clone(), remarks, discord.clone()));
            sender
        });
        tasks.spawn(server.clone().keep_connected(remarks));
        server
    };
    settings.world.mcp.iter().map(start).collect()
}

#[cfg(feature = "voice")]
fn voice(
    settings: &Settings,
    services: &Services,
    agent: &Arc<Agent>,
    transcriber: Arc<Transcriber>,
) -> Option<crate::voice::Voice> {
    use crate::{services::Synthesiser, voice::Voice};
    Some(Voice::new(crate::voice::CallContext {
        agent: Arc::clone(agent),
        reader: services.discord.clone(),
        writer: services.discord.clone(),
        transcriber,
        synthesiser: Synthesiser::new(
            settings.abilities.speech.as_ref()?,
            &services.http,
            &services.ledger,
        ),
        gateway: services.discord.frames.clone(),
        credentials: Default::default(),
        longest: settings.abilities.longest_call,
    }))
}

/// The tasks that look out for trouble on the owner's behalf.
fn watchers(
    settings: &Settings,
    folder: &DataFolder,
    services: &Services,
) -> Result<JoinSet<()>, FileError> {
    let mut tasks = JoinSet::new();
    // A disk too full for an empty file is no reason to stay off. `health` then fails, as it should.
    if let Ok(heartbeat) = Heartbeat::open(folder) {
        tasks.spawn(health::keep_beating(heartbeat, services.discord.clone()));
    }
    if let Some(owner) = settings.discord.owner {
        tasks.spawn(
            Alerts::open(folder, owner, settings.conversation.language)?
                .run(services.discord.clone()),
        );
    }
    let claude = services.claude.clone();
    tasks.spawn(async move {
        loop {
            time::sleep(CHECK_MODEL_EVERY).await;
            // A refusal is reported by the next answer that meets it.
            let _ = claude.check_and_report().await;
        }
    });
    Ok(tasks)
}
