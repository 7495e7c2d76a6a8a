//! A shared value that is replaced when the settings change.

use std::sync::Arc;

use parking_lot::Mutex;

/// A handle to the latest version of a value. Whoever took an earlier version keeps it.
pub struct Current<T>(Arc<Mutex<Arc<T>>>);

impl<T> Current<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(Arc::new(value))))
    }

    pub fn get(&self) -> Arc<T> {
        Arc::clone(&self.0.lock())
    }

    pub fn set(&self, value: T) {
        *self.0.lock() = Arc::new(value);
    }
}

impl<T> Clone for Current<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
