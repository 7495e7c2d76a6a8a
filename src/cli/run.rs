//! `run`: checks what the owner has set up, starts the bot, and stops it in order.

use std::{sync::Arc, time::Duration};

use tokio::time;
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tracing::{error, info, warn};

use super::{
    block_on,
    explain::{self, Problems},
    log_file::LogFile,
    logging,
    signals::Signals,
    wiring::{Bot, Services},
};
use crate::{
    config::{Findings, Loaded, Settings},
    locale::text,
    storage::{self, DataFolder, FolderError},
};

/// On top of the model's own deadline, for posting the last answer.
const TIME_TO_POST: Duration = Duration::from_secs(30);

pub fn main(Loaded { settings, mut findings }: Loaded) -> bool {
    let language = settings.owner_language;
    let folder = open_folder(&settings, &mut findings);
    check_memory_folder(&settings, &mut findings);
    let _log = logging::start(&settings, open_log(&settings, &mut findings));
    findings.warnings.iter().for_each(|warning| warn!("{warning}"));
    if !findings.missing.is_empty() {
        findings.problems.push(text!(language, "start-try-setup"));
    }

    let outcome = match folder {
        Some(folder) if findings.problems.is_empty() => block_on(run(&settings, &folder)),
        _ => Err(findings.problems),
    };
    outcome.inspect_err(|problems| error!("{}", explain::all(problems, language))).is_ok()
}

async fn run(settings: &Settings, folder: &DataFolder) -> Result<(), Problems> {
    info!(
        "Maisonnette {} is starting, with its data in {}",
        env!("CARGO_PKG_VERSION"),
        settings.data_folder().display()
    );
    let language = settings.owner_language;
    let mut signals = Signals::listen().map_err(explain::other)?;
    let services = Services::new(settings, folder)?;
    let checks = async {
        tokio::join!(
            services.discord.wait_for_home(settings.conversation.home, language),
            services.claude.check_and_report()
        )
    };
    let home = tokio::select! {
        () = signals.next() => return Ok(()),
        outcomes = checks => match outcomes {
            (Ok(home), Ok(())) => home,
            (discord, claude) => {
                let discord = discord.err().map(|problem| problem.explain(language));
                return Err(discord.into_iter().chain(claude.err().map(|error| explain::claude(&error, settings))).collect());
            }
        },
    };

    let (stop, hang_up) = (CancellationToken::new(), CancellationToken::new());
    let bot = Bot::assemble(settings, folder, &services, home, stop.clone()).await;
    let Bot { listener, conversation, inbox, mut tasks } =
        bot.map_err(|error| vec![explain::file(&error, language)])?;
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
        tokio::join!(conversation.save(), services.ledger.save());
    };
    tokio::join!(listening, talking).0.map_err(|problem| vec![problem.explain(language)])
}

fn open_folder(settings: &Settings, findings: &mut Findings) -> Option<DataFolder> {
    let (path, language) = (settings.data_folder(), settings.owner_language);
    let explain = |error| match error {
        FolderError::InUse => text!(language, "start-folder-in-use", path = path.display()),
        FolderError::Unwritable(cause) => {
            explain::unwritable("HISTORY_FILE", path, &cause, language)
        }
    };
    DataFolder::open(path).map_err(|error| findings.problems.push(explain(error))).ok()
}

fn check_memory_folder(settings: &Settings, findings: &mut Findings) {
    let Some(path) = settings.memory.as_ref().map(|memory| &memory.folder) else { return };
    if let Err(cause) = storage::create_folder(path).and_then(|()| DataFolder::check_writable(path))
    {
        findings.problems.push(explain::unwritable(
            "MEMORY_DIR",
            path,
            &cause,
            settings.owner_language,
        ));
    }
}

fn open_log(settings: &Settings, findings: &mut Findings) -> Option<LogFile> {
    let path = settings.log.file.as_ref().filter(|path| !path.is_dir())?;
    let explain = |cause| explain::unwritable("LOG_FILE", path, &cause, settings.owner_language);
    LogFile::create(path.clone()).map_err(|cause| findings.problems.push(explain(cause))).ok()
}
