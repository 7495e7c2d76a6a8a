//! Text as editors save it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// UTF-8 or UTF-16, with or without a BOM; line ends become `\n`. `None` for anything else.
pub fn decode_unicode(bytes: &[u8]) -> Option<String> {
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_unicode(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes.get(bom..)?)?;
    (!text.contains('\0')).then(|| unix_lines(&text))
}

/// Reads anything: what is not valid Unicode is taken as Windows-1252, byte by byte.
pub fn decode_leniently(bytes: &[u8]) -> String {
    decode_unicode(bytes).unwrap_or_else(|| {
        let mut text = String::new();
        for chunk in bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks() {
            text += chunk.valid();
            text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
        }
        unix_lines(&text)
    })
}

pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// In UTF-16, ASCII characters put their zero bytes all on one side.
fn guess_unicode(bytes: &[u8]) -> &'static Encoding {
    let zeros = |side| bytes.iter().skip(side).step_by(2).filter(|byte| **byte == 0).count();
    let line_ends = bytes.iter().filter(|byte| **byte == b'\n').count();
    match (zeros(0), zeros(1)) {
        // Stray zeros prove nothing: in UTF-16, each line end alone brings one.
        (0, 1) | (1, 0) if bytes.len() > 2 => UTF_8,
        (even, odd) if 2 * even.max(odd) <= line_ends => UTF_8,
        (even, odd) if odd > even * 4 => UTF_16LE,
        (even, odd) if even > odd * 4 => UTF_16BE,
        _ => UTF_8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_form_gives_the_same_text() {
        for text in ["thé\r\n日本\r", "\u{feff}thé\n日本\n"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big] {
                assert_eq!(decode_unicode(bytes).unwrap(), "thé\n日本\n");
            }
        }
    }

    #[test]
    fn stray_zeros_do_not_make_a_file_utf_16() {
        let text = "A=\0\nB=\0\nC=3\nD=4\n";
        assert_eq!(decode_leniently(text.as_bytes()), text);
    }

    #[test]
    fn windows_1252_is_only_read_leniently() {
        assert_eq!(decode_unicode(b"th\xe9 \x80"), None);
        assert_eq!(decode_leniently(b"th\xe9 \x80"), "thé €");
    }
}
