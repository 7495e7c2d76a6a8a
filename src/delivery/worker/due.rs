//! When a channel's waiting messages are due for their answer.

use std::time::Duration;

use tokio::time::Instant;

use super::Worker;
use crate::delivery::journal::Waiting;

const WAIT_FOR_PICTURE: Duration = Duration::from_secs(3);
const BURST_ENDS_AFTER: Duration = Duration::from_secs(2);
const LONGEST_BURST: Duration = Duration::from_secs(8);

impl Worker {
    /// `None` when no message is waiting.
    pub(super) fn due(&self) -> Option<Instant> {
        let pause = if self.is_dedicated_channel() {
            self.delivery.settings().reply_pause
        } else {
            Duration::ZERO
        };
        self.queue(|queue| {
            if queue.waiting.iter().all(|waiting| waiting.is_unaddressed) {
                end_of_burst(&queue.waiting)
            } else {
                end_of_pause(&queue.waiting, pause)
            }
        })
    }
}

/// Messages that nobody addressed to the bot are read once they stop coming.
fn end_of_burst(queue: &[Waiting]) -> Option<Instant> {
    match (queue.first()?.arrived, queue.last()?.arrived) {
        (Some(first), Some(last)) => Some((last + BURST_ENDS_AFTER).min(first + LONGEST_BURST)),
        _ => Some(Instant::now()),
    }
}

/// The pause lets a member finish a thought, and later messages do not extend it. A linked
/// picture is waited for a little longer.
fn end_of_pause(queue: &[Waiting], pause: Duration) -> Option<Instant> {
    let after_pause =
        |waiting: &Waiting| waiting.arrived.map_or_else(Instant::now, |arrived| arrived + pause);
    let pause_end = queue.iter().map(after_pause).min()?;
    let mut due = pause_end;
    for waiting in queue {
        let awaits_picture =
            waiting.message.as_ref().is_some_and(|message| message.awaits_picture());
        if awaits_picture
            && let Some(arrived) = waiting.arrived
            && arrived <= pause_end
        {
            due = due.max(arrived + WAIT_FOR_PICTURE);
        }
    }
    Some(due)
}
