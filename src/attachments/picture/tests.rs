//! On files made by ImageMagick: see `tests/fixtures/files/make.sh`.

use std::io::Cursor;

use image::{Rgb, RgbImage};
use rand::{Rng, SeedableRng, rngs::StdRng};

use super::*;
use crate::attachments::fixture;

const RED: [u8; 3] = [0xd0, 0x20, 0x20];
const BLUE: [u8; 3] = [0x20, 0x20, 0xd0];

/// What the model would see, after checking that the label matches the bytes.
fn seen(original: &[u8]) -> (RgbImage, ImageFormat) {
    let Prepared { form: Form::Image { media_type, .. }, bytes } = prepare(original).unwrap()
    else {
        unreachable!()
    };
    let bytes = if bytes.is_empty() { original } else { &bytes };
    let format = format_of(bytes).unwrap();
    let decoded = decode::still(bytes, format).unwrap();
    assert_eq!(format.to_mime_type(), media_type);
    assert!(decoded.is_plain);
    assert!(bytes.len() <= LARGEST_IMAGE_SENT);
    assert_eq!(decoded.orientation, Orientation::NoTransforms);
    (decoded.image.into_rgb8(), format)
}

/// Whether the colour at this fraction of the width, halfway down, is close to `expected`.
fn shows(image: &RgbImage, across: f32, expected: [u8; 3]) -> bool {
    is_near(image.get_pixel((across * image.width() as f32) as u32, image.height() / 2), expected)
}

fn is_near(pixel: &Rgb<u8>, expected: [u8; 3]) -> bool {
    pixel.0.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) < 24)
}

#[test]
fn every_format_and_colour_model_keeps_its_colours_and_stands_upright() {
    let names = "small.jpg small.png small.gif small.webp small.bmp small.tif palette.tif jpeg.tif cmyk.jpg cmyk.tif \
                 progressive.jpg deep.png turned.jpg turned.webp turned-prefixed.webp turned.tif";
    for name in names.split(' ') {
        let (image, _) = seen(&fixture(name));
        assert_eq!(image.dimensions(), (64, 40), "{name}");
        assert!(shows(&image, 0.2, RED), "{name}");
        assert!(shows(&image, 0.8, BLUE), "{name}");
    }
}

#[test]
fn a_small_plain_image_goes_untouched() {
    for name in ["small.jpg", "small.png", "small.gif", "small.webp", "grey.jpg"] {
        assert!(prepare(&fixture(name)).unwrap().bytes.is_empty(), "{name}");
    }
}

#[test]
fn a_photo_is_shrunk_and_stays_a_jpeg() {
    let (image, format) = seen(&fixture("photo.jpg"));
    assert_eq!(image.dimensions(), (1568, 588));
    assert_eq!(format, ImageFormat::Jpeg);
    assert!(shows(&image, 0.2, RED));
}

#[test]
fn a_large_palette_image_is_resampled_smoothly_and_stays_a_png() {
    let (image, format) = seen(&fixture("stripes.png"));
    assert_eq!(image.width(), 1568);
    assert_eq!(format, ImageFormat::Png);
    assert!(image.pixels().any(|pixel| (60..200).contains(&pixel[0])));
}

#[test]
fn a_png_too_heavy_for_the_api_becomes_a_jpeg() {
    let mut random = StdRng::seed_from_u64(1);
    let mut noise = RgbImage::new(1200, 1200);
    let mut png = Vec::new();
    random.fill(&mut *noise);
    noise.write_to(&mut Cursor::new(&mut png), ImageFormat::Png).unwrap();
    assert_eq!(seen(&png).1, ImageFormat::Jpeg);
}

#[test]
fn deep_greys_run_from_black_to_white() {
    for name in ["grey16.png", "grey12.png", "grey16.tif", "grey32.tif", "grey-float.tif"] {
        let (image, _) = seen(&fixture(name));
        assert!(shows(&image, 0.0, [0; 3]), "{name}");
        assert!(shows(&image, 0.5, [128; 3]), "{name}");
        assert!(shows(&image, 0.99, [255; 3]), "{name}");
    }
    let (fax, _) = seen(&fixture("fax.tif"));
    assert!(shows(&fax, 0.1, [0; 3]));
    assert!(shows(&fax, 0.9, [255; 3]));
}

#[test]
fn transparency_gets_a_background_on_which_the_picture_shows() {
    let dark = seen(&fixture("dark-on-clear.png")).0;
    let light = seen(&fixture("light-on-clear.png")).0;
    assert!(shows(&dark, 0.2, [0; 3]));
    assert!(shows(&dark, 0.8, [255; 3]));
    assert!(shows(&light, 0.2, [255; 3]));
    assert!(shows(&light, 0.8, [49; 3]));
}

#[test]
fn an_animation_is_shown_from_its_start_to_its_end() {
    for name in ["animated.gif", "animated.webp", "animated.png"] {
        let (sheet, _) = seen(&fixture(name));
        let colours = [[255, 0, 0], [0, 255, 0], [0, 0, 255]];
        let firsts = colours.map(|colour| sheet.pixels().position(|pixel| is_near(pixel, colour)));
        assert!(firsts[0].is_some(), "{name}: {firsts:?}");
        assert!(firsts.is_sorted(), "{name}: {firsts:?}");
    }
}

#[test]
fn too_many_pixels_are_refused_on_the_header() {
    assert_eq!(prepare(&fixture("bomb.png")), Err(Unreadable::TooManyPixels(40)));
    for (name, marker, side, limit) in
        [("small.jpg", 0xc0, 11_000_u16, 120), ("progressive.jpg", 0xc2, 7000, 40)]
    {
        let mut bytes = fixture(name);
        let frame = bytes.windows(2).position(|pair| pair == [0xff, marker]).unwrap();
        bytes[frame + 5..frame + 9].copy_from_slice(&[side.to_be_bytes(); 2].concat());
        assert_eq!(prepare(&bytes), Err(Unreadable::TooManyPixels(limit)));
    }
    let mut gif = fixture("animated.gif");
    gif[6..10].fill(0xff);
    assert_eq!(prepare(&gif), Err(Unreadable::TooManyPixels(40)));
}

#[test]
fn a_truncated_image_is_refused() {
    for name in ["small.jpg", "small.png", "small.gif", "small.webp", "small.bmp", "small.tif"] {
        let bytes = fixture(name);
        assert_eq!(prepare(&bytes[..bytes.len() / 2]), Err(Unreadable::Damaged), "{name}");
    }
}
