//! Colours, kept at 16 bits a channel so that no two merge.

use std::fmt;
use std::str::FromStr;

/// An 8-bit channel times this is the same brightness in 16 bits.
const WIDEN: u16 = 257;

/// Red, green, blue and alpha. All invisible colours are [`Color::CLEAR`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Color([u16; 4]);

impl Color {
    pub const CLEAR: Self = Self([0; 4]);

    pub fn from_rgba16(rgba: [u16; 4]) -> Self {
        if rgba[3] == 0 { Self::CLEAR } else { Self(rgba) }
    }

    pub fn from_rgba8(rgba: [u8; 4]) -> Self {
        Self::from_rgba16(rgba.map(|channel| u16::from(channel) * WIDEN))
    }

    pub fn rgba16(self) -> [u16; 4] {
        self.0
    }

    /// The nearest 8-bit colour.
    pub fn rgba8(self) -> [u8; 4] {
        self.0.map(|channel| ((u32::from(channel) + 128) / u32::from(WIDEN)) as u8)
    }

    pub fn fits_8_bits(self) -> bool {
        self.0.iter().all(|channel| channel % WIDEN == 0)
    }

    pub fn is_opaque(self) -> bool {
        self.0[3] == u16::MAX
    }

    /// The colour for a value that has none of its own. Values close in number lie far apart.
    pub fn distinct(value: u32) -> Self {
        const FIRST: [u32; 12] = [
            0x2b3a55, 0xf2e3bc, 0x4f9d69, 0xd1495b, 0x4ea5d9, 0xedae49, 0x8a5cb8, 0x8c5e3c,
            0xb5d96b, 0xf29cb7, 0x1f7a7a, 0x9aa0a8,
        ];
        // An odd factor permutes the 24-bit numbers.
        let scattered = value.wrapping_mul(0x9e_3779);
        let [_, r, g, b] = FIRST.get(value as usize).unwrap_or(&scattered).to_be_bytes();
        Self::from_rgba8([r, g, b, u8::MAX])
    }
}

/// `#rrggbb`, with alpha unless opaque, and with four digits a channel if two would lose some.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("#")?;
        for channel in &self.0[..if self.is_opaque() { 3 } else { 4 }] {
            if self.fits_8_bits() {
                write!(f, "{:02x}", channel / WIDEN)?;
            } else {
                write!(f, "{channel:04x}")?;
            }
        }
        Ok(())
    }
}

impl FromStr for Color {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let (width, factor) = match digits.len() {
            3 | 4 if is_hex => (1, 0x1111),
            6 | 8 if is_hex => (2, WIDEN),
            12 | 16 if is_hex => (4, 1),
            _ => anyhow::bail!("\"{text}\" is not a colour; write '#rrggbb' or '#rrggbbaa'"),
        };
        let mut rgba = [u16::MAX; 4];
        for (channel, start) in rgba.iter_mut().zip((0..digits.len()).step_by(width)) {
            *channel = u16::from_str_radix(&digits[start..start + width], 16)? * factor;
        }
        Ok(Self::from_rgba16(rgba))
    }
}

/// The colours of a legend's values.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    /// Each value's colour.
    pub colors: Vec<Color>,
    /// An indexed sample's palette, which outputs keep entry for entry.
    pub entries: Vec<[u8; 4]>,
    /// Each value's place in `entries`. Values past the end have none.
    pub slots: Vec<Option<u8>>,
    /// The chunks of a voxel sample that say what the entries are made of.
    pub materials: Vec<u8>,
}

/// How a picture says that its numbers are to be shown. The default says nothing.
#[derive(Clone, Debug, Default)]
pub struct ColorSpace {
    pub gamma: Option<png::ScaledFloat>,
    pub primaries: Option<png::SourceChromaticities>,
    pub srgb: Option<png::SrgbRenderingIntent>,
    /// An ICC profile.
    pub profile: Option<Vec<u8>>,
}

impl ColorSpace {
    /// The profile, unless it is for grey or CMYK, which a PNG in colour must not have.
    pub fn rgb_profile(&self) -> Option<&[u8]> {
        self.profile.as_deref().filter(|profile| profile.get(16..20) == Some(b"RGB "))
    }
}
