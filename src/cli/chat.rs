//! `chat`: the bot's personality in the terminal, with no Discord and nothing stored.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use tracing::{Level, error};

use super::{
    block_on, detached_claude,
    explain::{self, Problems},
    logging,
    terminal::{ask, say},
};
use crate::{
    agent::{Agent, Dialogue, tools::ToolSet},
    app::Config,
    attachments::FileReader,
    chat::{Member, Server},
    config::{Personality, Settings},
    locale::text,
    spending::Purpose,
    util::{UserId, http},
};

const SETTING: &str = "Your owner is talking to you from a terminal.";

pub fn main(mut config: Config) -> bool {
    config.findings.excuse(&["DISCORD_TOKEN", "CHANNEL_ID"]);
    config.settings.log.level = config.settings.log.level.min(Level::WARN);
    let _log = logging::start(&config, None);
    let Config { settings, findings, .. } = config;
    let outcome = if findings.problems.is_empty() {
        block_on(talk(&settings))
    } else {
        Err(findings.problems)
    };
    outcome
        .inspect_err(|problems| error!("{}", explain::all(problems, settings.owner_language)))
        .unwrap_or(false)
}

/// Says whether every line got its answer.
async fn talk(settings: &Settings) -> Result<bool, Problems> {
    let (claude, ledger) = detached_claude(&http::client().map_err(explain::other)?, settings);
    claude.check().await.map_err(|error| vec![explain::claude(&error, settings)])?;
    let agent = Agent {
        settings: Arc::new(settings.conversation.clone()),
        personality: Arc::new(Personality::new(settings.personality_file.clone())),
        model: Arc::new(claude),
        files: FileReader::new(settings.files, None),
        tools: ToolSet::default(),
        memory: None,
        presence: None,
        mood: None,
    };
    let mut dialogue = Dialogue::new(settings.conversation.home, Purpose::Conversation, SETTING);
    let named = |id, name: &str| Member {
        id: UserId::new(id),
        username: name.to_owned(),
        ..Member::default()
    };
    let server = Arc::new(Server { bot: named(1, "a member"), ..Server::default() });

    let language = settings.owner_language;
    let is_typed = io::stdin().is_terminal();
    if is_typed {
        say(&text!(language, "chat-welcome"));
    }
    let mut all_answered = true;
    while let Ok(Some(line)) =
        tokio::task::spawn_blocking(move || ask(if is_typed { "> " } else { "" })).await
    {
        if line.is_empty() {
            continue;
        }
        let before = ledger.report().last_30_days.total;
        dialogue.hear(named(2, "owner"), line);
        let outcome = dialogue.reply(&agent, Arc::clone(&server), None, None).await;
        all_answered &= outcome.is_ok();
        let (Ok(words) | Err(words)) = outcome;
        let cost = format!("{:.5}", ledger.report().last_30_days.total - before);
        say(&format!("{words}\n{}", text!(language, "chat-cost", cost = cost)));
    }
    Ok(all_answered || is_typed)
}
