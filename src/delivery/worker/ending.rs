//! The ways in which waiting messages end: answered, declined, held for later, or dropped.

use std::sync::atomic::Ordering;

use tracing::{error, info};

use super::{Next, Worker};
use crate::{
    agent::{Answer, Cause, Notice},
    chat::Post,
    delivery::{
        batch::Batch,
        catch_up::OLDEST_WORTH_ANSWERING,
        journal::{Exchange, PendingReply, Progress},
    },
    locale::text,
    spending::Ceiling,
    util::{MessageId, clock},
};

impl Worker {
    pub(super) async fn fail(&self, batch: &Batch, notice: Notice) -> Next {
        let (outage_notices, ids) = (&self.delivery.outage_notices, batch.ids());
        let was_held = !self.ids_where(|waiting| waiting.held).is_empty();
        match notice.cause {
            _ if batch.is_unasked => self.end(&ids, Vec::new(), None),
            Cause::Outage { may_be_billed }
                if !outage_notices.tell_outage(self.channel) || was_held =>
            {
                self.hold(&ids);
                return Next::Claude { may_be_billed };
            }
            Cause::Budget(ceiling) if !self.is_news(ceiling, batch) => {
                self.end(&ids, Vec::new(), None);
                self.delivery.records.journal.save().await;
            }
            _ => self.decline(&ids, notice.key).await,
        }
        Next::Nothing
    }

    fn is_news(&self, ceiling: Ceiling, batch: &Batch) -> bool {
        let today = clock::now().with_timezone(&self.delivery.settings().timezone).date_naive();
        let journal = &self.delivery.records.journal;
        journal.update(|journal| {
            journal.budget_notices.tell(self.channel, ceiling, batch.last.author.id, today)
        })
    }

    /// Keeps messages for the end of an outage. The try does not count against them.
    fn hold(&self, ids: &[MessageId]) {
        self.update(|queue| {
            queue.current_turn = None;
            for waiting in queue.each_of(ids) {
                waiting.broken_turns = waiting.broken_turns.saturating_sub(1);
                (waiting.held, waiting.arrived) = (true, None);
            }
        });
        let is_stale = |id: MessageId| clock::now() - id.created_at() > OLDEST_WORTH_ANSWERING;
        let lost = self.ids_where(|it| it.held && is_stale(it.id));
        if !lost.is_empty() {
            self.drop_messages(&lost, "Claude's outage has lasted too long");
        }
    }

    pub(super) async fn decline(&self, ids: &[MessageId], key: &str) {
        self.end(ids, self.notice(key, ids), None);
        self.delivery.records.journal.save().await;
    }

    /// Swaps messages for the posts that end them, unless all were deleted in the meantime.
    pub(super) fn end(&self, ids: &[MessageId], posts: Vec<Post>, answer: Option<&Answer>) {
        let newest = self.delivery.records.journal.read(|journal| journal.seen.newest());
        self.update(|queue| {
            let (answers, current_turn) = (queue.remove(ids), queue.current_turn.take());
            queue.progress = Progress::default();
            // What is left of a heavy queue has waited just as long.
            if !self.was_split.load(Ordering::Relaxed) {
                queue.absence = None;
            }
            let Some(last) = answers.last() else {
                return info!("messages {ids:?} were deleted, so nothing is posted for them");
            };
            let mut pending_reply = PendingReply::new(posts, newest.max(*last));
            let recorded =
                current_turn.filter(|current_turn| current_turn.joins_history).zip(answer);
            pending_reply.exchange = recorded.map(|(current_turn, answer)| Exchange {
                lines: current_turn.lines,
                web: answer.web.is_used(),
            });
            pending_reply.answers = answers;
            queue.outbox.push_back(pending_reply);
        });
    }

    /// Makes the first post a reply, unless it is plain what is being answered.
    pub(super) fn addressed(&self, batch: &Batch, mut posts: Vec<Post>) -> Vec<Post> {
        let is_split =
            self.was_split.swap(!batch.is_whole_queue, Ordering::Relaxed) || !batch.is_whole_queue;
        if self.channel != self.delivery.settings().home || is_split {
            posts.iter_mut().take(1).for_each(|first| first.reply_to = Some(batch.last.id));
        }
        posts
    }

    /// None, if nobody asked for an answer. What was paid for goes out all the same.
    pub(super) fn notice(&self, key: &str, ids: &[MessageId]) -> Vec<Post> {
        let Some(about) = self.ids_where(|it| ids.contains(&it.id) && !it.is_unasked).pop() else {
            return Vec::new();
        };
        let (pictures, has_acted) = self.queue(|queue| {
            (queue.progress.pictures.clone(), !queue.progress.recorded_calls.is_empty())
        });
        let language = self.delivery.settings().language;
        let words: Vec<_> = [key]
            .into_iter()
            .chain(has_acted.then_some("notice-partly-done"))
            .map(|key| text!(language, key))
            .collect();
        let notice = Post { reply_to: Some(about), pictures, ..Post::text(words.join(" ")) };
        [vec![notice], self.queue(|queue| queue.progress.follow_ups.clone())].concat()
    }

    pub(super) fn drop_messages(&self, ids: &[MessageId], cause: &str) {
        error!("messages {ids:?} in channel {} are undeliverable: {cause}", self.channel);
        self.update(|queue| queue.remove(ids));
    }

    /// It does not join in if it has left in the meantime. If it has been addressed, what it
    /// overheard is only context, whose authors neither pay nor weigh on what tools may do.
    pub(super) fn drop_stale_unaddressed(&self) {
        let unaddressed = self.ids_where(|it| it.is_unasked);
        let is_addressed = unaddressed.len() < self.queue(|queue| queue.waiting.len());
        if !unaddressed.is_empty() && (is_addressed || !self.delivery.agent.get().is_available()) {
            self.update(|queue| queue.remove(&unaddressed));
        }
    }

    pub(super) fn history_outweighs(&self, batch: &Batch) -> bool {
        let bodies = || batch.messages.iter().flat_map(|message| message.bodies());
        let history = self.delivery.records.history.read(|history| history.size(self.channel));
        !batch.has_files() && history > bodies().map(|body| body.text.len()).sum()
    }
}
