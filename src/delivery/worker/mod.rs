//! The task of one channel: it takes each waiting message to its end, one turn at a time.

mod absence;
mod ending;
mod unprompted;

use std::{
    panic::AssertUnwindSafe,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use futures::FutureExt;
use tokio::{
    sync::Notify,
    time::{self, Instant},
};
use tracing::{error, warn};

use super::{
    Delivery,
    batch::Batch,
    emoji_reply,
    journal::{CurrentTurn, Queue, Waiting},
    outbox::OutboxSender,
    responder::Responder,
    tool_host::ChannelToolHost,
    typing,
};
use crate::{
    agent::{Agent, NoAnswer, Notice, TurnCause, TurnContext},
    chat::{ChatError, Quote},
    spending::Purpose,
    util::{Backoff, ChannelId, MessageId},
};

/// A message that brings the bot down every time must not do so for ever.
const MOST_BROKEN_TURNS: u8 = 3;
const OUTAGE_BACKOFF: Backoff = Backoff::new(Duration::from_secs(30), Duration::from_secs(300));
const WAIT_FOR_PICTURE: Duration = Duration::from_secs(3);
const BURST_ENDS_AFTER: Duration = Duration::from_secs(2);
const LONGEST_BURST: Duration = Duration::from_secs(8);
const PAID_TRIES_RARER_BY: u32 = 6;

pub struct Worker {
    pub delivery: Arc<Delivery>,
    pub channel: ChannelId,
    /// Rung when the channel has new work.
    pub wake: Arc<Notify>,
    /// Whether the last answer left part of the queue for the next one.
    pub was_split: AtomicBool,
}

/// What a round leaves to wait for.
enum Next {
    Nothing,
    Discord,
    Claude { may_be_billed: bool },
}

impl Worker {
    /// Returns when the channel has nothing left, or when the bot is stopping.
    pub async fn run(self) {
        let Delivery { records, reader, writer, outage_notices, stop, .. } = &*self.delivery;
        let sender = OutboxSender {
            channel: self.channel,
            records,
            reader: &**reader,
            writer: &**writer,
            stop,
        };
        let (mut discord_backoff, mut claude_backoff) = (Backoff::brisk(), OUTAGE_BACKOFF);
        while self.delivery.is_ready().await {
            sender.empty_outbox().await;
            self.drop_stale_unaddressed();
            if self.run_speak_request(&sender).await || self.run_notification().await {
                continue;
            }
            let Some(due) = self.queue(|queue| self.due(&queue.waiting)) else {
                return;
            };
            if let Some(absence) = self.absence() {
                tokio::select! {
                    () = absence => {}
                    () = self.wake.notified() => {}
                    () = stop.cancelled() => {}
                }
                continue;
            }
            if due > Instant::now() {
                stop.run_until_cancelled(time::timeout_at(due, self.wake.notified())).await;
                continue;
            }
            // This round deals with whatever rang the bell so far.
            self.wake.notified().now_or_never();
            let next = self.round().await;
            // Even when the bot is stopping, an answer that was written goes out.
            sender.empty_outbox().await;
            let pause = match next {
                Next::Nothing => {
                    (discord_backoff, claude_backoff) = (Backoff::brisk(), OUTAGE_BACKOFF);
                    continue;
                }
                Next::Discord => discord_backoff.pause(),
                Next::Claude { may_be_billed: false } => claude_backoff.pause(),
                Next::Claude { may_be_billed: true } => {
                    claude_backoff.pause() * PAID_TRIES_RARER_BY
                }
            };
            tokio::select! {
                () = time::sleep(pause) => {}
                () = self.wake.notified() => {}
                () = outage_notices.outage_ends(self.channel), if matches!(next, Next::Claude { .. }) => {}
                () = stop.cancelled() => {}
            }
        }
    }

    /// The pause lets a member finish a thought, and later messages do not extend it. A linked
    /// picture is waited for a little longer.
    fn due(&self, waiting: &[Waiting]) -> Option<Instant> {
        let settings = &self.delivery.settings();
        let pause =
            if self.channel == settings.home { settings.reply_pause } else { Duration::ZERO };
        if waiting.iter().all(|it| it.is_unasked) {
            let (first, last) = (waiting.first()?.arrived, waiting.last()?.arrived);
            let settled = last
                .zip(first)
                .map(|(last, first)| (last + BURST_ENDS_AFTER).min(first + LONGEST_BURST));
            return Some(settled.unwrap_or_else(Instant::now));
        }
        let paused = waiting
            .iter()
            .map(|it| it.arrived.map_or_else(Instant::now, |arrived| arrived + pause))
            .min()?;
        let pictures = waiting
            .iter()
            .filter(|it| it.message.as_ref().is_some_and(|message| message.awaits_picture()));
        let arrivals = pictures.filter_map(|it| it.arrived).filter(|arrived| *arrived <= paused);
        Some(arrivals.map(|arrived| arrived + WAIT_FOR_PICTURE).fold(paused, Instant::max))
    }

    async fn round(&self) -> Next {
        let Delivery { reader, turns, stop, .. } = &*self.delivery;
        let Some(_turn) = stop.run_until_cancelled(turns.acquire()).await else {
            return Next::Nothing;
        };
        let hopeless = self.ids_where(|waiting| waiting.broken_turns >= MOST_BROKEN_TURNS);
        if !hopeless.is_empty() {
            error!(
                "messages {hopeless:?} are given up: their turn was cut short {MOST_BROKEN_TURNS} times"
            );
            self.decline(&hopeless, "notice-given-up").await;
            return Next::Nothing;
        }
        self.load().await;
        let Some(batch) = self
            .queue(|queue| Batch::take(&queue.waiting, self.delivery.agent.get().files.settings()))
        else {
            return if self.queue(Queue::has_work) { Next::Discord } else { Next::Nothing };
        };
        let server = reader.server();
        if !server.bot_may(self.channel, server.permission_to_post(self.channel)) {
            self.drop_messages(&batch.ids(), "the bot may not post there");
            return Next::Nothing;
        }
        let emoji_reply =
            emoji_reply::reply(&batch, &server, &mut rand::rng()).filter(|_| !batch.is_unasked);
        if let Some(post) = emoji_reply {
            self.end(&batch.ids(), self.addressed(&batch, vec![post]), None);
            self.delivery.records.journal.save().await;
            return Next::Nothing;
        }
        AssertUnwindSafe(self.turn(&batch)).catch_unwind().await.unwrap_or_else(|_| {
            error!("the turn for {:?} panicked", batch.ids());
            self.end(&batch.ids(), self.notice(Notice::INTERNAL.key, &batch.ids()), None);
            Next::Nothing
        })
    }

    /// Fetches the messages that are known by their id only, and what they quote.
    async fn load(&self) {
        let Delivery { records, reader, .. } = &*self.delivery;
        for id in self.ids_where(|waiting| waiting.message.is_none()) {
            match reader.message(self.channel, id).await {
                Ok(message) => records.refresh(&message, &reader.server()),
                Err(ChatError::Gone(_)) => records.delete(self.channel, id),
                Err(ChatError::Refused(cause)) => self.drop_messages(&[id], &cause),
                Err(cause) => {
                    return warn!("message {id} keeps waiting, as it could not be read: {cause}");
                }
            }
        }
        let unloaded_quote = |waiting: &Waiting| match waiting.message.as_ref()?.quote {
            Some(Quote::NotLoaded(id)) => Some(id),
            _ => None,
        };
        for id in
            self.queue(|queue| queue.waiting.iter().filter_map(unloaded_quote).collect::<Vec<_>>())
        {
            match reader.message(self.channel, id).await {
                Ok(message) => records.refresh(&message, &reader.server()),
                Err(ChatError::Gone(_)) => records.delete(self.channel, id),
                Err(cause) => return warn!("quoted message {id} could not be read: {cause}"),
            }
        }
    }

    async fn turn(&self, batch: &Batch) -> Next {
        let Delivery { records, reader, writer, outage_notices, .. } = &*self.delivery;
        let (server, ids) = (reader.server(), batch.ids());
        let agent = self.delivery.agent.get();
        let host = self.tool_host(ids.first().copied());
        let cause =
            TurnCause::Messages { messages: batch.messages.clone(), purpose: self.purpose(batch) };
        let responder = self.responder(&agent, cause, Arc::clone(&host));
        let payer = &responder.context.payer;
        if let Some(ceiling) = agent.model.ceiling_reached(payer) {
            warn!("messages {ids:?} are declined: {ceiling}");
            return self.fail(batch, Notice::of(&NoAnswer::Call(ceiling.into()), false)).await;
        }
        let lines = batch
            .messages
            .iter()
            .map(|message| records.line_writer(&server).line(message))
            .collect();
        self.update(|queue| {
            // Counted as broken from the start: a crash would leave no time to do so.
            queue.each_of(&ids).for_each(|waiting| waiting.broken_turns += 1);
            queue.current_turn = Some(CurrentTurn {
                lines,
                joins_history: self.channel == self.delivery.settings().home,
            });
        });
        let work = async {
            records.journal.save().await;
            responder.answer(batch).await
        };
        // Typing, then saying nothing, every few minutes of an outage would look broken.
        let outcome = if batch.is_unasked || self.ids_where(|waiting| !waiting.held).is_empty() {
            work.await
        } else {
            typing::during(&**writer, self.channel, work).await
        };
        if !matches!(outcome, Err(NoAnswer::Call(_))) {
            outage_notices.call_succeeded();
            records.journal.update(|journal| journal.budget_notices.lift(&payer.members));
        }
        match outcome {
            Ok(answer) => {
                self.end(&ids, self.addressed(batch, host.posts(&answer)), Some(&answer));
                records.journal.save().await;
                Next::Nothing
            }
            Err(failure) => {
                error!("no answer to {ids:?} in channel {}: {failure}", self.channel);
                self.fail(batch, Notice::of(&failure, self.history_outweighs(batch))).await
            }
        }
    }

    fn purpose(&self, batch: &Batch) -> Purpose {
        if self.channel == self.delivery.settings().home {
            Purpose::Conversation
        } else if batch.is_unasked {
            Purpose::Ambient
        } else {
            Purpose::Mention
        }
    }

    /// `first` is the first of the messages being answered, if there are any.
    fn tool_host(&self, first: Option<MessageId>) -> Arc<ChannelToolHost> {
        Arc::new(ChannelToolHost {
            delivery: Arc::clone(&self.delivery),
            channel: self.channel,
            nonce: format!("p{}", first.map_or_else(rand::random, MessageId::get)),
            is_own: first.is_none(),
        })
    }

    fn responder<'a>(
        &'a self,
        agent: &'a Agent,
        cause: TurnCause,
        host: Arc<ChannelToolHost>,
    ) -> Responder<'a> {
        let Delivery { records, reader, .. } = &*self.delivery;
        let settings = Arc::clone(&agent.settings);
        let context = TurnContext::new(settings, reader.server(), self.channel, cause, host);
        Responder { agent, records, reader: &**reader, context }
    }

    fn ids_where(&self, wanted: impl Fn(&Waiting) -> bool) -> Vec<MessageId> {
        self.queue(|queue| queue.waiting.iter().filter(|it| wanted(it)).map(|it| it.id).collect())
    }

    fn queue<R: Default>(&self, read: impl FnOnce(&Queue) -> R) -> R {
        self.delivery.records.queue(self.channel, read)
    }

    fn update<R>(&self, change: impl FnOnce(&mut Queue) -> R) -> R {
        self.delivery.records.update_queue(self.channel, change)
    }
}
