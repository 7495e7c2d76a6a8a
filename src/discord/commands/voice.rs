//! `/vocal`, the buttons by which members agree to be heard, and the gateway's news of the call.

use reqwest::Method;
use serenity::all::Event;

use super::{
    Commands, Input, Invocation, Screen,
    screen::{Audience, Button, Style},
};
use crate::{
    chat::{ChatReader, Permissions, Server},
    discord::convert::id,
    locale::text,
    util::Secret,
    voice::{Call, Voice},
};

pub const NAME: &str = "vocal";
pub const BUTTON_PREFIX: &str = "voice:";

pub async fn run(commands: &Commands, invocation: &Invocation<'_>) -> anyhow::Result<()> {
    let Some(voice) = &commands.voice else {
        return invocation.show(commands.private("command-unknown")).await;
    };
    let server = commands.discord.server();
    let place = server.in_voice.get(&invocation.member.id).copied();
    let key = match (&invocation.input, voice.call(), place) {
        (Input::Click { id }, Some(call), _)
            if [true, false].map(|it| button_id(&call, it)).contains(id) =>
        {
            let agrees = *id == button_id(&call, true);
            call.set_consent(invocation.member.clone(), agrees);
            if agrees { "voice-agreed" } else { "voice-withdrawn" }
        }
        (Input::Click { .. }, ..) => "voice-over",
        (_, Some(call), _) if place == Some(call.channel) || invocation.is_admin => {
            call.end();
            "voice-left"
        }
        (_, Some(_), _) => "voice-elsewhere",
        (_, None, None) => "voice-join-first",
        (_, None, Some(_)) if !voice.is_there() => "voice-away",
        (_, None, Some(channel))
            if !server.bot_may(channel, Permissions::CONNECT | Permissions::SPEAK) =>
        {
            "voice-no-permission"
        }
        (_, None, Some(channel)) => {
            let join = async {
                let Some(call) = voice.join(channel, invocation.member.clone()).await else {
                    return Ok(Screen::public(text!(commands.language, "voice-failed")));
                };
                // Those in the call may not see the channel in which the command was typed.
                if invocation.channel != channel
                    && server.bot_may(channel, Permissions::SEND_MESSAGES)
                {
                    let copy = notice(commands, invocation, &call).into_payload();
                    let _ = commands
                        .discord
                        .act(Method::POST, &format!("/channels/{channel}/messages"), &copy)
                        .await;
                }
                Ok(notice(commands, invocation, &call))
            };
            return invocation.show_when_ready(Audience::Channel, join).await;
        }
    };
    invocation.show(commands.private(key)).await
}

/// Passes on what Discord says of the bot's own place.
pub fn follow(voice: &Voice, event: &Event, server: &Server) {
    match event {
        Event::VoiceStateUpdate(event)
            if id(event.voice_state.user_id) == server.bot.id
                && event.voice_state.guild_id.map(id) == Some(server.id) =>
        {
            let state = &event.voice_state;
            voice.learn(|it| {
                (it.channel, it.session) =
                    (state.channel_id.map(id), Some(state.session_id.clone()))
            });
        }
        Event::VoiceServerUpdate(event) if event.guild_id.map(id) == Some(server.id) => {
            voice.learn(|it| {
                it.server =
                    event.endpoint.clone().map(|endpoint| (endpoint, Secret::new(&event.token)))
            });
        }
        _ => {}
    }
}

fn notice(commands: &Commands, invocation: &Invocation, call: &Call) -> Screen {
    let language = commands.language;
    let button = |agrees, key, style| Button {
        id: button_id(call, agrees),
        label: text!(language, key),
        style,
    };
    let (channel, name) = (format!("<#{}>", call.channel), invocation.member.display_name());
    Screen {
        buttons: vec![
            button(true, "button-agree", Style::Main),
            button(false, "button-withdraw", Style::Plain),
        ],
        ..Screen::public(text!(language, "voice-notice", channel = channel, name = name))
    }
}

/// It names the call, so that an old notice gives no consent to a new one.
fn button_id(call: &Call, agrees: bool) -> String {
    format!("{BUTTON_PREFIX}{}:{agrees}", call.id)
}
