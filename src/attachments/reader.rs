//! Downloads the files of a batch, within their limits, and lays them out for the model.

use std::{collections::HashSet, sync::Arc, time::Duration};

use tokio::{
    sync::Semaphore,
    time::{self, Instant},
};
use tracing::warn;

use super::{
    Form, IMAGES_PER_MESSAGE, LARGEST_PDF, TEXT_BYTES_PER_MESSAGE, Transcriber, Unreadable,
    child::{self, Job},
    clips::{ClipContent, Clips},
    kinds::{self, Kind},
};
use crate::{
    chat::{
        Attachment, ChatReader, DownloadError, Message,
        quoting::{element, escape, note},
    },
    claude::Block,
    config::FileSettings,
    storage::encoding,
    util::{MessageId, UserId},
};

/// With its base64 and the rest of the prompt, this stays under the smallest limit on a request.
const BYTES_PER_REQUEST: usize = 22_000_000;
/// For all the downloads of an answer. Later files are left out, so that the answer still comes.
const DOWNLOAD_TIME: Duration = Duration::from_secs(90);
const BATCHES_AT_ONCE: usize = 3;

pub struct FileReader {
    settings: FileSettings,
    batches: Semaphore,
    decoder: Semaphore,
    clips: Clips,
}

/// One file, read or not.
pub struct ReadFile {
    /// The message of the batch that brought it, and the one that it is attached to.
    pub sources: [MessageId; 2],
    name: String,
    sender: String,
    content: Result<Content, Unreadable>,
}

enum Content {
    Text(String),
    Media { block: Block, frames: usize },
    Clip(ClipContent),
}

/// What the current message, and the request, may still take.
struct RemainingLimits {
    images: usize,
    pdfs: usize,
    sounds: usize,
    videos: usize,
    text_bytes: usize,
    request_bytes: usize,
    download_time: Duration,
}

impl RemainingLimits {
    fn for_a_request() -> Self {
        Self {
            images: IMAGES_PER_MESSAGE,
            pdfs: 1,
            sounds: 3,
            videos: 1,
            text_bytes: TEXT_BYTES_PER_MESSAGE,
            request_bytes: BYTES_PER_REQUEST,
            download_time: DOWNLOAD_TIME,
        }
    }

    fn for_the_next_message(self) -> Self {
        let Self { request_bytes, download_time, .. } = self;
        Self { request_bytes, download_time, ..Self::for_a_request() }
    }
}

struct Source<'a> {
    reader: &'a dyn ChatReader,
    holder: &'a Message,
    file: &'a Attachment,
    /// The member who pays for its transcription.
    asker: UserId,
}

impl FileReader {
    pub fn new(settings: FileSettings, transcriber: Option<Arc<dyn Transcriber>>) -> Self {
        Self {
            settings,
            batches: Semaphore::new(BATCHES_AT_ONCE),
            decoder: Semaphore::new(1),
            clips: Clips::new(transcriber),
        }
    }

    pub fn settings(&self) -> FileSettings {
        self.settings
    }

    /// A message's own files come first, then those that it forwards, then those that it quotes.
    pub async fn read(&self, reader: &dyn ChatReader, messages: &[Arc<Message>]) -> Vec<ReadFile> {
        if !messages.iter().any(|message| message.has_files()) {
            return Vec::new();
        }
        let _batch = self.batches.acquire().await;
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        let mut remaining = RemainingLimits::for_a_request();
        for message in messages {
            let holders = [&**message].into_iter().chain(message.quoted());
            for (holder, file) in holders
                .flat_map(|holder| holder.own_files().map(move |file| (holder, file)))
                .collect::<Vec<_>>()
            {
                if !seen.insert((holder.id, file.id)) {
                    continue;
                }
                let source = Source { reader, holder, file, asker: message.author.id };
                let content = self.read_file(&source, &mut remaining).await;
                if let Err(reason) = &content {
                    warn!("a file of message {} was not read: {reason}", holder.id);
                }
                files.push(ReadFile {
                    sources: [message.id, holder.id],
                    name: file.name.clone(),
                    sender: holder.author.label(),
                    content,
                });
            }
            remaining = remaining.for_the_next_message();
        }
        files
    }

    async fn read_file(
        &self,
        source: &Source<'_>,
        remaining: &mut RemainingLimits,
    ) -> Result<Content, Unreadable> {
        let announced = kinds::announced(source.file);
        let (limit, too_large) = self.size_limit(announced, remaining)?;
        let bytes = source.download(limit, too_large, &mut remaining.download_time).await?;
        let kind = kinds::actual(announced, &bytes);
        let (limit, too_large) = match self.size_limit(kind, remaining) {
            _ if bytes.is_empty() => return Err(Unreadable::Empty),
            Err(Unreadable::Unsupported) if announced == Kind::Image => {
                return Err(Unreadable::UnknownImage);
            }
            room => room?,
        };
        if bytes.len() > limit {
            return Err(too_large);
        }
        if kind == Kind::Text {
            let text = encoding::decode(&bytes).map_err(|_| Unreadable::NotText)?.text;
            if text.trim().is_empty() {
                return Err(Unreadable::Empty);
            }
            remaining.text_bytes -= bytes.len();
            return Ok(Content::Text(text));
        }

        if matches!(kind, Kind::Sound | Kind::Video) {
            *if kind == Kind::Sound { &mut remaining.sounds } else { &mut remaining.videos } -= 1;
            return self.clips.read(source.file, bytes, source.asker).await.map(Content::Clip);
        }

        let job = if kind == Kind::Pdf {
            Job::Pdf { pages: self.settings.pdf_pages }
        } else {
            Job::Image
        };
        let prepared = {
            let _one_at_a_time = self.decoder.acquire().await;
            child::run(job, &bytes).await?
        };
        let bytes = if prepared.bytes.is_empty() { bytes } else { prepared.bytes };
        remaining.request_bytes =
            remaining.request_bytes.checked_sub(bytes.len()).ok_or(Unreadable::TooHeavy)?;
        Ok(match prepared.form {
            Form::Image { media_type, frames } => {
                remaining.images -= 1;
                Content::Media { block: Block::image(&media_type, &bytes), frames }
            }
            Form::Pdf { pages } => {
                remaining.pdfs -= 1;
                Content::Media { block: Block::pdf(&bytes, pages), frames: 1 }
            }
        })
    }

    /// The size up to which a file of this kind is taken, and what to say of a larger one.
    fn size_limit(
        &self,
        kind: Kind,
        remaining: &RemainingLimits,
    ) -> Result<(usize, Unreadable), Unreadable> {
        let up_to = |limit| Ok((limit, Unreadable::TooLarge(limit)));
        match kind {
            Kind::Image if remaining.images == 0 => Err(Unreadable::ExtraImage),
            Kind::Image => up_to(self.settings.largest_image),
            Kind::Pdf if self.settings.pdf_pages == 0 => Err(Unreadable::PdfOff),
            Kind::Pdf if remaining.pdfs == 0 => Err(Unreadable::ExtraPdf),
            Kind::Pdf => up_to(LARGEST_PDF),
            Kind::Sound if remaining.sounds == 0 => Err(Unreadable::ExtraClip),
            Kind::Video if remaining.videos == 0 => Err(Unreadable::ExtraClip),
            Kind::Sound | Kind::Video => up_to(self.clips.limit(kind == Kind::Video)?),
            Kind::Text => Ok((remaining.text_bytes, Unreadable::TooMuchText)),
            Kind::Unknown => Ok((LARGEST_PDF, Unreadable::Unsupported)),
            Kind::Unsupported => Err(Unreadable::Unsupported),
        }
    }
}

impl Source<'_> {
    /// The announced size is checked first, and the real one as the bytes come.
    async fn download(
        &self,
        limit: usize,
        too_large: Unreadable,
        time_left: &mut Duration,
    ) -> Result<Vec<u8>, Unreadable> {
        if self.file.size > limit {
            return Err(too_large);
        }
        let start = Instant::now();
        let outcome = time::timeout(*time_left, self.fetch(limit)).await;
        *time_left = time_left.saturating_sub(start.elapsed());
        match outcome.map_err(|_| Unreadable::Download)? {
            Ok(bytes) => Ok(bytes),
            Err(DownloadError::TooLarge) => Err(too_large),
            Err(DownloadError::Foreign) => Err(Unreadable::NotOnDiscord),
            Err(cause) => {
                warn!("a download failed: {cause}");
                Err(Unreadable::Download)
            }
        }
    }

    /// Links expire. Reading the message again gives fresh ones.
    async fn fetch(&self, limit: usize) -> Result<Vec<u8>, DownloadError> {
        match self.reader.download(&self.file.url, limit).await {
            Err(DownloadError::Expired) => {
                let fresh = self
                    .reader
                    .message(self.holder.channel, self.holder.id)
                    .await
                    .map_err(|_| DownloadError::Expired)?;
                let is_only = |message: &Message| message.own_files().count() == 1;
                let file = fresh.own_files().find(|file| {
                    file.id == self.file.id || is_only(&fresh) && is_only(self.holder)
                });
                self.reader.download(&file.ok_or(DownloadError::Expired)?.url, limit).await
            }
            outcome => outcome,
        }
    }
}

impl ReadFile {
    pub fn is_media(&self) -> bool {
        match &self.content {
            Ok(Content::Clip(clip)) => !clip.frames.is_empty(),
            other => matches!(other, Ok(Content::Media { .. })),
        }
    }

    /// For a second try, after the API refused an image or a PDF without saying which.
    pub fn reject_media(&mut self) {
        if self.is_media() {
            self.content = Err(Unreadable::Rejected);
        }
    }

    pub fn blocks(&self) -> Vec<Block> {
        let file = |inner: &str| {
            Block::text(
                element("file", &[("name", &self.name), ("from", &self.sender)], inner) + "\n",
            )
        };
        match &self.content {
            Ok(Content::Text(text)) => vec![file(&format!("\n{}\n", escape(text)))],
            Ok(Content::Media { block, frames: 1 }) => {
                vec![file(&note("Shown next.")), block.clone()]
            }
            Ok(Content::Media { block, frames }) => {
                vec![
                    file(&note(&format!(
                        "An animation, shown next as {frames} frames in reading order."
                    ))),
                    block.clone(),
                ]
            }
            Ok(Content::Clip(ClipContent { frames, words })) => {
                let sound = match words.as_deref() {
                    Ok("") => note("No words can be made out."),
                    Ok(words) => note("Transcript:") + &escape(words),
                    Err(reason) => note(&format!("There is no transcript: {reason}.")),
                };
                let stamp = |second: f64| {
                    Block::text(note(&format!(
                        "Frame at {}:{:04.1}",
                        (second / 60.0).floor(),
                        second % 60.0
                    )))
                };
                [file(&sound)]
                    .into_iter()
                    .chain(
                        frames.iter().flat_map(|(second, frame)| [stamp(*second), frame.clone()]),
                    )
                    .collect()
            }
            Err(reason) => vec![file(&note(&format!("Not read: {reason}. Tell the member.")))],
        }
    }
}
