//! Text files, in whichever encoding they were saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{SHIFT_JIS, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Unreadable;
use crate::storage::encoding::{decode_leniently, decode_unicode, unix_lines};

pub fn decode(bytes: &[u8]) -> Result<String, Unreadable> {
    let text = (decode_unicode(bytes).filter(|text| is_text(text)))
        .or_else(|| japanese_utf_16(bytes))
        .or_else(|| is_mostly_utf_8(bytes).then(|| decode_leniently(bytes)))
        .or_else(|| shift_jis(bytes))
        .unwrap_or_else(|| WINDOWS_1252.decode(bytes).0.into_owned());
    match unix_lines(&text) {
        text if text.trim().is_empty() => Err(Unreadable::Empty),
        text if !is_text(&text) => Err(Unreadable::Damaged),
        text => Ok(text),
    }
}

pub fn is_unicode(bytes: &[u8]) -> bool {
    decode_unicode(bytes).is_some_and(|text| is_text(&text))
}

/// Logs hold escape codes, and subtitles the odd stray byte, but no text has a zero.
fn is_text(text: &str) -> bool {
    let odd =
        text.chars().filter(|c| c.is_control() && !c.is_whitespace() && *c != '\u{1b}').count();
    !text.contains('\0') && odd * 20 <= text.chars().count()
}

/// Without a BOM, and with too little ASCII for its zero bytes to give it away.
fn japanese_utf_16(bytes: &[u8]) -> Option<String> {
    let has_low_bytes = bytes.iter().any(|byte| *byte < b' ' && !byte.is_ascii_whitespace());
    let readings = [UTF_16LE, UTF_16BE].into_iter().filter(|_| has_low_bytes);
    let readings = readings
        .filter_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes));
    readings.map(String::from).find(|text| kana_in(text) * 5 >= text.chars().count())
}

/// UTF-8 with a few bad bytes, such as a log that two programs wrote to.
fn is_mostly_utf_8(bytes: &[u8]) -> bool {
    let good: usize = bytes
        .utf8_chunks()
        .map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count())
        .sum();
    let bad = bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count();
    good >= bad || bytes.starts_with("\u{feff}".as_bytes())
}

/// French can be valid Shift_JIS by chance, so being valid is not enough.
fn shift_jis(bytes: &[u8]) -> Option<String> {
    let text = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The detector needs more than a word or two. Western words are mostly ASCII.
    let is_dense = bytes.iter().filter(|byte| !byte.is_ascii()).count() * 3 >= bytes.len() * 2;
    (is_dense || kana_in(&text) > 1 || !detector.guess(None, Utf8Detection::Deny).is_single_byte())
        .then(|| text.into_owned())
}

fn kana_in(text: &str) -> usize {
    text.chars().filter(|c| matches!(c, 'ぁ'..='ヿ')).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::attachments::fixture;

    #[test]
    fn files_made_by_iconv_are_read() {
        assert_eq!(decode(&fixture("windows-1252.srt")).unwrap(), "L’été à Noël, 5 €\n");
        assert_eq!(decode(&fixture("utf-16.log")).unwrap(), "L’été à Noël, 5 €\n");
        assert_eq!(decode(&fixture("shift-jis.csv")).unwrap(), "名前,点数\nシャノン,7\n");
    }

    #[test]
    fn short_texts_are_not_taken_for_the_other_encoding() {
        for text in ["créées", "déjà vu", "l’école", "éléphant", "garçon", "Noël", "Straße", "cœur"]
        {
            assert_eq!(decode(&WINDOWS_1252.encode(text).0).unwrap(), text);
        }
        for text in ["こんにちは", "東京,大阪,京都", "表示", "name=テスト", "日本語"]
        {
            assert_eq!(decode(&SHIFT_JIS.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn utf_16_needs_no_bom() {
        for text in ["l’été\n", "こんにちは、世界。", "一番好きな　アニメは\n"]
        {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(
                    decode(&text.encode_utf16().flat_map(order).collect::<Vec<_>>()).unwrap(),
                    text
                );
            }
        }
    }

    #[test]
    fn one_bad_byte_leaves_the_accents_of_a_utf_8_file_intact() {
        assert_eq!(decode(&["été ".as_bytes(), b"caf\xe9"].concat()).unwrap(), "été café");
    }

    #[test]
    fn empty_and_binary_files_are_refused() {
        assert_eq!(
            [decode(b""), decode("\u{feff}\r\n".as_bytes())],
            [Err(Unreadable::Empty), Err(Unreadable::Empty)]
        );
        for binary in [
            fixture("small.png"),
            b"a\0\0\0b\0\0\0".to_vec(),
            b"text\0with one zero in it".to_vec(),
        ] {
            assert_eq!(decode(&binary), Err(Unreadable::Damaged));
        }
    }
}
