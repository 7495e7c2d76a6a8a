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

#[derive(Default)]
pub struct Speech {
    has_begun: AtomicBool,
    interrupted: CancellationToken,
}

impl Speech {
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
        follows_a_cut: bool,
    ) -> bool {
        // MAX_TOKENS bounds the pieces, and the model's stream must not wait for the voice.
        let ((listener, mut pieces), (to_play, mut sounds)) =
            (mpsc::unbounded_channel(), mpsc::channel(1));
        let (finished, final_words) = oneshot::channel();
        let write = async {
            let _ = finished.send(
                dialogue
                    .reply(
                        agent,
                        services.reader.server(),
                        follows_a_cut.then_some(TALKED_OVER),
                        Some(listener),
                    )
                    .await,
            );
        };
        let synthesise = async move {
            let (mut sentences, mut has_spoken) = (Sentences::default(), false);
            let say = async |sentence: String| {
                anyhow::Ok(
                    to_play.send(services.synthesiser.say(&sentence, &[asker]).await?).await?,
                )
            };
            while let Some(piece) = pieces.recv().await {
                for sentence in sentences.push(&piece) {
                    has_spoken = true;
                    say(sentence).await?;
                }
            }
            // A notice, or an answer that did not come as a stream of plain words.
            let rest = final_words.await?.map_or_else(Some, |words| (!has_spoken).then_some(words));
            for sentence in Sentences::of_final(&rest.unwrap_or_default()) {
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
        voiced
            .transpose()
            .inspect_err(|cause| warn!("an answer could not be spoken: {cause:#}"))
            .is_ok()
    }
}
