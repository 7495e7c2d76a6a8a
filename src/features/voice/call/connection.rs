//! The connection to a voice channel: sound in, sound out.

use std::{
    num::{NonZeroU8, NonZeroU64},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use async_trait::async_trait;
use parking_lot::Mutex;
use songbird::{
    Config, ConnectionInfo, CoreEvent, Driver, Event, EventContext, EventHandler, TrackEvent,
    driver::DecodeMode,
    events::context_data::{DisconnectKind, DisconnectReason, RtpData, VoiceTick},
    packet::Packet as _,
    tracks::{Track, TrackHandle},
};
use tokio::{sync::mpsc, time};

use super::{
    CallServices,
    decoding::{Decoders, Packet},
};
use crate::{
    chat::VoiceCredentials,
    util::{ChannelId, UserId},
};

const JOIN_DEADLINE: Duration = Duration::from_secs(15);
const LEAVE_DEADLINE: Duration = Duration::from_secs(2);
const LONGEST_SOUND: Duration = Duration::from_secs(120);
/// Five seconds of ticks. Past that, sound is dropped rather than answered late.
const SIGNALS_BUFFERED: usize = 250;
/// Packets held back to put them in order. Each one delays the answer by 20 ms.
const JITTER_PACKETS: NonZeroU8 = NonZeroU8::new(3).expect("it is not zero");

/// What a voice connection tells its call.
pub enum Signal {
    /// Every 20 ms, the samples of each source that is sending.
    Tick(Vec<(u32, Vec<i16>)>),
    Source(u32, UserId),
    Dropped,
}

/// The connection to one voice channel. Dropping it leaves the channel.
pub struct VoiceConnection<'a> {
    services: &'a CallServices,
    channel: ChannelId,
    driver: Mutex<Driver>,
}

/// Turns songbird's events into signals.
#[derive(Clone)]
struct SignalForwarder {
    signals: mpsc::Sender<Signal>,
    decoders: Arc<Mutex<Decoders>>,
}

struct EndForwarder {
    ended: mpsc::Sender<()>,
}

/// Dropping it stops the sound.
struct Playing {
    track: TrackHandle,
}

impl<'a> VoiceConnection<'a> {
    pub fn new(services: &'a CallServices, channel: ChannelId) -> (Self, mpsc::Receiver<Signal>) {
        let mut driver = Driver::new(
            Config::default()
                .decode_mode(DecodeMode::Decrypt)
                .playout_buffer_length(JITTER_PACKETS),
        );
        let (sender, signals) = mpsc::channel(SIGNALS_BUFFERED);
        let forwarder = SignalForwarder { signals: sender, decoders: Arc::default() };
        // Before connecting: Discord names the sources at once.
        for event in [
            CoreEvent::RtpPacket,
            CoreEvent::VoiceTick,
            CoreEvent::SpeakingStateUpdate,
            CoreEvent::DriverDisconnect,
        ] {
            driver.add_global_event(event.into(), forwarder.clone());
        }
        (Self { services, channel, driver: Mutex::new(driver) }, signals)
    }

    pub async fn join(&self) -> anyhow::Result<()> {
        let mut credentials = self.services.link.credentials.subscribe();
        // Discord gives new credentials only to someone who arrives.
        if credentials.borrow().channel.is_some() {
            self.ask_for(None);
            let _ = time::timeout(LEAVE_DEADLINE, credentials.wait_for(|it| it.channel.is_none()))
                .await;
        }
        self.services.link.credentials.send_replace(VoiceCredentials::default());
        self.ask_for(Some(self.channel));
        let given =
            credentials.wait_for(|it| it.channel == Some(self.channel) && it.server.is_some());
        time::timeout(JOIN_DEADLINE, given)
            .await
            .context("Discord did not let the bot in")?
            .map(drop)?;
        self.connect().await
    }

    /// With the latest credentials.
    pub async fn connect(&self) -> anyhow::Result<()> {
        let server = self.services.reader.server();
        let VoiceCredentials { session, server: address, .. } =
            self.services.link.credentials.borrow().clone();
        let id = |id| NonZeroU64::new(id).context("an id is missing");
        let (endpoint, token) = address.context("there is no voice server")?;
        let info = ConnectionInfo {
            channel_id: id(self.channel.get())?.into(),
            guild_id: id(server.id.get())?.into(),
            user_id: id(server.bot.id.get())?.into(),
            session_id: session.unwrap_or_default(),
            token: token.expose().to_owned(),
            endpoint,
        };
        let connecting = self.driver.lock().connect(info);
        Ok(time::timeout(JOIN_DEADLINE, connecting).await??)
    }

    /// Returns when the sound has been played.
    pub async fn play(&self, wav: Vec<u8>) {
        let mut track = Track::from(wav);
        let (sender, mut ended) = mpsc::channel(1);
        for event in [TrackEvent::End, TrackEvent::Error] {
            track.events.add_event(
                songbird::events::EventData::new(
                    Event::Track(event),
                    EndForwarder { ended: sender.clone() },
                ),
                Duration::ZERO,
            );
        }
        let _playing = Playing { track: self.driver.lock().play(track) };
        let _ = time::timeout(LONGEST_SOUND, ended.recv()).await;
    }

    fn ask_for(&self, channel: Option<ChannelId>) {
        let _ = self.services.link.moves.send(channel);
    }
}

impl Drop for VoiceConnection<'_> {
    fn drop(&mut self) {
        self.driver.lock().leave();
        self.ask_for(None);
    }
}

impl Drop for Playing {
    fn drop(&mut self) {
        let _ = self.track.stop();
    }
}

impl SignalForwarder {
    fn receive(&self, data: &RtpData) {
        let rtp = data.rtp();
        self.decoders.lock().receive(&Packet {
            source: rtp.get_ssrc(),
            sequence: rtp.get_sequence().into(),
            payload: rtp.payload(),
            prefix: data.payload_offset,
            trailer: data.payload_end_pad,
        });
    }

    fn decode(&self, tick: &VoiceTick) -> Vec<(u32, Vec<i16>)> {
        let mut decoders = self.decoders.lock();
        decoders.keep_only(|source| {
            tick.speaking.contains_key(&source) || tick.silent.contains(&source)
        });
        let mut sounds = Vec::new();
        for (source, voice) in &tick.speaking {
            let sequence = voice.packet.as_ref().map(|data| data.rtp().get_sequence().into());
            if let Some(samples) = decoders.decode(*source, sequence) {
                sounds.push((*source, samples));
            }
        }
        sounds
    }
}

#[async_trait]
impl EventHandler for SignalForwarder {
    async fn act(&self, context: &EventContext<'_>) -> Option<Event> {
        let signal = match context {
            EventContext::RtpPacket(data) => {
                self.receive(data);
                return None;
            }
            EventContext::VoiceTick(tick) => {
                let _ = self.signals.try_send(Signal::Tick(self.decode(tick)));
                return None;
            }
            EventContext::SpeakingStateUpdate(state) => {
                Signal::Source(state.ssrc, UserId::new(state.user_id?.0))
            }
            EventContext::DriverDisconnect(data)
                if data.kind != DisconnectKind::Connect
                    && data.reason != Some(DisconnectReason::Requested) =>
            {
                Signal::Dropped
            }
            _ => return None,
        };
        let _ = self.signals.send(signal).await;
        None
    }
}

#[async_trait]
impl EventHandler for EndForwarder {
    async fn act(&self, _: &EventContext<'_>) -> Option<Event> {
        let _ = self.ended.try_send(());
        None
    }
}
