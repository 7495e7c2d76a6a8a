//! The only code that knows Discord's protocol: events in, posts out, and slash commands.

mod client;
mod commands;
mod convert;
mod events;
mod files;
mod gateway;
mod rest;
mod start;
mod status;

pub use client::Discord;
pub use commands::Commands;
pub use events::Listener;
pub use start::Fatal;
