//! A table, as a picture or as text.

use cosmic_text::Align;
use unicode_width::UnicodeWidthStr;

use super::{
    DrawError,
    canvas::{ACCENT, Canvas, MARGIN, STRIPE, TEXT_COLOUR},
    ensure,
    typeset::{Fonts, Style, Text},
};
use crate::util::text::one_line;

const NARROWEST: f32 = 640.0;
const WIDEST: f32 = 1200.0;
/// A table with many columns may be wider than that, to give each this much.
const ROOM_PER_COLUMN: f32 = 210.0;
const PADDING: (f32, f32) = (22.0, 16.0);

/// A table as the model gave it.
#[derive(Debug, Clone)]
pub struct Table {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn check(&self) -> Result<(), DrawError> {
        ensure((1..=10).contains(&self.columns.len()), "A table has 1 to 10 columns.")?;
        ensure((1..=60).contains(&self.rows.len()), "A table has 1 to 60 rows.")?;
        ensure(
            self.rows.iter().all(|row| row.len() == self.columns.len()),
            "Each row needs one cell per column.",
        )?;
        let lengths =
            || self.lines().flatten().chain([&self.title]).map(|text| text.chars().count());
        ensure(
            lengths().all(|length| length <= 400) && lengths().sum::<usize>() <= 8000,
            "A cell has 400 characters at most, and a table 8,000.",
        )
    }

    /// In a code block, for where no picture can go.
    pub fn as_text(&self) -> String {
        let plain = |cell: &String| one_line(cell).replace('`', "'");
        let widths: Vec<usize> = (0..self.columns.len())
            .map(|at| self.lines().map(|line| plain(&line[at]).width()).max().unwrap_or(0))
            .collect();
        let line = |cells: &Vec<String>| {
            let padded = cells
                .iter()
                .map(plain)
                .zip(&widths)
                .map(|(cell, width)| format!("{cell}{}", " ".repeat(width - cell.width())));
            padded.collect::<Vec<_>>().join(" | ").trim_end().to_owned()
        };
        let rule = widths.iter().map(|width| "-".repeat(*width)).collect::<Vec<_>>().join("-+-");
        let lines = [plain(&self.title), line(&self.columns), rule]
            .into_iter()
            .chain(self.rows.iter().map(line));
        format!("```\n{}\n```", lines.collect::<Vec<_>>().join("\n").trim_start_matches('\n'))
    }

    pub(super) fn draw(&self, fonts: &mut Fonts) -> Result<Vec<u8>, DrawError> {
        let style = |row: usize, column: usize| Style {
            is_bold: row == 0,
            align: if column > 0
                && self.rows.iter().all(|row: &Vec<String>| is_number(&row[column]))
            {
                Align::Right
            } else {
                Align::Left
            },
            ..Style::BODY
        };
        let mut natural = vec![0.0f32; self.columns.len()];
        for (row, line) in self.lines().enumerate() {
            for (column, cell) in line.iter().enumerate() {
                natural[column] = natural[column].max(
                    fonts.lay_out(cell, style(row, column), None)?.width + 2.0 * PADDING.0 + 1.0,
                );
            }
        }
        let widths = column_widths(&natural);
        let mut rows: Vec<(f32, Vec<Text>)> = Vec::new();
        for (row, line) in self.lines().enumerate() {
            let cells = line.iter().zip(&widths).enumerate();
            let cells = cells.map(|(column, (cell, width))| {
                fonts.lay_out(cell, style(row, column), Some(width - 2.0 * PADDING.0))
            });
            let cells = cells.collect::<Result<Vec<_>, _>>()?;
            rows.push((
                cells.iter().fold(Style::BODY.size, |height, cell| cell.height.max(height))
                    + 2.0 * PADDING.1,
                cells,
            ));
        }

        let size = (widths.iter().sum(), rows.iter().map(|(height, _)| height).sum());
        let mut canvas = Canvas::new(fonts, &self.title, size)?;
        let mut top = canvas.top;
        for (row, (height, cells)) in rows.iter_mut().enumerate() {
            if row % 2 == 0 {
                canvas.rectangle(
                    (MARGIN, top),
                    (size.0, *height),
                    if row == 0 { ACCENT } else { STRIPE },
                );
            }
            let mut left = MARGIN;
            for (cell, width) in cells.iter_mut().zip(&widths) {
                canvas.text(cell, (left + PADDING.0, top + PADDING.1), TEXT_COLOUR);
                left += width;
            }
            top += *height;
        }
        canvas.png()
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        [&self.columns].into_iter().chain(&self.rows)
    }
}

/// Narrow columns keep their width, and the wide ones share what is left.
fn column_widths(natural: &[f32]) -> Vec<f32> {
    let total = natural.iter().sum::<f32>();
    let count = natural.len() as f32;
    if total < NARROWEST {
        return natural.iter().map(|width| (width + (NARROWEST - total) / count).round()).collect();
    }
    let mut sorted = natural.to_vec();
    let mut room = WIDEST.max(ROOM_PER_COLUMN * count);
    let mut cap = 0.0;
    sorted.sort_by(f32::total_cmp);
    for (done, width) in sorted.iter().enumerate() {
        cap = width.min(room / (count - done as f32));
        room -= cap;
    }
    natural.iter().map(|width| width.min(cap).round()).collect()
}

/// Such as `12`, `-3,5 %` or `$40`.
fn is_number(cell: &str) -> bool {
    cell.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || "+-−.,%$€¥£円".contains(c))
}
