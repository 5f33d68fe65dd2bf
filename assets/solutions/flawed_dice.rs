//! Solves Biased Dice with one deliberate mistake. The first argument names the mistake, or else
//! `MISTAKE` does. With the name `none`, the solution is correct.

use std::collections::HashMap;
use std::io::{self, Read};

const MISTAKE: &str = "none";

/// Holds the faces on top, in front and on the right.
type Die = [usize; 3];

/// Maps a cell to its column's height and top face.
type Pile = HashMap<(i32, i32), (usize, usize)>;

fn die(top: usize, front: usize) -> Die {
    // For the top faces 1, 2 and 3, a ring lists the four sides, each to the right of the one
    // before it.
    let rings = [[2, 3, 5, 4], [1, 4, 6, 3], [1, 2, 6, 5]];
    let mut ring = rings[top.min(7 - top) - 1];
    if top > 3 {
        ring.reverse();
    }
    let at = ring.iter().position(|&face| face == front).unwrap_or(0);
    [top, front, ring[(at + 1) % 4]]
}

fn drop_die(pile: &mut Pile, mut die: Die, makes: &dyn Fn(&str) -> bool) {
    let (mut x, mut y) = (0, 0);
    loop {
        let height = |x, y| pile.get(&(x, y)).map_or(0, |column| column.0);
        let [top, front, right] = die;
        let kept = |turned| if makes("loses-the-front") { front } else { turned };
        let mut ways = vec![
            (front, x, y - 1, [7 - front, kept(top), right]),
            (7 - front, x, y + 1, [front, kept(7 - top), right]),
            (right, x + 1, y, [7 - right, front, top]),
            (7 - right, x - 1, y, [right, front, 7 - top]),
        ];
        ways.sort_unstable();
        ways.drain(..if makes("only-the-largest-face") { 3 } else { 2 });
        if makes("smallest-face-first") {
            ways.reverse();
        }
        let fall = if makes("needs-a-drop-of-two") { 2 } else { 1 };
        let reach = if makes("narrow-pile") { 1 } else { i32::MAX };
        let can_fall =
            |to_x: i32, to_y: i32| height(to_x, to_y) + fall <= height(x, y) && to_x.abs().max(to_y.abs()) <= reach;
        match ways.into_iter().rev().find(|way| can_fall(way.1, way.2)) {
            Some((_, to_x, to_y, turned)) => {
                x = to_x;
                y = to_y;
                die = turned;
            }
            None => {
                let highest = if makes("low-pile") { 10 } else { usize::MAX };
                let column = ((height(x, y) + 1).min(highest), top);
                pile.insert((x, y), column);
                return;
            }
        }
    }
}

/// Returns the output for `input`, making each mistake whose name `makes` accepts.
pub fn output(input: &str, makes: &dyn Fn(&str) -> bool) -> String {
    let mut output = String::new();
    let mut numbers = input.split_whitespace().filter_map(|word| word.parse().ok());
    let mut next = || numbers.next().unwrap_or(0);
    let mut pile = Pile::new();
    while let count @ 1..=100 = next() {
        if !makes("keeps-the-old-pile") {
            pile.clear();
        }
        for _ in 0..count {
            drop_die(&mut pile, die(next(), next()), makes);
        }
        let showing = |face| pile.values().filter(|column| column.1 == face).count().to_string();
        output += &((1..=6).map(showing).collect::<Vec<_>>().join(" ") + "\n");
    }
    output
}

fn main() -> io::Result<()> {
    let mistake = std::env::args().nth(1).unwrap_or_else(|| MISTAKE.to_string());
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    print!("{}", output(&input, &|name| name == mistake));
    Ok(())
}
