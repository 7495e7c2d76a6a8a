//! Lets a bot that is built again take over what is still open, such as a file or a connection.

use std::{
    any::Any,
    convert::Infallible,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;

/// The values that are in use, each under the key that it was opened with. It keeps none alive.
#[derive(Default)]
pub struct Instances(Mutex<Vec<Entry>>);

struct Entry {
    key: Box<dyn Any + Send>,
    value: Weak<dyn Any + Send + Sync>,
}

impl Instances {
    /// The value of this type that is in use under an equal key, or else a new one.
    pub fn get_or_try_open<K: PartialEq + Send + 'static, T: Send + Sync + 'static, E>(
        &self,
        key: K,
        open: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let mut entries = self.0.lock();
        entries.retain(|entry| entry.value.strong_count() > 0);
        for entry in entries.iter() {
            if entry.key.downcast_ref() == Some(&key)
                && let Some(value) = entry.value.upgrade()
                && let Ok(value) = value.downcast()
            {
                return Ok(value);
            }
        }
        let value = Arc::new(open()?);
        let weak: Weak<T> = Arc::downgrade(&value);
        entries.push(Entry { key: Box::new(key), value: weak });
        Ok(value)
    }

    pub fn get_or_open<K: PartialEq + Send + 'static, T: Send + Sync + 'static>(
        &self,
        key: K,
        open: impl FnOnce() -> T,
    ) -> Arc<T> {
        let Ok(value) = self.get_or_try_open(key, || Ok::<T, Infallible>(open()));
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_in_use_is_taken_over_under_the_same_key_only() {
        let instances = Instances::default();
        let _first = instances.get_or_open("a", || 1);
        assert_eq!(*instances.get_or_open("a", || 2), 1);
        assert_eq!(*instances.get_or_open("b", || 3), 3);
    }

    #[test]
    fn a_value_that_nobody_holds_is_opened_again() {
        let instances = Instances::default();
        drop(instances.get_or_open("a", || 1));
        assert_eq!(*instances.get_or_open("a", || 2), 2);
    }
}
