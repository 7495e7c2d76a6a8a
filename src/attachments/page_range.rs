//! A part of a PDF.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Pages that follow each other, counted from one. Both ends are included, and in order.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PageRange {
    pub(super) first: usize,
    pub(super) last: usize,
}

impl PageRange {
    pub(super) fn count(self) -> usize {
        self.last - self.first + 1
    }
}

/// The error is a sentence for the model.
impl FromStr for PageRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .map_err(|_| "Give one page, such as 7, or one range, such as 21-24.")
        };
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        let range = Self { first: number(first)?, last: number(last)? };
        if range.first == 0 {
            return Err("Pages are counted from 1.");
        }
        if range.first > range.last {
            return Err("A range starts with its lowest page, as in 21-24.");
        }
        Ok(range)
    }
}

impl fmt::Display for PageRange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{}", self.first, self.last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_or_a_single_page_is_read() {
        for (text, first, last) in [("21-24", 21, 24), (" 2 – 3", 2, 3), ("7", 7, 7)] {
            assert_eq!(text.parse(), Ok(PageRange { first, last }));
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "0-2", "4-3", "1,3", "1-2-3", "-2", "3-", "all"] {
            assert!(text.parse::<PageRange>().is_err(), "{text}");
        }
    }
}
