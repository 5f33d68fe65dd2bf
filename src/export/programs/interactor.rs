use crate::problems::input::reader::{Layout, Reader};
use crate::problems::tetris::judge::{expect_silence, referee, Streams};
use crate::problems::tetris::protocol::read_pieces;
use std::error::Error;
use std::path::Path;
use std::{env, fs, io, process};

/// Run as `interactor INPUT ANSWER FEEDBACK_DIR`. Kattis's codes are 42 to accept and 43 to reject.
fn main() -> Result<(), Box<dyn Error>> {
    let input = env::args_os().nth(1).ok_or("expected an input file")?;
    let feedback = env::args_os().nth(3).ok_or("expected a feedback directory")?;
    let pieces = read_pieces(Reader::new(&fs::read(input)?[..], Layout::Typed))?;
    let stdin = io::stdin();
    let mut bot = Streams { from_bot: stdin.lock(), to_bot: io::stdout() };
    let mut record = referee(&pieces, &mut bot);
    expect_silence(&mut record, &mut bot);
    if let Some(complaint) = record.complaint() {
        fs::write(Path::new(&feedback).join("judgemessage.txt"), complaint + "\n")?;
        process::exit(43);
    }
    fs::write(Path::new(&feedback).join("score.txt"), format!("{}\n", record.game.score()))?;
    process::exit(42);
}
