//! Implements the bot's side of the Tetris protocol, and reads and writes lists of pieces.

use super::super::input::error::Error;
use super::super::input::reader::{Layout, Reader};
use super::game::{Game, Player, ROUNDS};
use super::piece::Piece;
use std::io::{BufRead, Write};

/// Reads a piece's number, and returns `None` if the number is the closing 0.
fn read_piece(reader: &mut Reader<impl BufRead>) -> Result<Option<Piece>, Error> {
    Ok(Piece::from_number(reader.number(0..=7, "a piece's number, or the closing 0,")? as u8))
}

/// Returns the error for a piece that was read after `game` had ended.
fn late_piece(reader: &Reader<impl BufRead>, game: &Game) -> Error {
    let ending = if game.topped_out() { "topped out" } else { "ended" };
    reader.reject(&format!("0, since the game {} in round {}", ending, game.rounds()))
}

/// Plays a game as `player`, replying to each piece with one flushed line. Stops at the closing 0
/// or at the end of the input.
pub fn solve(mut reader: Reader<impl BufRead>, mut output: impl Write, player: &mut dyn Player) -> Result<(), Error> {
    let mut game = Game::new();
    while reader.next_line()? {
        let piece = match read_piece(&mut reader)? {
            Some(piece) => piece,
            None => break,
        };
        if game.is_over() {
            return Err(late_piece(&reader, &game));
        }
        reader.end_line()?;
        let placement = player.choose(&game, piece);
        game.play(placement).expect("the game is not over");
        output.write_all(format!("{}\n", placement).as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

/// Reads a list of 1 to 10,000 pieces, one on each line. The closing 0 is optional.
pub fn read_pieces(mut reader: Reader<impl BufRead>) -> Result<Vec<Piece>, Error> {
    let mut pieces = Vec::new();
    while reader.next_line()? || pieces.is_empty() {
        match read_piece(&mut reader)? {
            Some(_) if pieces.len() == ROUNDS as usize => {
                return Err(reader.reject(&format!("at most {} pieces", ROUNDS)));
            }
            Some(piece) => pieces.push(piece),
            None if pieces.is_empty() => return Err(reader.reject("at least one piece")),
            None => {
                reader.end_line()?;
                reader.end_input("the closing 0")?;
                break;
            }
        }
        reader.end_line()?;
    }
    Ok(pieces)
}

/// Formats `pieces` as their numbers, one on each line.
pub fn piece_list(pieces: impl IntoIterator<Item = Piece>) -> String {
    pieces.into_iter().map(|piece| format!("{}\n", piece.number())).collect()
}

/// Checks that `input` is a list of pieces in exactly the right format.
pub fn validate(input: impl BufRead) -> Result<(), Error> {
    read_pieces(Reader::new(input, Layout::Exact)).map(|_| ())
}
