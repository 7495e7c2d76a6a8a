//! The connection on which events come, kept open without ever putting the token at risk.
//!
//! It speaks the protocol with serenity's vocabulary but not through serenity's shard runner, which
//! hands over no raw event, never resumes at the address that it is given, and spins after close
//! code 4003.

mod connection;
mod identify_limit;
mod socket;
mod status;

use std::{sync::Arc, time::Duration};

use connection::{Connection, End, Session};
use identify_limit::IdentifyHistory;
use serde_json::Value;
use socket::Socket;
use tokio::{sync::mpsc, time, time::Instant};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use tracing::warn;

use super::{Discord, DiscordProblem};
use crate::{locale::Language, util::Backoff};

const EVENTS_BUFFERED: usize = 256;
const RECONNECTIONS: Backoff = Backoff::new(Duration::from_millis(100), Duration::from_secs(60));
/// After a connection that has lasted this long, the pauses between tries start short again.
const STEADY_AFTER: Duration = Duration::from_secs(60);
const RESUMES_TRIED: usize = 3;
const CLOSE_DEADLINE: Duration = Duration::from_secs(1);

/// The task that holds the connection. Dropping it closes the connection.
pub struct Gateway {
    events: mpsc::Receiver<Event>,
    task: AbortOnDropHandle<Result<(), DiscordProblem>>,
    close: CancellationToken,
}

/// Something that happened, as Discord names and describes it.
pub struct Event {
    pub name: String,
    pub data: Value,
}

/// What lasts from one connection to the next.
struct Connector {
    discord: Arc<Discord>,
    events: mpsc::Sender<Event>,
    close: CancellationToken,
    session: Option<Session>,
    identifies: IdentifyHistory,
    failed_resumes: usize,
}

impl Gateway {
    pub fn open(discord: Arc<Discord>) -> Self {
        let (sender, events) = mpsc::channel(EVENTS_BUFFERED);
        let close = CancellationToken::new();
        let connector = Connector {
            discord,
            events: sender,
            close: close.clone(),
            session: None,
            identifies: IdentifyHistory::default(),
            failed_resumes: 0,
        };
        Self { events, task: AbortOnDropHandle::new(tokio::spawn(connector.run())), close }
    }

    /// After an error, there is nothing more to ask for.
    pub async fn next(&mut self) -> Result<Event, DiscordProblem> {
        if let Some(event) = self.events.recv().await {
            return Ok(event);
        }
        match (&mut self.task).await {
            Ok(Err(problem)) => Err(problem),
            _ => Err(DiscordProblem::Other("the gateway stopped".to_owned())),
        }
    }

    /// Ends the session, so that the bot shows as offline at once.
    pub async fn close(self) {
        self.close.cancel();
        drop(self.events);
        let _ = time::timeout(CLOSE_DEADLINE, self.task).await;
    }
}

/// Connects as far as Discord's greeting, which does not count as an identify.
pub async fn probe(url: &str) -> anyhow::Result<()> {
    Socket::open(url).await?.close().await;
    Ok(())
}

impl Connector {
    async fn run(mut self) -> Result<(), DiscordProblem> {
        let mut pauses = RECONNECTIONS;
        loop {
            let started = Instant::now();
            let end = self.connect_once().await;
            self.discord.link.send_modify(|link| link.gateway = false);
            match end {
                End::Closed => return Ok(()),
                End::Refused(problem) => return Err(problem),
                End::Lost(cause) => {
                    warn!("the connection to Discord is lost ({cause}); opening another")
                }
            }
            if started.elapsed() > STEADY_AFTER {
                pauses = RECONNECTIONS;
            }
            time::sleep(pauses.pause()).await;
        }
    }

    async fn connect_once(&mut self) -> End {
        if self.failed_resumes >= RESUMES_TRIED {
            self.session = None;
            self.failed_resumes = 0;
        }
        let url = match &self.session {
            Some(session) => session.url.clone(),
            None => match self.wait_to_identify().await {
                Ok(url) => url,
                Err(DiscordProblem::BadToken) => return End::Refused(DiscordProblem::BadToken),
                Err(problem) => return End::Lost(problem.explain(Language::English)),
            },
        };
        let is_resuming = self.session.is_some();
        let end = self.talk(&url).await;
        let has_worked = self.discord.link.borrow().gateway;
        self.failed_resumes = if is_resuming && !has_worked { self.failed_resumes + 1 } else { 0 };
        end
    }

    async fn talk(&mut self, url: &str) -> End {
        let socket = match Socket::open(url).await {
            Ok(socket) => socket,
            Err(cause) => return End::Lost(format!("{cause:#}")),
        };
        if self.session.is_none() {
            self.identifies.record(Instant::now());
        }
        let connection = Connection {
            socket,
            url,
            discord: &self.discord,
            session: &mut self.session,
            events: &self.events,
        };
        connection.run(&self.close).await
    }

    /// Returns the address to identify at, once that is safe.
    async fn wait_to_identify(&mut self) -> Result<String, DiscordProblem> {
        time::sleep(self.identifies.wait(Instant::now())).await;
        loop {
            let gateway = self.discord.gateway_info().await?;
            let Some(wait) = gateway.wait_for_reset() else { return Ok(gateway.url) };
            warn!(
                "Discord allows few more connections today; waiting {wait:.0?} for its count to start again"
            );
            time::sleep(wait).await;
        }
    }
}
