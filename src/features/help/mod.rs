//! `/aide`, which is always on: what this bot does, where members' words go, and forgetting a member.

mod abilities;
mod forgetting;
mod privacy;

use async_trait::async_trait;
use forgetting::MemberData;

use super::{
    BuildContext, Command, CommandContext, CommandSpec, Feature, Parts, Recipient, Reply, reminders,
};
use crate::{
    chat::{
        Input, Invocation, SlashCommand,
        screen::{Button, Screen, Style},
    },
    config::{Reader, Settings},
    locale::{Language, text},
    storage::FileError,
};

/// No button names a member: each acts for whoever clicks it.
const ABILITIES: &str = "help:abilities";
const PRIVACY: &str = "help:privacy";
const ASK_TO_FORGET: &str = "help:ask";
const FORGET: &str = "help:forget";

struct Help;

struct HelpCommand {
    /// Besides the model's provider.
    recipients: Vec<Recipient>,
    settings: Settings,
    data: MemberData,
}

pub fn read(_: &mut Reader, _: &Settings) -> Option<Box<dyn Feature>> {
    Some(Box::new(Help))
}

impl Feature for Help {
    fn build(&self, context: &BuildContext) -> Result<Parts, FileError> {
        Ok(Parts::default().command(HelpCommand {
            recipients: context.features.iter().flat_map(|feature| feature.recipients()).collect(),
            settings: context.settings.clone(),
            data: MemberData {
                memory: context.shared_memory.clone(),
                memory_settings: context.settings.stored_memory.clone(),
                reminders: reminders::stored(context),
                ledger: context.ledger.clone(),
            },
        }))
    }
}

#[async_trait]
impl Command for HelpCommand {
    fn spec(&self) -> CommandSpec {
        let slash = SlashCommand::new("aide", "help-name", "help-description");
        CommandSpec { id_prefix: Some("help:"), ..CommandSpec::for_everyone(slash) }
    }

    async fn run(
        &self,
        invocation: &Invocation,
        context: &CommandContext,
    ) -> anyhow::Result<Reply> {
        let language = context.language;
        let agent = context.agent.get();
        let clicked = match &invocation.input {
            Input::Click { id } => id.as_str(),
            _ => ABILITIES,
        };
        let screen = match clicked {
            PRIVACY => Screen {
                buttons: vec![
                    button(ABILITIES, "button-back", Style::Plain, language),
                    button(ASK_TO_FORGET, "button-forget", Style::Danger, language),
                ],
                ..privacy::screen(&agent, &self.settings, &self.recipients)
            },
            ASK_TO_FORGET => Screen {
                buttons: vec![
                    button(FORGET, "button-confirm", Style::Danger, language),
                    button(PRIVACY, "button-cancel", Style::Plain, language),
                ],
                ..Screen::private(text!(language, "forget-confirm"))
            },
            FORGET => self.forget(invocation, context).await?,
            _ => Screen {
                buttons: vec![button(PRIVACY, "button-privacy", Style::Main, language)],
                ..abilities::screen(&agent, &context.commands, invocation.is_admin)
            },
        };
        Ok(screen.into())
    }
}

impl HelpCommand {
    async fn forget(
        &self,
        invocation: &Invocation,
        context: &CommandContext,
    ) -> anyhow::Result<Screen> {
        let language = context.language;
        let remains = self.data.forget(&invocation.member, context).await?;
        if remains.is_unfinished {
            return Ok(Screen {
                buttons: vec![button(FORGET, "button-try-again", Style::Danger, language)],
                ..Screen::private(text!(language, "forget-unfinished"))
            });
        }
        let mut lines = vec![text!(language, "forget-done")];
        if remains.lines > 0 {
            lines.push(text!(language, "forget-lines-left", lines = remains.lines));
        }
        if remains.has_shared_name {
            lines.push(text!(language, "memory-remains-shared-name"));
        }
        Ok(Screen::private(lines.join("\n")))
    }
}

fn button(id: &str, key: &str, style: Style, language: Language) -> Button {
    Button { id: id.to_owned(), label: text!(language, key), style }
}
