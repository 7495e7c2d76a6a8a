//! Requests to stop: Ctrl-C, and SIGTERM or, on Windows, the window being closed.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlC, CtrlClose, ctrl_c, ctrl_close};

/// The listeners for a request to stop.
#[cfg(unix)]
pub struct Signals(Signal, Signal);
/// The listeners for a request to stop.
#[cfg(windows)]
pub struct Signals(CtrlC, CtrlClose);

impl Signals {
    /// From here on, these signals no longer end the process by themselves.
    pub fn listen() -> io::Result<Self> {
        #[cfg(unix)]
        return Ok(Self(signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?));
        #[cfg(windows)]
        return Ok(Self(ctrl_c()?, ctrl_close()?));
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
        }
    }
}
