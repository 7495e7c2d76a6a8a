//! MCP servers. Each is kept connected in the background, so that none can hold the bot up.

mod connection;
mod offer;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    sync::mpsc,
    time::{self, Instant},
};
use tracing::{info, warn};

use super::{Outcome, Output, Place, Spec, Tool};
use crate::{
    attachments,
    chat::ChatReader,
    config::{McpServer, Selection},
    values::Backoff,
};
use connection::{Caller, Connection};
use offer::Offer;

pub const REMARKS_BUFFERED: usize = 10;
const USUAL_DEADLINE: u16 = 30;
const RESTARTS: Backoff = Backoff::new(Duration::from_secs(1), Duration::from_secs(300));
/// A server that has lasted this long is restarted promptly again.
const STEADY_AFTER: Duration = Duration::from_secs(60);
const IMAGES_PER_RESULT: usize = 2;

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

/// Connects once, and looks for the tools that the entry names.
pub async fn check(settings: &McpServer) -> anyhow::Result<()> {
    let listed = Connection::open(settings, None).await?.list().await?;
    let guarded =
        if let Selection::Named(names) = &settings.admin_only { names.as_slice() } else { &[] };
    for name in settings.tools.iter().flatten().chain(guarded).chain(&settings.chat_tool) {
        anyhow::ensure!(
            listed.iter().any(|tool| tool["name"] == *name),
            "it has no tool named {name}"
        );
    }
    Ok(())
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

    pub(super) fn tools(self: &Arc<Self>) -> Vec<Arc<dyn Tool>> {
        let tool = |offer: &Arc<Offer>| {
            Arc::new(RemoteTool { server: Arc::clone(self), offer: Arc::clone(offer) })
                as Arc<dyn Tool>
        };
        self.offers.lock().iter().map(tool).collect()
    }

    async fn serve(
        &self,
        remarks: Option<mpsc::Sender<Remark>>,
    ) -> anyhow::Result<std::convert::Infallible> {
        let connection = Connection::open(&self.settings, remarks).await?;
        *self.caller.lock() = Some(connection.caller());
        let mut count = None;
        loop {
            // Listing also shows that the server still answers.
            let offers = offer::all(&self.name, &self.settings, &connection.list().await?);
            if count.replace(offers.len()) != Some(offers.len()) {
                info!("MCP server {} offers {} tools", self.name, offers.len());
            }
            *self.offers.lock() = offers.into_iter().map(Arc::new).collect();
            connection.may_have_changed().await;
        }
    }

    async fn call(&self, tool: &str, input: Value) -> Outcome {
        let caller =
            self.caller.lock().clone().ok_or("That service is not connected right now.")?;
        let result = caller.call(tool, input).await?;
        let (mut texts, mut images) = (Vec::new(), Vec::new());
        for part in result["content"].as_array().into_iter().flatten() {
            let text = [&part["text"], &part["resource"]["text"], &part["uri"]]
                .into_iter()
                .find_map(Value::as_str);
            let data = part["data"]
                .as_str()
                .filter(|_| part["type"] == "image" && images.len() < IMAGES_PER_RESULT);
            match (text, data.and_then(|data| BASE64_STANDARD.decode(data).ok())) {
                (Some(text), _) => texts.push(text.to_owned()),
                (_, Some(bytes)) => match attachments::image_block(bytes).await {
                    Ok(image) => images.push(image),
                    Err(reason) => texts.push(format!("[an image is left out: {reason}]")),
                },
                _ => texts.push(format!("[content of type {} is left out]", part["type"])),
            }
        }
        let text = match (texts.join("\n"), &result["structuredContent"]) {
            (text, _) if !text.trim().is_empty() => text,
            (_, Value::Null) => "(no text)".to_owned(),
            (_, structured) => structured.to_string(),
        };
        if result["isError"] == true { Err(text) } else { Ok(Output { images, ..text.into() }) }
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

    fn leaves_a_mark(&self, _: &Value) -> bool {
        !self.offer.is_read_only
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        let server = &self.server;
        if server.settings.admin_only.holds(&self.offer.name)
            && !place.is_for_administrators(&*server.reader).await
        {
            return Err("This tool is only for answering administrators.".to_owned());
        }
        server.call(&self.offer.name, input.clone()).await
    }
}
