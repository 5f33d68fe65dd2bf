//! Writes the weights format that the engine reads.

use tumble::unstable::player::weights::{checksum, Weights, BLOCK, MAGIC, VERSION};

pub fn encode(weights: &Weights) -> Vec<u8> {
    let (first, _) = Weights::counts(weights.inputs, weights.width);
    let mut bits = Vec::new();
    let mut push = |value: u32, count: u32| bits.extend((0..count).map(|bit| (u64::from(value) >> bit) as u8 & 1));
    for (index, block) in weights.numbers.chunks(BLOCK).enumerate() {
        let unit = if index * BLOCK < first { weights.grain.into() } else { 1 };
        let fold = |number: i16| u32::from((number << 1 ^ number >> 15) as u16);
        let folded: Vec<_> = block.iter().map(|number| fold(number / unit)).collect();
        let low_bits = (0..16)
            .filter(|low_bits| folded.iter().all(|number| number >> low_bits <= 40))
            .min_by_key(|low_bits| folded.iter().map(|number| (number >> low_bits) + low_bits).sum::<u32>())
            .expect("15 low bits leave a high part of at most 1");
        push(low_bits, 4);
        for number in folded {
            push(0, number >> low_bits);
            push(1, 1);
            push(number, low_bits);
        }
    }
    let mut file = MAGIC.to_vec();
    file.extend([VERSION, weights.inputs as u8, (weights.width / 32) as u8, weights.grain]);
    file.extend(bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |byte, bit| byte << 1 | bit)));
    file.extend(checksum(&file).to_le_bytes());
    file
}

#[cfg(test)]
mod tests {
    use super::*;
    use tumble::unstable::player::features::Inputs;
    use tumble::unstable::Random;

    #[test]
    fn any_numbers_come_back_unchanged() {
        let (first, rest) = Weights::counts(Inputs::Mini, 32);
        let mut random = Random::new(0);
        // Mostly small, with outliers of every size.
        let mut number = |_| random.below(1 << 16) as i16 >> random.pick(&[0, 5, 12, 12, 15, 15, 15, 15]);
        let mut numbers: Vec<_> = (0..first).map(&mut number).map(|number| number / 3 * 3).collect();
        numbers.extend((2..rest).map(number).chain([i16::MIN, i16::MAX]));
        let weights = Weights { inputs: Inputs::Mini, width: 32, grain: 3, numbers };
        assert!(Weights::decode(&encode(&weights)) == Ok(weights));
    }
}
