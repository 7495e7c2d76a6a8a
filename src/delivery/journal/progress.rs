//! What tools have done for an answer that is not written yet.

use serde::{Deserialize, Serialize};

use crate::{
    agent::{history::Line, tools::RecordedCall},
    chat::{Picture, Post},
    util::MessageId,
};

/// What tools have done for the answer in progress. If its turn is repeated, this still stands.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    #[serde(rename = "deeds")]
    pub recorded_calls: Vec<RecordedCall>,
    pub pictures: Vec<Picture>,
    /// Goes after the answer.
    pub appendix: Vec<String>,
    /// The results of dice and draws, which go out even if there is no answer.
    pub rolls: Vec<String>,
    pub follow_ups: Vec<Post>,
    pub checklist: Option<MessageId>,
    /// What members will have seen of the calls, a line each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<String>,
}

impl Progress {
    /// After a message has changed, the calls still count as made, but their words are not kept.
    pub fn forget_words(&mut self) {
        self.traces.clear();
        for recorded in &mut self.recorded_calls {
            recorded.summary.clear();
            if let Some(result) = &mut recorded.result {
                "Done.".clone_into(result);
            }
        }
    }

    /// `answered` are the messages whose deletion takes it away.
    pub fn trace(&self, answered: &[MessageId]) -> Option<Line> {
        if self.traces.is_empty() {
            return None;
        }
        Some(Line::trace(self.traces.join("\n"), answered.to_vec()))
    }

    pub(super) fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}
