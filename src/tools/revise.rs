//! `revise`: edits or deletes one of the bot's own recent messages.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Effect, Outcome, Output, Place, Spec, Tool, required_text, string};
use crate::{
    chat::{ChatReader, Kind, MESSAGE_WIDTH, markup::emojis_by_name},
    claude::without_reasoning,
};

const MESSAGES_SEARCHED: usize = 50;

pub struct Revise(pub Arc<dyn ChatReader>);

#[async_trait]
impl Tool for Revise {
    fn spec(&self) -> Spec {
        let description = "Changes one of your own recent messages here. passage: words found in it alone. text: the whole new text; empty deletes it.";
        Spec::new(
            "revise",
            description,
            &["passage", "text"],
            json!({"passage": string(), "text": string()}),
        )
    }

    fn has_side_effect(&self, _: &Value) -> bool {
        true
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        let passage = emojis_by_name(&required_text(input, "passage", MESSAGE_WIDTH)?);
        let text = input["text"].as_str().map(without_reasoning).ok_or("`text` is missing.")?;
        let latest = self
            .0
            .messages(place.channel, None, MESSAGES_SEARCHED)
            .await
            .map_err(|_| "The channel could not be read.")?;
        let own =
            latest.iter().filter(|it| it.author.id == place.server.bot.id && it.kind == Kind::Talk);
        match own.filter(|it| emojis_by_name(&it.body.text).contains(&passage)).collect::<Vec<_>>()
            [..]
        {
            // A click would then approve something other than what is shown.
            [found] if found.has_buttons => {
                Err("A message with buttons cannot be changed. Make a new one.".to_owned())
            }
            [found] => Ok(Output::from("Done.")
                .with(Effect::Revise { message: found.id, text: text.to_owned() })),
            [] => Err("None of your recent messages here holds that passage.".to_owned()),
            _ => Err("Several of your messages hold that passage. Give a longer one.".to_owned()),
        }
    }
}
