//! One MCP server. It is kept connected in the background, so that it cannot hold the bot up.

use std::{process::Stdio, sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    sync::mpsc,
    time::{self, Instant},
};
use tokio_util::task::AbortOnDropHandle;
use tracing::{info, warn};

use super::{
    connection::{Caller, Connection},
    content,
    offer::{self, OfferedTool},
    settings::ServerSettings,
};
use crate::{
    agent::{
        TurnContext,
        tools::{Tool, ToolResult, ToolSource, ToolSpec},
    },
    chat::ChatReader,
    util::Backoff,
};

pub const CHAT_MESSAGES_BUFFERED: usize = 10;
const USUAL_DEADLINE: u16 = 30;
const RESTARTS: Backoff = Backoff::new(Duration::from_secs(1), Duration::from_secs(300));
/// A server that has lasted this long is restarted promptly again.
const STEADY_AFTER: Duration = Duration::from_secs(60);

/// A server, with its tools and its current connection.
pub struct McpServer {
    pub name: String,
    settings: ServerSettings,
    reader: Arc<dyn ChatReader>,
    caller: Mutex<Option<Caller>>,
    /// Kept while the server is down, so that the prompt and its cache stay as they are.
    offers: Mutex<Vec<Arc<OfferedTool>>>,
}

/// Something that was said to the bot through a server.
#[derive(Debug, Deserialize)]
pub struct ChatMessage {
    pub speaker: String,
    pub text: String,
}

/// A server and the task that keeps it connected. Dropping it ends the server's process.
pub struct RunningServer {
    pub server: Arc<McpServer>,
    /// Locked by the task that answers them.
    pub chat_messages: tokio::sync::Mutex<mpsc::Receiver<ChatMessage>>,
    _connection: AbortOnDropHandle<()>,
}

/// A server's tools, as an agent is offered them.
pub struct ServerTools {
    pub running: Arc<RunningServer>,
    /// Set for an agent whose answers go out through this server.
    pub is_answering_here: bool,
}

struct RemoteTool {
    server: Arc<McpServer>,
    offer: Arc<OfferedTool>,
}

impl RunningServer {
    pub fn start(name: &str, settings: &ServerSettings, reader: Arc<dyn ChatReader>) -> Self {
        let server = Arc::new(McpServer::new(name, settings, reader));
        let (sender, chat_messages) = mpsc::channel(CHAT_MESSAGES_BUFFERED);
        let sender = settings.chat_tool.is_some().then_some(sender);
        let connection = tokio::spawn(Arc::clone(&server).keep_connected(sender));
        Self {
            server,
            chat_messages: chat_messages.into(),
            _connection: AbortOnDropHandle::new(connection),
        }
    }
}

impl ToolSource for ServerTools {
    fn tools(&self) -> Vec<Arc<dyn Tool>> {
        self.running.server.tools(self.is_answering_here)
    }
}

impl McpServer {
    pub fn new(name: &str, settings: &ServerSettings, reader: Arc<dyn ChatReader>) -> Self {
        Self {
            name: name.to_owned(),
            settings: settings.clone(),
            reader,
            caller: Mutex::default(),
            offers: Mutex::default(),
        }
    }

    /// Never returns. Dropping it ends the child.
    pub async fn keep_connected(self: Arc<Self>, chat_messages: Option<mpsc::Sender<ChatMessage>>) {
        let mut restarts = RESTARTS;
        loop {
            let started = Instant::now();
            let Err(cause) = self.serve(chat_messages.clone()).await;
            *self.caller.lock() = None;
            warn!("MCP server {} is unavailable: {cause:#}", self.name);
            if started.elapsed() > STEADY_AFTER {
                restarts = RESTARTS;
            }
            time::sleep(restarts.pause()).await;
        }
    }

    pub async fn say(&self, text: &str) -> Result<(), String> {
        let call = self
            .call(self.settings.chat_tool.as_deref().unwrap_or_default(), json!({"text": text}));
        time::timeout(self.deadline(), call).await.map_err(|_| "it took too long")?.map(drop)
    }

    /// In an answer that the chat tool will carry, the model would say everything twice with it.
    fn tools(self: &Arc<Self>, is_answering_here: bool) -> Vec<Arc<dyn Tool>> {
        let left_out = self.settings.chat_tool.as_ref().filter(|_| is_answering_here);
        let tool = |offer: &Arc<OfferedTool>| {
            Arc::new(RemoteTool { server: Arc::clone(self), offer: Arc::clone(offer) })
                as Arc<dyn Tool>
        };
        self.offers.lock().iter().filter(|it| Some(&it.name) != left_out).map(tool).collect()
    }

    async fn serve(
        &self,
        chat_messages: Option<mpsc::Sender<ChatMessage>>,
    ) -> anyhow::Result<std::convert::Infallible> {
        let connection = Connection::open(&self.settings, chat_messages, Stdio::null()).await?;
        *self.caller.lock() = Some(connection.caller());
        let mut count = None;
        loop {
            // Listing also shows that the server still answers.
            let (offers, faults) =
                offer::all(&self.name, &self.settings, &connection.list().await?);
            if count.replace(offers.len()) != Some(offers.len()) {
                info!("MCP server {} offers {} tools", self.name, offers.len());
                for fault in &faults {
                    warn!("MCP server {}: {fault}", self.name);
                }
            }
            *self.offers.lock() = offers.into_iter().map(Arc::new).collect();
            connection.may_have_changed().await;
        }
    }

    async fn call(&self, tool: &str, input: Value) -> ToolResult {
        let caller =
            self.caller.lock().clone().ok_or("That service is not connected right now.")?;
        content::read(&caller.call(tool, input).await?).await
    }

    fn deadline(&self) -> Duration {
        Duration::from_secs(
            self.settings.timeout_seconds.unwrap_or(USUAL_DEADLINE).clamp(1, 300).into(),
        )
    }
}

#[async_trait]
impl Tool for RemoteTool {
    fn spec(&self) -> ToolSpec {
        ToolSpec { deadline: self.server.deadline(), ..self.offer.spec.clone() }
    }

    fn has_side_effect(&self, _: &Value) -> bool {
        !self.offer.is_read_only
    }

    async fn call(&self, input: &Value, context: &TurnContext) -> ToolResult {
        let server = &self.server;
        if self.offer.is_admin_only && !context.is_for_administrators(&*server.reader).await {
            return Err("This tool is only for answering administrators.".to_owned());
        }
        server.call(&self.offer.name, input.clone()).await
    }
}
