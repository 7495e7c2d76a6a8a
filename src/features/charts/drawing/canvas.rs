//! The card that is drawn on, and its colours.

use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, PremultipliedColorU8, Rect, Stroke,
    Transform,
};

use super::{
    DrawError,
    typeset::{Fonts, Style, Text},
};

/// Red, green and blue.
pub type Colour = [u8; 3];
/// A position or a size in pixels, across and then down.
pub type Point = (f32, f32);

pub const MARGIN: f32 = 40.0;
pub const BACKGROUND: Colour = [0x23, 0x26, 0x2f];
pub const STRIPE: Colour = [0x2d, 0x31, 0x3c];
pub const RULE: Colour = [0x42, 0x47, 0x55];
pub const ACCENT: Colour = [0x45, 0x52, 0xc4];
pub const TEXT_COLOUR: Colour = [0xf2, 0xf3, 0xf5];
pub const FAINT_TEXT_COLOUR: Colour = [0xb8, 0xbd, 0xc9];
const MOST_PIXELS: f32 = 12e6;

/// A picture being drawn, with its background and its title in place.
pub struct Canvas<'a> {
    pub fonts: &'a mut Fonts,
    pixels: Pixmap,
    /// Where the room under the title starts.
    pub top: f32,
}

impl<'a> Canvas<'a> {
    /// The size is that of the room under the title, within the margins.
    pub fn new(
        fonts: &'a mut Fonts,
        title: &str,
        (width, height): Point,
    ) -> Result<Self, DrawError> {
        let mut heading = fonts.lay_out(title, Style::TITLE, Some(width))?;
        let top =
            MARGIN + if title.trim().is_empty() { 0.0 } else { heading.height + MARGIN * 0.7 };
        let width = width + 2.0 * MARGIN;
        let height = top + height + MARGIN;
        let pixels =
            (width * height <= MOST_PIXELS).then(|| Pixmap::new(width as u32, height as u32));
        let mut canvas = Self { fonts, pixels: pixels.flatten().ok_or(DrawError::TooLarge)?, top };
        canvas.rectangle((0.0, 0.0), (width, height), BACKGROUND);
        canvas.text(&mut heading, (MARGIN, MARGIN), TEXT_COLOUR);
        Ok(canvas)
    }

    pub fn rectangle(&mut self, (x, y): Point, (width, height): Point, colour: Colour) {
        if let Some(rectangle) =
            Rect::from_xywh(x.round(), y.round(), width.round().max(1.0), height.round().max(1.0))
        {
            self.pixels.fill_rect(rectangle, &paint(colour), Transform::identity(), None);
        }
    }

    pub fn dot(&mut self, (x, y): Point, radius: f32, colour: Colour) {
        if let Some(circle) = PathBuilder::from_circle(x, y, radius) {
            self.pixels.fill_path(
                &circle,
                &paint(colour),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    pub fn polygon(&mut self, points: &[Point], colour: Colour) {
        if let Some(path) = path(points) {
            self.pixels.fill_path(
                &path,
                &paint(colour),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    pub fn line(&mut self, points: &[Point], width: f32, colour: Colour) {
        let stroke = Stroke {
            width,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        if let Some(path) = path(points) {
            self.pixels.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }

    pub fn text(&mut self, text: &mut Text, (left, top): Point, [red, green, blue]: Colour) {
        let width = self.pixels.width() as usize;
        let pixels = self.pixels.pixels_mut();
        let colour = cosmic_text::Color::rgb(red, green, blue);
        text.buffer.draw(
            &mut self.fonts.system,
            &mut self.fonts.glyphs,
            colour,
            |x, y, _, _, ink| {
                let Ok(x) = usize::try_from(x + left.round() as i32) else { return };
                let Ok(y) = usize::try_from(y + top.round() as i32) else { return };
                if x >= width {
                    return;
                }
                let Some(pixel) = pixels.get_mut(y * width + x) else { return };
                let alpha = u16::from(ink.a());
                let mix = |over: u8, under: u8| {
                    ((u16::from(over) * alpha + u16::from(under) * (255 - alpha)) / 255) as u8
                };
                let mixed = PremultipliedColorU8::from_rgba(
                    mix(ink.r(), pixel.red()),
                    mix(ink.g(), pixel.green()),
                    mix(ink.b(), pixel.blue()),
                    255,
                );
                *pixel = mixed.unwrap_or(*pixel);
            },
        );
    }

    pub fn png(self) -> Result<Vec<u8>, DrawError> {
        self.pixels.encode_png().map_err(|_| DrawError::TooLarge)
    }
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

fn path(points: &[Point]) -> Option<tiny_skia::Path> {
    let mut path = PathBuilder::new();
    let ((x, y), rest) = points.split_first()?;
    path.move_to(*x, *y);
    for (x, y) in rest {
        path.line_to(*x, *y);
    }
    path.finish()
}
