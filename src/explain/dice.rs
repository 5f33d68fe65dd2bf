//! Explains a Biased Dice dataset by telling how each die rolls.

use crate::problems::dice::die::{Die, Direction};
use crate::problems::dice::format::answer;
use crate::problems::dice::pile::{Cell, Pile, Stance, REACH};
use crate::text::{count, BOLD};
use std::fmt;

/// The most dice that `explain` accepts in a dataset. A longer explanation would be too long to read.
pub const MOST_DICE_EXPLAINED: u64 = 1_000;

pub struct Story {
    /// The dataset's number, counted from 1.
    number: u64,
    pile: Pile,
    /// The place where each die came to rest.
    pub rests: Vec<Stance>,
    paths: String,
}

fn side_name(direction: Direction) -> &'static str {
    ["front", "right", "back", "left"][direction as usize]
}

fn place(at: Stance) -> String {
    let under = if at.level == 0 { "the plane".into() } else { count(at.level, "die", "dice") };
    format!("at ({}, {}) on {under}", at.cell.x, at.cell.y)
}

fn face(die: Die, direction: Direction) -> String {
    format!("its {} ({})", die.side(direction), side_name(direction))
}

/// Describes one die's path. `pile` is the pile as it was before the die was dropped.
fn path(pile: &Pile, die: Die, rolls: &[(Stance, Direction)], rest: Stance) -> String {
    let landing = rolls.first().map_or(rest, |&(at, _)| at);
    let mut text = format!("top {}, front {}: lands {}\n", die.top(), die.side(Direction::Front), place(landing));
    let arrivals = rolls.iter().skip(1).map(|&(at, _)| at).chain([rest]);
    for (&(from, direction), to) in rolls.iter().zip(arrivals) {
        let [larger, _] = from.die.leanings();
        let blocked = if larger == direction {
            String::new()
        } else {
            format!("cannot fall toward {}, so ", face(from.die, larger))
        };
        let toward = face(from.die, direction);
        let fall = from.level - to.level;
        text +=
            &format!("    {blocked}rolls toward {toward} and falls {fall}: now {}, top {}\n", place(to), to.die.top());
    }
    if rest.level == 0 {
        return text + "    stops: it cannot fall from the plane\n";
    }
    let column = |way| format!("{} is {} high", face(rest.die, way), pile.height(rest.cell.toward(way)));
    let [larger, smaller] = rest.die.leanings().map(column);
    text + &format!("    stops with no way down: the column by {larger}, and by {smaller}\n")
}

impl Story {
    pub fn new(number: u64, dice: &[Die]) -> Story {
        let mut story = Story { number, pile: Pile::new(), rests: Vec::new(), paths: String::new() };
        for (index, &die) in dice.iter().enumerate() {
            let before = story.pile.clone();
            let mut rolls = Vec::new();
            let rest = story.pile.follow(die, |at, direction| rolls.push((at, direction)));
            story.paths += &format!("  Die {}, {}", index + 1, path(&before, die, &rolls, rest));
            story.rests.push(rest);
        }
        story
    }

    /// Returns the highest die on a cell.
    pub fn top_of(&self, cell: Cell) -> Option<&Stance> {
        self.rests.iter().rev().find(|rest| rest.cell == cell)
    }

    pub fn answer(&self) -> String {
        answer(&self.pile)
    }
}

impl fmt::Display for Story {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let dice = count(self.rests.len(), "die", "dice");
        writeln!(
            f,
            "{BOLD}Dataset {}{BOLD:#}: {dice} dropped at (0, 0); x grows to the right, y to the back",
            self.number
        )?;
        f.write_str(&self.paths)?;
        writeln!(f, "  From above, front at the bottom:\n    {:<21}heights", "top faces")?;
        for y in (-REACH..=REACH).rev() {
            let row = |show: fn(&Stance) -> u64| -> String {
                let shown = |x| self.top_of(Cell { x, y }).map_or(".".into(), |top| show(top).to_string());
                (-REACH..=REACH).map(|x| format!("{:<4}", shown(x))).collect()
            };
            writeln!(f, "    {} {}", row(|top| top.die.top().into()), row(|top| top.level + 1).trim_end())?;
        }
        writeln!(f, "  Faces showing 1 to 6: {BOLD}{}{BOLD:#}", self.answer())
    }
}
