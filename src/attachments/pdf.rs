//! PDFs. This runs in the child process only.

use lopdf::Document;

use super::{Form, Prepared, Unreadable};

/// Counts the pages, and decrypts a file that opens without a password, as the API takes no other.
pub fn prepare(bytes: &[u8], limit: usize) -> Result<Prepared, Unreadable> {
    let mut document = Document::load_mem(bytes).map_err(|error| match error {
        lopdf::Error::InvalidPassword | lopdf::Error::Decryption(_) => Unreadable::Password,
        _ => Unreadable::Damaged,
    })?;
    // Loading tries the empty password, and removes this entry if it works.
    if document.trailer.has(b"Encrypt") {
        return Err(Unreadable::Password);
    }
    let pages = match document.page_iter().count() {
        0 => return Err(Unreadable::Damaged),
        pages if pages > limit => return Err(Unreadable::TooManyPages { pages, limit }),
        pages => pages,
    };
    let mut bytes = Vec::new();
    if document.encryption_state.take().is_some() {
        document.save_to(&mut bytes).map_err(|_| Unreadable::Damaged)?;
    }
    Ok(Prepared { form: Form::Pdf { pages }, bytes })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::attachments::fixture;

    #[test]
    fn a_plain_file_goes_as_it_is_up_to_the_page_limit() {
        assert_eq!(
            prepare(&fixture("three.pdf"), 3),
            Ok(Prepared { form: Form::Pdf { pages: 3 }, bytes: Vec::new() })
        );
        assert_eq!(
            prepare(&fixture("three.pdf"), 2),
            Err(Unreadable::TooManyPages { pages: 3, limit: 2 })
        );
    }

    #[test]
    fn a_file_that_is_only_locked_against_editing_is_decrypted() {
        for name in ["locked-aes256.pdf", "locked-aes128.pdf", "locked-rc4.pdf"] {
            let plain = Document::load_mem(&prepare(&fixture(name), 3).unwrap().bytes).unwrap();
            assert!(!plain.was_encrypted() && !plain.is_encrypted(), "{name}");
            assert_eq!(plain.extract_text(&[2]).unwrap().trim(), "Page two", "{name}");
        }
    }

    #[test]
    fn a_password_and_damage_are_told_apart() {
        assert_eq!(prepare(&fixture("password.pdf"), 3), Err(Unreadable::Password));
        assert_eq!(prepare(&fixture("three.pdf")[..300], 3), Err(Unreadable::Damaged));
    }
}
