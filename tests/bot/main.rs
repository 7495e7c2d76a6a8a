//! The built bot, driven from outside, between stand-ins for Discord and Claude on loopback.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod stand_ins;
mod world;

mod attachments;
mod clips;
mod conversation;
mod delivery;
mod mcp;
mod memory;
mod minecraft;
mod model;
mod presence;
mod running;
#[cfg(unix)]
mod setup;
mod start;
mod tools;
#[cfg(feature = "voice")]
mod voice;
mod x;
