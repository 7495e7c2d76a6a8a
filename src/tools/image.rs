//! `generate_image`.

use async_trait::async_trait;
use serde_json::{Value, json};
use tracing::warn;

use super::{Effect, Outcome, Output, Place, Spec, Tool, draw::may_attach, required_text, string};
use crate::{
    chat::Picture,
    services::{Api, IMAGE_DEADLINE},
    spending::{Payer, Purpose},
};

pub struct GenerateImage(pub Api);

#[async_trait]
impl Tool for GenerateImage {
    fn spec(&self) -> Spec {
        let description = "Makes a picture from a detailed description, and attaches it to your reply. It is costly: use it when asked.";
        Spec {
            deadline: IMAGE_DEADLINE,
            ..Spec::new("generate_image", description, &["prompt"], json!({"prompt": string()}))
                .calls(2)
        }
    }

    fn has_side_effect(&self, _: &Value) -> bool {
        true
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        let prompt = required_text(input, "prompt", 4000)?;
        may_attach(place)?;
        let payer = Payer { purpose: Purpose::Image, members: place.payers.clone() };
        let bytes = self
            .0
            .generate_image(&prompt, &payer)
            .await
            .inspect_err(|cause| warn!("no image was made: {cause:#}"));
        let bytes = bytes.map_err(|cause| format!("No picture was made: {cause}."))?;
        let extension =
            image::guess_format(&bytes).ok().and_then(|format| format.extensions_str().first());
        let name = format!("image.{}", extension.ok_or("The service did not return a picture.")?);
        Ok(Output::from("The picture will be attached to your reply. You cannot see it.")
            .with(Effect::Attach(Picture::new(name, &bytes))))
    }
}
