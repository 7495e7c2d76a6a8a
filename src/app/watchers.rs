//! The tasks that look out for trouble on the owner's behalf.

use std::{sync::Arc, time::Duration};

use tokio::{task::JoinSet, time};

use crate::{
    chat::ChatReader,
    claude::Claude,
    config::Settings,
    discord::{Alerts, Discord},
    storage::{DataFolder, FileError, Heartbeat},
    util::Incident,
};

const CHECK_MODEL_EVERY: Duration = Duration::from_secs(24 * 3600);

/// Dropping the set stops them.
pub fn start(
    settings: &Settings,
    folder: &DataFolder,
    discord: &Arc<Discord>,
    claude: Claude,
) -> Result<JoinSet<()>, FileError> {
    let mut tasks = JoinSet::new();
    // A disk too full for an empty file is no reason to stay off. `health` then fails, as it should.
    if let Ok(heartbeat) = Heartbeat::open(folder) {
        tasks.spawn(keep_beating(heartbeat, Arc::clone(discord)));
    }
    if let Some(owner) = discord.owner().filter(|_| settings.discord.sends_alerts) {
        let alerts = Alerts::open(folder, owner, settings.conversation.language)?;
        tasks.spawn(alerts.run(Arc::clone(discord)));
    }
    tasks.spawn(keep_checking_model(claude));
    Ok(tasks)
}

async fn keep_checking_model(claude: Claude) {
    loop {
        time::sleep(CHECK_MODEL_EVERY).await;
        // A refusal is reported by the next answer that meets it.
        let _ = claude.check_and_report().await;
    }
}

/// Tells `maisonnette health` how the bot is.
async fn keep_beating(heartbeat: Heartbeat, discord: Arc<Discord>) {
    let mut link = discord.link.subscribe();
    let mut incidents = Incident::watch();
    loop {
        let now = *link.borrow_and_update();
        let disk_fails =
            incidents.borrow_and_update().iter().any(|it| matches!(it, Incident::Unsaved(_)));
        heartbeat.beat(now.gateway && now.server && !disk_fails);
        tokio::select! {
            Ok(()) = link.changed() => {}
            Ok(()) = incidents.changed() => {}
            () = time::sleep(Heartbeat::EVERY) => {}
        }
    }
}
