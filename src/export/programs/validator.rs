use crate::problems::dice::format::validate;
use std::{io, process};

fn main() {
    // Kattis's codes for a valid and an invalid input.
    if let Err(error) = validate(io::stdin().lock()) {
        eprintln!("{}", error);
        process::exit(43);
    }
    process::exit(42);
}
