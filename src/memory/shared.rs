//! The one memory of a running bot, which outlives changes of settings.

use std::sync::Arc;

use tokio::sync::Mutex;

use super::{Availability, Memory};
use crate::config::MemorySettings;

/// Opens the memory on first use and keeps it, even while it is off: a turn under way may still
/// hold it, and a member may ask to be forgotten. Copies share everything.
#[derive(Clone, Default)]
pub struct SharedMemory(Arc<Mutex<Option<Memory>>>);

impl SharedMemory {
    pub async fn open(&self, settings: &MemorySettings) -> Availability {
        let mut kept = self.0.lock().await;
        if let Some(memory) = &*kept {
            return Availability::On(memory.with_settings(settings).await);
        }
        let opened = Availability::open(Some(settings)).await;
        *kept = opened.get().cloned();
        opened
    }

    pub async fn save(&self) {
        let kept = self.0.lock().await.clone();
        if let Some(memory) = kept {
            memory.save().await;
        }
    }
}
