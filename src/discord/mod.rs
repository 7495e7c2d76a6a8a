//! The only code that knows Discord's protocol: events in, posts out, and slash commands.

mod client;
mod commands;
mod convert;
mod events;
mod files;
mod gateway;
mod nicknames;
mod owner;
mod permissions;
mod rest;
mod snapshot;
mod start;
mod status;
mod survey;

pub use client::Discord;
pub use commands::Commands;
pub use events::Listener;
pub use owner::Alerts;
pub use permissions::{check_permissions, invite_link};
pub use start::{DiscordProblem, HomeChannel};
pub use survey::Application;
