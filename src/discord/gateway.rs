//! The gateway connection, kept alive whatever happens to it.
//!
//! serenity starts tasks that cannot be cancelled and opens sockets with no deadline, so it gets a
//! runtime of its own, which is thrown away when the connection stalls. That runtime has one
//! thread: the task that serenity spawns for each event then runs in the order of the events.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use async_trait::async_trait;
use futures::StreamExt;
use serde_json::json;
use serenity::{
    all::{
        ConnectionStage, Context, Event, GatewayError, GatewayIntents, HttpBuilder,
        RawEventHandler, ShardMessenger,
    },
    gateway::{ShardManager, ShardManagerOptions},
};
use tokio::{
    runtime,
    sync::{Mutex, broadcast, mpsc, oneshot, watch},
    time::{self, Instant},
};
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::warn;

use super::{Discord, DiscordProblem, client::Link, status::StatusDisplay};
use crate::util::{ChannelId, GuildId};

const INTENTS: GatewayIntents = GatewayIntents::GUILDS
    .union(GatewayIntents::GUILD_EMOJIS_AND_STICKERS)
    .union(GatewayIntents::GUILD_MESSAGES)
    .union(GatewayIntents::MESSAGE_CONTENT);
const EVENTS_BUFFERED: usize = 256;
const CHECK_EVERY: Duration = Duration::from_secs(1);
const LONGEST_HANDSHAKE: Duration = Duration::from_secs(25);
/// Two heartbeats and a margin.
const LONGEST_SILENCE: Duration = Duration::from_secs(100);
const CLOSE_DEADLINE: Duration = Duration::from_secs(1);

/// Dropping it closes the connection.
pub struct Gateway {
    events: mpsc::Receiver<Box<Event>>,
    outcome: oneshot::Receiver<DiscordProblem>,
    close: DropGuard,
}

#[derive(Clone)]
struct Connection {
    http: reqwest::Client,
    token: String,
    url: String,
    /// The lock keeps the order when the channel is full: a new sender could take a freed place first.
    events: Arc<Mutex<mpsc::Sender<Box<Event>>>>,
    link: watch::Sender<Link>,
    intents: GatewayIntents,
    server: GuildId,
    voice_moves: broadcast::Sender<Option<ChannelId>>,
    heard: Arc<AtomicBool>,
    status: StatusDisplay,
    session: watch::Sender<Option<ShardMessenger>>,
    close: CancellationToken,
}

enum End {
    Closed,
    Stalled,
    Refused(DiscordProblem),
}

impl Gateway {
    pub fn open(discord: &Discord, url: String, server: GuildId) -> Result<Self, DiscordProblem> {
        let (sender, events) = mpsc::channel(EVENTS_BUFFERED);
        let (report, outcome) = oneshot::channel();
        let close = CancellationToken::new();
        let connection = Connection {
            http: discord.rest.http.clone(),
            link: discord.link.clone(),
            token: discord.rest.token.expose().to_owned(),
            url,
            events: Arc::new(Mutex::new(sender)),
            intents: INTENTS | GatewayIntents::GUILD_VOICE_STATES,
            server,
            voice_moves: discord.voice_link.moves.clone(),
            heard: Arc::default(),
            status: StatusDisplay { shown: discord.status.subscribe() },
            session: watch::Sender::new(None),
            close: close.clone(),
        };
        let thread = thread::Builder::new().name("gateway".to_owned()).spawn(move || {
            if let Some(problem) = connection.keep_open() {
                let _ = report.send(problem);
            }
        });
        thread.map_err(|error| DiscordProblem::Other(error.to_string()))?;
        Ok(Self { events, outcome, close: close.drop_guard() })
    }

    /// After an error, there is nothing more to ask for.
    pub async fn next(&mut self) -> Result<Event, DiscordProblem> {
        match self.events.recv().await {
            Some(event) => Ok(*event),
            None => Err((&mut self.outcome)
                .await
                .unwrap_or_else(|_| DiscordProblem::Other("the gateway stopped".to_owned()))),
        }
    }

    /// Says goodbye, so that the bot shows as offline at once.
    pub async fn close(mut self) {
        drop(self.close);
        let _ =
            time::timeout(CLOSE_DEADLINE, async { while self.events.recv().await.is_some() {} })
                .await;
    }
}

impl Connection {
    fn keep_open(&self) -> Option<DiscordProblem> {
        loop {
            let runtime = match runtime::Builder::new_current_thread().enable_all().build() {
                Ok(runtime) => runtime,
                Err(error) => return Some(DiscordProblem::Other(error.to_string())),
            };
            let end = runtime.block_on(self.run());
            runtime.shutdown_background();
            self.set_link(false);
            match end {
                End::Closed => return None,
                End::Refused(problem) => return Some(problem),
                End::Stalled => warn!("the connection to Discord has stalled; opening a new one"),
            }
        }
    }

    /// serenity's `Client` is skipped, because it falls back on the real gateway's address.
    async fn run(&self) -> End {
        let (manager, mut outcome) = ShardManager::new(ShardManagerOptions {
            data: Arc::default(),
            event_handlers: Vec::new(),
            raw_event_handlers: vec![Arc::new(self.clone())],
            shard_index: 0,
            shard_init: 1,
            shard_total: 1,
            ws_url: Arc::new(self.url.clone().into()),
            // It only carries the token: no request is made through it.
            http: Arc::new(
                HttpBuilder::new(&self.token)
                    .client(self.http.clone())
                    .ratelimiter_disabled(true)
                    .build(),
            ),
            intents: self.intents,
            presence: Some(self.status.clone().current()),
        });
        // It ends with the runtime.
        tokio::spawn(self.status.clone().keep_shown(self.session.subscribe()));
        if let Err(error) = manager.initialize() {
            return End::Refused(DiscordProblem::Other(error.to_string()));
        }
        tokio::select! {
            Some(Err(error)) = outcome.next() => End::Refused(match error {
                GatewayError::InvalidAuthentication => DiscordProblem::BadToken,
                GatewayError::DisallowedGatewayIntents => DiscordProblem::NoMessageContent,
                other => DiscordProblem::Other(other.to_string()),
            }),
            () = self.send_frames() => End::Closed,
            () = self.stalls(&manager) => End::Stalled,
            () = self.close.cancelled() => {
                let _ = time::timeout(CLOSE_DEADLINE, manager.shutdown_all()).await;
                End::Closed
            }
        }
    }

    /// Never returns.
    async fn send_frames(&self) {
        let mut frames = self.voice_moves.subscribe();
        loop {
            if let Ok(channel) = frames.recv().await
                && let Some(messenger) = &*self.session.borrow()
            {
                let channel = channel.map(|id| id.to_string());
                let frame = json!({"op": 4, "d": {"guild_id": self.server.to_string(), "channel_id": channel, "self_mute": false, "self_deaf": false}});
                messenger.websocket_message(frame.to_string().into());
            }
        }
    }

    fn set_link(&self, is_up: bool) {
        self.link.send_if_modified(|link| std::mem::replace(&mut link.gateway, is_up) != is_up);
    }

    /// The measured latency changes with each heartbeat that is answered.
    async fn stalls(&self, manager: &ShardManager) {
        let (mut last_life, mut last_connected, mut last_latency) =
            (Instant::now(), Instant::now(), None);
        while last_life.elapsed() < LONGEST_SILENCE && last_connected.elapsed() < LONGEST_HANDSHAKE
        {
            time::sleep(CHECK_EVERY).await;
            let state = manager
                .runners
                .lock()
                .await
                .values()
                .next()
                .map(|runner| (runner.stage, runner.latency));
            self.set_link(matches!(state, Some((ConnectionStage::Connected, _))));
            let Some((ConnectionStage::Connected, latency)) = state else { continue };
            last_connected = Instant::now();
            if self.heard.swap(false, Ordering::Relaxed) || latency != last_latency {
                (last_life, last_latency) = (Instant::now(), latency);
            }
        }
    }
}

#[async_trait]
impl RawEventHandler for Connection {
    async fn raw_event(&self, context: Context, event: Event) {
        if matches!(event, Event::Ready(_) | Event::Resumed(_)) {
            self.set_link(true);
            self.session.send_replace(Some(context.shard));
        }
        self.heard.store(true, Ordering::Relaxed);
        let _ = self.events.lock().await.send(Box::new(event)).await;
    }
}
