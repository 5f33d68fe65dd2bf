//! Tells whether two things are the same without keeping both.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// Returns a hash that is the same for equal values during one run of tumble. It is not fit to be stored.
pub fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
