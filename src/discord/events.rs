//! Follows the gateway, and turns its events into triggers.

use std::{path::PathBuf, sync::Arc};

use serenity::all::{self as api, Event};
use tokio::{sync::mpsc, task::JoinSet, time};
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::{
    Commands, Discord, DiscordProblem, convert, convert::id, gateway::Gateway,
    permissions::check_permissions, snapshot, start::HomeChannel,
};
use crate::{
    chat::{
        ChatError, ChatReader, ChatWriter, Post, Server, Trigger, VoiceLink, markup::escape_name,
    },
    locale::text,
    util::{Backoff, Current, Secret},
};

const INTERACTIONS_AT_ONCE: usize = 64;
const ANNOUNCEMENT_TRIES: usize = 5;

pub struct Listener {
    discord: Arc<Discord>,
    commands: Current<Commands>,
    home: HomeChannel,
    hash_file: PathBuf,
    triggers: mpsc::Sender<Trigger>,
    /// Known from the first event of each session.
    identity: Option<(api::User, api::ApplicationId)>,
    has_arrived: bool,
    tasks: JoinSet<()>,
}

impl Listener {
    pub fn new(
        discord: Arc<Discord>,
        commands: Current<Commands>,
        home: HomeChannel,
        hash_file: PathBuf,
        triggers: mpsc::Sender<Trigger>,
    ) -> Self {
        Self {
            discord,
            commands,
            home,
            hash_file,
            triggers,
            identity: None,
            has_arrived: false,
            tasks: JoinSet::new(),
        }
    }

    /// Connects, and listens until `disconnect` is cancelled or Discord refuses the bot.
    pub async fn run(mut self, disconnect: &CancellationToken) -> Result<(), DiscordProblem> {
        let mut gateway =
            Gateway::open(&self.discord, self.home.gateway_url.clone(), self.home.server)?;
        while let Some(event) = disconnect.run_until_cancelled(gateway.next()).await {
            while self.tasks.try_join_next().is_some() {}
            if let Some(trigger) = self.handle(event?)? {
                if let Trigger::Connected | Trigger::Interrupted = trigger {
                    self.discord
                        .link
                        .send_modify(|link| link.server = matches!(trigger, Trigger::Connected));
                }
                disconnect.run_until_cancelled(self.triggers.send(trigger)).await;
            }
        }
        gateway.close().await;
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<Option<Trigger>, DiscordProblem> {
        let home = api::GuildId::new(self.home.server.get());
        follow_voice(&self.discord.voice_link, &event, &self.discord.server());
        let deleted = |channel, ids: Vec<api::MessageId>| Trigger::Deleted {
            channel: id(channel),
            ids: ids.into_iter().map(id).collect(),
        };
        Ok(match event {
            Event::Ready(event) => {
                self.identity = Some((event.ready.user.into(), event.ready.application.id));
                Some(Trigger::Interrupted)
            }
            Event::GuildCreate(event) if event.guild.id == home => self.arrive(&event.guild)?,
            Event::GuildCreate(event) => {
                warn!(
                    "the bot is also on the server {:?} ({}), which it ignores",
                    event.guild.name, event.guild.id
                );
                None
            }
            Event::GuildDelete(event) if event.guild.id == home => {
                warn!(
                    "the server is unavailable, or the bot was removed from it; waiting for its return"
                );
                Some(Trigger::Interrupted)
            }
            Event::MessageCreate(event) if event.message.guild_id == Some(home) => {
                Some(Trigger::Message(Box::new(
                    self.discord.with_nicknames(convert::message(&event.message)),
                )))
            }
            Event::MessageUpdate(event)
                if event.guild_id == Some(home)
                    && event.content.is_some()
                    && event.author.is_some() =>
            {
                let mut message = api::Message::default();
                event.apply_to_message(&mut message);
                Some(Trigger::Edited(Box::new(
                    self.discord.with_nicknames(convert::message(&message)),
                )))
            }
            Event::MessageDelete(event) if event.guild_id == Some(home) => {
                Some(deleted(event.channel_id, vec![event.message_id]))
            }
            Event::MessageDeleteBulk(event) if event.guild_id == Some(home) => {
                Some(deleted(event.channel_id, event.ids))
            }
            Event::InteractionCreate(event) if self.tasks.len() < INTERACTIONS_AT_ONCE => {
                self.tasks.spawn(
                    self.commands.get().handle(Arc::clone(&self.discord), event.interaction),
                );
                None
            }
            Event::Unknown(event)
                if event.kind.starts_with("MESSAGE_") || event.kind == "GUILD_CREATE" =>
            {
                // A server that is down is announced in a shape that serenity does not read.
                warn!("a {} event could not be read; the server may be unavailable", event.kind);
                None
            }
            other => {
                self.discord.update_server(|server| snapshot::follow(server, other, home));
                None
            }
        })
    }

    fn arrive(&mut self, guild: &api::Guild) -> Result<Option<Trigger>, DiscordProblem> {
        let Some((bot, application)) = &self.identity else { return Ok(None) };
        let mut server = convert::server(guild, bot);
        server.channels.entry(self.home.channel).or_insert_with(|| self.home.details.clone());
        if !self.has_arrived {
            check_permissions(&server, self.home.channel)?;
        }
        info!("connected to {:?} as {}", guild.name, server.bot.label());
        self.discord.update_server(|current| *current = server);
        if !std::mem::replace(&mut self.has_arrived, true) {
            self.tasks.spawn(self.commands.get().register(
                Arc::clone(&self.discord),
                *application,
                self.hash_file.clone(),
            ));
            self.tasks.spawn(self.announce());
        }
        Ok(Some(Trigger::Connected))
    }

    fn announce(&self) -> impl Future<Output = ()> + use<> {
        let (discord, channel) = (Arc::clone(&self.discord), self.home.channel);
        let name = escape_name(discord.server().bot.display_name());
        let post = Post::text(text!(
            self.commands.get().context.language,
            "arrival",
            name = name,
            version = env!("CARGO_PKG_VERSION")
        ));
        async move {
            let (nonce, mut backoff) = (rand::random::<u64>().to_string(), Backoff::short());
            for _ in 0..ANNOUNCEMENT_TRIES {
                match discord.post(channel, &post, &nonce).await {
                    Ok(_) => return,
                    Err(ChatError::Unavailable(_)) => time::sleep(backoff.pause()).await,
                    Err(_) => break,
                }
            }
            warn!("the bot's arrival could not be announced in channel {channel}");
        }
    }
}

/// Passes on what Discord says of the bot's own place in voice.
fn follow_voice(link: &VoiceLink, event: &Event, server: &Server) {
    match event {
        Event::VoiceStateUpdate(event)
            if id(event.voice_state.user_id) == server.bot.id
                && event.voice_state.guild_id.map(id) == Some(server.id) =>
        {
            link.credentials.send_modify(|credentials| {
                credentials.channel = event.voice_state.channel_id.map(id);
                credentials.session = Some(event.voice_state.session_id.clone());
            });
        }
        Event::VoiceServerUpdate(event) if event.guild_id.map(id) == Some(server.id) => {
            let address =
                event.endpoint.clone().map(|endpoint| (endpoint, Secret::new(&event.token)));
            link.credentials.send_modify(|credentials| credentials.server = address);
        }
        _ => {}
    }
}
