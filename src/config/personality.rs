//! The personality file, which the owner may edit while the bot runs.

use std::{fs, io, path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use tracing::{info, warn};

use crate::{
    locale::{Language, text},
    storage::encoding,
};

pub const BUILT_IN: &str = include_str!("../../personality_prompt.txt");

/// The text that tells the model who it is, read from its file.
pub struct Personality {
    path: PathBuf,
    state: Mutex<State>,
}

struct State {
    last_good: Arc<str>,
    /// Kept so that a lasting fault is logged once.
    fault: Option<String>,
}

impl Personality {
    pub fn new(path: PathBuf) -> Self {
        Self { path, state: Mutex::new(State { last_good: BUILT_IN.trim().into(), fault: None }) }
    }

    /// The file's text or, if it cannot be used, the last good one.
    ///
    /// The file is read each time: it is small, and a date can miss a quick edit.
    pub fn current(&self) -> Arc<str> {
        let read = self.read(Language::English);
        let mut state = self.state.lock();
        let path = self.path.display();
        match &read {
            Ok(text) if **text != *state.last_good => {
                info!("personality read from {path}");
                state.last_good = text.as_str().into();
            }
            Err(fault) if state.fault.as_ref() != Some(fault) => {
                warn!(
                    "PERSONALITY_FILE {path} is not used ({fault}); keeping the last good or built-in text"
                );
            }
            _ => {}
        }
        state.fault = read.err();
        Arc::clone(&state.last_good)
    }

    /// The error says why the file cannot be used.
    pub fn read(&self, language: Language) -> Result<String, String> {
        let bytes = fs::read(&self.path).map_err(|error: io::Error| error.to_string())?;
        let decoded = encoding::decode(&bytes).map_err(|_| text!(language, "file-not-text"))?;
        match decoded.text.trim() {
            "" => Err(text!(language, "file-empty")),
            text => Ok(text.to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_file_and_keeps_the_last_good_text() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("personality.txt");
        let personality = Personality::new(path.clone());
        assert_eq!(&*personality.current(), BUILT_IN.trim());
        for (bytes, expected) in [
            ("\u{feff}Un\r\npirate\r\n".as_bytes(), "Un\npirate"),
            (b"U\0n\0", "Un\npirate"),
            (b" \n", "Un\npirate"),
            (b"Tu d\xe9testes le caf\xe9", "Tu détestes le café"),
            (b"Un marin", "Un marin"),
        ] {
            fs::write(&path, bytes).unwrap();
            assert_eq!(&*personality.current(), expected);
        }
        fs::remove_file(&path).unwrap();
        fs::create_dir(&path).unwrap();
        assert_eq!(&*personality.current(), "Un marin");
    }
}
