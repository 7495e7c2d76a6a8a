//! Tells a command that has read messages, as `/resume` does, when one of them is edited or deleted.

use std::{
    collections::BTreeSet,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;

use crate::{
    chat::{Message, ReadableMessages},
    util::MessageId,
};

/// One for each such command in progress.
#[derive(Default)]
pub struct Watches(Mutex<Vec<Watch>>);

struct Watch {
    ids: BTreeSet<MessageId>,
    /// Gone once the command has ended.
    has_changed: Weak<AtomicBool>,
}

impl Watches {
    pub fn start(&self, messages: Vec<Arc<Message>>) -> ReadableMessages {
        let mut ids = BTreeSet::new();
        for message in &messages {
            ids.insert(message.id);
            ids.extend(message.quoted_id());
        }
        let has_changed = Arc::new(AtomicBool::new(false));
        let mut watches = self.0.lock();
        watches.retain(|watch| watch.has_changed.strong_count() > 0);
        watches.push(Watch { ids, has_changed: Arc::downgrade(&has_changed) });
        ReadableMessages { messages, has_changed }
    }

    pub fn note_change(&self, id: MessageId) {
        for watch in self.0.lock().iter().filter(|watch| watch.ids.contains(&id)) {
            watch.tell();
        }
    }

    pub fn note_reset(&self) {
        for watch in self.0.lock().iter() {
            watch.tell();
        }
    }
}

impl Watch {
    fn tell(&self) {
        if let Some(has_changed) = self.has_changed.upgrade() {
            has_changed.store(true, Ordering::Relaxed);
        }
    }
}
