//! How a binary file stores one number.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct Number {
    sort: Sort,
    /// In bytes.
    pub(super) size: usize,
    is_big_endian: bool,
}

impl Number {
    /// `None` for a size that such numbers do not come in.
    pub(super) fn new(sort: Sort, size: usize, is_big_endian: bool) -> Option<Self> {
        (matches!(size, 2 | 4 | 8) || sort != Sort::Float && size == 1).then_some(Self { sort, size, is_big_endian })
    }

    /// The one that starts at this byte. NaN beyond the end.
    #[inline]
    pub(super) fn at(self, bytes: &[u8], offset: usize) -> f64 {
        let Some(own) = bytes.get(offset..).and_then(|rest| rest.get(..self.size)) else { return f64::NAN };
        let push = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = match (own, self.is_big_endian) {
            // The usual size, without a loop.
            (&[a, b, c, d], true) => u32::from_be_bytes([a, b, c, d]).into(),
            (_, true) => own.iter().fold(0, push),
            (_, false) => own.iter().rfold(0, push),
        };
        let spare = 64 - 8 * self.size;
        match self.sort {
            Sort::Signed => ((bits << spare).cast_signed() >> spare) as f64,
            Sort::Unsigned => bits as f64,
            Sort::Float if self.size == 2 => half(bits),
            Sort::Float if self.size == 4 => f32::from_bits(bits as u32).into(),
            Sort::Float => f64::from_bits(bits),
        }
    }

    /// All that the bytes hold, one after another.
    pub(super) fn all(self, bytes: &[u8]) -> impl ExactSizeIterator<Item = f64> + DoubleEndedIterator {
        bytes.chunks_exact(self.size).map(move |own| self.at(own, 0))
    }
}

/// IEEE 754's half precision: a sign, five bits of exponent and ten of fraction.
fn half(bits: u64) -> f64 {
    let (sign, fraction) = (if bits >> 15 == 0 { 1.0 } else { -1.0 }, (bits & 0x3ff) as f64 / 1024.0);
    match (bits >> 10 & 0x1f) as i32 {
        0 => sign * fraction * 2f64.powi(-14),
        0x1f => f64::NAN,
        exponent => sign * (1.0 + fraction) * 2f64.powi(exponent - 15),
    }
}

/// A size or a count of up to four bytes. `None` beyond the end.
pub(super) fn count_at(bytes: &[u8], offset: usize, size: usize, is_big_endian: bool) -> Option<usize> {
    let count = Number::new(Sort::Unsigned, size, is_big_endian)?.at(bytes, offset);
    count.is_finite().then_some(count as usize)
}
