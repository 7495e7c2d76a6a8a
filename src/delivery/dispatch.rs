//! Takes triggers in order, and owns the tasks that they start.

use std::{
    collections::HashMap,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    time::Duration,
};

use tokio::{
    sync::{Notify, mpsc},
    task::{self, JoinError, JoinSet},
    time::{self, Instant},
};
use tokio_util::task::AbortOnDropHandle;
use tracing::error;

use super::{
    Delivery,
    ambient::AmbientGate,
    catch_up::CatchUp,
    journal::{Journal, Queue},
    records::Arrival,
    route,
    worker::Worker,
};
use crate::{
    chat::{Message, SpeakReason, Trigger},
    util::ChannelId,
};

/// Turns wait for catching up so that a channel gets one answer, but not for a slow Discord.
const LONGEST_WAIT_FOR_CATCH_UP: Duration = Duration::from_secs(10);

const MID_CONVERSATION: Duration = Duration::from_secs(180);

pub struct Dispatcher {
    delivery: Arc<Delivery>,
    workers: JoinSet<()>,
    running: HashMap<ChannelId, (task::Id, Arc<Notify>)>,
    catching_up: Option<AbortOnDropHandle<()>>,
    catch_up_progressed: Arc<Notify>,
    /// In the dedicated channel.
    last_heard: Option<Instant>,
    gates: HashMap<ChannelId, AmbientGate>,
}

impl Dispatcher {
    pub fn new(delivery: Arc<Delivery>) -> Self {
        Self {
            delivery,
            workers: JoinSet::new(),
            running: HashMap::new(),
            catching_up: None,
            catch_up_progressed: Arc::default(),
            last_heard: None,
            gates: HashMap::new(),
        }
    }

    /// While the last answers finish, triggers are still taken: new messages wait on disk.
    pub async fn run(mut self, mut triggers: mpsc::Receiver<Trigger>) {
        let stop = self.delivery.stop.clone();
        while !(stop.is_cancelled() && self.workers.is_empty()) {
            tokio::select! {
                Some(trigger) = triggers.recv() => {
                    if panic::catch_unwind(AssertUnwindSafe(|| self.handle(trigger))).is_err() {
                        error!("an event was dropped after a panic");
                    }
                }
                Some(ended) = self.workers.join_next_with_id() => self.on_worker_end(ended),
                () = self.catch_up_progressed.notified() => self.wake_busy_channels(),
                () = stop.cancelled(), if !stop.is_cancelled() => {}
            }
        }
    }

    fn handle(&mut self, trigger: Trigger) {
        let delivery = Arc::clone(&self.delivery);
        let (records, reader) = (&delivery.records, &delivery.reader);
        match trigger {
            Trigger::Interrupted => self.interrupt(),
            Trigger::SettingsChanged => self.wake_busy_channels(),
            Trigger::Connected => {
                self.interrupt();
                let task = catch_up(delivery, Arc::clone(&self.catch_up_progressed));
                self.catching_up = Some(AbortOnDropHandle::new(tokio::spawn(task)));
            }
            Trigger::Message(message) => {
                let is_taken = records.accept(&message, &reader.server(), Arrival::Live);
                if is_taken && message.channel == delivery.settings().home {
                    self.last_heard = Some(Instant::now());
                }
                if self.accept_unaddressed(&message) || is_taken {
                    self.wake(message.channel);
                }
            }
            Trigger::Edited(message) => {
                records.refresh(&message, &reader.server());
                // It may bring the picture that the channel is waiting for.
                if let Some((_, wake)) =
                    self.running.get(&message.channel).filter(|_| message.has_files())
                {
                    wake.notify_one();
                }
            }
            Trigger::Deleted { channel, ids } => {
                ids.into_iter().for_each(|id| records.delete(channel, id))
            }
            Trigger::SpeakRequest(speak_request, done) => {
                let is_talking =
                    self.last_heard.is_some_and(|heard| heard.elapsed() <= MID_CONVERSATION);
                if is_talking || speak_request.reason != SpeakReason::Goodbye {
                    let channel = speak_request.channel;
                    records.update_queue(channel, |queue| {
                        queue.speak_requests.retain(|(_, done)| !done.is_closed());
                        queue.speak_requests.push_back((speak_request, done));
                    });
                    self.wake(channel);
                }
            }
            Trigger::Notification(channel, notification, done) => {
                records
                    .journal
                    .update(|journal| journal.accept_notification(channel, notification));
                self.wake(channel);
                self.workers.spawn(async move {
                    delivery.records.journal.save().await;
                    let _ = done.send(());
                });
            }
            Trigger::Reset(done) => {
                records.reset();
                self.workers.spawn(async move {
                    delivery.records.save().await;
                    let _ = done.send(());
                });
            }
        }
    }

    /// Says whether a message that nobody addressed to the bot was queued all the same.
    fn accept_unaddressed(&mut self, message: &Message) -> bool {
        let Delivery { records, reader, .. } = &*self.delivery;
        let (settings, server) = (&self.delivery.settings(), reader.server());
        if !settings.ambient.contains(&message.channel) || message.channel == settings.home {
            return false;
        }
        let may_join = self.delivery.agent.get().is_available()
            && !route::is_for_bot(message, &server, settings.home);
        let is_idle = !records.queue(message.channel, Queue::has_work);
        let passes = self.gates.entry(message.channel).or_default().passes(
            message,
            &server.bot,
            may_join && is_idle,
        );
        passes && may_join && records.accept_unaddressed(message)
    }

    fn interrupt(&mut self) {
        self.catching_up = None;
        self.delivery.caught_up.send_replace(false);
        self.delivery.records.journal.update(|journal| {
            journal.seen.interrupt();
            // The moment for joining in has passed.
            journal.queues.values_mut().for_each(|queue| queue.waiting.retain(|it| !it.is_unasked));
            // They may have been edited or deleted during the gap.
            journal
                .queues
                .values_mut()
                .flat_map(|queue| &mut queue.waiting)
                .for_each(|it| it.message = None);
        });
    }

    fn wake_busy_channels(&mut self) {
        for channel in self.delivery.records.journal.read(Journal::busy_channels) {
            self.wake(channel);
        }
    }

    fn wake(&mut self, channel: ChannelId) {
        if let Some((_, wake)) = self.running.get(&channel) {
            wake.notify_one();
        } else if !self.delivery.stop.is_cancelled() {
            let wake = Arc::new(Notify::new());
            let worker = Worker {
                delivery: Arc::clone(&self.delivery),
                channel,
                wake: Arc::clone(&wake),
                was_split: false.into(),
            };
            self.running.insert(channel, (self.workers.spawn(worker.run()).id(), wake));
        }
    }

    fn on_worker_end(&mut self, ended: Result<(task::Id, ()), JoinError>) {
        let task = ended.as_ref().map_or_else(JoinError::id, |(task, ())| *task);
        let Some((channel, _)) = self.running.extract_if(|_, (running, _)| *running == task).next()
        else {
            return;
        };
        let records = &self.delivery.records;
        if ended.is_err() {
            // Starting again on the same work would panic again, without end.
            error!("all that was pending in channel {channel} is undeliverable: its task panicked");
            records.update_queue(channel, std::mem::take);
        } else if records.queue(channel, Queue::has_work) {
            self.wake(channel);
        }
    }
}

async fn catch_up(delivery: Arc<Delivery>, catch_up_progressed: Arc<Notify>) {
    let Delivery { records, reader, caught_up, .. } = &*delivery;
    let release = || {
        caught_up.send_replace(true);
        catch_up_progressed.notify_one();
    };
    let catch_up = CatchUp { home: delivery.settings().home, records, reader: &**reader };
    let mut run = std::pin::pin!(catch_up.run(release));
    if time::timeout(LONGEST_WAIT_FOR_CATCH_UP, &mut run).await.is_err() {
        release();
        run.await;
    }
}
