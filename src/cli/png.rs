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
    let mut fonts = own_fonts();
    fonts.load_system_fonts();
    fonts
}

/// Among the last fonts that the drawing asks for. A build machine often has none of its own.
fn own_fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_font_data(dejavu::sans_condensed::regular().to_vec());
    fonts.load_font_data(dejavu::sans_condensed::bold().to_vec());
    // These call themselves "DejaVu Sans", which is also the name of a face too wide for the cards.
    let faces: Vec<_> = fonts.faces().cloned().collect();
    for mut face in faces {
        face.families[0].0 = "DejaVu Sans Condensed".into();
        fonts.push_face_info(face);
    }
    fonts.load_font_data(dejavu::sans_mono::regular().to_vec());
    fonts
}

#[cfg(test)]
mod tests {
    use resvg::usvg::fontdb::{Family, Query};

    #[test]
    fn every_text_has_a_font_on_a_machine_with_none() {
        let fonts = super::own_fonts();
        let lists: Vec<_> = include_str!("../export/svg/drawing.css").split("font-family:").skip(1).collect();
        assert!(!lists.is_empty());
        for list in lists {
            let (list, _) = list.split_once(';').unwrap();
            let families: Vec<_> = list.split(',').map(|name| Family::Name(name.trim_matches([' ', '"']))).collect();
            assert!(fonts.query(&Query { families: &families, ..Query::default() }).is_some(), "{list}");
        }
    }
}
