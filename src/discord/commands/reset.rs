//! `/reset`: forgets the dedicated channel's history, from whichever channel it is run.

use tokio::sync::oneshot;
use tracing::info;

use super::{Commands, Invocation, Screen, screen::Audience};
use crate::{chat::Trigger, locale::text};

pub const NAME: &str = "reset";

pub async fn run(commands: &Commands, invocation: &Invocation<'_>) -> anyhow::Result<()> {
    let reset = async {
        let (done, confirmation) = oneshot::channel();
        commands.triggers.send(Trigger::Reset(done)).await?;
        confirmation.await?;
        info!("member {} reset the history", invocation.member.id);
        Ok(Screen::public(text!(commands.language, "reset-done")))
    };
    invocation.show_when_ready(Audience::Channel, reset).await
}
