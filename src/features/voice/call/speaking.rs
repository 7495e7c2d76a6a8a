//! One spoken answer: the model writes, each sentence is synthesised, and they are played in order.

use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tracing::warn;

use super::{CallServices, connection::VoiceConnection, sentences::Sentences};
use crate::{
    agent::{Agent, Dialogue},
    util::UserId,
};

const TALKED_OVER: &str = "Someone talked over your last answer, so its end was not heard.";

/// The state of one answer while it is said aloud.
#[derive(Default)]
pub struct SpokenAnswer {
    has_begun: AtomicBool,
    interrupted: CancellationToken,
}

impl SpokenAnswer {
    /// Stops the voice, if it has begun. The turn still ends, so that no tool is cut short.
    pub fn interrupt(&self) {
        if self.has_begun.load(Ordering::Relaxed) {
            self.interrupted.cancel();
        }
    }

    pub fn was_interrupted(&self) -> bool {
        self.interrupted.is_cancelled()
    }

    /// Says whether the voice worked.
    pub async fn answer(
        &self,
        services: &CallServices,
        agent: &Agent,
        connection: &VoiceConnection<'_>,
        dialogue: &mut Dialogue,
        asker: UserId,
        follows_interruption: bool,
    ) -> bool {
        // MAX_TOKENS bounds the pieces, and the model's stream must not wait for the voice.
        let (listener, mut pieces) = mpsc::unbounded_channel();
        let (to_play, mut sounds) = mpsc::channel(1);
        let (finished, final_words) = oneshot::channel();
        let write = async {
            let note = follows_interruption.then_some(TALKED_OVER);
            let reply = dialogue.reply(agent, services.reader.server(), note, Some(listener)).await;
            let _ = finished.send(reply);
        };
        let synthesise = async move {
            let mut sentences = Sentences::default();
            let mut has_spoken = false;
            let say = async |sentence: String| {
                let sound = services.synthesiser.say(&sentence, &[asker]).await?;
                to_play.send(sound).await?;
                anyhow::Ok(())
            };
            while let Some(piece) = pieces.recv().await {
                for sentence in sentences.push(&piece) {
                    has_spoken = true;
                    say(sentence).await?;
                }
            }
            // A notice, or an answer that did not come as a stream of plain words.
            let rest = match final_words.await? {
                Ok(_) if has_spoken => String::new(),
                Ok(words) | Err(words) => words,
            };
            for sentence in Sentences::of_final(&rest) {
                say(sentence).await?;
            }
            anyhow::Ok(())
        };
        let play = async {
            while let Some(wav) = sounds.recv().await {
                self.has_begun.store(true, Ordering::Relaxed);
                connection.play(wav).await;
            }
        };
        let ((), voiced) = tokio::join!(
            write,
            self.interrupted.run_until_cancelled(async { tokio::join!(synthesise, play).0 })
        );
        if let Some(Err(cause)) = voiced {
            warn!("an answer could not be spoken: {cause:#}");
            return false;
        }
        true
    }
}
