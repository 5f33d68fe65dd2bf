use crate::problems::dice::format::validate;
use std::{io, process};

fn main() {
    // The problem package format expects exit status 42 for a valid input, and 43 for an invalid
    // one.
    if let Err(error) = validate(io::stdin().lock()) {
        eprintln!("{}", error);
        process::exit(43);
    }
    process::exit(42);
}
