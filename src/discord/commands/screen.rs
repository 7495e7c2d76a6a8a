//! What a command shows: a message with its cards and buttons, or a form.

use serde_json::{Value, json};

use crate::{chat::MESSAGE_WIDTH, discord::rest::Payload, util::text::shorten};

/// The longest text of a card, and of a field of a form.
pub const CARD_WIDTH: usize = 4000;
pub const MOST_FIELDS: usize = 5;
const EPHEMERAL: u64 = 1 << 6;
const BUTTONS_PER_ROW: usize = 5;
const LONGEST_LABEL: usize = 45;

#[derive(Debug, Default)]
pub struct Screen {
    pub audience: Audience,
    pub text: String,
    /// 6,000 characters together at most.
    pub cards: Vec<Card>,
    pub buttons: Vec<Button>,
    pub files: Vec<(String, Vec<u8>)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Audience {
    #[default]
    Caller,
    Channel,
}

#[derive(Debug)]
pub struct Card {
    pub title: String,
    pub text: String,
}

/// Its id holds all that a click needs, so it still works after a restart.
#[derive(Debug)]
pub struct Button {
    pub id: String,
    pub label: String,
    pub style: Style,
}

#[derive(Debug, Clone, Copy)]
pub enum Style {
    Main = 1,
    Plain = 2,
    Danger = 4,
}

#[derive(Debug)]
pub struct Form {
    pub id: String,
    pub title: String,
    pub fields: Vec<Field>,
}

#[derive(Debug, Default)]
pub struct Field {
    pub id: String,
    pub label: String,
    pub text: String,
    pub max_length: usize,
}

impl Audience {
    pub fn flags(self) -> u64 {
        if self == Self::Caller { EPHEMERAL } else { 0 }
    }
}

impl Screen {
    pub fn private(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn public(text: String) -> Self {
        Self { audience: Audience::Channel, text, ..Self::default() }
    }

    /// Without its flags, which only the first response may set. Empty lists clear what was shown.
    pub fn into_payload(self) -> Payload {
        let card = |it: &Card| json!({"title": shorten(&it.title, 200), "description": shorten(&it.text, CARD_WIDTH)});
        let button = |it: &Button| json!({"type": 2, "style": it.style as u8, "label": it.label, "custom_id": it.id});
        let rows = self
            .buttons
            .chunks(BUTTONS_PER_ROW)
            .map(|buttons| row(buttons.iter().map(button).collect()));
        let json = json!({
            "content": shorten(&self.text, MESSAGE_WIDTH),
            "embeds": self.cards.iter().map(card).collect::<Value>(),
            "components": rows.collect::<Value>(),
            "attachments": [],
        });
        Payload::message(json, self.files)
    }
}

impl Form {
    /// In rows rather than labels, whose values serenity drops when the form comes back.
    pub fn to_json(&self) -> Value {
        let field = |it: &Field| {
            let mut json = json!({
                "type": 4, "style": 2, "custom_id": it.id, "label": shorten(&it.label, LONGEST_LABEL),
                "required": false, "max_length": it.max_length,
            });
            if !it.text.is_empty() {
                json["value"] = it.text.as_str().into();
            }
            row(json!([json]))
        };
        let rows: Value = self.fields.iter().map(field).collect();
        json!({"custom_id": self.id, "title": shorten(&self.title, LONGEST_LABEL), "components": rows})
    }
}

fn row(components: Value) -> Value {
    json!({"type": 1, "components": components})
}
