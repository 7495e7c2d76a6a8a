//! Text, shaped and wrapped in whichever font has its characters.

use cosmic_text::{
    Align, Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache, Weight, fontdb,
};
use unicode_segmentation::UnicodeSegmentation;

use super::DrawError;
use crate::util::text::{is_invisible, one_line};

const FAMILY: Family = Family::Name("DejaVu Sans");
const EMOJI_FAMILIES: [&str; 3] = ["Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji"];
const LINE_SPACING: f32 = 1.3;

/// The fonts of one picture, and the glyphs drawn so far.
pub struct Fonts {
    pub system: FontSystem,
    pub glyphs: SwashCache,
    emoji: Family<'static>,
}

/// The size, weight and alignment of a text.
#[derive(Clone, Copy)]
pub struct Style {
    pub size: f32,
    pub is_bold: bool,
    pub align: Align,
}

/// A text that is laid out and ready to draw.
pub struct Text {
    pub buffer: Buffer,
    /// Of its longest line.
    pub width: f32,
    pub height: f32,
}

impl Style {
    pub const TITLE: Self = Self { size: 42.0, is_bold: true, align: Align::Left };
    pub const BODY: Self = Self { size: 34.0, is_bold: false, align: Align::Left };
    pub const SMALL: Self = Self { size: 28.0, ..Self::BODY };
}

impl Fonts {
    pub fn with_system_fonts() -> Self {
        Self::new(fontdb::Database::load_system_fonts)
    }

    #[cfg(test)]
    pub fn built_in() -> Self {
        Self::new(|_| ())
    }

    fn new(add_more: impl FnOnce(&mut fontdb::Database)) -> Self {
        let mut fonts = fontdb::Database::new();
        for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
            fonts.load_font_source(fontdb::Source::Binary(std::sync::Arc::new(font)));
        }
        add_more(&mut fonts);
        let is_installed = |name: &&str| {
            fonts.faces().any(|face| face.families.iter().any(|(family, _)| family == name))
        };
        let emoji = EMOJI_FAMILIES.into_iter().find(is_installed).map_or(FAMILY, Family::Name);
        // The locale chooses the Japanese shapes of the characters shared with Chinese.
        Self {
            system: FontSystem::new_with_locale_and_db("ja".to_owned(), fonts),
            glyphs: SwashCache::new(),
            emoji,
        }
    }

    /// Wrapped and aligned within `width`, if there is one.
    pub fn lay_out(
        &mut self,
        text: &str,
        style: Style,
        width: Option<f32>,
    ) -> Result<Text, DrawError> {
        let text = text.lines().map(one_line).collect::<Vec<_>>().join("\n");
        let plain = Attrs::new().family(FAMILY).weight(if style.is_bold {
            Weight::BOLD
        } else {
            Weight::NORMAL
        });
        // DejaVu has some emojis of its own, without colour.
        let spans = text.graphemes(true).map(|it| {
            (
                it,
                if emojis::get(it).is_some() {
                    Attrs::new().family(self.emoji)
                } else {
                    plain.clone()
                },
            )
        });
        let mut buffer =
            Buffer::new_empty(Metrics::new(style.size, (style.size * LINE_SPACING).round()));
        buffer.set_size(width, None);
        buffer.set_rich_text(spans, &plain, Shaping::Advanced, Some(style.align));
        buffer.shape_until_scroll(&mut self.system, false);
        let mut width = 0.0f32;
        let mut height = 0.0;
        for run in buffer.layout_runs() {
            width = width.max(run.line_w);
            height = run.line_top + run.line_height;
            let missing = run.glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
            if let Some(c) = missing
                .filter_map(|glyph| run.text.get(glyph.start..)?.chars().next())
                .find(|c| !is_invisible(*c))
            {
                return Err(DrawError::NoFont(c));
            }
        }
        Ok(Text { buffer, width: width.ceil(), height })
    }
}
