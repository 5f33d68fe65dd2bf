//! Powers and logarithms that are the same on every platform, as the library's may not be.

/// 2 to the power `x`, within 0.002%, for `x` clipped to `-8..=13`.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    let biased = x.clamp(-8.0, 13.0) + 127.0;
    let whole = biased as u32;
    let f = biased - whole as f32;
    let power = 1.0 + f * (0.693_043_6 + f * (0.241_277_8 + f * (0.052_246_5 + f * 0.013_425_8)));
    f32::from_bits(whole << 23) * power
}

/// The logarithm of a positive `x`, within 0.09.
pub fn log2(x: f32) -> f32 {
    x.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
