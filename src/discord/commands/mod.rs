//! Slash commands: what is registered with Discord, and who answers each one.

mod costs;
mod invocation;
mod memory;
mod registration;
mod reset;
mod screen;
mod skills;
mod skip;
#[cfg(feature = "voice")]
pub(super) mod voice;
mod x;

use std::{panic::AssertUnwindSafe, path::PathBuf, sync::Arc};

use futures::FutureExt;
use serenity::all as api;
use tokio::sync::mpsc;
use tracing::{error, warn};

use super::Discord;
use crate::{
    chat::{ChatReader, Trigger},
    locale::{Language, text},
    memory::Availability,
    presence::Presence,
    spending::Ledger,
    tools::{
        skills::Skills,
        x::{self as drafts, Drafts},
    },
};
use invocation::{Input, Invocation};
use screen::Screen;

pub struct Commands {
    pub discord: Arc<Discord>,
    pub language: Language,
    pub ledger: Ledger,
    pub memory: Availability,
    pub presence: Option<Presence>,
    pub skills: Option<Arc<Skills>>,
    #[cfg(feature = "voice")]
    pub voice: Option<crate::voice::Voice>,
    pub drafts: Option<Arc<Drafts>>,
    pub triggers: mpsc::Sender<Trigger>,
    pub hash_file: PathBuf,
}

impl Commands {
    pub const HASH_FILE: &str = "slash_commands.sha256";

    pub(super) fn joins_voice_channels(&self) -> bool {
        #[cfg(feature = "voice")]
        return self.voice.is_some();
        #[cfg(not(feature = "voice"))]
        return false;
    }

    /// Whatever goes wrong, the member reads a sentence rather than Discord's own error.
    pub(super) async fn handle(self: Arc<Self>, interaction: api::Interaction) {
        let Some(invocation) = Invocation::new(&self.discord.rest, interaction) else { return };
        match AssertUnwindSafe(self.answer(&invocation)).catch_unwind().await {
            Ok(Ok(())) => return,
            Ok(Err(cause)) => {
                error!("a command of member {} failed: {cause:#}", invocation.member.id)
            }
            Err(_) => error!("a command of member {} panicked", invocation.member.id),
        }
        let _ = invocation.show(self.private("command-failed")).await;
    }

    async fn answer(&self, invocation: &Invocation<'_>) -> anyhow::Result<()> {
        if invocation.server != Some(self.discord.server().id) {
            return invocation.show(self.private("command-other-server")).await;
        }
        let name = match &invocation.input {
            Input::Command { name, .. } => name.as_str(),
            Input::Click { id } if id.starts_with(skills::BUTTON_PREFIX) => skills::NAME,
            #[cfg(feature = "voice")]
            Input::Click { id } if id.starts_with(voice::BUTTON_PREFIX) => voice::NAME,
            Input::Click { id } if id.starts_with(drafts::BUTTON_PREFIX) => drafts::BUTTON_PREFIX,
            Input::Click { .. } | Input::Form { .. } => memory::NAME,
        };
        match name {
            // They check rights themselves, since those depend on whose memory it is.
            memory::NAME | memory::SERVER_NAME => memory::run(self, invocation).await,
            #[cfg(feature = "voice")]
            voice::NAME => voice::run(self, invocation).await,
            _ if !invocation.is_admin => self.refuse(invocation).await,
            drafts::BUTTON_PREFIX => x::run(self, invocation).await,
            costs::NAME => costs::run(self, invocation).await,
            reset::NAME => reset::run(self, invocation).await,
            skills::NAME => skills::run(self, invocation).await,
            skip::NAME => skip::run(self, invocation).await,
            _ => invocation.show(self.private("command-unknown")).await,
        }
    }

    /// A server can open any command to anyone, so the bot checks for itself.
    async fn refuse(&self, invocation: &Invocation<'_>) -> anyhow::Result<()> {
        warn!(
            "member {} is not an administrator, and was refused {}",
            invocation.member.id, invocation.input
        );
        invocation.show(self.private("command-admins-only")).await
    }

    fn private(&self, key: &str) -> Screen {
        Screen::private(text!(self.language, key))
    }
}
