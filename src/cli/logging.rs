//! The log: on the console and in its file, written off the main thread, with secrets hidden.

use std::{
    fmt,
    io::{self, Write},
};

use chrono::Utc;
use tracing::{Level, error};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::{
    filter::Targets,
    fmt::{format::Writer, time::FormatTime},
    prelude::*,
};

use super::log_file::LogFile;
use crate::{
    app::Config,
    util::{Secret, Tz},
};

/// Past this, lines are dropped rather than making the bot wait for a slow console.
const LINES_BUFFERED: usize = 1024;
/// A placeholder key such as `none` is no secret, and hiding it would garble the log.
const SHORTEST_SECRET: usize = 8;

struct Sink {
    file: Option<LogFile>,
    secrets: Vec<Secret>,
}

struct LocalTime(Tz);

/// The last lines are written when the guard is dropped.
pub fn start(config: &Config, file: Option<LogFile>) -> WorkerGuard {
    let settings = &config.settings;
    let sink = Sink { file, secrets: config.secrets.clone() };
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(LINES_BUFFERED).finish(sink);
    // At their lower levels, libraries log whole payloads.
    let filter = Targets::new()
        .with_target(env!("CARGO_CRATE_NAME"), settings.log.level)
        .with_target("songbird", settings.log.level.min(Level::WARN));
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(writer)
        .with_target(false)
        .with_timer(LocalTime(settings.conversation.timezone));
    tracing_subscriber::registry().with(lines).with(filter).init();
    // A panic's own message can quote the text that caused it.
    std::panic::set_hook(Box::new(|panic| match panic.location() {
        Some(place) => error!("the bot panicked at {place}; please report it"),
        None => error!("the bot panicked; please report it"),
    }));
    guard
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let secrets = self.secrets.iter().filter(|secret| secret.expose().len() >= SHORTEST_SECRET);
        let line = String::from_utf8_lossy(bytes).into_owned();
        let line = secrets.fold(line, |line, secret| secret.hide_in(line));
        // There is nowhere left to report a failure of the log itself.
        let _ = io::stderr().write_all(line.as_bytes());
        if let Some(file) = &self.file {
            let _ = file.append(line.as_bytes());
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl FormatTime for LocalTime {
    fn format_time(&self, writer: &mut Writer<'_>) -> fmt::Result {
        write!(writer, "[{}]", Utc::now().with_timezone(&self.0).format("%Y-%m-%d %H:%M:%S"))
    }
}
