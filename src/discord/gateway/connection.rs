//! One connection, from identifying or resuming until it ends.

use std::{convert::Infallible, mem, time::Duration};

use serde_json::{Value, json};
use serenity::{
    all::GatewayIntents,
    constants::{Opcode, close_codes},
};
use tokio::{sync::mpsc, time, time::Instant};
use tokio_util::sync::CancellationToken;

use super::{
    Event,
    socket::{Received, Socket},
    status::{self, StatusRate},
};
use crate::{
    chat::ChatReader,
    discord::{Discord, DiscordProblem, read},
    util::ChannelId,
};

const INTENTS: GatewayIntents = GatewayIntents::GUILDS
    .union(GatewayIntents::GUILD_EMOJIS_AND_STICKERS)
    .union(GatewayIntents::GUILD_MESSAGES)
    .union(GatewayIntents::GUILD_MESSAGE_REACTIONS)
    .union(GatewayIntents::GUILD_MESSAGE_TYPING)
    .union(GatewayIntents::GUILD_MESSAGE_POLLS)
    .union(GatewayIntents::GUILD_SCHEDULED_EVENTS)
    .union(GatewayIntents::GUILD_VOICE_STATES)
    .union(GatewayIntents::MESSAGE_CONTENT);
const READY_DEADLINE: Duration = Duration::from_secs(60);

/// What is needed to resume, and so be sent the events that were missed.
pub struct Session {
    pub url: String,
    id: String,
    last_event: u64,
}

/// An open socket, and where its events go.
pub struct Connection<'a> {
    pub socket: Socket,
    pub url: &'a str,
    pub discord: &'a Discord,
    /// Set by a new session, and cleared when Discord has forgotten it.
    pub session: &'a mut Option<Session>,
    pub events: &'a mpsc::Sender<Event>,
}

/// Why a connection ended.
pub enum End {
    /// The bot is stopping.
    Closed,
    /// Another is worth opening.
    Lost(String),
    Refused(DiscordProblem),
}

impl From<anyhow::Error> for End {
    fn from(cause: anyhow::Error) -> Self {
        Self::Lost(format!("{cause:#}"))
    }
}

impl Connection<'_> {
    pub async fn run(mut self, close: &CancellationToken) -> End {
        let end = match close.run_until_cancelled(self.exchange()).await {
            Some(Err(end)) => end,
            None => End::Closed,
        };
        if let End::Closed = end {
            self.socket.close().await;
        }
        end
    }

    async fn exchange(&mut self) -> Result<Infallible, End> {
        let mut status = self.discord.status.subscribe();
        let mut status_rate = StatusRate::default();
        let mut voice_moves = self.discord.voice_link.moves.subscribe();
        let period = self.socket.heartbeat_interval;
        let mut next_heartbeat = Instant::now() + period.mul_f64(rand::random());
        let ready_by = Instant::now() + READY_DEADLINE;
        let mut is_alive = true;
        self.introduce().await?;
        // A session that is resumed may have lost its status.
        status.mark_changed();
        loop {
            let is_ready = self.discord.link.borrow().gateway;
            tokio::select! {
                received = self.socket.receive() => {
                    is_alive = true;
                    self.handle(received).await?;
                }
                () = time::sleep_until(next_heartbeat) => {
                    if !mem::take(&mut is_alive) {
                        return Err(End::Lost("a heartbeat went unanswered".to_owned()));
                    }
                    next_heartbeat = Instant::now() + period;
                    self.send_heartbeat().await?;
                }
                () = time::sleep_until(ready_by), if !is_ready => {
                    return Err(End::Lost("the session did not start".to_owned()));
                }
                line = status_rate.next_change(&mut status), if is_ready => {
                    self.socket.send(Opcode::PresenceUpdate, status::presence(&line)).await?;
                }
                Ok(channel) = voice_moves.recv(), if is_ready => self.move_to(channel).await?,
            }
        }
    }

    async fn introduce(&mut self) -> anyhow::Result<()> {
        let token = self.discord.rest.token.expose();
        if let Some(session) = self.session {
            let resume =
                json!({"token": token, "session_id": session.id, "seq": session.last_event});
            return self.socket.send(Opcode::Resume, resume).await;
        }
        let identify = json!({
            "token": token,
            "intents": INTENTS.bits(),
            "properties": {"os": std::env::consts::OS, "browser": "maisonnette", "device": "maisonnette"},
            "presence": status::presence(&self.discord.status.borrow()),
        });
        self.socket.send(Opcode::Identify, identify).await
    }

    async fn handle(&mut self, received: Received) -> Result<(), End> {
        let (opcode, json) = match received {
            Received::Frame { opcode, json } => (opcode, json),
            Received::Closed(code) => return Err(self.closed_by_discord(code)),
        };
        match opcode {
            Some(Opcode::Dispatch) => self.dispatch(json).await,
            Some(Opcode::Heartbeat) => Ok(self.send_heartbeat().await?),
            Some(Opcode::Reconnect) => Err(End::Lost("Discord asked for another".to_owned())),
            Some(Opcode::InvalidSession) => {
                if json["d"] != true {
                    *self.session = None;
                }
                Err(End::Lost("the session is no longer valid".to_owned()))
            }
            _ => Ok(()),
        }
    }

    async fn dispatch(&mut self, mut frame: Value) -> Result<(), End> {
        let event = Event { name: read::text(&frame["t"]), data: frame["d"].take() };
        if event.name == "READY" {
            let url = read::optional_text(&event.data["resume_gateway_url"]);
            let url =
                url.filter(|url| self.discord.may_connect_to(url)).unwrap_or(self.url.to_owned());
            *self.session =
                Some(Session { url, id: read::text(&event.data["session_id"]), last_event: 0 });
        }
        if event.name == "READY" || event.name == "RESUMED" {
            self.discord.link.send_modify(|link| link.gateway = true);
        }
        if let Some(session) = self.session
            && let Some(number) = frame["s"].as_u64()
        {
            session.last_event = number;
        }
        self.events.send(event).await.map_err(|_| End::Closed)
    }

    /// <https://discord.com/developers/docs/topics/opcodes-and-status-codes#gateway>
    fn closed_by_discord(&mut self, code: Option<u16>) -> End {
        use close_codes::{
            AUTHENTICATION_FAILED, DISALLOWED_GATEWAY_INTENTS, INVALID_SEQUENCE, NOT_AUTHENTICATED,
            SESSION_TIMEOUT,
        };
        let Some(code) = code else { return End::Lost("it was cut".to_owned()) };
        match code {
            AUTHENTICATION_FAILED => return End::Refused(DiscordProblem::BadToken),
            DISALLOWED_GATEWAY_INTENTS => return End::Refused(DiscordProblem::NoMessageContent),
            // No owner can mend 4010 to 4013, and a bot that stopped would be restarted, to
            // identify again with no pause. Staying up keeps the pauses.
            NOT_AUTHENTICATED | INVALID_SEQUENCE | SESSION_TIMEOUT | 4010..=4013 => {
                *self.session = None
            }
            _ => {}
        }
        End::Lost(format!("close code {code}"))
    }

    async fn send_heartbeat(&mut self) -> anyhow::Result<()> {
        let last_event = self.session.as_ref().map(|session| session.last_event);
        self.socket.send(Opcode::Heartbeat, json!(last_event)).await
    }

    async fn move_to(&mut self, channel: Option<ChannelId>) -> anyhow::Result<()> {
        let state = json!({
            "guild_id": self.discord.server().id.to_string(),
            "channel_id": channel.map(|id| id.to_string()),
            "self_mute": false,
            "self_deaf": false,
        });
        self.socket.send(Opcode::VoiceStateUpdate, state).await
    }
}
