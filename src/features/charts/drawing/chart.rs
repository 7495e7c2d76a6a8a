//! Bar, line and pie charts.

use std::f32::consts::TAU;

use cosmic_text::Align;
use serde::Deserialize;

use super::{
    DrawError,
    canvas::{BACKGROUND, Canvas, Colour, FAINT_TEXT_COLOUR, MARGIN, Point, RULE, TEXT_COLOUR},
    ensure,
    scale::{self, Scale},
    typeset::{Fonts, Style, Text},
};
use crate::util::text::shorten;

const WIDTH: f32 = 1000.0;
const PLOT_HEIGHT: f32 = 520.0;
const GAP: f32 = 18.0;
const SWATCH: f32 = 12.0;
const LONGEST_LABEL: usize = 60;
const PALETTE: [Colour; 12] = [
    [0x7c, 0x9c, 0xff],
    [0xff, 0xb4, 0x54],
    [0x4f, 0xd6, 0xa8],
    [0xff, 0x7e, 0x9d],
    [0xc5, 0x9b, 0xff],
    [0xf2, 0xe2, 0x6b],
    [0x5c, 0xd3, 0xf0],
    [0xb5, 0x8a, 0x68],
    [0xa6, 0xd8, 0x5e],
    [0xe0, 0x5c, 0x4f],
    [0xd5, 0xd9, 0xe3],
    [0x3f, 0x8f, 0x8c],
];

/// A chart as the model gave it.
#[derive(Debug, Clone)]
pub struct Chart {
    pub kind: Kind,
    pub title: String,
    pub labels: Vec<String>,
    pub series: Vec<Series>,
}

/// How a chart shows its values.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Bar,
    Line,
    Pie,
}

/// A named list of values, one for each label.
#[derive(Debug, Clone, Deserialize)]
pub struct Series {
    #[serde(default)]
    pub name: String,
    /// `None` leaves a gap.
    pub values: Vec<Option<f64>>,
}

/// Where the values are drawn.
struct Plot {
    left: f32,
    top: f32,
    /// The width that each label has.
    slot: f32,
    scale: Scale,
}

impl Chart {
    pub(super) fn check(&self) -> Result<(), DrawError> {
        ensure(
            (1..=120).contains(&self.labels.len()) && (1..=8).contains(&self.series.len()),
            "A chart has 1 to 120 labels and 1 to 8 series.",
        )?;
        ensure(
            self.series.iter().all(|it| it.values.len() == self.labels.len()),
            "Each series needs one value per label.",
        )?;
        ensure(self.values().all(|value| value.abs() <= 1e15), "A value is too large.")?;
        ensure(self.title.chars().count() <= 200, "A title has 200 characters at most.")?;
        let is_a_whole =
            self.values().all(|value| value >= 0.0) && self.values().any(|value| value > 0.0);
        let fits_a_pie = self.series.len() == 1 && self.labels.len() <= PALETTE.len() && is_a_whole;
        ensure(
            self.kind != Kind::Pie || fits_a_pie,
            "A pie takes one series of 12 values at most, none negative and not all zero.",
        )
    }

    pub(super) fn draw(&self, fonts: &mut Fonts) -> Result<Vec<u8>, DrawError> {
        if self.kind == Kind::Pie {
            return self.draw_pie(fonts);
        }
        let (low, high) =
            self.values().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        // A bar's length must be its value, so bars start from zero.
        let scale = if self.kind == Kind::Bar || low >= high {
            Scale::covering(low.min(0.0), high.max(0.0))
        } else {
            Scale::covering(low, high)
        };
        let ticks = scale
            .ticks()
            .map(|(value, text)| Ok((value, fonts.lay_out(&text, Style::SMALL, None)?)));
        let mut ticks = ticks.collect::<Result<Vec<_>, DrawError>>()?;
        let left = ticks.iter().fold(0.0, |width, (_, text)| text.width.max(width)) + GAP;
        let slot = (WIDTH - left) / self.labels.len() as f32;
        let (every, mut labels) = self.axis_labels(fonts, slot)?;
        let labels_height = labels.iter().fold(0.0, |height, text| text.height.max(height));
        let named = self
            .series
            .iter()
            .map(|it| it.name.clone())
            .filter(|_| self.series.len() > 1 || !self.series[0].name.is_empty());
        let (mut legend, legend_height) = legend(fonts, named)?;

        let headroom = Style::SMALL.size * 1.5;
        let mut canvas = Canvas::new(
            fonts,
            &self.title,
            (WIDTH, legend_height + headroom + PLOT_HEIGHT + GAP + labels_height),
        )?;
        let plot =
            Plot { left: MARGIN + left, top: canvas.top + legend_height + headroom, slot, scale };
        draw_legend(&mut canvas, &mut legend, 0.0);
        for (value, text) in &mut ticks {
            canvas.rectangle((plot.left, plot.y(*value) - 1.0), (WIDTH - left, 2.0), RULE);
            canvas.text(
                text,
                (plot.left - GAP - text.width, plot.y(*value) - text.height / 2.0),
                FAINT_TEXT_COLOUR,
            );
        }
        for (number, text) in labels.iter_mut().enumerate() {
            let room = text.buffer.size().0.unwrap_or(text.width);
            let centre = plot
                .x(number * every)
                .min(2.0 * MARGIN + WIDTH - text.width / 2.0 - 4.0)
                .max(text.width / 2.0 + 4.0);
            canvas.text(
                text,
                (centre - room / 2.0, plot.top + PLOT_HEIGHT + GAP),
                FAINT_TEXT_COLOUR,
            );
        }
        for (number, series) in self.series.iter().enumerate() {
            match self.kind {
                Kind::Bar => self.draw_bars(&mut canvas, &plot, number)?,
                _ => draw_line(&mut canvas, &plot, series, PALETTE[number]),
            }
        }
        canvas.png()
    }

    /// Labels wrap between words. If a word is still too wide, only one label in so many is shown.
    fn axis_labels(&self, fonts: &mut Fonts, slot: f32) -> Result<(usize, Vec<Text>), DrawError> {
        let labels: Vec<String> =
            self.labels.iter().map(|label| shorten(label, LONGEST_LABEL)).collect();
        let mut widest = 0.0f32;
        for word in labels.iter().flat_map(|label| label.split_whitespace()) {
            widest = widest.max(fonts.lay_out(word, Style::SMALL, None)?.width + GAP);
        }
        // A few categories must all be named, even in smaller type and with their words cut.
        let every = if labels.len() <= 12 { 1 } else { (widest / slot).ceil().max(1.0) as usize };
        let room = slot * every as f32;
        let style = Style {
            size: (Style::SMALL.size * room / widest).clamp(18.0, Style::SMALL.size),
            align: Align::Center,
            ..Style::SMALL
        };
        let texts = labels
            .iter()
            .step_by(every)
            .map(|label| fonts.lay_out(label, style, Some(room - GAP / 3.0)));
        Ok((every, texts.collect::<Result<_, _>>()?))
    }

    fn draw_bars(&self, canvas: &mut Canvas, plot: &Plot, number: usize) -> Result<(), DrawError> {
        let count = self.series.len() as f32;
        let width = (plot.slot * 0.78 / count).min(160.0);
        let mut figures = Vec::new();
        for (place, value) in self.series[number].values.iter().enumerate() {
            let Some(value) = *value else { continue };
            let left = plot.x(place) + width * (number as f32 - count / 2.0);
            let top = plot.y(value.max(0.0));
            if value != 0.0 {
                canvas.rectangle(
                    (left, top),
                    (width - (width * 0.06).min(4.0), plot.y(value.min(0.0)) - top),
                    PALETTE[number],
                );
            }
            figures.push((
                canvas.fonts.lay_out(&scale::short(value), Style::SMALL, None)?,
                left + width / 2.0,
                top,
            ));
        }
        if figures.iter().all(|(text, ..)| text.width <= plot.slot * 0.85 / count) {
            for (mut text, centre, top) in figures {
                let corner = (centre - text.width / 2.0, top - text.height - 4.0);
                canvas.text(&mut text, corner, TEXT_COLOUR);
            }
        }
        Ok(())
    }

    fn draw_pie(&self, fonts: &mut Fonts) -> Result<Vec<u8>, DrawError> {
        let total = self.values().sum::<f64>();
        let values = self.series[0].values.iter().map(|it| it.unwrap_or(0.0));
        let entries = self.labels.iter().zip(values.clone()).map(|(label, value)| {
            format!(
                "{} · {} ({:.0} %)",
                shorten(label, LONGEST_LABEL),
                scale::short(value),
                value / total * 100.0
            )
        });
        let (mut legend, legend_height) = legend(fonts, entries)?;
        let mut canvas =
            Canvas::new(fonts, &self.title, (WIDTH, PLOT_HEIGHT + MARGIN + legend_height))?;
        let radius = PLOT_HEIGHT / 2.0;
        let mut start = 0.0;
        let centre = (MARGIN + WIDTH / 2.0, canvas.top + radius);
        let on_rim = |turn: f32| {
            (centre.0 + radius * (turn * TAU).sin(), centre.1 - radius * (turn * TAU).cos())
        };
        let mut borders = Vec::new();
        for (value, colour) in values.zip(PALETTE).filter(|(value, _)| *value > 0.0) {
            let share = (value / total) as f32;
            let rim = (0..=180u8).map(|step| on_rim(start + share * f32::from(step) / 180.0));
            canvas.polygon(&rim.chain([centre]).collect::<Vec<_>>(), colour);
            if share < 1.0 {
                borders.push(on_rim(start));
            }
            start += share;
        }
        for end in borders {
            canvas.line(&[centre, end], 4.0, BACKGROUND);
        }
        draw_legend(&mut canvas, &mut legend, PLOT_HEIGHT + MARGIN);
        canvas.png()
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| series.values.iter().flatten().copied())
    }
}

impl Plot {
    fn x(&self, place: usize) -> f32 {
        self.left + self.slot * (place as f32 + 0.5)
    }

    fn y(&self, value: f64) -> f32 {
        self.top + PLOT_HEIGHT * (1.0 - self.scale.place(value))
    }
}

fn draw_line(canvas: &mut Canvas, plot: &Plot, series: &Series, colour: Colour) {
    let points: Vec<_> = series
        .values
        .iter()
        .enumerate()
        .map(|(place, it)| Some((plot.x(place), plot.y((*it)?))))
        .collect();
    for run in points.split(Option::is_none) {
        let run: Vec<Point> = run.iter().flatten().copied().collect();
        canvas.line(&run, 6.0, colour);
        for point in run {
            canvas.dot(point, (plot.slot / 5.0).clamp(3.0, 9.0), colour);
        }
    }
}

/// Entries in rows, each with its place, and their height in all.
fn legend(
    fonts: &mut Fonts,
    names: impl Iterator<Item = String>,
) -> Result<(Vec<(Point, Text)>, f32), DrawError> {
    let mut entries = Vec::new();
    let mut left = 0.0;
    let mut top = 0.0;
    let mut bottom = 0.0f32;
    for name in names {
        let text = fonts.lay_out(
            &shorten(&name, 2 * LONGEST_LABEL),
            Style::SMALL,
            Some(WIDTH - 3.0 * SWATCH),
        )?;
        let width = 3.0 * SWATCH + text.width;
        if left + width > WIDTH {
            left = 0.0;
            top = bottom;
        }
        bottom = bottom.max(top + text.height + GAP / 2.0);
        entries.push(((left, top), text));
        left += width + 2.0 * GAP;
    }
    Ok((entries, bottom))
}

fn draw_legend(canvas: &mut Canvas, entries: &mut [(Point, Text)], below: f32) {
    for (((left, top), text), colour) in entries.iter_mut().zip(PALETTE) {
        let left = MARGIN + *left;
        let top = canvas.top + below + *top;
        canvas.dot((left + SWATCH, top + 1.5 * SWATCH), SWATCH, colour);
        canvas.text(text, (left + 3.0 * SWATCH, top), TEXT_COLOUR);
    }
}
