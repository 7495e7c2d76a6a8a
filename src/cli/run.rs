//! `run`: checks what the owner has set up, wires the parts together, and stops them in order.

use std::{path::Path, process::ExitCode, sync::Arc, time::Duration};

use futures::future::OptionFuture;
use rand::{SeedableRng, rngs::StdRng};
use tokio::{sync::mpsc, task::JoinSet, time};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tracing::{error, info, warn};

use super::{block_on, log_file::LogFile, logging, signals::Signals};
use crate::{
    attachments::FileReader,
    claude::{self, Claude, StartError},
    config::{self, Findings, Loaded, Personality, Settings},
    conversation::{Conversation, Mind, Records, Responder},
    discord::{Commands, Discord, Listener},
    locale::{Language, text},
    memory::{Availability, Memory},
    presence::{Life, Sources, Writer},
    spending::Ledger,
    storage::{self, DataFolder, FileError, FolderError},
    values::http,
};

const TRIGGERS_BUFFERED: usize = 256;
/// On top of the model's own deadline, for posting the last answer.
const TIME_TO_POST: Duration = Duration::from_secs(30);

/// Sentences that tell the owner why the bot is not running.
type Problems = Vec<String>;

pub fn main() -> ExitCode {
    let Loaded { settings, mut findings } = config::load();
    let language = settings.owner_language;
    claude::check_settings(&settings.claude, language, &mut findings);
    let folder = open_folder(&settings, &mut findings);
    check_memory_folder(&settings, &mut findings);
    let _log = logging::start(&settings, open_log(&settings, &mut findings));
    findings.warnings.iter().for_each(|warning| warn!("{warning}"));

    let outcome = match folder {
        Some(folder) if findings.problems.is_empty() => {
            block_on(run(settings, &folder)).unwrap_or_else(|cause| Err(vec![cause.to_string()]))
        }
        _ => Err(findings.problems),
    };
    let Err(problems) = outcome else { return ExitCode::SUCCESS };
    error!("{}\n- {}", text!(language, "start-failed"), problems.join("\n- "));
    ExitCode::FAILURE
}

async fn run(settings: Settings, folder: &DataFolder) -> Result<(), Problems> {
    info!(
        "Maisonnette {} is starting, with its data in {}",
        env!("CARGO_PKG_VERSION"),
        settings.data_folder().display()
    );
    let (owner_language, language) = (settings.owner_language, settings.conversation.language);
    let mut signals = Signals::listen().map_err(|cause| vec![cause.to_string()])?;
    let http = http::client().map_err(|cause| vec![cause.to_string()])?;
    let unreadable = |error| vec![explain_file(&error, owner_language)];
    let ledger = Ledger::open(folder, settings.budget, settings.conversation.timezone)
        .map_err(unreadable)?;
    let claude = Arc::new(Claude::new(http.clone(), settings.claude.clone(), ledger.clone()));
    let discord = Arc::new(Discord::new(http.clone(), &settings.discord));

    let checks = async {
        tokio::join!(discord.find_home(settings.conversation.home, owner_language), claude.check())
    };
    let home = tokio::select! {
        () = signals.next() => return Ok(()),
        outcomes = checks => match outcomes {
            (Ok(home), Ok(())) => home,
            (discord, claude) => {
                let discord = discord.err().map(|fatal| fatal.explain(owner_language));
                return Err(discord.into_iter().chain(claude.err().map(|error| explain_claude(&error, &settings))).collect());
            }
        },
    };

    let records = Records::open(folder, &settings.history_file, settings.conversation.clone())
        .map_err(unreadable)?;
    let personality = Arc::new(Personality::new(settings.personality_file.clone()));
    // Read once now, so that a fault is in the log before the first message.
    personality.current();
    let (triggers, inbox) = mpsc::channel(TRIGGERS_BUFFERED);
    let mut tasks = JoinSet::new();
    let memory = Availability::open(settings.memory.as_ref()).await;
    let mut mind = Mind::new(settings.conversation.clone(), personality.clone(), claude.clone());
    mind.memory = memory.get().cloned();
    if let Some(life_settings) = &settings.presence {
        let (life, presence) =
            Life::open(folder, life_settings.clone(), triggers.clone()).map_err(unreadable)?;
        let writer = Writer {
            model: claude,
            personality,
            language,
            timezone: settings.conversation.timezone,
        };
        tasks.spawn(life.run(
            Sources::new(http, life_settings),
            writer,
            discord.clone(),
            StdRng::from_os_rng(),
        ));
        mind.presence = Some(presence);
    }
    let presence = mind.presence.clone();
    let responder = Responder {
        mind: Arc::new(mind),
        files: FileReader::new(settings.files),
        reader: discord.clone(),
    };
    let (stop, hang_up) = (CancellationToken::new(), CancellationToken::new());
    let conversation = Conversation::new(records, responder, discord.clone(), stop.clone());
    let commands = Commands {
        discord: discord.clone(),
        language,
        memory: memory.clone(),
        presence,
        triggers: triggers.clone(),
        hash_file: folder.file(Commands::HASH_FILE),
    };
    let listener = Listener::new(discord, commands, home, language, triggers);

    let listening = async {
        let _stop_on_refusal = stop.drop_guard_ref();
        listener.run(&hang_up).await
    };
    let talking = async {
        let _hang_up_after = hang_up.drop_guard_ref();
        let talk = AbortOnDropHandle::new(tokio::spawn(Arc::clone(&conversation).run(inbox)));
        stop.run_until_cancelled(signals.next()).await;
        stop.cancel();
        tasks.abort_all();
        info!("stopping, once the answers in progress are out");
        tokio::select! {
            _ = talk => {}
            () = signals.next() => warn!("asked again: stopping now"),
            () = time::sleep(settings.claude.timeout + TIME_TO_POST) => warn!("an answer is left for the next start"),
        }
        tokio::join!(
            conversation.save(),
            ledger.save(),
            OptionFuture::from(memory.get().map(Memory::save))
        );
    };
    tokio::join!(listening, talking).0.map_err(|fatal| vec![fatal.explain(owner_language)])
}

fn open_folder(settings: &Settings, findings: &mut Findings) -> Option<DataFolder> {
    let (path, language) = (settings.data_folder(), settings.owner_language);
    let explain = |error| match error {
        FolderError::InUse => text!(language, "start-folder-in-use", path = path.display()),
        FolderError::Unwritable(cause) => unwritable("HISTORY_FILE", path, &cause, language),
    };
    DataFolder::open(path).map_err(|error| findings.problems.push(explain(error))).ok()
}

fn check_memory_folder(settings: &Settings, findings: &mut Findings) {
    let Some(path) = settings.memory.as_ref().map(|memory| &memory.folder) else { return };
    if let Err(cause) = storage::create_folder(path).and_then(|()| DataFolder::check_writable(path))
    {
        findings.problems.push(unwritable("MEMORY_DIR", path, &cause, settings.owner_language));
    }
}

fn open_log(settings: &Settings, findings: &mut Findings) -> Option<LogFile> {
    let path = settings.log.file.as_ref().filter(|path| !path.is_dir())?;
    let explain = |cause| unwritable("LOG_FILE", path, &cause, settings.owner_language);
    LogFile::create(path.clone()).map_err(|cause| findings.problems.push(explain(cause))).ok()
}

fn unwritable(setting: &str, path: &Path, cause: &std::io::Error, language: Language) -> String {
    text!(
        language,
        "start-unwritable",
        name = setting,
        path = path.display(),
        cause = cause,
        user = storage::user_id()
    )
}

fn explain_file(error: &FileError, language: Language) -> String {
    text!(
        language,
        "start-unreadable",
        path = error.path.display(),
        cause = error.cause,
        user = storage::user_id()
    )
}

fn explain_claude(error: &StartError, settings: &Settings) -> String {
    let language = settings.owner_language;
    match error {
        StartError::BadKey => {
            text!(language, "model-bad-key", help = text!(language, "help-anthropic-key"))
        }
        StartError::Forbidden => text!(language, "model-forbidden", model = settings.claude.model),
        StartError::UnknownModel => text!(language, "model-unknown", model = settings.claude.model),
    }
}
