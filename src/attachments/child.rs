//! Decodes a file in a child process of this same binary.
//!
//! A decoder can abort, loop or take any amount of memory on a file made to that end. In a child,
//! that costs one refusal, and all the memory of a large photo goes back to the system at its exit.
//!
//! The child reads the file on its standard input. It writes one line of JSON, then the new bytes.

#[cfg(target_os = "linux")]
use std::os::fd::AsFd;
use std::{
    io::{self, Read, Write},
    path::PathBuf,
    process::Stdio,
    time::Duration,
};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::Command,
    time,
};
use tracing::warn;

use super::{LARGEST_PDF, Prepared, Unreadable, pdf, picture};

const DEADLINE: Duration = Duration::from_secs(if cfg!(debug_assertions) { 60 } else { 20 });
#[cfg(unix)]
const MEMORY_LIMIT: u64 = 1 << 30;
/// Decrypting a PDF also unpacks some of it.
const LARGEST_OUTPUT: u64 = 2 * LARGEST_PDF as u64;

/// Huge pages, and freed memory reused: page faults otherwise take a fifth of a photo's time.
const FEW_PAGE_FAULTS: &str = "glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432:\
    glibc.malloc.trim_threshold=268435456:glibc.malloc.top_pad=16777216";

#[derive(Debug, Clone, Copy, clap::Subcommand)]
pub enum Job {
    Image,
    Pdf { pages: usize },
}

type Outcome = Result<Prepared, Unreadable>;

pub(super) async fn run(job: Job, file: &[u8]) -> Outcome {
    match time::timeout(DEADLINE, exchange(job, file)).await {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(cause)) => {
            warn!("the decoder gave no result: {cause}");
            Err(Unreadable::TooComplex)
        }
        Err(_) => Err(Unreadable::TooComplex),
    }
}

/// The child's side.
pub fn serve_job(job: Job) -> io::Result<()> {
    limit_resources();
    let mut file = Vec::new();
    io::stdin().read_to_end(&mut file)?;
    let outcome = std::panic::catch_unwind(|| match job {
        Job::Image => picture::prepare(&file),
        Job::Pdf { pages } => pdf::prepare(&file, pages),
    });
    let outcome: Outcome = outcome.unwrap_or(Err(Unreadable::Damaged));
    let mut output = io::stdout().lock();
    writeln!(output, "{}", serde_json::to_string(&outcome)?)?;
    output.write_all(&outcome.map(|prepared| prepared.bytes).unwrap_or_default())?;
    output.flush()
}

async fn exchange(job: Job, file: &[u8]) -> io::Result<Outcome> {
    let mut command = Command::new(own_binary()?);
    match job {
        Job::Image => command.args(["decode", "image"]),
        Job::Pdf { pages } => command.args(["decode", "pdf", &pages.to_string()]),
    };
    // A group of its own, so that a Ctrl-C in the terminal lets the answer in progress finish.
    #[cfg(unix)]
    command.process_group(0);
    command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    command.env("GLIBC_TUNABLES", FEW_PAGE_FAULTS);
    let mut child = command.kill_on_drop(true).spawn()?;
    let (mut input, output) =
        child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    // Fewer turns between the two processes. The usual size still works.
    #[cfg(target_os = "linux")]
    let _ =
        [input.as_fd(), output.as_fd()].map(|pipe| rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20));
    input.write_all(file).await?;
    drop(input);

    let (mut output, mut header, mut bytes) =
        (BufReader::new(output.take(LARGEST_OUTPUT)), String::new(), Vec::new());
    output.read_line(&mut header).await?;
    output.read_to_end(&mut bytes).await?;
    drop(output);
    match child.wait().await? {
        status if status.success() => {
            Ok(serde_json::from_str::<Outcome>(&header)?.map(|it| Prepared { bytes, ..it }))
        }
        status => Err(io::Error::other(status.to_string())),
    }
}

/// On Linux, this name still works after an upgrade has replaced the file.
fn own_binary() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// The limit on processor time ends a child whose parent was killed.
#[cfg(unix)]
fn limit_resources() {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, limit) in
        [(Resource::As, MEMORY_LIMIT), (Resource::Cpu, DEADLINE.as_secs()), (Resource::Core, 0)]
    {
        // macOS refuses a limit on memory. The checks on pixels and the deadline still hold.
        let _ = setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
    }
}

#[cfg(not(unix))]
fn limit_resources() {}
