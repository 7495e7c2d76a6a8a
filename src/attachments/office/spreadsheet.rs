//! The cells of Excel's and LibreOffice's spreadsheets, a numbered row to a line.

use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Reader};
use chrono::NaiveTime;

use super::{CELL_SEPARATOR, LONGEST_TEXT, Unreadable};
use crate::util::text::one_line;

pub fn text(bytes: &[u8]) -> Result<String, Unreadable> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| Unreadable::Damaged)?;
    let mut text = String::new();
    for name in workbook.sheet_names() {
        text += &format!("# Sheet: {}\n", one_line(&name));
        let Ok(values) = workbook.worksheet_range(&name) else {
            text += "(Its cells cannot be read.)\n";
            continue;
        };
        let formulas = workbook.worksheet_formula(&name).unwrap_or_default();
        let (value_row, value_column) = values.end().unwrap_or_default();
        let (formula_row, formula_column) = formulas.end().unwrap_or_default();
        for row in 0..=value_row.max(formula_row) {
            let mut cells = Vec::new();
            for column in 0..=value_column.max(formula_column) {
                let position = (row, column);
                cells.push(cell_text(values.get_value(position), formulas.get_value(position)));
            }
            while cells.last().is_some_and(String::is_empty) {
                cells.pop();
            }
            if !cells.is_empty() {
                text += &format!("{}: {}\n", row + 1, cells.join(CELL_SEPARATOR));
            }
            if text.len() > LONGEST_TEXT {
                return Ok(text);
            }
        }
    }
    Ok(text)
}

/// A file that a script wrote has its formulas, but not their results.
fn cell_text(value: Option<&Data>, formula: Option<&String>) -> String {
    match value {
        None | Some(Data::Empty) => match formula {
            Some(formula) if !formula.is_empty() => format!("={}", one_line(formula)),
            _ => String::new(),
        },
        Some(Data::DateTime(time)) => time_text(time).unwrap_or_else(|| time.as_f64().to_string()),
        Some(value) => one_line(&value.to_string()),
    }
}

/// Excel counts in days, so a value under one is a time with no date.
fn time_text(time: &ExcelDateTime) -> Option<String> {
    if time.is_duration() || time.as_f64() < 1.0 {
        let total = time.as_duration()?.num_seconds();
        let sign = if total < 0 { "-" } else { "" };
        let seconds = total.unsigned_abs();
        return Some(format!(
            "{sign}{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        ));
    }
    let time = time.as_datetime()?;
    let format = if time.time() == NaiveTime::MIN { "%Y-%m-%d" } else { "%Y-%m-%d %H:%M:%S" };
    Some(time.format(format).to_string())
}
