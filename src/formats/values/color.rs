//! Colours, kept exactly as their files hold them so that no two merge.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// The kind of number that holds a channel. Each can hold all values of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    #[default]
    Eight,
    Sixteen,
    Float,
}

impl Depth {
    pub fn bytes(self) -> usize {
        1 << self as usize
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names = ["8 bits a channel", "16 bits a channel", "floating-point channels"];
        f.write_str(names[*self as usize])
    }
}

/// Red, green, blue and alpha, as the bits of four floats of which 1 is full. All invisible colours
/// are [`Color::CLEAR`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Color([u32; 4]);

impl Color {
    pub const CLEAR: Self = Self([0; 4]);

    /// As invisible as [`Color::CLEAR`], but no picture has it.
    pub const MARKER: Self = Self([1.0_f32.to_bits(), 1.0_f32.to_bits(), 1.0_f32.to_bits(), 0]);

    pub fn new(rgba: [f32; 4]) -> Self {
        if rgba[3] == 0.0 { Self::CLEAR } else { Self(rgba.map(f32::to_bits)) }
    }

    pub fn from_rgba8(rgba: [u8; 4]) -> Self {
        Self::new(rgba.map(|channel| f32::from(channel) / 255.0))
    }

    pub fn rgba(self) -> [f32; 4] {
        self.0.map(f32::from_bits)
    }

    /// The nearest 16-bit colour.
    pub fn rgba16(self) -> [u16; 4] {
        self.rgba().map(|channel| (channel * 65535.0 + 0.5) as u16)
    }

    /// The nearest 8-bit colour.
    pub fn rgba8(self) -> [u8; 4] {
        self.rgba().map(|channel| (channel * 255.0 + 0.5) as u8)
    }

    /// The least depth that holds it exactly.
    pub fn depth(self) -> Depth {
        if self == Self::from_rgba8(self.rgba8()) || self == Self::MARKER {
            Depth::Eight
        } else if self == Self::new(self.rgba16().map(|channel| f32::from(channel) / 65535.0)) {
            Depth::Sixteen
        } else {
            Depth::Float
        }
    }

    pub fn is_grey(self) -> bool {
        self.0[0] == self.0[1] && self.0[1] == self.0[2]
    }

    pub fn is_opaque(self) -> bool {
        self.rgba()[3] == 1.0
    }

    /// The colour for a value that has none of its own. Consecutive values get very different colours.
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

/// `#rrggbb`, with alpha unless opaque. A 16-bit channel has four digits, and a float the eight of
/// its bits.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let depth = self.depth();
        let channels = match depth {
            Depth::Eight => self.rgba8().map(u32::from),
            Depth::Sixteen => self.rgba16().map(u32::from),
            Depth::Float => self.0,
        };
        f.write_str("#")?;
        let shown = &channels[..if self.is_opaque() { 3 } else { 4 }];
        shown.iter().try_for_each(|channel| write!(f, "{channel:00$x}", 2 * depth.bytes()))
    }
}

impl FromStr for Color {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let width = match digits.len() {
            3 | 4 if is_hex => 1,
            6 | 8 if is_hex => 2,
            12 | 16 if is_hex => 4,
            24 | 32 if is_hex => 8,
            _ => anyhow::bail!("\"{text}\" is not a colour; write '#rrggbb' or '#rrggbbaa'"),
        };
        let mut rgba = [1.0; 4];
        for (channel, start) in rgba.iter_mut().zip((0..digits.len()).step_by(width)) {
            let number = u32::from_str_radix(&digits[start..start + width], 16)?;
            *channel = match width {
                8 => f32::from_bits(number),
                _ => number as f32 / ((1 << (4 * width)) - 1) as f32,
            };
        }
        Ok(Self::new(rgba))
    }
}

/// The colours of a legend's values.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    /// Each value's colour.
    pub colors: Vec<Color>,
    /// An indexed sample's palette, which outputs keep entry for entry.
    pub entries: Vec<[u8; 4]>,
    /// Each value's index in `entries`. Values past the end have none.
    pub slots: Vec<Option<u8>>,
    /// The first voxel sample's, by index in `entries`.
    pub materials: Materials,
    /// The material of each value that came from a voxel file, whichever index it gets.
    pub value_materials: BTreeMap<u32, Vec<Vec<u8>>>,
}

/// What a MagicaVoxel file says about its palette besides the colours, as whole chunks.
#[derive(Clone, Debug, Default)]
pub struct Materials {
    /// The chunks that say what each palette index is made of.
    pub by_index: BTreeMap<u32, Vec<Vec<u8>>>,
    /// How the editor arranges and labels the palette.
    pub layout: Vec<u8>,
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
