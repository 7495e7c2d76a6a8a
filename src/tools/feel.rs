//! `feel`: changes the bot's mood, and its liking for a member.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, Place, Spec, Tool, as_text, parse, string};
use crate::{
    memory::Memory,
    presence::{Emotion, Mood},
};

pub struct Feel {
    pub mood: Mood,
    pub memory: Option<Memory>,
}

#[derive(Deserialize)]
struct Input {
    emotion: Emotion,
    intensity: f64,
    reason: Option<String>,
    affinity: Option<f64>,
}

#[async_trait]
impl Tool for Feel {
    fn spec(&self) -> Spec {
        let description = "Sets your mood when something really moves you. Write your reply first, in the same response. intensity: 0 to 5. \
            affinity: -2 to 2, the change in your liking for member (an author's username), who can read your reason.";
        let properties = json!({
            "emotion": {"enum": ["joy", "trust", "fear", "surprise", "sadness", "disgust", "anger", "anticipation"]},
            "intensity": {"type": "integer"}, "reason": string(), "member": string(), "affinity": {"type": "integer"},
        });
        Spec {
            needs_reply: false,
            ..Spec::new("feel", description, &["emotion", "intensity"], properties).calls(2)
        }
    }

    async fn call(&self, input: &Value, place: &Place) -> Outcome {
        let Input { emotion, intensity, reason, affinity } = parse(input)?;
        let change = affinity.unwrap_or(0.0);
        if !(0.0..=5.0).contains(&intensity) || change.abs() > 2.0 {
            return Err("`intensity` goes from 0 to 5, and `affinity` from -2 to 2.".to_owned());
        }
        self.mood.feel(emotion, intensity).await;
        let is_kept = match (&self.memory, place.author(as_text(&input["member"]).as_deref())) {
            _ if change == 0.0 => true,
            (Some(memory), Some(member)) => {
                memory
                    .change_affinity(
                        &place.participants,
                        member.id,
                        change.round() as i32,
                        reason.unwrap_or_default(),
                    )
                    .await
            }
            _ => false,
        };
        Ok(if is_kept {
            "Felt."
        } else {
            "Felt. Affinity is kept only for an author who turned memory on."
        }
        .into())
    }
}
