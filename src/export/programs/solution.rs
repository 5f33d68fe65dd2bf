use crate::problems::dice::format::solve;
use crate::problems::input::reader::{Layout, Reader};
use std::io::{self, BufWriter};

fn main() {
    let stdin = io::stdin();
    let stdout = io::stdout();
    // The answers are written by now, and what follows the last of them is not our business.
    if let Err(error) = solve(Reader::new(stdin.lock(), Layout::Trusted), BufWriter::new(stdout.lock())) {
        eprintln!("{}", error);
    }
}
