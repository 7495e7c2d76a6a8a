//! Decodes the Opus frames of a call, in place of songbird.
//!
//! Under DAVE, Discord's end-to-end encryption, a trailer stays after each decrypted frame. songbird
//! knows where the frame ends when a packet arrives, but has forgotten by its turn to play, and
//! would decode the trailer as sound. So frames are cut on arrival, and wait here for their turn.

use std::collections::{HashMap, VecDeque, hash_map::Entry};

use opus2::{Channels, Decoder};

use crate::util::wav;

/// As many as songbird holds back to put packets in order.
const FRAMES_KEPT: usize = 64;
const SAMPLES_PER_TICK: usize = wav::RATE as usize / 50;
/// An Opus packet lasts 120 ms at most.
const MOST_SAMPLES: usize = 6 * SAMPLES_PER_TICK;

/// A decoder for each source of sound in a call.
#[derive(Default)]
pub struct Decoders {
    sources: HashMap<u32, Source>,
}

/// A decrypted packet, as it arrives.
pub struct Packet<'a> {
    pub source: u32,
    pub sequence: u16,
    pub payload: &'a [u8],
    /// How many bytes of the payload come before the frame, and after it.
    pub prefix: usize,
    pub trailer: usize,
}

struct Source {
    decoder: Decoder,
    /// Each with its packet's sequence number, in order of arrival.
    frames: VecDeque<(u16, Vec<u8>)>,
}

impl Decoders {
    /// Keeps the packet's frame until its turn.
    pub fn receive(&mut self, packet: &Packet) {
        let end = packet.payload.len().saturating_sub(packet.trailer);
        let Some(frame) = packet.payload.get(packet.prefix..end) else { return };
        let source = match self.sources.entry(packet.source) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let Ok(decoder) = Decoder::new(wav::RATE, Channels::Mono) else { return };
                new.insert(Source { decoder, frames: VecDeque::new() })
            }
        };
        if source.frames.len() == FRAMES_KEPT {
            source.frames.pop_front();
        }
        source.frames.push_back((packet.sequence, frame.to_vec()));
    }

    /// The samples of the packet whose turn it is. Opus fills in for one that was lost (`None`).
    pub fn decode(&mut self, source: u32, sequence: Option<u16>) -> Option<Vec<i16>> {
        let source = self.sources.get_mut(&source)?;
        let place = source.frames.iter().position(|(number, _)| Some(*number) == sequence);
        let kept = place.and_then(|place| source.frames.remove(place));
        let frame = kept.map(|(_, frame)| frame).unwrap_or_default();
        // With no frame, Opus makes up as much sound as there is room for.
        let room = if frame.is_empty() { SAMPLES_PER_TICK } else { MOST_SAMPLES };
        let mut samples = vec![0; room];
        let count = source.decoder.decode(&frame, &mut samples, false).ok()?;
        samples.truncate(count);
        Some(samples)
    }

    pub fn keep_only(&mut self, is_present: impl Fn(u32) -> bool) {
        self.sources.retain(|source, _| is_present(*source));
    }
}

#[cfg(test)]
mod tests {
    use opus2::{Application, Encoder};

    use super::*;

    const SOURCE: u32 = 7;
    const EXTENSION: [u8; 8] = [0xbe, 0xde, 0, 1, 0x10, 0x2a, 0, 0];
    /// A tag of eight bytes, a nonce, the trailer's own length, and DAVE's marker.
    const TRAILER: [u8; 12] = [0x9c, 0x31, 0xe7, 0x5a, 0x08, 0xd4, 0x6f, 0xb2, 1, 12, 0xfa, 0xfa];

    /// A rising tone in CELT frames, which are read from both ends and so suffer from a trailer.
    fn frames() -> Vec<Vec<u8>> {
        let mut encoder = Encoder::new(48_000, Channels::Mono, Application::LowDelay).unwrap();
        let sample = |index: u16| (8000.0 * (f64::from(index).powf(1.2) / 100.0).sin()) as i16;
        let tone: Vec<i16> = (0..9600).map(sample).collect();
        tone.chunks(960).map(|samples| encoder.encode_vec(samples, 1000).unwrap()).collect()
    }

    fn decoded_by_opus(frames: &[Vec<u8>]) -> Vec<Vec<i16>> {
        let mut decoder = Decoder::new(wav::RATE, Channels::Mono).unwrap();
        let mut sounds = vec![vec![0; SAMPLES_PER_TICK]; frames.len()];
        for (frame, sound) in frames.iter().zip(&mut sounds) {
            decoder.decode(frame, sound, false).unwrap();
        }
        sounds
    }

    fn receive(decoders: &mut Decoders, sequence: u16, frame: &[u8]) {
        let payload = &[&EXTENSION, frame, &TRAILER].concat();
        decoders.receive(&Packet {
            source: SOURCE,
            sequence,
            payload,
            prefix: EXTENSION.len(),
            trailer: TRAILER.len(),
        });
    }

    #[test]
    fn frames_that_carry_a_trailer_and_come_out_of_order_give_the_sound_that_was_sent() {
        let frames = frames();
        let mut decoders = Decoders::default();
        for sequence in [0, 2, 1, 3, 4, 7, 5, 6, 8, 9] {
            receive(&mut decoders, sequence, &frames[usize::from(sequence)]);
        }
        let heard: Vec<_> =
            (0..10).map(|sequence| decoders.decode(SOURCE, Some(sequence)).unwrap()).collect();
        assert_eq!(heard, decoded_by_opus(&frames));

        let uncut: Vec<_> = frames.iter().map(|frame| [&frame[..], &TRAILER].concat()).collect();
        assert_ne!(heard, decoded_by_opus(&uncut));
    }

    #[test]
    fn a_lost_packet_is_filled_in_for_one_tick() {
        let mut decoders = Decoders::default();
        receive(&mut decoders, 0, &frames()[0]);
        decoders.decode(SOURCE, Some(0));
        assert_eq!(decoders.decode(SOURCE, None).unwrap().len(), SAMPLES_PER_TICK);
    }

    #[test]
    fn a_packet_shorter_than_its_trailer_is_ignored() {
        let mut decoders = Decoders::default();
        decoders.receive(&Packet {
            source: SOURCE,
            sequence: 0,
            payload: &[1, 2],
            prefix: 1,
            trailer: 12,
        });
        assert_eq!(decoders.decode(SOURCE, Some(0)), None);
    }
}
