//! An SVG as a PNG, of the size that the page's export has.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};

const SCALE: f32 = 2.0;
const MOST_SIDE: f32 = 16_384.0;
const MOST_PIXELS: f32 = 64e6;

pub fn png(svg: &str) -> Result<Vec<u8>, String> {
    let font = FontdbResolver::new(fonts);
    let resolvers = Resolvers { font: &font, ..Resolvers::default() };
    let failed = |error: &dyn std::error::Error| format!("cannot make a PNG: {error}");
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(|error| failed(&error))?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = SCALE.min(MOST_SIDE / width.max(height)).min((MOST_PIXELS / (width * height)).sqrt());
    let pixels = |length: f32| ((length * scale) as u32).max(1);
    let mut image = Pixmap::new(pixels(width), pixels(height)).expect("the size is within the limits");
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut image.as_mut());
    image.encode_png().map_err(|error| failed(&error))
}

fn fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    // Among the last fonts that the drawing asks for. A build machine often has none of its own.
    for font in [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold(), dejavu::sans_mono::regular()] {
        fonts.load_font_data(font.to_vec());
    }
    fonts
}
