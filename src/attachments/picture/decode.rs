//! Bytes into pixels, with the size checked on the header first.

use std::io::Cursor;

use image::{
    ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage,
    metadata::Orientation,
};
use libjpeg_turbo_rs::{DecodeLimits, Decoder, PixelFormat, ScalingFactor};

use super::{LONGEST_SIDE, Unreadable, damaged};

const MOST_MEGAPIXELS: u64 = 40;
/// A baseline JPEG is shrunk while it is decoded, so it takes far less memory.
const MOST_JPEG_MEGAPIXELS: u64 = 120;

/// Our decoder forgives a file that is cut short. The API may not.
const END_OF_JPEG: [u8; 2] = [0xff, 0xd9];

pub struct Decoded {
    pub image: DynamicImage,
    pub orientation: Orientation,
    /// Whether the file is 8-bit grey or RGB, in a format that the API takes, and at this size.
    pub is_plain: bool,
}

pub fn still(bytes: &[u8], format: ImageFormat) -> Result<Decoded, Unreadable> {
    match format {
        ImageFormat::Jpeg => jpeg(bytes),
        ImageFormat::Tiff => common(bytes, format).or_else(|_| super::tiff::uncommon(bytes)),
        _ => common(bytes, format),
    }
}

pub fn check_size((width, height): (u32, u32)) -> Result<(), Unreadable> {
    check_pixels(u64::from(width) * u64::from(height), MOST_MEGAPIXELS)
}

fn check_pixels(pixels: u64, megapixels: u64) -> Result<(), Unreadable> {
    match pixels {
        0 => Err(Unreadable::Damaged),
        _ if pixels > megapixels * 1_000_000 => Err(Unreadable::TooManyPixels(megapixels)),
        _ => Ok(()),
    }
}

fn common(bytes: &[u8], format: ImageFormat) -> Result<Decoded, Unreadable> {
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(|error| {
            match error {
                ImageError::Limits(_) => Unreadable::TooManyPixels(MOST_MEGAPIXELS),
                _ => Unreadable::Damaged,
            }
        })?;
    check_size(decoder.dimensions())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let is_plain = !matches!(format, ImageFormat::Bmp | ImageFormat::Tiff)
        && matches!(
            decoder.color_type(),
            ColorType::L8 | ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8
        );
    Ok(Decoded {
        image: DynamicImage::from_decoder(decoder).map_err(damaged)?,
        orientation,
        is_plain,
    })
}

fn jpeg(bytes: &[u8]) -> Result<Decoded, Unreadable> {
    let unlimited = DecodeLimits { max_pixels: u64::MAX, ..DecodeLimits::default() };
    let header = Decoder::new_header_only(bytes, unlimited).map_err(damaged)?.header().clone();
    let limit = if header.is_progressive { MOST_MEGAPIXELS } else { MOST_JPEG_MEGAPIXELS };
    check_pixels(u64::from(header.width) * u64::from(header.height), limit)?;

    let side = u32::from(header.width.max(header.height));
    let divisor = [8, 4, 2].into_iter().find(|divisor| side / divisor >= LONGEST_SIDE).unwrap_or(1);
    let scale = ScalingFactor::try_new(1, divisor).map_err(damaged)?;
    let decoder = Decoder::new(bytes)
        .map_err(damaged)?
        .with_scale(scale)
        .with_output_format(PixelFormat::Rgb);
    let orientation = decoder
        .exif_orientation()
        .and_then(Orientation::from_exif)
        .unwrap_or(Orientation::NoTransforms);
    let is_plain = divisor == 1
        && header.components.len() <= 3
        && header.precision == 8
        && !header.is_lossless
        && !decoder.is_arithmetic()
        && bytes.ends_with(&END_OF_JPEG);
    let decoded = decoder.decode_image().map_err(damaged)?;
    let image = RgbImage::from_raw(decoded.width as u32, decoded.height as u32, decoded.data)
        .ok_or(Unreadable::Damaged)?;
    Ok(Decoded { image: image.into(), orientation, is_plain })
}
