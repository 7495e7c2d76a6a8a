//! Cuts one person's sound into utterances, 20 ms at a time.

use crate::services::{Recording, wav};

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
/// What recognisers make of silence, having learnt from subtitles.
const PHANTOMS: [&str; 6] = [
    "amara.org",
    "sous-titrage",
    "sous-titres réalisés",
    "merci d'avoir regardé",
    "thanks for watching",
    "ご視聴ありがとう",
];

#[derive(Default)]
pub struct Ear {
    /// Of each frame since the first loud one.
    levels: Vec<f64>,
    samples: Vec<u8>,
}

pub enum Heard {
    Nothing,
    /// Long enough that the bot should stop speaking.
    Talking,
    Utterance(Recording),
}

impl Ear {
    /// An empty frame is silence. Without `may_keep`, only the loudness is followed.
    pub fn take(&mut self, frame: &[i16], may_keep: bool) -> Heard {
        let level = (frame.iter().map(|sample| f64::from(*sample).powi(2)).sum::<f64>()
            / frame.len().max(1) as f64)
            .sqrt();
        if !may_keep {
            self.samples.clear();
        }
        if self.levels.is_empty() && level < QUIETEST_SPEECH {
            // The frame before the first loud one holds the start of the word.
            self.samples =
                frame.iter().filter(|_| may_keep).flat_map(|sample| sample.to_le_bytes()).collect();
            return Heard::Nothing;
        }
        self.levels.push(level);
        if may_keep {
            let frame = if frame.is_empty() { &[0; SAMPLES_PER_FRAME] } else { frame };
            self.samples.extend(frame.iter().flat_map(|sample| sample.to_le_bytes()));
        }
        let quiet = self.levels.iter().rev().take_while(|level| **level < QUIETEST_SPEECH).count();
        if quiet < PAUSE && self.levels.len() < LONGEST {
            return if quiet == 0 && self.is_speech(TALKING_OVER, 0) {
                Heard::Talking
            } else {
                Heard::Nothing
            };
        }
        let is_speech = self.is_speech(SHORTEST_WORD, quiet);
        let samples = std::mem::take(self).samples;
        if !is_speech || samples.is_empty() {
            return Heard::Nothing;
        }
        let seconds = samples.len() as f64 / f64::from(2 * wav::RATE);
        Heard::Utterance(Recording {
            bytes: wav::from_samples(&samples),
            extension: "wav".to_owned(),
            seconds,
        })
    }

    fn is_speech(&self, loud_frames: usize, quiet_at_the_end: usize) -> bool {
        // Any sound starts and ends part of the way through a frame.
        let inner = self
            .levels
            .get(1..self.levels.len().saturating_sub(quiet_at_the_end + 1))
            .unwrap_or_default();
        let (low, high) =
            inner.iter().fold((f64::MAX, 0.0f64), |(low, high), it| (low.min(*it), high.max(*it)));
        self.levels.iter().filter(|level| **level >= QUIETEST_SPEECH).count() >= loud_frames
            && high >= low * LEAST_VARIATION
    }
}

/// `None` for a transcript that holds only remarks such as `[music]`.
pub fn words_in(transcript: &str) -> Option<String> {
    let mut is_remark = false;
    let spoken = transcript.chars().filter(|c| {
        let is_bracket = matches!(c, '[' | ']' | '(' | ')' | '（' | '）' | '*' | '♪');
        is_remark ^= is_bracket;
        !is_remark && !is_bracket
    });
    let (words, lower) = (spoken.collect::<String>().trim().to_owned(), transcript.to_lowercase());
    (words.contains(char::is_alphanumeric) && !PHANTOMS.iter().any(|it| lower.contains(it)))
        .then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The length in frames of each utterance, for runs of frames at given levels.
    fn cut(runs: &[(i16, usize)], may_keep: bool) -> Vec<usize> {
        let mut ear = Ear::default();
        let frames = runs
            .iter()
            .chain(&[(0, PAUSE)])
            .flat_map(|(level, count)| vec![[*level; SAMPLES_PER_FRAME]; *count]);
        let heard = frames.filter_map(|frame| match ear.take(&frame, may_keep) {
            Heard::Utterance(recording) => Some((recording.seconds * 50.0).round() as usize),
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
        assert_eq!(cut(&word.repeat(200), true), [1500, 530]);
        assert_eq!(cut(&[(9000, 3), (0, 50), (2000, 500), (100, 500)], true), [0; 0]);
        assert_eq!(cut(&word, false), [0; 0]);
    }

    #[test]
    fn remarks_and_phantom_subtitles_are_not_words() {
        assert_eq!(
            ["[BLANK_AUDIO]", " ... ", "(rires) *toux*", "Sous-titrage ST' 501"].map(words_in),
            [None, None, None, None]
        );
        assert_eq!(words_in("[musique] Salut !").unwrap(), "Salut !");
    }
}
