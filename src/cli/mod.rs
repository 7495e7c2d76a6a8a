//! The command line, and the wiring of each subcommand.

mod log_file;
mod logging;
mod run;
mod signals;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::attachments::{self, Job};

/// A Discord bot, powered by Claude, that lives on a server of friends as a member does.
///
/// Its settings come from the file .env in the current folder, and from the environment.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run the bot (the default)
    Run,
    /// Used by the bot to decode one file in a process of its own
    #[command(hide = true, subcommand)]
    Decode(Job),
}

/// Runs the subcommand named on the command line.
pub fn main() -> ExitCode {
    match Arguments::parse().command.unwrap_or(Command::Run) {
        Command::Run => run::main(),
        Command::Decode(job) => {
            attachments::serve_job(job).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
        }
    }
}

/// One thread is plenty: the bot waits on the network, and heavy work goes to the blocking pool.
fn block_on<T>(work: impl Future<Output = T>) -> std::io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(8)
        .build()?;
    let outcome = runtime.block_on(work);
    // What had to be saved has been. A hung disk or name look-up must not keep the process alive.
    runtime.shutdown_background();
    Ok(outcome)
}
