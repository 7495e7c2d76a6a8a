//! A Discord bot, powered by Claude, that lives on a server of friends as a member does.
//!
//! `docs/architecture.md` maps the modules: each one imports only from the groups below its own.

mod cli;

mod discord;

#[cfg(feature = "voice")]
mod voice;

mod conversation;

mod tools;

mod attachments;
mod drawing;
mod memory;
mod presence;

mod claude;
mod services;

mod chat;
mod spending;

mod config;

mod locale;
mod storage;

mod util;

pub use cli::main;
