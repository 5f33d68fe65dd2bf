//! Computes the checksum that all of tumble's stored formats use.

use std::hash::Hasher;

/// Returns the 64-bit FNV-1a hash of `bytes`.
pub fn checksum(bytes: &[u8]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}
