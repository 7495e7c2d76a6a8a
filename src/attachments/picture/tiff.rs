//! The TIFFs that the `image` crate leaves out: palettes, unusual greys, and YCbCr.

use std::io::Cursor;

use image::{DynamicImage, RgbImage, metadata::Orientation};
use tiff::{
    ColorType,
    decoder::{Decoder, DecodingResult},
    tags::Tag,
};

use super::{
    Unreadable, damaged,
    decode::{Decoded, check_size},
    pixels::grey_levels,
};

/// The directory entry that says "palette", in each byte order, and where its value is.
const PALETTE_ENTRIES: [([u8; 10], usize); 2] =
    [([6, 1, 3, 0, 1, 0, 0, 0, 3, 0], 8), ([1, 6, 0, 3, 0, 0, 0, 1, 0, 3], 9)];
const BLACK_IS_ZERO: u8 = 1;

pub fn uncommon(bytes: &[u8]) -> Result<Decoded, Unreadable> {
    let mut decoder = Decoder::new(Cursor::new(with_palette_as_grey(bytes))).map_err(damaged)?;
    let (width, height) = decoder.dimensions().map_err(damaged)?;
    check_size((width, height))?;
    let orientation =
        decoder.find_tag_unsigned(Tag::Orientation).ok().flatten().and_then(Orientation::from_exif);
    let palette = decoder.get_tag_u16_vec(Tag::ColorMap).ok();
    let grey = |levels: Vec<u8>| levels.into_iter().flat_map(|level| [level; 3]).collect();
    let rgb: Vec<u8> =
        match (decoder.colortype().map_err(damaged)?, decoder.read_image().map_err(damaged)?) {
            (ColorType::Gray(bits @ (1 | 2 | 4 | 8)), DecodingResult::U8(packed)) => {
                let indices = unpack(&packed, bits, width as usize);
                match palette {
                    Some(palette) => indices.flat_map(|index| colour(&palette, index)).collect(),
                    None => grey(
                        indices.map(|level| level * (u8::MAX / (u8::MAX >> (8 - bits)))).collect(),
                    ),
                }
            }
            (ColorType::Gray(_), DecodingResult::I16(levels)) => grey(grey_levels(&levels)),
            (ColorType::Gray(_), DecodingResult::U32(levels)) => grey(grey_levels(&levels)),
            (ColorType::Gray(_), DecodingResult::I32(levels)) => grey(grey_levels(&levels)),
            (ColorType::Gray(_), DecodingResult::F32(levels)) => grey(grey_levels(&levels)),
            (ColorType::Gray(_), DecodingResult::F64(levels)) => grey(grey_levels(&levels)),
            (ColorType::Multiband { num_samples: 2, bit_depth: 8 }, DecodingResult::U8(pairs)) => {
                let image = image::GrayAlphaImage::from_raw(width, height, pairs)
                    .ok_or(Unreadable::Damaged)?;
                super::pixels::opaque(image.into()).into_raw()
            }
            (ColorType::YCbCr(8), DecodingResult::U8(samples)) => {
                samples.as_chunks().0.iter().flat_map(from_ycbcr).collect()
            }
            _ => return Err(Unreadable::Unsupported),
        };
    let image =
        DynamicImage::from(RgbImage::from_raw(width, height, rgb).ok_or(Unreadable::Damaged)?);
    Ok(Decoded {
        image,
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        is_plain: false,
    })
}

/// The decoder refuses palettes, but reads the same file once its indices are called greys.
fn with_palette_as_grey(bytes: &[u8]) -> Vec<u8> {
    let mut patched = bytes.to_vec();
    let (entry, value) = PALETTE_ENTRIES[usize::from(bytes.starts_with(b"MM"))];
    for (start, _) in bytes.windows(entry.len()).enumerate().filter(|(_, window)| *window == entry)
    {
        patched[start + value] = BLACK_IS_ZERO;
    }
    patched
}

/// Each row starts on a whole byte.
fn unpack(packed: &[u8], bits: u8, width: usize) -> impl Iterator<Item = u8> {
    let samples = move |byte: &u8| {
        let byte = *byte;
        (0..8 / bits).map(move |index| byte << (index * bits) >> (8 - bits))
    };
    packed
        .chunks((width * usize::from(bits)).div_ceil(8))
        .flat_map(move |row| row.iter().flat_map(samples).take(width))
}

/// The table holds all the reds, then the greens, then the blues, on 16 bits.
fn colour(palette: &[u16], index: u8) -> [u8; 3] {
    [0, 1, 2].map(|channel| {
        palette
            .get(channel * palette.len() / 3 + usize::from(index))
            .map_or(0, |value| (value >> 8) as u8)
    })
}

fn from_ycbcr(&[luma, blue, red]: &[u8; 3]) -> [u8; 3] {
    let luma = f32::from(luma);
    let blue = f32::from(blue) - 128.0;
    let red = f32::from(red) - 128.0;
    [luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue]
        .map(|value| value as u8)
}
