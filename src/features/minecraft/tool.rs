//! `minecraft`: who is online, and starting or stopping the server. The model gives no command.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    process::Child,
    sync::{mpsc, oneshot},
    time,
};
use tokio_util::task::AbortOnDropHandle;
use tracing::{info, warn};

use super::{
    MinecraftSettings,
    server::{self, Status},
};
use crate::{
    agent::{
        TurnContext,
        tools::{Tool, ToolResult, ToolSpec},
    },
    chat::{ChatReader, Notification, Trigger},
    locale::{Language, text},
    util::clock,
};

const LONGEST_START: Duration = Duration::from_secs(600);
const LOOK_EVERY: Duration = Duration::from_secs(2);

/// The `minecraft` tool.
pub struct MinecraftTool {
    pub server: MinecraftSettings,
    pub language: Language,
    pub reader: Arc<dyn ChatReader>,
    pub triggers: mpsc::Sender<Trigger>,
    /// The task that waits for the server to come up.
    pub starting: Arc<Mutex<Option<AbortOnDropHandle<()>>>>,
}

impl MinecraftTool {
    fn start(&self, context: &TurnContext) -> ToolResult {
        let words = self.server.start.as_ref().ok_or("The owner has set no way to start it.")?;
        let mut starting = self.starting.lock();
        if starting.as_ref().is_some_and(|task| !task.is_finished()) {
            return Ok("It is already starting.".into());
        }
        let process = server::launch(&self.server, words)
            .inspect_err(|cause| warn!("MINECRAFT_START_COMMAND failed: {cause}"));
        let process = process.map_err(|_| "The start command could not be run.")?;
        info!("the Minecraft server is being started for {:?}", context.participants.authors);
        let server = self.server.clone();
        let language = self.language;
        let triggers = self.triggers.clone();
        let channel = context.channel;
        *starting = Some(AbortOnDropHandle::new(tokio::spawn(async move {
            let (situation, key) = match time::timeout(LONGEST_START, comes_up(&server, process))
                .await
            {
                Ok(true) => ("The Minecraft server that you started is ready.", "minecraft-ready"),
                _ => ("The Minecraft server that you started has not come up.", "minecraft-failed"),
            };
            let notification = Notification {
                key: format!("minecraft {}", clock::now()),
                subject: key.to_owned(),
                member: None,
                source: None,
                situation: situation.to_owned(),
                fallback_text: text!(language, key),
            };
            let _ = triggers
                .send(Trigger::Notification(channel, notification, oneshot::channel().0))
                .await;
        })));
        Ok("It is starting. You will be prompted here when it is ready.".into())
    }

    /// A server that does not answer may still have players.
    async fn stop(&self, status: Option<Status>, context: &TurnContext) -> ToolResult {
        if status.as_ref().is_none_or(|status| status.online > 0)
            && !context.is_for_administrators(&*self.reader).await
        {
            return Err(format!(
                "It is not known to be running and empty, so only an administrator can stop it. \
                 Online: {:?}. If that is only you, leave the game first.",
                status.map(|status| status.names).unwrap_or_default()
            ));
        }
        let stopped = server::stop(&self.server)
            .await
            .inspect_err(|cause| warn!("the Minecraft server was not stopped: {cause:#}"));
        stopped.map_err(|cause| format!("It could not be stopped: {cause:#}."))?;
        *self.starting.lock() = None;
        info!("the Minecraft server is being stopped for {:?}", context.participants.authors);
        Ok("It is stopping.".into())
    }
}

#[async_trait]
impl Tool for MinecraftTool {
    fn spec(&self) -> ToolSpec {
        let properties = json!({"action": {"enum": ["status", "start", "stop"]}});
        ToolSpec::new(
            "minecraft",
            "The group's Minecraft server: who is online, or start or stop it.",
            &["action"],
            properties,
        )
    }

    fn has_side_effect(&self, input: &Value) -> bool {
        input["action"] != "status"
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        match (input["action"].as_str(), server::status(&self.server).await.ok()) {
            (Some("status" | "start"), Some(Status { version, online, names })) => {
                Ok(json!({"running": true, "version": version, "online": online, "names": names})
                    .to_string()
                    .into())
            }
            (Some("status"), None) => {
                Ok("It does not answer: it is off, or still starting.".into())
            }
            (Some("start"), None) => self.start(context),
            (Some("stop"), status) => self.stop(status, context).await,
            _ => Err("There is no such action.".to_owned()),
        }
    }
}

/// The command may be the server itself, or a launcher that returns at once.
async fn comes_up(server: &MinecraftSettings, mut process: Child) -> bool {
    while server::status(server).await.is_err() {
        if process.try_wait().ok().flatten().is_some_and(|status| !status.success()) {
            return false;
        }
        time::sleep(LOOK_EVERY).await;
    }
    true
}
