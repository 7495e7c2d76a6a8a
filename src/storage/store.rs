//! A value that lives in memory and is kept in step with its file.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{sync::Notify, time};
use tokio_util::task::AbortOnDropHandle;
use tracing::info;

use super::files::{report_unsaved, write_atomically};
use crate::values::Incident;

/// Changes that nobody is waiting for are gathered for this long, then written together.
const SAVE_DELAY: Duration = Duration::from_millis(100);
const RETRY_DELAY: Duration = Duration::from_secs(2);
/// A disk that hangs must not hold the conversation.
const SAVE_DEADLINE: Duration = Duration::from_secs(5);

pub trait Document: Send + 'static {
    /// The whole content of the file.
    fn encode(&self) -> serde_json::Result<Vec<u8>>;
}

/// Memory is the truth: when the disk fails the value carries on, and is saved once it can be.
pub struct Store<T> {
    shared: Arc<Shared<T>>,
    _saver: AbortOnDropHandle<()>,
}

struct Shared<T> {
    /// `None` for a value that is never saved.
    path: Option<PathBuf>,
    value: Mutex<T>,
    unsaved: AtomicBool,
    failing: AtomicBool,
    changed: Notify,
    writing: Arc<tokio::sync::Mutex<()>>,
}

impl<T: Document> Store<T> {
    pub fn new(path: PathBuf, value: T) -> Self {
        Self::start(Some(path), value)
    }

    pub fn in_memory(value: T) -> Self {
        Self::start(None, value)
    }

    fn start(path: Option<PathBuf>, value: T) -> Self {
        let shared = Arc::new(Shared {
            path,
            value: Mutex::new(value),
            unsaved: AtomicBool::new(false),
            failing: AtomicBool::new(false),
            changed: Notify::new(),
            writing: Arc::default(),
        });
        let saver = tokio::spawn(Arc::clone(&shared).keep_saved());
        Self { shared, _saver: AbortOnDropHandle::new(saver) }
    }

    pub fn read<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        read(&self.shared.value.lock())
    }

    /// Changes the value. It reaches the disk shortly, or at the next [`Store::save`].
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut self.shared.value.lock());
        self.shared.mark_unsaved();
        result
    }

    /// Like [`Store::update`], but writes only if `change` says that it is worth it.
    pub fn update_if(&self, change: impl FnOnce(&mut T) -> bool) -> bool {
        let changed = change(&mut self.shared.value.lock());
        if changed {
            self.shared.mark_unsaved();
        }
        changed
    }

    /// Returns once every earlier change is on disk, or `false` if that failed, which is logged.
    pub async fn save(&self) -> bool {
        time::timeout(SAVE_DEADLINE, self.shared.save()).await.unwrap_or(false)
    }
}

impl<T: Document> Shared<T> {
    fn mark_unsaved(&self) {
        self.unsaved.store(true, Ordering::SeqCst);
        self.changed.notify_one();
    }

    async fn keep_saved(self: Arc<Self>) {
        loop {
            self.changed.notified().await;
            time::sleep(SAVE_DELAY).await;
            if !self.save().await {
                time::sleep(RETRY_DELAY).await;
            }
        }
    }

    async fn save(self: &Arc<Self>) -> bool {
        let Some(path) = self.path.clone() else { return true };
        let turn = Arc::clone(&self.writing).lock_owned().await;
        if !self.unsaved.swap(false, Ordering::SeqCst) {
            return true;
        }
        let bytes = self.value.lock().encode().map_err(io::Error::from);
        let this = Arc::clone(self);
        // The write owns its turn, so a caller that gives up cannot let a second write start.
        let write = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            this.report(&path, bytes.and_then(|bytes| write_atomically(&path, &bytes)))
        });
        write.await.unwrap_or(false)
    }

    fn report(&self, path: &Path, outcome: io::Result<()>) -> bool {
        match (&outcome, self.failing.swap(outcome.is_err(), Ordering::SeqCst)) {
            (Err(cause), false) => report_unsaved(path, cause),
            (Ok(()), true) => {
                info!("{} is being saved again", path.display());
                Incident::Unsaved(path.to_owned()).close();
            }
            _ => {}
        }
        if outcome.is_err() {
            self.mark_unsaved();
        }
        outcome.is_ok()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    impl Document for u32 {
        fn encode(&self) -> serde_json::Result<Vec<u8>> {
            serde_json::to_vec(self)
        }
    }

    #[tokio::test(start_paused = true)]
    async fn carries_on_in_memory_and_saves_by_itself_once_the_disk_is_back() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("missing");
        let store = Store::new(folder.join("count"), 1);
        store.update(|count| *count += 1);
        assert!(!store.save().await);
        time::sleep(RETRY_DELAY * 3).await;
        assert_eq!(store.read(|count| *count), 2);

        fs::create_dir(&folder).unwrap();
        time::sleep(RETRY_DELAY * 2).await;
        assert_eq!(fs::read_to_string(folder.join("count")).unwrap(), "2");
    }
}
