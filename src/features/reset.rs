//! `/reset`: forgets the history of the dedicated channel that it is run in, or else of the main one.

use async_trait::async_trait;
use tokio::sync::oneshot;
use tracing::info;

use super::{BuildContext, Command, CommandContext, CommandSpec, Feature, Parts, Reply};
use crate::{
    chat::{
        Invocation, SlashCommand, Trigger,
        screen::{Audience, Screen},
    },
    config::{Reader, Settings},
    locale::text,
    storage::FileError,
};

struct Reset;

pub fn read(_: &mut Reader, _: &Settings) -> Option<Box<dyn Feature>> {
    Some(Box::new(Reset))
}

impl Feature for Reset {
    fn build(&self, _: &BuildContext) -> Result<Parts, FileError> {
        Ok(Parts::default().command(ResetCommand))
    }
}

struct ResetCommand;

#[async_trait]
impl Command for ResetCommand {
    fn spec(&self) -> CommandSpec {
        let slash = SlashCommand::new("reset", "reset-name", "reset-description");
        CommandSpec { audience: Audience::Channel, ..CommandSpec::for_administrators(slash) }
    }

    async fn run(
        &self,
        invocation: &Invocation,
        context: &CommandContext,
    ) -> anyhow::Result<Reply> {
        let settings = &context.agent.get().settings;
        let channel = if settings.is_dedicated(invocation.channel) {
            invocation.channel
        } else {
            settings.home
        };
        let (done, confirmation) = oneshot::channel();
        context.triggers.send(Trigger::Reset(channel, done)).await?;
        confirmation.await?;
        info!("member {} reset the history of channel {channel}", invocation.member.id);
        Ok(Screen::public(text!(context.language, "reset-done")).into())
    }
}
