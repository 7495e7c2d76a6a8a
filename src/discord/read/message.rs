//! Messages and their authors.

use reqwest::Url;
use serde_json::Value;
use serenity::all::MessageType;

use super::{BadField, ids, kind, list, number, optional_text, required_id, text, time};
use crate::{
    chat::{Attachment, Body, Forward, Kind, Member, Message, Nickname, Quote},
    util::{Id, MessageId},
};

pub fn message(json: &Value) -> Result<Message, BadField> {
    let id: MessageId = required_id(json, "id")?;
    let channel = required_id(json, "channel_id")?;
    let message_type = kind(&json["type"]).unwrap_or(MessageType::Regular);
    // A thread opens with an empty stand-in for the message that it was started from.
    if message_type == MessageType::ThreadStarterMessage
        && let Ok(original) = message(&json["referenced_message"])
    {
        return Ok(Message { id, channel, kind: Kind::Context, ..original });
    }
    Ok(Message {
        id,
        channel,
        author: author(json).ok_or(BadField("author.id"))?,
        sent_at: time(&json["timestamp"]).unwrap_or(id.created_at()),
        edited: json["edited_timestamp"].is_string(),
        kind: message_kind(message_type, json),
        has_buttons: !list(&json["components"]).is_empty(),
        body: body(json),
        quote: if message_type == MessageType::InlineReply { quote(json) } else { None },
        forward: forward(&json["message_snapshots"][0]["message"], id),
    })
}

/// `member` holds the server's nickname. Many payloads leave it out.
pub fn user(json: &Value, member: &Value) -> Option<Member> {
    let nickname = if member.is_object() {
        Nickname::Known(optional_text(&member["nick"]))
    } else {
        Nickname::Unknown
    };
    Some(Member {
        id: super::id(&json["id"])?,
        username: text(&json["username"]),
        global_name: optional_text(&json["global_name"]),
        nickname,
        is_bot: json["bot"] == true,
        is_webhook: false,
    })
}

pub fn member(json: &Value) -> Result<Member, BadField> {
    user(&json["user"], json).ok_or(BadField("user.id"))
}

/// The answer to a command has a `webhook_id` too, but its author is the bot itself.
fn author(message: &Value) -> Option<Member> {
    let author = user(&message["author"], &message["member"])?;
    let is_webhook =
        !message["webhook_id"].is_null() && message["application_id"] != message["author"]["id"];
    Some(Member { is_bot: author.is_bot || is_webhook, is_webhook, ..author })
}

fn message_kind(message_type: MessageType, json: &Value) -> Kind {
    use MessageType::{ChatInputCommand, ContextMenuCommand, InlineReply, Regular};
    match message_type {
        Regular | InlineReply if json["webhook_id"].is_null() => Kind::Talk,
        Regular | InlineReply | ChatInputCommand | ContextMenuCommand => Kind::Context,
        _ => Kind::Notice,
    }
}

/// A null stands for a deleted message. One that is left out was only not loaded.
fn quote(json: &Value) -> Option<Quote> {
    match json.get("referenced_message").map(|quoted| (quoted, message(quoted))) {
        Some((_, Ok(quoted))) => Some(Quote::Loaded(Box::new(quoted))),
        Some((Value::Null, _)) => Some(Quote::Deleted),
        _ => super::id(&json["message_reference"]["message_id"]).map(Quote::NotLoaded),
    }
}

fn forward(json: &Value, carrier: MessageId) -> Option<Forward> {
    json.as_object()?;
    Some(Forward {
        sent_at: time(&json["timestamp"]).unwrap_or(carrier.created_at()),
        body: body(json),
    })
}

fn body(json: &Value) -> Body {
    let content = text(&json["content"]);
    let embeds = list(&json["embeds"]);
    let mut cards: Vec<String> = embeds.iter().filter_map(|embed| card(embed, &content)).collect();
    add_component_texts(&json["components"], &mut cards);
    cards.extend(poll(&json["poll"]));
    Body {
        text: content,
        mentions: list(&json["mentions"])
            .iter()
            .filter_map(|json| user(json, &json["member"]))
            .collect(),
        mentioned_roles: ids(&json["mention_roles"]),
        attachments: list(&json["attachments"]).iter().map(attachment).collect(),
        pictures: (0..)
            .zip(embeds)
            .filter_map(|(position, embed)| picture(position, embed))
            .collect(),
        stickers: list(&json["sticker_items"])
            .iter()
            .map(|sticker| text(&sticker["name"]))
            .collect(),
        cards,
    }
}

fn attachment(json: &Value) -> Attachment {
    Attachment {
        id: super::id(&json["id"]).unwrap_or_default(),
        name: text(&json["filename"]),
        url: text(&json["url"]),
        size: number(&json["size"]).and_then(|size| size.try_into().ok()).unwrap_or(0),
        media_type: optional_text(&json["content_type"]),
        converted_url: Url::parse_with_params(&text(&json["proxy_url"]), [("format", "webp")])
            .ok()
            .map(String::from),
        seconds: json["duration_secs"].as_f64(),
    }
}

/// An embed has no id, so its position stands for one. An article's thumbnail is not worth its tokens.
fn picture(position: u64, embed: &Value) -> Option<Attachment> {
    let address = |name: &str| {
        optional_text(&embed[name]["proxy_url"]).or(optional_text(&embed[name]["url"]))
    };
    let (name, url) = match embed["type"].as_str()? {
        "gifv" => ("linked GIF", address("thumbnail").or(address("image"))?),
        "image" => ("linked image", address("thumbnail").or(address("image"))?),
        "rich" => ("image of a card", address("image")?),
        _ => return None,
    };
    Some(Attachment {
        id: Id::new(position),
        name: name.to_owned(),
        url,
        media_type: Some("image/*".to_owned()),
        ..Attachment::default()
    })
}

/// A link's preview is left out: it comes late, and changes a message that nobody edited.
fn card(embed: &Value, content: &str) -> Option<String> {
    let previews_a_link = embed["url"].is_string() && content.contains("://");
    if previews_a_link || embed["type"].as_str().is_some_and(|kind| kind != "rich") {
        return None;
    }
    let mut lines = Vec::new();
    lines.extend(optional_text(&embed["title"]));
    lines.extend(optional_text(&embed["description"]));
    for field in list(&embed["fields"]) {
        lines.push(format!("{}: {}", text(&field["name"]), text(&field["value"])));
    }
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}

/// Any kind of component may hold text or other components, so no kind is named here.
fn add_component_texts(components: &Value, texts: &mut Vec<String>) {
    for component in list(components) {
        texts.extend(optional_text(&component["content"]));
        add_component_texts(&component["components"], texts);
    }
}

fn poll(json: &Value) -> Option<String> {
    let question = optional_text(&json["question"]["text"])?;
    let answers: Vec<_> =
        list(&json["answers"]).iter().map(|answer| text(&answer["poll_media"]["text"])).collect();
    Some(format!("[poll: {question} {}]", answers.join(" / ")))
}
