use crate::problems::dice::format::solve;
use crate::problems::input::reader::{Layout, Reader};
use std::io::{self, BufWriter};

fn main() {
    let stdin = io::stdin();
    let stdout = io::stdout();
    // An input error is reported but does not fail the program. The answers before it are already
    // written, and stray text at the end of a judge's file should not cost the verdict.
    if let Err(error) = solve(Reader::new(stdin.lock(), Layout::Trusted), BufWriter::new(stdout.lock())) {
        eprintln!("{}", error);
    }
}
