//! Screens and forms, in the shape that Discord takes.

use serde_json::json;
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateButton, CreateEmbed, CreateInputText, CreateModal,
    InputTextStyle, MessageFlags,
};

use crate::{
    chat::{
        MESSAGE_WIDTH,
        screen::{Audience, Button, CARD_WIDTH, Card, Field, Form, Screen, Style},
    },
    discord::rest::Payload,
    util::text::shorten,
};

const BUTTONS_PER_ROW: usize = 5;
const LONGEST_LABEL: usize = 45;
const LONGEST_CARD_TITLE: usize = 200;

pub fn flags(audience: Audience) -> u64 {
    match audience {
        Audience::Caller => MessageFlags::EPHEMERAL.bits(),
        Audience::Channel => 0,
    }
}

/// Empty lists are sent too: they clear what was shown.
pub fn screen(screen: Screen) -> Payload {
    let json = json!({
        "content": shorten(&screen.text, MESSAGE_WIDTH),
        "embeds": screen.cards.iter().map(card).collect::<Vec<_>>(),
        "components": button_rows(&screen.buttons),
        "attachments": [],
    });
    Payload::message(json, screen.files)
}

pub fn form(form: &Form) -> Payload {
    let rows = form.fields.iter().map(field).collect();
    let modal = CreateModal::new(&form.id, shorten(&form.title, LONGEST_LABEL)).components(rows);
    Payload::json(json!(modal))
}

pub fn button_rows(buttons: &[Button]) -> Vec<CreateActionRow> {
    let rows = buttons.chunks(BUTTONS_PER_ROW);
    rows.map(|row| CreateActionRow::Buttons(row.iter().map(button).collect())).collect()
}

fn card(card: &Card) -> CreateEmbed {
    CreateEmbed::new()
        .title(shorten(&card.title, LONGEST_CARD_TITLE))
        .description(shorten(&card.text, CARD_WIDTH))
}

fn button(button: &Button) -> CreateButton {
    let style = match button.style {
        Style::Main => ButtonStyle::Primary,
        Style::Plain => ButtonStyle::Secondary,
        Style::Danger => ButtonStyle::Danger,
    };
    CreateButton::new(&button.id).label(&button.label).style(style)
}

fn field(field: &Field) -> CreateActionRow {
    let label = shorten(&field.label, LONGEST_LABEL);
    let mut input = CreateInputText::new(InputTextStyle::Paragraph, label, &field.id)
        .required(false)
        .max_length(field.max_length.try_into().unwrap_or(u16::MAX));
    if !field.text.is_empty() {
        input = input.value(&field.text);
    }
    CreateActionRow::InputText(input)
}
