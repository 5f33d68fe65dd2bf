//! Approximates powers and logarithms with basic arithmetic. The standard library's functions may
//! round differently on different platforms, which would change the player's moves.

/// Returns 2 to the power `x`, to within 0.002%. `x` is first clipped to `-8..=13`.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    let biased = x.clamp(-8.0, 13.0) + 127.0;
    let whole = biased as u32;
    let f = biased - whole as f32;
    let power = 1.0 + f * (0.693_043_6 + f * (0.241_277_8 + f * (0.052_246_5 + f * 0.013_425_8)));
    f32::from_bits(whole << 23) * power
}

/// Returns the base-2 logarithm of a positive `x`, to within 0.09.
pub fn log2(x: f32) -> f32 {
    x.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
