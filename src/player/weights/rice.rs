//! The code for the numbers in a weights file. It is plain, and quick to read.

/// Numbers are coded in blocks of this many, each with its own count of low bits.
pub const BLOCK: usize = 32;
/// The longest run of zeros, so that a number fits in one read.
const LONGEST: u32 = 40;

/// Reads bits, the lowest of each byte first, and zeros past the end.
pub struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> BitReader<'a> {
        BitReader { bytes, at: 0 }
    }

    /// Whether it has read into the last byte, and no further.
    pub fn is_at_end(&self) -> bool {
        self.at.div_ceil(8) == self.bytes.len()
    }

    /// At least the next 57 bits.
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

    /// Fills `numbers`, with each number read times `quantisation_step`.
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

    /// `quantisation_step` must divide every number.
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
