//! `about_me`: what the bot is and can do. It is built from chosen settings, so it holds no secret.

use async_trait::async_trait;
use serde_json::{Value, json};

use super::{Outcome, Place, Spec, Tool};
use crate::{
    attachments,
    config::{Settings, ToolGroup},
};

pub struct AboutMe(String);

impl AboutMe {
    pub fn new(settings: &Settings) -> Self {
        let (abilities, conversation) = (&settings.abilities, &settings.conversation);
        let groups = ToolGroup::NAMED.into_iter().filter(|(_, group)| abilities.has(*group));
        let facts = json!({
            "program": "Maisonnette, a Discord bot written in Rust",
            "version": env!("CARGO_PKG_VERSION"),
            "model": settings.claude.model,
            "features": {
                "memory_of_members_who_opt_in_with_/memoire": settings.memory.is_some(),
                "statuses_absences_and_sleep": settings.presence.is_some(),
                "web_search": conversation.web_uses.is_some(),
                "joins_in_unasked_in_some_channels": !conversation.ambient.is_empty(),
                "hears_voice_messages": abilities.transcription.is_some(),
                "watches_videos": attachments::can_watch(),
                "joins_voice_channels_with_/vocal": abilities.joins_voice_channels(),
                "mcp_servers": settings.world.mcp.keys().cloned().collect::<Value>(),
                "minecraft_server": settings.world.minecraft.is_some(),
                "drafts_posts_for_x": settings.world.x.is_some(),
                "emotions": abilities.emotions,
                "image_generation": abilities.images.is_some(),
                "tools": groups.map(|(name, _)| name).collect::<Value>(),
            },
            "limits": {
                "turns_of_history": conversation.history_length,
                "messages_read_around_a_mention": conversation.context_messages,
                "files_per_message": format!("4 images, a PDF of {} pages, 100 KB of text", settings.files.pdf_pages),
                "skills": "JavaScript, 2 seconds, no files and no network",
                "never": "pings anyone, reads private messages, or serves another server",
            },
        });
        Self(facts.to_string())
    }
}

#[async_trait]
impl Tool for AboutMe {
    fn spec(&self) -> Spec {
        Spec::new("about_me", "Tells you your version, features and limits.", &[], json!({}))
            .calls(1)
    }

    async fn call(&self, _: &Value, _: &Place) -> Outcome {
        Ok(self.0.as_str().into())
    }
}
