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

use super::screen::{Audience, Form, Screen};
use crate::{
    chat::Member,
    discord::{
        convert,
        rest::{Payload, Rest},
    },
    util::{GuildId, Secret},
};

/// Discord waits three seconds for the first response.
const ACKNOWLEDGE_AFTER: Duration = Duration::from_secs(1);

/// Callback types: <https://discord.com/developers/docs/interactions/receiving-and-responding>.
const NEW_MESSAGE: u8 = 4;
const DEFERRED_MESSAGE: u8 = 5;
const DEFERRED_UPDATE: u8 = 6;
const UPDATE: u8 = 7;
const FORM: u8 = 9;

pub struct Invocation<'a> {
    pub server: Option<GuildId>,
    #[cfg(feature = "voice")]
    pub channel: crate::util::ChannelId,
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
    /// `member` is the value of its one option, if it has one.
    Command {
        name: String,
        member: Option<Member>,
    },
    Click {
        id: String,
    },
    /// Each field's id and text.
    Form {
        id: String,
        fields: Vec<(String, String)>,
    },
}

impl<'a> Invocation<'a> {
    pub fn new(rest: &'a Rest, interaction: Interaction) -> Option<Self> {
        let (id, application, token) =
            (interaction.id(), interaction.application_id(), Secret::new(interaction.token()));
        #[cfg(feature = "voice")]
        let channel =
            interaction.as_command().map(|it| convert::id(it.channel_id)).unwrap_or_default();
        let (server, user, member, input) = match interaction {
            Interaction::Command(it) => (
                it.guild_id,
                it.user,
                it.member.map(|member| *member),
                Input::Command { member: chosen_member(&it.data.resolved), name: it.data.name },
            ),
            Interaction::Component(it) => {
                (it.guild_id, it.user, it.member, Input::Click { id: it.data.custom_id })
            }
            Interaction::Modal(it) => {
                let components = it.data.components.into_iter().flat_map(|row| row.components);
                let fields = components.filter_map(|component| match component {
                    api::ActionRowComponent::InputText(field) => {
                        Some((field.custom_id, field.value.unwrap_or_default()))
                    }
                    _ => None,
                });
                (
                    it.guild_id,
                    it.user,
                    it.member,
                    Input::Form { id: it.data.custom_id, fields: fields.collect() },
                )
            }
            _ => return None,
        };
        Some(Self {
            #[cfg(feature = "voice")]
            channel,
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

    /// As a new message, unless Discord has been told to wait for one.
    pub async fn show(&self, screen: Screen) -> anyhow::Result<()> {
        self.send(NEW_MESSAGE, screen).await
    }

    async fn send(&self, kind: u8, screen: Screen) -> anyhow::Result<()> {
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
        if kind == NEW_MESSAGE {
            data["flags"] = audience.flags().into();
        }
        self.respond(kind, data, payload).await
    }

    /// It has to be the first response.
    pub async fn ask(&self, form: &Form) -> anyhow::Result<()> {
        self.respond(FORM, form.to_json(), Payload::default()).await
    }

    /// For work that may be slow: if it is, Discord is first told to wait. After a click or a form,
    /// the result takes the place of the screen that they came from.
    pub async fn show_when_ready(
        &self,
        audience: Audience,
        work: impl Future<Output = anyhow::Result<Screen>>,
    ) -> anyhow::Result<()> {
        let (at_once, later, data) = match self.input {
            Input::Command { .. } => {
                (NEW_MESSAGE, DEFERRED_MESSAGE, json!({"flags": audience.flags()}))
            }
            _ => (UPDATE, DEFERRED_UPDATE, json!({})),
        };
        let mut work = std::pin::pin!(work);
        if let Ok(screen) = time::timeout(ACKNOWLEDGE_AFTER, &mut work).await {
            return self.send(at_once, screen?).await;
        }
        let acknowledge = self.respond(later, data, Payload::default());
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

fn chosen_member(resolved: &api::CommandDataResolved) -> Option<Member> {
    let user = resolved.users.values().next()?;
    Some(convert::member(user, resolved.members.get(&user.id).map(|member| &member.nick)))
}

/// For the log, so it holds nothing that a member typed.
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command { name, .. } => write!(f, "/{name}"),
            Self::Click { id } | Self::Form { id, .. } => write!(f, "{id:?}"),
        }
    }
}
