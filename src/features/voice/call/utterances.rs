//! Cuts one person's sound into utterances, 20 ms at a time.

use std::{collections::VecDeque, sync::LazyLock};

use regex_lite::Regex;

use crate::{
    attachments::Recording,
    util::{text::regex, wav},
};

/// In frames of 20 ms, like the other lengths.
const PAUSE: usize = 30;
const SHORTEST_WORD: usize = 8;
const TALKING_OVER: usize = 15;
const LONGEST: usize = 1500;
const SAMPLES_PER_FRAME: usize = wav::RATE as usize / 50;
/// Of 32,768: about -42 dB.
const QUIETEST_SPEECH: f64 = 250.0;
/// Syllables rise and fall by far more than this. A fan or a hum does not.
const LEAST_VARIATION: f64 = 2.0;
/// A key press is shorter than this, and a vowel is not.
const SHORTEST_SYLLABLE: usize = 5;
/// The noise of a room is the level that nine in ten of these frames pass.
const NOISE_WINDOW: usize = 100;
const SPEECH_OVER_NOISE: f64 = 2.5;

/// Such as `[music]` or `*coughs*`.
static SOUND_LABEL: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\[[^\]]*\]|\([^)]*\)|（[^）]*）|\*[^*]*\*|♪[^♪]*♪"));

/// Follows one person's sound, and finds where their utterances start and end.
#[derive(Default)]
pub struct UtteranceDetector {
    recent_levels: VecDeque<f64>,
    /// Since the first loud one.
    frames: Vec<Frame>,
    samples: Vec<u8>,
}

struct Frame {
    level: f64,
    is_loud: bool,
}

/// What one frame of sound has shown.
pub enum Detection {
    Nothing,
    /// Long enough that the bot should stop speaking.
    Talking,
    Utterance(Recording),
}

impl UtteranceDetector {
    /// An empty frame is silence. Without `may_keep`, only the loudness is followed.
    pub fn take(&mut self, frame: &[i16], may_keep: bool) -> Detection {
        let level = (frame.iter().map(|sample| f64::from(*sample).powi(2)).sum::<f64>()
            / frame.len().max(1) as f64)
            .sqrt();
        if !may_keep {
            self.samples.clear();
        }
        let is_loud = self.is_loud(level);
        if self.frames.is_empty() && !is_loud {
            // The frame before the first loud one holds the start of the word.
            self.samples =
                frame.iter().filter(|_| may_keep).flat_map(|sample| sample.to_le_bytes()).collect();
            return Detection::Nothing;
        }
        self.frames.push(Frame { level, is_loud });
        if may_keep {
            let frame = if frame.is_empty() { &[0; SAMPLES_PER_FRAME] } else { frame };
            self.samples.extend(frame.iter().flat_map(|sample| sample.to_le_bytes()));
        }
        let quiet = self.frames.iter().rev().take_while(|frame| !frame.is_loud).count();
        if quiet < PAUSE && self.frames.len() < LONGEST {
            return if quiet == 0 && self.is_speech(TALKING_OVER, 0) {
                Detection::Talking
            } else {
                Detection::Nothing
            };
        }
        let is_speech = self.is_speech(SHORTEST_WORD, quiet);
        let samples = std::mem::take(&mut self.samples);
        self.frames.clear();
        if !is_speech || samples.is_empty() {
            return Detection::Nothing;
        }
        let seconds = samples.len() as f64 / f64::from(2 * wav::RATE);
        Detection::Utterance(Recording {
            bytes: wav::from_samples(&samples),
            extension: "wav".to_owned(),
            seconds,
        })
    }

    /// An open microphone never falls silent, so speech is what stands out of its noise.
    fn is_loud(&mut self, level: f64) -> bool {
        self.recent_levels.push_front(level);
        self.recent_levels.resize(NOISE_WINDOW, 0.0);
        let well_under = self.recent_levels.iter().filter(|it| **it * SPEECH_OVER_NOISE <= level);
        level >= QUIETEST_SPEECH && well_under.count() >= NOISE_WINDOW / 10
    }

    fn is_speech(&self, loud_frames: usize, quiet_at_the_end: usize) -> bool {
        // Any sound starts and ends part of the way through a frame.
        let inner = self
            .frames
            .get(1..self.frames.len().saturating_sub(quiet_at_the_end + 1))
            .unwrap_or_default();
        let low = inner.iter().map(|frame| frame.level).fold(f64::MAX, f64::min);
        let high = inner.iter().map(|frame| frame.level).fold(0.0, f64::max);
        let mut sounds = self.frames.split(|frame| !frame.is_loud);
        self.frames.iter().filter(|frame| frame.is_loud).count() >= loud_frames
            && sounds.any(|sound| sound.len() >= SHORTEST_SYLLABLE)
            && high >= low * LEAST_VARIATION
    }
}

/// `None` for a transcript that holds only remarks.
pub fn words_in(transcript: &str) -> Option<String> {
    let words = SOUND_LABEL.replace_all(transcript, "").trim().to_owned();
    words.contains(char::is_alphanumeric).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The length in frames of each utterance, for runs of frames at given levels.
    fn cut(runs: &[(i16, usize)], may_keep: bool) -> Vec<usize> {
        let mut detector = UtteranceDetector::default();
        let frames = runs
            .iter()
            .chain(&[(0, PAUSE)])
            .flat_map(|(level, count)| vec![[*level; SAMPLES_PER_FRAME]; *count]);
        let heard = frames.filter_map(|frame| match detector.take(&frame, may_keep) {
            Detection::Utterance(recording) => Some((recording.seconds * 50.0).round() as usize),
            _ => None,
        });
        heard.collect()
    }

    #[test]
    fn speech_is_cut_at_pauses_and_clicks_hums_and_unagreed_voices_are_dropped() {
        let word = [(3000, 5), (500, 5)];
        assert_eq!(
            cut(&[&word[..], &[(0, 29)], &word, &[(0, 30)], &word].concat(), true),
            [79, 40]
        );
        assert_eq!(cut(&word.repeat(200), true), [1500, 525]);
        assert_eq!(cut(&[(9000, 3), (0, 50), (2000, 500), (100, 500)], true), [0; 0]);
        assert_eq!(cut(&word, false), [0; 0]);
    }

    #[test]
    fn a_fan_does_not_hide_the_pause_and_typing_is_not_speech() {
        let fan = [(400, 100), (500, 100)];
        let word = [(4000, 6), (1500, 6)];
        assert_eq!(cut(&[&fan[..], &word, &fan, &word, &fan].concat(), true), [43, 43]);
        assert_eq!(cut(&[(6000, 1), (900, 1), (0, 6)].repeat(30), true), [0; 0]);
    }

    #[test]
    fn remarks_are_not_words() {
        assert_eq!(["[BLANK_AUDIO]", " ... ", "(rires) *toux*"].map(words_in), [None, None, None]);
        assert_eq!(words_in("[musique] Salut !").unwrap(), "Salut !");
        assert_eq!(words_in("1) combien font 3 * 4 ?").unwrap(), "1) combien font 3 * 4 ?");
    }
}
