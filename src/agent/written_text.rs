//! Picks the answer out of all the text that the model writes in one turn.

use std::mem;

use tracing::warn;

use crate::{
    chat::quoting,
    claude::{Response, without_reasoning},
};

/// The text written so far, sorted as it comes.
#[derive(Default)]
pub struct WrittenText {
    /// It cites a source, so it is part of the answer although another search followed.
    kept: String,
    /// Since the last use of a tool.
    latest: String,
    latest_cites: bool,
    /// Ahead of a call to one of our tools. It is used only if nothing comes after.
    fallback: String,
}
impl WrittenText {
    pub fn read(&mut self, response: &Response) {
        for block in &response.content {
            match block["type"].as_str().unwrap_or_default() {
                // Citations cut a sentence into several blocks, so nothing goes in between.
                "text" => {
                    self.latest += block["text"].as_str().unwrap_or_default();
                    self.latest_cites |=
                        block["citations"].as_array().is_some_and(|list| !list.is_empty());
                }
                "tool_use" => {
                    if let Some(passage) = self.end_passage() {
                        self.fallback = passage;
                    }
                }
                // What comes ahead of a search only announces it.
                "server_tool_use" => {
                    self.end_passage();
                }
                _ => {}
            }
        }
    }

    /// Returns the latest text, unless it is blank or was kept.
    fn end_passage(&mut self) -> Option<String> {
        let passage = mem::take(&mut self.latest);
        if mem::take(&mut self.latest_cites) {
            self.kept += &format!("{}\n\n", passage.trim());
            return None;
        }
        (!passage.trim().is_empty()).then_some(passage)
    }

    pub fn answer(&self) -> Option<String> {
        let candidates =
            [format!("{}{}", self.kept, self.latest.trim_start()), self.fallback.clone()];
        candidates.iter().map(|written| cleaned(written).to_owned()).find(|text| !text.is_empty())
    }
}
pub fn cleaned(written: &str) -> &str {
    let words = without_reasoning(written);
    if words != written.trim() {
        warn!("the model wrote its reasoning as text; it was removed");
    }
    quoting::without_frame(words)
}
