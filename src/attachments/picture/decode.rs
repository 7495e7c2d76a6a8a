//! Bytes into pixels, with the size checked on the header first.

use std::io::Cursor;

use image::{
    ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader,
    metadata::Orientation,
};

use super::{Unreadable, damaged, jpeg};

const MOST_MEGAPIXELS: u64 = 40;
/// Phones take such photos, and a baseline JPEG needs only three bytes of memory for a pixel.
const MOST_JPEG_MEGAPIXELS: u64 = 120;

/// A still picture's pixels, and what its file says of them.
pub struct Decoded {
    pub image: DynamicImage,
    pub orientation: Orientation,
    /// Whether the file is 8-bit grey or RGB, in a format that the API takes.
    pub is_plain: bool,
}

pub fn still(bytes: &[u8], format: ImageFormat) -> Result<Decoded, Unreadable> {
    match format {
        ImageFormat::Tiff => common(bytes, format).or_else(|_| super::tiff::uncommon(bytes)),
        _ => common(bytes, format),
    }
}

pub fn check_size(dimensions: (u32, u32)) -> Result<(), Unreadable> {
    check_pixels(dimensions, MOST_MEGAPIXELS)
}

fn check_pixels((width, height): (u32, u32), megapixels: u64) -> Result<(), Unreadable> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(Unreadable::Damaged);
    }
    if pixels > megapixels * 1_000_000 {
        return Err(Unreadable::TooManyPixels(megapixels));
    }
    Ok(())
}

fn common(bytes: &[u8], format: ImageFormat) -> Result<Decoded, Unreadable> {
    let is_baseline_jpeg = format == ImageFormat::Jpeg
        && jpeg::FrameHeader::of(bytes).is_some_and(|header| !header.is_progressive);
    let megapixels = if is_baseline_jpeg { MOST_JPEG_MEGAPIXELS } else { MOST_MEGAPIXELS };
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut header = reader.into_decoder().map_err(|error| match error {
        ImageError::Limits(_) => Unreadable::TooManyPixels(megapixels),
        _ => Unreadable::Damaged,
    })?;
    check_pixels(header.dimensions(), megapixels)?;
    let is_plain = match format {
        ImageFormat::Bmp | ImageFormat::Tiff => false,
        ImageFormat::Jpeg => jpeg::is_plain(bytes),
        _ => matches!(
            header.color_type(),
            ColorType::L8 | ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8
        ),
    };
    Ok(Decoded {
        orientation: orientation(&mut header).unwrap_or(Orientation::NoTransforms),
        image: image::load_from_memory(bytes).map_err(damaged)?,
        is_plain,
    })
}

/// Some programs start a WebP's EXIF chunk as they would in a JPEG.
fn orientation(decoder: &mut impl ImageDecoder) -> Option<Orientation> {
    let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
    match exif.strip_prefix(b"Exif\0\0") {
        Some(chunk) => Orientation::from_exif_chunk(chunk),
        None => decoder.orientation().ok(),
    }
}
