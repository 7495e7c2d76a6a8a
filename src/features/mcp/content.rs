//! The result of a server's tool, as the model reads it.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use crate::{
    agent::tools::{ToolOutput, ToolResult},
    attachments,
};

const IMAGES_PER_RESULT: usize = 2;

pub async fn read(result: &Value) -> ToolResult {
    let mut texts = Vec::new();
    let mut images = Vec::new();
    for part in result["content"].as_array().into_iter().flatten() {
        let text = [&part["text"], &part["resource"]["text"], &part["uri"]]
            .into_iter()
            .find_map(Value::as_str);
        match (text, image_in(part).filter(|_| images.len() < IMAGES_PER_RESULT)) {
            (Some(text), _) => texts.push(text.to_owned()),
            (_, Some(bytes)) => match attachments::image_block(bytes).await {
                Ok(image) => images.push(image),
                Err(reason) => texts.push(format!("[an image is left out: {reason}]")),
            },
            _ => texts.push(format!("[content of type {} is left out]", part["type"])),
        }
    }
    let mut text = texts.join("\n");
    if text.trim().is_empty() {
        text = match &result["structuredContent"] {
            Value::Null => "(no text)".to_owned(),
            structured => structured.to_string(),
        };
    }
    if result["isError"] == true { Err(text) } else { Ok(ToolOutput { images, ..text.into() }) }
}

fn image_in(part: &Value) -> Option<Vec<u8>> {
    let resource = &part["resource"];
    let is_image_resource =
        resource["mimeType"].as_str().is_some_and(|kind| kind.starts_with("image/"));
    let data = if part["type"] == "image" {
        &part["data"]
    } else if is_image_resource {
        &resource["blob"]
    } else {
        return None;
    };
    BASE64_STANDARD.decode(data.as_str()?).ok()
}
