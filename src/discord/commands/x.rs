//! The Publish and Discard buttons of a draft for X.

use tracing::{info, warn};

use super::{
    Commands, Input, Invocation, Screen,
    screen::{Audience, Button, Style},
};
use crate::{locale::text, services::x::Failure};

pub async fn run(commands: &Commands, invocation: &Invocation<'_>) -> anyhow::Result<()> {
    let (Some(drafts), Input::Click { id }) = (&commands.drafts, &invocation.input) else {
        return invocation.show(commands.private("command-unknown")).await;
    };
    let Some((draft, publishes)) = drafts.take(id) else {
        return invocation.show(commands.private("draft-gone")).await;
    };
    let (language, post) = (commands.language, drafts.as_post(&draft));
    let decide = async {
        let outcome = if publishes {
            Some(
                drafts
                    .publish(&draft)
                    .await
                    .inspect_err(|failure| warn!("a post for X failed: {failure}")),
            )
        } else {
            drafts.discard().await;
            None
        };
        let (result, is_still_open) = match outcome {
            None => (text!(language, "draft-discarded"), false),
            Some(Ok(id)) => {
                info!("administrator {} published post {id} on X", invocation.member.id);
                (
                    text!(
                        language,
                        "draft-published",
                        link = format!("<https://x.com/i/status/{id}>")
                    ),
                    false,
                )
            }
            Some(Err(Failure::MayHaveGoneThrough(_))) => {
                (text!(language, "draft-uncertain"), false)
            }
            Some(Err(Failure::Budget(_))) => (text!(language, "draft-budget"), true),
            Some(Err(Failure::Refused(status, _))) => {
                (text!(language, "draft-refused", status = status), true)
            }
            Some(Err(Failure::NotSent(_))) => (text!(language, "draft-not-sent"), true),
        };
        let buttons = post.choices.iter().filter(|_| is_still_open);
        Ok(Screen {
            buttons: buttons
                .map(|(id, label)| Button {
                    id: id.clone(),
                    label: label.clone(),
                    style: Style::Plain,
                })
                .collect(),
            files: post.pictures.iter().map(|it| (it.name.clone(), it.bytes())).collect(),
            ..Screen::public(format!("{}\n{result}", post.text))
        })
    };
    invocation.show_when_ready(Audience::Channel, decide).await
}
