//! Solves Biased Dice by simulation. Only the height and the top face of each column need to be
//! stored.

use std::collections::HashMap;
use std::io::{self, Read};

/// For each top face, a ring lists the four sides, so that the face after the front is on the
/// right.
const RINGS: [[usize; 4]; 6] = [[2, 3, 5, 4], [1, 4, 6, 3], [1, 2, 6, 5], [1, 5, 6, 2], [1, 3, 6, 4], [2, 4, 5, 3]];

/// Maps a cell `(x, y)` to its column's height and top face. x counts to the right of the drop
/// point, and y counts behind it.
type Pile = HashMap<(i32, i32), (usize, usize)>;

fn drop_die(pile: &mut Pile, top: usize, front: usize) {
    let ring = RINGS[top - 1];
    let at = ring.iter().position(|&face| face == front).expect("the front is next to the top");
    let (mut cell, mut die) = ((0, 0), [top, front, ring[(at + 1) % 4]]);
    let height = |cell| pile.get(&cell).map_or(0, |column| column.0);
    loop {
        let ((x, y), [top, front, right]) = (cell, die);
        // Each entry has a side's face, the cell on that side, and the top, front and right after a
        // roll that way.
        let ways = [
            (front, (x, y - 1), [7 - front, top, right]),
            (7 - front, (x, y + 1), [front, 7 - top, right]),
            (right, (x + 1, y), [7 - right, front, top]),
            (7 - right, (x - 1, y), [right, front, 7 - top]),
        ];
        match ways.iter().filter(|way| way.0 >= 4 && height(way.1) < height(cell)).max() {
            Some(way) => {
                cell = way.1;
                die = way.2;
            }
            None => break,
        }
    }
    let column = (height(cell) + 1, die[0]);
    pile.insert(cell, column);
}

fn main() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut words = input.split_whitespace();
    let mut next = || words.next().map_or(0, |word| word.parse().expect("a number"));
    while let count @ 1.. = next() {
        let mut pile = Pile::new();
        for _ in 0..count {
            drop_die(&mut pile, next(), next());
        }
        let seen = |face| pile.values().filter(|column| column.1 == face).count().to_string();
        println!("{}", (1..=6).map(seen).collect::<Vec<_>>().join(" "));
    }
    Ok(())
}
