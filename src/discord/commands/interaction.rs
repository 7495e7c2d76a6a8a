//! One interaction, and the calls that answer it.

use std::sync::atomic::{AtomicBool, Ordering};

use reqwest::Method;
use serde::de::IgnoredAny;
use serde_json::json;
use serenity::all as api;

use super::payloads;
use crate::{
    chat::{
        Input, Invocation, Member,
        screen::{Audience, Screen},
    },
    discord::{
        convert,
        rest::{Payload, Rest},
    },
    features::Reply,
    util::{GuildId, Secret},
};

/// Callback types: <https://discord.com/developers/docs/interactions/receiving-and-responding>.
const NEW_MESSAGE: u8 = 4;
const DEFERRED_MESSAGE: u8 = 5;
const DEFERRED_UPDATE: u8 = 6;
const UPDATE: u8 = 7;
const FORM: u8 = 9;

/// What is needed to answer one use of a command, a button or a form.
pub struct Interaction<'a> {
    pub server: Option<GuildId>,
    rest: &'a Rest,
    id: api::InteractionId,
    application: api::ApplicationId,
    token: Secret,
    /// Whether it comes from a screen, which the answer then replaces.
    is_from_screen: bool,
    is_acknowledged: AtomicBool,
}

impl<'a> Interaction<'a> {
    pub fn read(rest: &'a Rest, event: api::Interaction) -> Option<(Self, Invocation)> {
        let id = event.id();
        let application = event.application_id();
        let token = Secret::new(event.token());
        let (server, channel, user, member, input) = match event {
            api::Interaction::Command(it) => (
                it.guild_id,
                it.channel_id,
                it.user,
                it.member.map(|member| *member),
                Input::Command { member: chosen_member(&it.data.resolved), name: it.data.name },
            ),
            api::Interaction::Component(it) => (
                it.guild_id,
                it.channel_id,
                it.user,
                it.member,
                Input::Click { id: it.data.custom_id },
            ),
            api::Interaction::Modal(it) => {
                (it.guild_id, it.channel_id, it.user, it.member, form(it.data))
            }
            _ => return None,
        };
        let interaction = Self {
            server: server.map(convert::id),
            rest,
            id,
            application,
            token,
            is_from_screen: !matches!(input, Input::Command { .. }),
            is_acknowledged: AtomicBool::new(false),
        };
        let invocation = Invocation {
            channel: convert::id(channel),
            member: convert::member(&user, member.as_ref().map(|member| &member.nick)),
            is_admin: member
                .and_then(|member| member.permissions)
                .is_some_and(api::Permissions::administrator),
            input,
        };
        Some((interaction, invocation))
    }

    /// Tells Discord that the reply will come later.
    pub async fn acknowledge(&self, audience: Audience) -> anyhow::Result<()> {
        if self.is_from_screen {
            return self.respond(DEFERRED_UPDATE, Payload::json(json!({}))).await;
        }
        self.respond(DEFERRED_MESSAGE, Payload::json(json!({"flags": payloads::flags(audience)})))
            .await
    }

    pub async fn reply(&self, reply: Reply) -> anyhow::Result<()> {
        match reply {
            Reply::Form(form) => self.respond(FORM, payloads::form(&form)).await,
            Reply::Screen(screen) => self.show(screen, self.is_from_screen).await,
            Reply::Notice(text) => self.show(Screen::private(text), false).await,
        }
    }

    async fn show(&self, screen: Screen, replaces_screen: bool) -> anyhow::Result<()> {
        let flags = payloads::flags(screen.audience);
        let mut payload = payloads::screen(screen);
        if self.is_acknowledged.load(Ordering::Relaxed) {
            let path = format!(
                "/webhooks/{}/{}/messages/@original",
                self.application,
                self.token.expose()
            );
            self.rest.call::<IgnoredAny>(Method::PATCH, &path, &payload).await?;
            return Ok(());
        }
        if replaces_screen {
            return self.respond(UPDATE, payload).await;
        }
        // Only the first response may set them.
        if let Some(json) = &mut payload.json {
            json["flags"] = flags.into();
        }
        self.respond(NEW_MESSAGE, payload).await
    }

    async fn respond(&self, kind: u8, data: Payload) -> anyhow::Result<()> {
        let payload =
            Payload { json: Some(json!({"type": kind, "data": data.json})), files: data.files };
        let path = format!("/interactions/{}/{}/callback", self.id, self.token.expose());
        self.rest.call::<IgnoredAny>(Method::POST, &path, &payload).await?;
        self.is_acknowledged.store(true, Ordering::Relaxed);
        Ok(())
    }
}

fn form(data: api::ModalInteractionData) -> Input {
    let mut fields = Vec::new();
    for component in data.components.into_iter().flat_map(|row| row.components) {
        if let api::ActionRowComponent::InputText(field) = component {
            fields.push((field.custom_id, field.value.unwrap_or_default()));
        }
    }
    Input::Form { id: data.custom_id, fields }
}

fn chosen_member(resolved: &api::CommandDataResolved) -> Option<Member> {
    let user = resolved.users.values().next()?;
    Some(convert::member(user, resolved.members.get(&user.id).map(|member| &member.nick)))
}
