//! Asks the agent to answer a batch, and stores what comes of it.

use std::{panic::AssertUnwindSafe, sync::Arc};

use futures::FutureExt;
use tracing::{error, info, warn};

use super::{WaitFor, Worker};
use crate::{
    agent::{Answer, NoAnswer, Notice},
    chat::Post,
    claude,
    delivery::{
        batch::Batch, journal::CurrentTurn, layout, responder::Responder,
        tool_host::ChannelToolHost, typing,
    },
    spending::{Payer, Purpose},
    util::{Fault, MessageId},
};

impl Worker {
    pub(super) async fn run_turn_catching_panics(&self, batch: &Batch) -> WaitFor {
        if let Ok(wait_for) = AssertUnwindSafe(self.run_turn(batch)).catch_unwind().await {
            return wait_for;
        }
        let ids = batch.ids();
        error!("the turn for {ids:?} panicked");
        Fault::Internal.report();
        self.end(&ids, self.notice(Notice::INTERNAL.key, &ids), None);
        WaitFor::Nothing
    }

    async fn run_turn(&self, batch: &Batch) -> WaitFor {
        let ids = batch.ids();
        let agent = self.delivery.agent();
        let host = self.tool_host(ids.first().copied());
        let responder =
            Responder { agent: &agent, delivery: &self.delivery, host: Arc::clone(&host) };
        let payer = &Payer { purpose: self.purpose(batch), members: batch.author_ids() };
        if let Some(ceiling) = agent.model.ceiling_reached(payer) {
            warn!("messages {ids:?} are declined: {ceiling}");
            return self.fail(batch, Notice::of(&NoAnswer::Call(ceiling.into()))).await;
        }

        self.begin_turn(batch);
        let outcome = self.answer_while_typing(&responder, batch).await;
        let has_reached_model = !matches!(outcome, Err(NoAnswer::Call(_)));
        if has_reached_model {
            self.delivery.outage_notices.call_succeeded();
            self.records()
                .journal
                .update(|journal| journal.budget_notices.clear_after_call(&payer.members));
        }
        match outcome {
            Ok(answer) => {
                let posts = self.as_reply_if_needed(batch, self.posts(&answer, &host));
                self.end(&ids, posts, Some(&answer));
                self.save_ending().await;
                WaitFor::Nothing
            }
            Err(NoAnswer::Call(claude::Error::Outdated)) => {
                info!(
                    "the turn for {ids:?} starts again or ends: something that it had read has changed"
                );
                self.abandon_turn(&ids);
                WaitFor::Nothing
            }
            Err(failure) => {
                error!("no answer to {ids:?} in channel {}: {failure}", self.channel);
                if failure == NoAnswer::Refusal {
                    self.records().journal.update(|journal| journal.refused.add(&ids));
                }
                self.fail(batch, Notice::of(&failure)).await
            }
        }
    }

    /// An answer's posts, with what its tools made.
    pub(super) fn posts(&self, answer: &Answer, host: &ChannelToolHost) -> Vec<Post> {
        let server = self.delivery.server();
        host.read_progress(|progress| layout::posts_with(answer, progress, &server, self.channel))
    }

    fn begin_turn(&self, batch: &Batch) {
        let server = self.delivery.server();
        let line_writer = self.records().line_writer(&server);
        let lines = batch.messages.iter().map(|message| line_writer.line(message)).collect();
        let joins_history = self.is_dedicated_channel();
        self.update(|queue| {
            // Counted as unfinished from the start: a crash would leave no time to do so.
            for waiting in queue.waiting_mut(&batch.ids()) {
                waiting.unfinished_turns += 1;
            }
            queue.current_turn = Some(CurrentTurn::new(lines, joins_history));
        });
    }

    async fn answer_while_typing(
        &self,
        responder: &Responder<'_>,
        batch: &Batch,
    ) -> Result<Answer, NoAnswer> {
        let answer = async {
            self.save_journal().await;
            responder.answer(batch, self.purpose(batch)).await
        };
        // Typing, then saying nothing, every few minutes of an outage would look broken.
        let are_all_held = self.ids_where(|waiting| !waiting.held).is_empty();
        if !self.delivery.is_addressed(batch) || are_all_held {
            return answer.await;
        }
        typing::during(&*self.delivery.writer, self.channel, answer).await
    }

    fn purpose(&self, batch: &Batch) -> Purpose {
        if self.is_dedicated_channel() {
            Purpose::Conversation
        } else if batch.is_unaddressed {
            Purpose::Ambient
        } else {
            Purpose::Mention
        }
    }

    /// `first` is the first of the messages being answered, if there are any.
    pub(super) fn tool_host(&self, first: Option<MessageId>) -> Arc<ChannelToolHost> {
        Arc::new(ChannelToolHost {
            delivery: Arc::clone(&self.delivery),
            channel: self.channel,
            nonce: format!("p{}", first.map_or_else(rand::random, MessageId::get)),
            is_unprompted: first.is_none(),
        })
    }
}
