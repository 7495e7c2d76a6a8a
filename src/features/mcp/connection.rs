//! One session with a server, over its standard streams or HTTP.

use std::{env, path::Path, process::Stdio, sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use rmcp::{
    ClientHandler, Peer, RoleClient, ServiceError, ServiceExt,
    model::CallToolRequestParams,
    service::{NotificationContext, RunningService},
    transport::{
        StreamableHttpClientTransport, TokioChildProcess,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    process::Command,
    sync::{Notify, mpsc},
    time,
};

use super::{ChatMessage, ServerSettings};
use crate::util::{
    Secret, child,
    text::{regex, shorten},
};

/// A server that `npx` or `uvx` starts is first downloaded.
const START_DEADLINE: Duration = Duration::from_secs(90);
/// A child can be busy with a call, and loses more by a restart.
const CHILD_LIST_DEADLINE: Duration = Duration::from_secs(60);
const HTTP_LIST_DEADLINE: Duration = Duration::from_secs(10);
const CHECK_EVERY: Duration = Duration::from_secs(1);
const LIST_AGAIN_AFTER: Duration = Duration::from_secs(300);
const LARGEST_MESSAGE: usize = 32 << 20;
const LONGEST_CHAT_MESSAGE: usize = 1000;

/// An open session with a server. Dropping it ends the session, and the child if there is one.
pub struct Connection {
    service: RunningService<RoleClient, Handler>,
    changed: Arc<Notify>,
    list_deadline: Duration,
}

/// A handle that calls tools over a [`Connection`].
#[derive(Clone)]
pub struct Caller {
    peer: Peer<RoleClient>,
    changed: Arc<Notify>,
}

struct Handler {
    changed: Arc<Notify>,
    chat_messages: Option<mpsc::Sender<ChatMessage>>,
}

impl Connection {
    /// A child's standard error goes to `errors`.
    pub async fn open(
        settings: &ServerSettings,
        chat_messages: Option<mpsc::Sender<ChatMessage>>,
        errors: Stdio,
    ) -> anyhow::Result<Self> {
        let changed = Arc::new(Notify::new());
        let handler = Handler { changed: Arc::clone(&changed), chat_messages };
        let start = async {
            let Some(url) = &settings.url else {
                let process = TokioChildProcess::builder(command(settings)?).stderr(errors);
                let (process, _) = process.max_line_length(LARGEST_MESSAGE).spawn()?;
                let service = handler.serve(process).await;
                return service.map_err(|_| anyhow!("it ended, or does not speak MCP"));
            };
            // rmcp's HTTP client comes with no cryptography of its own.
            #[expect(
                deprecated,
                reason = "the bot's other clients use ring, and its successor is a second library to build"
            )]
            let _ = rustls::crypto::ring::default_provider().install_default();
            let headers = settings
                .headers
                .iter()
                .map(|(name, value)| Ok((name.parse()?, value.expose().parse()?)));
            let config = StreamableHttpClientTransportConfig::with_uri(url.expose())
                .custom_headers(headers.collect::<anyhow::Result<_>>()?)
                .max_sse_event_size(LARGEST_MESSAGE)
                .max_json_response_size(LARGEST_MESSAGE);
            // Its constructor panics on a system that has no certificates.
            let transport = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                StreamableHttpClientTransport::from_config(config)
            }));
            let transport = transport.map_err(|_| anyhow!("the system has no CA certificates"))?;
            handler.serve(transport).await.map_err(|error| anyhow!(refusal(&error.to_string())))
        };
        Ok(Self {
            service: time::timeout(START_DEADLINE, start)
                .await
                .context("it did not start in time")??,
            changed,
            list_deadline: match settings.url {
                Some(_) => HTTP_LIST_DEADLINE,
                None => CHILD_LIST_DEADLINE,
            },
        })
    }

    pub fn caller(&self) -> Caller {
        Caller { peer: self.service.peer().clone(), changed: Arc::clone(&self.changed) }
    }

    pub async fn list(&self) -> anyhow::Result<Vec<Value>> {
        let tools = time::timeout(self.list_deadline, self.service.list_all_tools())
            .await
            .context("it does not answer")?;
        Ok(tools.map_err(|error| anyhow!(explain(error)))?.iter().map(|tool| json!(tool)).collect())
    }

    /// Returns when the server says so, when it has gone or failed a call, or after a while.
    pub async fn may_have_changed(&self) {
        let closed = async {
            while !self.service.is_transport_closed() {
                time::sleep(CHECK_EVERY).await;
            }
        };
        tokio::select! {
            () = self.changed.notified() => time::sleep(CHECK_EVERY).await,
            _ = time::timeout(LIST_AGAIN_AFTER, closed) => {}
        }
    }
}

impl Caller {
    pub async fn call(&self, tool: &str, input: Value) -> Result<Value, String> {
        let Value::Object(arguments) = input else {
            return Err("The input must be an object.".to_owned());
        };
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let mut recheck = RecheckOnDrop { changed: &self.changed, has_succeeded: false };
        let result = self.peer.call_tool(request).await.map_err(explain)?;
        recheck.has_succeeded = true;
        Ok(json!(result))
    }
}

/// Has the server looked at, unless the call ends well. Over HTTP, a call that fails or hangs is
/// the only sign that the server has restarted and forgotten the session.
struct RecheckOnDrop<'a> {
    changed: &'a Notify,
    has_succeeded: bool,
}

impl Drop for RecheckOnDrop<'_> {
    fn drop(&mut self) {
        if !self.has_succeeded {
            self.changed.notify_one();
        }
    }
}

impl ClientHandler for Handler {
    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.changed.notify_one();
    }

    #[expect(deprecated, reason = "it is the one notification that every SDK can send")]
    async fn on_logging_message(
        &self,
        message: rmcp::model::LoggingMessageNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        let chat_message = ChatMessage::deserialize(&message.data)
            .ok()
            .filter(|_| message.logger.as_deref() == Some("chat"));
        if let Some((chat_messages, ChatMessage { speaker, text })) =
            self.chat_messages.as_ref().zip(chat_message)
        {
            let _ = chat_messages.try_send(ChatMessage {
                speaker: shorten(&speaker, 32),
                text: shorten(&text, LONGEST_CHAT_MESSAGE),
            });
        }
    }
}

/// The child gets only the variables that its entry names.
fn command(settings: &ServerSettings) -> anyhow::Result<Command> {
    let program = settings.command.as_deref().unwrap_or_default();
    let folder = settings.cwd.as_deref().unwrap_or(Path::new("."));
    let mut command = Command::new(child::find_from(folder, program)?);
    command.args(settings.args.iter().map(Secret::expose)).env_clear().kill_on_drop(true);
    // Windows cannot open a socket without it.
    command
        .envs(env::var_os("SYSTEMROOT").filter(|_| cfg!(windows)).map(|root| ("SYSTEMROOT", root)));
    command.envs(settings.env.iter().map(|(name, value)| (name, value.expose())));
    settings.cwd.iter().for_each(|folder| _ = command.current_dir(folder));
    #[cfg(unix)]
    command.process_group(0);
    Ok(command)
}

/// Only the status is kept: the rest can quote the address, in any spelling, and so a key.
fn refusal(error: &str) -> String {
    match regex(r"HTTP [1-5]\d\d\b").find(error) {
        Some(status) => status.as_str().to_owned(),
        None if error.contains("Auth required") => "HTTP 401".to_owned(),
        None => "it cannot be reached, or does not speak MCP".to_owned(),
    }
}

/// A transport's own error can hold the server's address.
fn explain(error: ServiceError) -> String {
    match error {
        ServiceError::McpError(error) => error.message.into_owned(),
        _ => "The connection to the service broke.".to_owned(),
    }
}
