//! MCP servers. Each is kept connected in the background, so that none can hold the bot up.

mod check;
mod connection;
mod content;
mod offer;
mod schema;

use std::{process::Stdio, sync::Arc, time::Duration};

use async_trait::async_trait;
pub use check::check;
use connection::{Caller, Connection};
use offer::Offer;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    sync::mpsc,
    time::{self, Instant},
};
use tracing::{info, warn};

use super::{Outcome, Place, Spec, Tool};
use crate::{chat::ChatReader, config::McpServer, util::Backoff};

pub const REMARKS_BUFFERED: usize = 10;
const USUAL_DEADLINE: u16 = 30;
const RESTARTS: Backoff = Backoff::new(Duration::from_secs(1), Duration::from_secs(300));
/// A server that has lasted this long is restarted promptly again.
const STEADY_AFTER: Duration = Duration::from_secs(60);

pub struct Server {
    pub name: String,
    settings: McpServer,
    reader: Arc<dyn ChatReader>,
    caller: Mutex<Option<Caller>>,
    /// Kept while the server is down, so that the prompt and its cache stay as they are.
    offers: Mutex<Vec<Arc<Offer>>>,
}

/// Something that was said to the bot through a server.
#[derive(Debug, Deserialize)]
pub struct Remark {
    pub speaker: String,
    pub text: String,
}

struct RemoteTool {
    server: Arc<Server>,
    offer: Arc<Offer>,
}

impl Server {
    pub fn new(name: &str, settings: &McpServer, reader: Arc<dyn ChatReader>) -> Self {
        Self {
            name: name.to_owned(),
            settings: settings.clone(),
            reader,
            caller: Mutex::default(),
            offers: Mutex::default(),
        }
    }

    /// Never returns. Dropping it ends the child.
    pub async fn keep_connected(self: Arc<Self>, remarks: Option<mpsc::Sender<Remark>>) {
        let mut restarts = RESTARTS;
        loop {
            let started = Instant::now();
            let Err(cause) = self.serve(remarks.clone()).await;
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
    pub(super) fn tools(self: &Arc<Self>, is_answering_here: bool) -> Vec<Arc<dyn Tool>> {
        let left_out = self.settings.chat_tool.as_ref().filter(|_| is_answering_here);
        let tool = |offer: &Arc<Offer>| {
            Arc::new(RemoteTool { server: Arc::clone(self), offer: Arc::clone(offer) })
                as Arc<dyn Tool>
        };
        self.offers.lock().iter().filter(|it| Some(&it.name) != left_out).map(tool).collect()
    }

    async fn serve(
        &self,
        remarks: Option<mpsc::Sender<Remark>>,
    ) -> anyhow::Result<std::convert::Infallible> {
        let connection = Connection::open(&self.settings, remarks, Stdio::null()).await?;
        *self.caller.lock() = Some(connection.caller());
        let mut count = None;
        loop {
            // Listing also shows that the server still answers.
            let (offers, faults) =
                offer::all(&self.name, &self.settings, &connection.list().await?);
            if count.replace(offers.len()) != Some(offers.len()) {
                info!("MCP server {} offers {} tools", self.name, offers.len());
                faults.iter().for_each(|fault| warn!("MCP server {}: {fault}", self.name));
            }
            *self.offers.lock() = offers.into_iter().map(Arc::new).collect();
            connection.may_have_changed().await;
        }
    }

    async fn call(&self, tool: &str, input: Value) -> Outcome {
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
    fn spec(&self) -> Spec {
        Spec { deadline: self.server.deadline(), ..self.offer.spec.clone() }
    }

    fn has_side_effect(&self, _: &Value) -> bool {
        !self.offer.is_read_only
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        let server = &self.server;
        if self.offer.is_guarded && !place.is_for_administrators(&*server.reader).await {
            return Err("This tool is only for answering administrators.".to_owned());
        }
        server.call(&self.offer.name, input.clone()).await
    }
}
