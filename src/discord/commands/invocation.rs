//! One use of a command, and the ways to answer it in time.

use std::{
    fmt,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use reqwest::Method;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use serenity::all::{self as api, Interaction};
use tokio::time;

use super::screen::{Audience, Screen};
use crate::{
    chat::Member,
    discord::{
        convert,
        rest::{Payload, Rest},
    },
    values::{GuildId, Secret},
};

/// Discord waits three seconds for the first response.
const ACKNOWLEDGE_AFTER: Duration = Duration::from_secs(1);

/// Callback types: <https://discord.com/developers/docs/interactions/receiving-and-responding>.
const NEW_MESSAGE: u8 = 4;
const DEFERRED_MESSAGE: u8 = 5;

pub struct Invocation<'a> {
    pub server: Option<GuildId>,
    pub member: Member,
    pub is_admin: bool,
    pub input: Input,
    rest: &'a Rest,
    id: api::InteractionId,
    application: api::ApplicationId,
    token: Secret,
    acknowledged: AtomicBool,
}

pub enum Input {
    Command { name: String },
}

impl<'a> Invocation<'a> {
    pub fn new(rest: &'a Rest, interaction: Interaction) -> Option<Self> {
        let (id, application, token) =
            (interaction.id(), interaction.application_id(), Secret::new(interaction.token()));
        let (server, user, member, input) = match interaction {
            Interaction::Command(it) => (
                it.guild_id,
                it.user,
                it.member.map(|member| *member),
                Input::Command { name: it.data.name },
            ),
            _ => return None,
        };
        Some(Self {
            server: server.map(convert::id),
            member: convert::member(&user, member.as_ref().map(|member| &member.nick)),
            is_admin: member
                .and_then(|member| member.permissions)
                .is_some_and(api::Permissions::administrator),
            input,
            rest,
            id,
            application,
            token,
            acknowledged: AtomicBool::new(false),
        })
    }

    pub async fn show(&self, screen: Screen) -> anyhow::Result<()> {
        let audience = screen.audience;
        let mut payload = screen.into_payload();
        if self.acknowledged.load(Ordering::Relaxed) {
            let path = format!(
                "/webhooks/{}/{}/messages/@original",
                self.application,
                self.token.expose()
            );
            self.rest.call::<IgnoredAny>(Method::PATCH, &path, &payload).await?;
            return Ok(());
        }
        let mut data = payload.json.take().unwrap_or_default();
        data["flags"] = audience.flags().into();
        self.respond(NEW_MESSAGE, data, payload).await
    }

    /// For work that may be slow: if it is, Discord is first told to wait.
    pub async fn show_when_ready(
        &self,
        audience: Audience,
        work: impl Future<Output = anyhow::Result<Screen>>,
    ) -> anyhow::Result<()> {
        let mut work = std::pin::pin!(work);
        if let Ok(screen) = time::timeout(ACKNOWLEDGE_AFTER, &mut work).await {
            return self.show(screen?).await;
        }
        let acknowledge =
            self.respond(DEFERRED_MESSAGE, json!({"flags": audience.flags()}), Payload::default());
        let (acknowledged, screen) = tokio::join!(acknowledge, work);
        acknowledged?;
        self.show(screen?).await
    }

    async fn respond(&self, kind: u8, data: Value, mut payload: Payload) -> anyhow::Result<()> {
        payload.json = Some(json!({"type": kind, "data": data}));
        let path = format!("/interactions/{}/{}/callback", self.id, self.token.expose());
        self.rest.call::<IgnoredAny>(Method::POST, &path, &payload).await?;
        self.acknowledged.store(true, Ordering::Relaxed);
        Ok(())
    }
}

/// For the log, so it holds nothing that a member typed.
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command { name, .. } => write!(f, "/{name}"),
        }
    }
}
