//! A starter Tetris bot. It tries every move and keeps the stack low, flat and free of holes.
//!
//! It clears rows one at a time, and often tops out. To score more, change `cost`.

use std::io::{self, BufRead, Write};

const COLUMNS: usize = 12;
const PICTURES: [&str; 7] = ["XXXX", "XXX/..X", "XXX/X..", ".XX/XX.", "XX./.XX", "XXX/.X.", "XX/XX"];

/// A board has one number for each column. Bit y of that number is the cell in row y, counted from the floor.
type Board = [u32; COLUMNS];

fn height(bits: u32) -> u32 {
    32 - bits.leading_zeros()
}

/// Returns a piece's columns, in the same form as a board's.
fn shape(piece: usize, rotation: usize) -> Vec<u32> {
    let mut rows: Vec<Vec<u8>> = PICTURES[piece - 1].split('/').map(Vec::from).collect();
    for _ in 0..rotation {
        rows = (0..rows[0].len()).map(|x| rows.iter().rev().map(|row| row[x]).collect()).collect();
    }
    (0..rows[0].len()).map(|x| rows.iter().fold(0, |bits, row| 2 * bits + u32::from(row[x] == b'X'))).collect()
}

/// Returns the board after the piece has landed and the full rows have gone.
fn dropped(mut board: Board, cells: &[u32], column: usize) -> Board {
    let rests_at = |(&below, bits): (&u32, &u32)| height(below).saturating_sub(bits.trailing_zeros());
    let row = board[column..].iter().zip(cells).map(rests_at).max().unwrap_or(0);
    for (x, bits) in cells.iter().enumerate() {
        board[column + x] |= bits << row;
    }
    for y in (row..row + 4).rev() {
        if board.iter().all(|bits| bits >> y & 1 == 1) {
            board = board.map(|bits| bits & ((1 << y) - 1) | bits >> (y + 1) << y);
        }
    }
    board
}

fn cost(board: Board) -> u32 {
    let heights = board.map(height);
    let squares: u32 = heights.iter().map(|height| height * height).sum();
    let holes: u32 = board.iter().map(|&bits| height(bits) - bits.count_ones()).sum();
    let bumps: u32 = heights.windows(2).map(|pair| pair[0].max(pair[1]) - pair[0].min(pair[1])).sum();
    squares / 8 + 12 * holes + 2 * bumps
}

fn main() -> io::Result<()> {
    let stdin = io::stdin();
    let mut stdout = io::stdout();
    let mut board = [0; COLUMNS];
    for line in stdin.lock().lines() {
        let piece = line?.trim().parse().unwrap_or(0);
        if piece == 0 {
            break;
        }
        let mut options = Vec::new();
        for rotation in 0..4 {
            let cells = shape(piece, rotation);
            for column in 0..=COLUMNS - cells.len() {
                options.push((dropped(board, &cells, column), rotation, column));
            }
        }
        let (after, rotation, column) = options.into_iter().min_by_key(|option| cost(option.0)).expect("a move");
        board = after;
        writeln!(stdout, "{} {}", rotation, column)?;
        stdout.flush()?; // Without the flush, the judge could wait for ever.
    }
    Ok(())
}
