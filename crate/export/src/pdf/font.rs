//! The embedded font, cut down to the characters that a page uses.

use std::collections::BTreeMap;

use pdf_writer::{
    Filter, Finish, Name, Pdf, Rect, Ref, Str,
    types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap},
};
use subsetter::GlyphRemapper;
use ttf_parser::Face;

use super::deflated;
use crate::fonts;

const IDENTITY: SystemInfo = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
const BUNDLED: &str = "the bundled font is valid";

/// Each character has a code of its own, even one that is drawn as a box, so that copied text is always right.
pub(super) struct Font {
    name: &'static str,
    data: &'static [u8],
    face: Face<'static>,
    /// The characters used, in order of their codes from 1.
    used: Vec<char>,
    codes: BTreeMap<char, u16>,
}

impl Font {
    pub fn regular() -> Self {
        Self::new("Arimo-Regular", false)
    }

    pub fn bold() -> Self {
        Self::new("Arimo-Bold", true)
    }

    fn new(name: &'static str, bold: bool) -> Self {
        Self { name, data: fonts::data(bold), face: fonts::face(bold), used: Vec::new(), codes: BTreeMap::new() }
    }

    /// The text's codes, and its width in ems.
    pub fn encode(&mut self, text: &str) -> (Vec<u8>, f64) {
        let mut bytes = Vec::new();
        for character in text.chars() {
            let code = self.codes.entry(character).or_insert_with(|| {
                self.used.push(character);
                u16::try_from(self.used.len()).unwrap_or(0)
            });
            bytes.extend(code.to_be_bytes());
        }
        (bytes, text.chars().map(|character| f64::from(self.advance(character))).sum::<f64>() / 1000.0)
    }

    fn advance(&self, character: char) -> f32 {
        let glyph = self.face.glyph_index(character).unwrap_or_default();
        self.thousandths(self.face.glyph_hor_advance(glyph).unwrap_or(0))
    }

    fn thousandths(&self, units: impl Into<f32>) -> f32 {
        1000.0 * units.into() / f32::from(self.face.units_per_em())
    }

    /// Writes the font's objects, numbering them from `next`, and returns the one that a page names.
    pub fn embed(self, pdf: &mut Pdf, next: &mut Ref) -> Ref {
        let [font, descendant, descriptor, file, glyph_map, text_map] = [(); 6].map(|()| next.bump());
        let (mut subset, mut glyphs, mut texts) =
            (GlyphRemapper::new(), vec![0, 0], UnicodeCmap::new(Name(b"Text"), IDENTITY));
        for (code, &character) in (1..=u16::MAX).zip(&self.used) {
            glyphs.extend(subset.remap(self.face.glyph_index(character).unwrap_or_default().0).to_be_bytes());
            texts.pair(code, character);
        }
        let program = subsetter::subset(self.data, 0, &subset).expect(BUNDLED);
        pdf.stream(file, &deflated(&program)).filter(Filter::FlateDecode).pair(Name(b"Length1"), program.len() as i32);
        pdf.stream(glyph_map, &glyphs);
        pdf.stream(text_map, &texts.finish());

        let name = format!("{}+{}", self.subset_tag(), self.name);
        let name = Name(name.as_bytes());
        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(text_map);
        let mut cid = pdf.cid_font(descendant);
        cid.subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
        cid.cid_to_gid_map_stream(glyph_map).widths().consecutive(1, self.used.iter().map(|&used| self.advance(used)));
        cid.finish();

        let bounds = self.face.global_bounding_box();
        let [left, bottom, right, top] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(|units| self.thousandths(units));
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(self.thousandths(self.face.ascender()))
            .descent(self.thousandths(self.face.descender()))
            .cap_height(self.thousandths(self.face.capital_height().unwrap_or_default()))
            .stem_v(90.0)
            .font_file2(file);
        font
    }

    /// Six letters that tell this subset from others, for when several figures are placed in one document.
    fn subset_tag(&self) -> String {
        let hash = self.used.iter().fold(0_u32, |hash, &used| hash.wrapping_mul(31).wrapping_add(used.into()));
        (0..6).map(|digit| char::from(b'A' + (hash / 26_u32.pow(digit) % 26) as u8)).collect()
    }
}
