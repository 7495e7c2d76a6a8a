//! What a file is: first by its name, to decide whether to download it, then by its bytes.

use crate::{chat::Attachment, storage::encoding};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Image,
    Pdf,
    Text,
    Sound,
    Video,
    /// Only its bytes can tell.
    Unknown,
    Unsupported,
}

const IMAGES: &str = "jpg jpeg jpe jfif png apng gif webp bmp dib tif tiff";
const TEXTS: &str = "txt text md markdown rst adoc log csv tsv json jsonl json5 xml svg yaml yml toml ini cfg conf config \
    env properties lock srt vtt ass ssa sub lrc ics diff patch html htm css scss sass less vue svelte tex bib sql graphql proto \
    py pyi ipynb js mjs cjs ts jsx tsx java kt kts scala groovy gradle dart swift c h cc cpp cxx hpp cs go rs rb php lua luau \
    pl r jl hs ml ex exs zig nix gd glsl asm sh bash zsh fish bat cmd ps1 cmake mk mcfunction mcmeta gitignore \
    dockerfile makefile readme license";
const SOUNDS: &str = "ogg oga opus mp3 wav flac m4a aac";
const VIDEOS: &str = "mp4 m4v mov webm mkv avi";
const OTHERS: &str = "zip rar 7z gz xz tar jar exe dll apk iso doc docx xls xlsx ppt pptx odt ods odp psd heic heif avif";

/// The extension comes first: Discord labels TypeScript as a video.
pub fn announced(file: &Attachment) -> Kind {
    let extension = file.extension();
    let is_in = |list: &str| list.split(' ').any(|known| known == extension);
    let media_type = file.media_type.as_deref().unwrap_or_default();
    match media_type.split('/').next().unwrap_or_default() {
        _ if is_in(TEXTS) => Kind::Text,
        _ if is_in(IMAGES) => Kind::Image,
        _ if extension == "pdf" || media_type.starts_with("application/pdf") => Kind::Pdf,
        "image" => Kind::Image,
        "text" => Kind::Text,
        "audio" => Kind::Sound,
        "video" => Kind::Video,
        _ if is_in(SOUNDS) => Kind::Sound,
        _ if is_in(VIDEOS) => Kind::Video,
        _ if is_in(OTHERS) => Kind::Unsupported,
        _ => Kind::Unknown,
    }
}

/// The bytes win when they start as a PDF or an image does.
pub fn actual(announced: Kind, bytes: &[u8]) -> Kind {
    // A text can start with "BM" or "GIF89a", but it has no zero byte in its first few.
    let is_binary = announced != Kind::Text || bytes.iter().take(64).any(|byte| *byte == 0);
    match announced {
        _ if bytes.starts_with(b"%PDF-") => Kind::Pdf,
        _ if is_binary && super::picture::format_of(bytes).is_some() => Kind::Image,
        Kind::Text | Kind::Pdf | Kind::Sound | Kind::Video => announced,
        Kind::Unknown if encoding::decode(bytes).is_ok_and(|decoded| decoded.is_unicode) => {
            Kind::Text
        }
        _ => Kind::Unsupported,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::attachments::fixture;

    #[test]
    fn the_name_is_a_guess_and_the_bytes_decide() {
        let (png, pdf) = (fixture("small.png"), fixture("three.pdf"));
        for (name, media_type, bytes, guess, kind) in [
            ("a.WEBP", "image/webp", &png[..], Kind::Image, Kind::Image),
            ("scan.jpg", "", &pdf, Kind::Image, Kind::Pdf),
            ("photo", "", &png, Kind::Unknown, Kind::Image),
            ("notes.txt", "", &png, Kind::Text, Kind::Image),
            ("cars.txt", "", b"BMW", Kind::Text, Kind::Text),
            ("main.ts", "video/mp2t", b"let", Kind::Text, Kind::Text),
            ("logo.svg", "image/svg+xml", b"<svg", Kind::Text, Kind::Text),
            ("Dockerfile", "", b"FROM", Kind::Text, Kind::Text),
            ("Main.elm", "", b"module Main", Kind::Unknown, Kind::Text),
            ("level.dat", "", b"\x1f\x8b\x08\0", Kind::Unknown, Kind::Unsupported),
            ("a.heic", "image/heic", b"....ftypheic", Kind::Image, Kind::Unsupported),
            ("clip.mp4", "video/mp4", b"", Kind::Video, Kind::Video),
        ] {
            let file = Attachment {
                name: name.to_owned(),
                media_type: Some(media_type.to_owned()),
                ..Attachment::default()
            };
            assert_eq!((announced(&file), actual(guess, bytes)), (guess, kind), "{name}");
        }
    }
}
