use std::fmt;

/// A colour as red, green and blue. It prints as CSS, such as `#0072b2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

/// The named colours are Okabe and Ito's, which stay distinct for colour-blind readers.
#[allow(missing_docs, reason = "the names say it all")]
impl Colour {
    pub const BLUE: Self = Self(0x00, 0x72, 0xb2);
    pub const RED: Self = Self(0xd5, 0x5e, 0x00);
    pub const GREEN: Self = Self(0x00, 0x9e, 0x73);
    pub const ORANGE: Self = Self(0xe6, 0x9f, 0x00);
    pub const PURPLE: Self = Self(0xcc, 0x79, 0xa7);
    pub const SKY: Self = Self(0x56, 0xb4, 0xe9);
    pub const INK: Self = Self(0x22, 0x2b, 0x35);
    pub const BLACK: Self = Self(0, 0, 0);
    pub const GREY: Self = Self(0x85, 0x8e, 0x99);
}

impl Colour {
    /// The colour of the series or group with this index. They repeat after eight.
    pub fn series(index: usize) -> Self {
        let palette = [
            Self::BLUE,
            Self::RED,
            Self::GREEN,
            Self::ORANGE,
            Self::PURPLE,
            Self::SKY,
            Self::INK,
            Self::GREY,
        ];
        palette[index % palette.len()]
    }

    /// A scale that darkens steadily from pale yellow at 0 through red to violet at 1.
    pub fn ramp(share: f64) -> Self {
        const STOPS: [[f64; 3]; 5] = [
            [255.0, 244.0, 196.0],
            [252.0, 186.0, 96.0],
            [232.0, 104.0, 66.0],
            [164.0, 44.0, 96.0],
            [58.0, 18.0, 92.0],
        ];
        let position = if share.is_nan() {
            0.0
        } else {
            share.clamp(0.0, 1.0) * 4.0
        };
        let below = (position as usize).min(3);
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let (from, to) = (STOPS[below][channel], STOPS[below + 1][channel]);
            (from + (to - from) * (position - below as f64)).round() as u8
        });
        Self(red, green, blue)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}
