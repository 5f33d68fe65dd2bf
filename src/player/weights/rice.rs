//! Implements the Rice code that compresses the numbers in a weights file. The code is simple and
//! fast to decode.
//!
//! Each signed number is zigzag-encoded to an unsigned one and split in two. Its high part is
//! written in unary, as that many zeros and a one, and its low bits follow in binary.

/// Numbers are coded in blocks of this many, and each block chooses its own number of low bits.
pub const BLOCK: usize = 32;
/// The unary part has at most this many zeros, so that a whole number fits in one
/// [`BitReader::peek`].
const LONGEST: u32 = 40;

/// Reads a stream of bits, starting from the lowest bit of each byte. Reading past the end gives
/// zeros.
pub struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> BitReader<'a> {
        BitReader { bytes, at: 0 }
    }

    /// Returns whether reading has reached the last byte without going past it.
    pub fn is_at_end(&self) -> bool {
        self.at.div_ceil(8) == self.bytes.len()
    }

    /// Returns the next bits without consuming them. At least the low 57 bits of the result are
    /// valid.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or(&[]);
        let mut word = [0; 8];
        match rest.first_chunk() {
            Some(&eight) => word = eight,
            None => word[..rest.len()].copy_from_slice(rest),
        }
        u64::from_le_bytes(word) >> (self.at % 8)
    }

    pub fn bits(&mut self, count: u32) -> u32 {
        let bits = self.peek() & ((1 << count) - 1);
        self.at += count as usize;
        bits as u32
    }

    /// Fills `numbers` with decoded numbers, each multiplied by `quantisation_step`.
    pub fn numbers(&mut self, numbers: &mut [i16], quantisation_step: i16) {
        for block in numbers.chunks_mut(BLOCK) {
            let low_bits = self.bits(4);
            for number in block {
                let word = self.peek();
                let high = (word | 1 << LONGEST).trailing_zeros();
                let folded = high << low_bits | (word >> (high + 1)) as u32 & ((1 << low_bits) - 1);
                self.at += (high + 1 + low_bits) as usize;
                *number = ((folded >> 1) as i16 ^ -(folded as i16 & 1)).wrapping_mul(quantisation_step);
            }
        }
    }
}

#[derive(Default)]
pub struct BitWriter {
    pub bytes: Vec<u8>,
    at: usize,
}

impl BitWriter {
    pub fn bits(&mut self, bits: u32, count: u32) {
        for bit in 0..count {
            self.bytes.resize(self.at / 8 + 1, 0);
            self.bytes[self.at / 8] |= ((u64::from(bits) >> bit) as u8 & 1) << (self.at % 8);
            self.at += 1;
        }
    }

    /// Writes `numbers`, each divided by `quantisation_step`, which must divide them all.
    pub fn numbers(&mut self, numbers: &[i16], quantisation_step: i16) {
        for block in numbers.chunks(BLOCK) {
            let fold = |number: i16| u32::from((number << 1 ^ number >> 15) as u16);
            let folded: Vec<_> = block.iter().map(|number| fold(number / quantisation_step)).collect();
            let low_bits = (0..16)
                .filter(|low_bits| folded.iter().all(|number| number >> low_bits <= LONGEST))
                .min_by_key(|low_bits| folded.iter().map(|number| (number >> low_bits) + low_bits).sum::<u32>())
                .expect("15 low bits leave a high part of at most 1");
            self.bits(low_bits, 4);
            for number in folded {
                self.bits(0, number >> low_bits);
                self.bits(1, 1);
                self.bits(number, low_bits);
            }
        }
    }
}
