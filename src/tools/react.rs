//! `react`, and `stay_silent`, which can leave a reaction in place of words.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Effect, Outcome, Output, Place, Spec, Tool, as_text, required_text, string};
use crate::{chat::markup::emojis_by_name, util::MessageId};

pub struct React;

pub struct StaySilent;

#[async_trait]
impl Tool for React {
    fn spec(&self) -> Spec {
        let description = "Adds a reaction: a Unicode emoji or a server emoji's name. message: an id in this channel; by default, the one you are answering.";
        Spec::new("react", description, &["emoji"], json!({"emoji": string(), "message": string()}))
            .calls(5)
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        let message =
            as_text(&input["message"]).map(|id| id.rsplit('/').next().unwrap_or_default().parse());
        let message = message.transpose().map_err(|_| "`message` must be a message's id.")?;
        Ok(Output::from("Done.").with(reaction(
            &required_text(input, "emoji", 100)?,
            message,
            place,
        )?))
    }
}

#[async_trait]
impl Tool for StaySilent {
    fn spec(&self) -> Spec {
        let description = "Posts nothing, when nobody addressed you and you have nothing to add. reaction: an optional emoji for the last message.";
        Spec::new("stay_silent", description, &[], json!({"reaction": string()})).calls(1)
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        if place.is_addressed {
            return Err("You were addressed, so answer in words.".to_owned());
        }
        // A reaction that cannot be made is not worth another call.
        let reaction =
            as_text(&input["reaction"]).and_then(|emoji| reaction(&emoji, None, place).ok());
        Ok(reaction.into_iter().fold(Output::from("Done.").with(Effect::KeepQuiet), Output::with))
    }
}

fn reaction(emoji: &str, message: Option<MessageId>, place: &Place) -> Result<Effect, String> {
    let (name, usable) = (emojis_by_name(emoji), place.server.usable_emojis());
    let name = name.trim_matches(':');
    let custom = usable
        .iter()
        .find(|it| it.name == name)
        .or(usable.iter().find(|it| it.name.eq_ignore_ascii_case(name)));
    let emoji = (custom.map(|it| format!("{}:{}", it.name, it.id)))
        .or_else(|| emojis::get(name).or(emojis::get_by_shortcode(name)).map(ToString::to_string))
        .ok_or("That is neither one Unicode emoji nor an emoji of this server.")?;
    Ok(Effect::React {
        message: message.or(place.message).ok_or("There is no message to react to.")?,
        emoji,
    })
}
