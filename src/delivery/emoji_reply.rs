//! A lone sticker gets a sticker, and a lone emoji an emoji, with no call to the model.

use rand::{Rng, seq::IndexedRandom};

use super::batch::Batch;
use crate::chat::{Message, Post, Server, markup};

/// Discord can refuse a sticker that it lists as available, so the post carries spares.
const STICKERS_TRIED: usize = 3;

enum LoneContent {
    Sticker,
    Emoji,
}

/// `None` when the batch calls for words, or when the server has nothing to answer with.
pub fn reply(batch: &Batch, server: &Server, random: &mut impl Rng) -> Option<Post> {
    let kinds: Option<Vec<LoneContent>> =
        batch.messages.iter().map(|message| lone_content(message, server)).collect();
    match kinds?.pop()? {
        LoneContent::Emoji => Some(Post::text(server.usable_emojis().choose(random)?.code())),
        LoneContent::Sticker if server.stickers.is_empty() => None,
        LoneContent::Sticker => Some(Post {
            stickers: server.stickers.choose_multiple(random, STICKERS_TRIED).copied().collect(),
            ..Post::default()
        }),
    }
}

fn lone_content(message: &Message, server: &Server) -> Option<LoneContent> {
    // An emoji under someone else's message is a question about that message.
    let quotes_another = message.quote.is_some()
        && message.quoted().is_none_or(|quoted| quoted.author.id != server.bot.id);
    if quotes_another || message.forward.is_some() || message.own_files().next().is_some() {
        return None;
    }
    match (
        markup::without_bot_mentions(&message.body.text, server).trim(),
        message.body.stickers.is_empty(),
    ) {
        ("", false) => Some(LoneContent::Sticker),
        (text, true) if markup::is_emoji_code(text) || emojis::get(text).is_some() => {
            Some(LoneContent::Emoji)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::fixtures::*;

    #[test]
    fn exactly_one_emoji_of_any_kind_is_lone() {
        let is_lone = |text: &str| lone_content(&message(1, bob(), text), &server()).is_some();
        for text in
            ["<:x1:9>", " <a:x1:9> ", "👍🏽", "👨‍👩‍👧", "🇫🇷", "❤", "❤️", "1️⃣", "<@40> 😂", "<@&51>😂"]
        {
            assert!(is_lone(text), "{text}");
        }
        for text in [
            "1",
            "#",
            "?",
            "é",
            "日",
            "😂😂",
            "ok 👍",
            "<:x1:9><:x1:9>",
            ":thumb:",
            "<@40>",
            "<@31> 😂",
        ] {
            assert!(!is_lone(text), "{text}");
        }
    }
}
