//! LEB128 numbers and length-prefixed bytes, the encoding of term lists and postings.

#[inline]
pub fn put(out: &mut impl Extend<u8>, mut number: u32) {
    while number >= 0x80 {
        out.extend([number as u8 | 0x80]);
        number >>= 7;
    }
    out.extend([number as u8]);
}

pub fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put(out, bytes.len() as u32);
    out.extend_from_slice(bytes);
}

/// Reads values from the front of a slice. Each method gives `None` at the end of the input.
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline]
    pub fn number(&mut self) -> Option<u32> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = *self.0.split_off_first()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    #[inline]
    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()? as usize;
        self.0.split_off(..length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_a_round_trip() {
        let numbers = [0, 127, 128, 16_384, u32::MAX];
        let mut out = Vec::new();
        numbers.iter().for_each(|&number| put(&mut out, number));
        put_bytes(&mut out, b"term");
        let mut cursor = Cursor(&out);
        assert_eq!(numbers.map(|_| cursor.number()), numbers.map(Some));
        assert_eq!((cursor.bytes(), cursor.number()), (Some(&b"term"[..]), None));
    }
}
