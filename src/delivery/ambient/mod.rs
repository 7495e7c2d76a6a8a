//! `AMBIENT_CHANNELS`: queues some of the messages that nobody addressed to the bot.

mod gate;

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta, Utc};
pub use gate::names;
use gate::{AmbientGate, Readiness};
use tokio::time::Instant;

use super::{Delivery, journal::Queue, route};
use crate::{
    chat::{Message, Server},
    util::ChannelId,
};

/// The gate of each open channel in which someone has written within the hour.
pub struct OpenChannels {
    gates: HashMap<ChannelId, AmbientGate>,
    started: Instant,
}

impl OpenChannels {
    pub fn new() -> Self {
        Self { gates: HashMap::new(), started: Instant::now() }
    }

    /// Says whether a message that nobody addressed to the bot was queued all the same.
    pub fn accept_unaddressed(&mut self, delivery: &Delivery, message: &Message) -> bool {
        let settings = delivery.settings();
        let server = delivery.server();
        let channel = message.channel;
        let is_listed = |channel| settings.ambient.contains(&channel);
        let is_open = is_listed(channel) || server.parent_of(channel).is_some_and(is_listed);
        if !is_open || settings.is_dedicated(channel) {
            return false;
        }
        let readiness = if !delivery.is_available() || route::is_for_bot(message, &server, false) {
            Readiness::Closed
        } else if delivery.records.queue(channel, Queue::has_work) {
            Readiness::Busy
        } else {
            Readiness::Idle
        };
        self.gates.retain(|id, gate| *id == channel || !gate.is_stale(message.sent_at));
        let quiet_since = self.quiet_since(message, &server);
        let gate = self.gates.entry(channel).or_insert_with(|| AmbientGate::new(quiet_since));
        gate.passes(message, &server.bot, readiness) && delivery.records.accept_unaddressed(message)
    }

    /// For a channel that has no gate yet.
    fn quiet_since(&self, message: &Message, server: &Server) -> DateTime<Utc> {
        let last = server.channels.get(&message.channel).and_then(|channel| channel.last_message);
        match last.filter(|last| *last < message.id) {
            Some(last) => last.created_at(),
            None => {
                message.sent_at - TimeDelta::from_std(self.started.elapsed()).unwrap_or_default()
            }
        }
    }
}
