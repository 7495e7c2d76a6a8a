//! Files that survive a crash: atomic writes, careful reads, and state kept in step with the disk.

pub mod encoding;
mod files;
mod folder;
mod heartbeat;
mod store;

pub use files::{
    FileError, back_up, create_folder, inspect, load, load_versioned, parse_versioned,
    private_file, read_if_present, remove, report_damage, report_unsaved, write_atomically,
};
pub use folder::{DataFolder, FolderError, user_id};
pub use heartbeat::Heartbeat;
pub use store::{Document, Store};
