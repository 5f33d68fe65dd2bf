//! Reads the input of Biased Dice and writes its output, in the contest's format.

use super::super::input::error::Error;
use super::super::input::reader::{Layout, Reader};
use super::die::Die;
use super::pile::Pile;
use std::io::{BufRead, Write};

/// The statement allows at most this many dice in a dataset.
pub const MOST_DICE: u64 = 100;
/// The solver accepts up to this many dice in a dataset, far more than the statement allows.
pub const MOST_DICE_SOLVED: u64 = 1_000_000_000;

/// Reads the datasets of an input, one at a time.
pub struct Datasets<R> {
    reader: Reader<R>,
    most_dice: u64,
    fewest_next: u64,
    started: bool,
}

impl<R: BufRead> Datasets<R> {
    pub fn new(reader: Reader<R>, most_dice: u64) -> Datasets<R> {
        Datasets { reader, most_dice, fewest_next: 0, started: false }
    }

    /// Makes the reader reject an input that has no dataset before its closing 0.
    pub fn at_least_one(self) -> Datasets<R> {
        Datasets { fewest_next: 1, ..self }
    }

    /// Reads the next dataset, and calls `on_die` with each die. Returns `false` if the input has
    /// ended correctly and there is no next dataset.
    pub fn read(&mut self, mut on_die: impl FnMut(Die)) -> Result<bool, Error> {
        let reader = &mut self.reader;
        if !reader.next_line()? && self.started && reader.layout() != Layout::Exact {
            return Ok(false);
        }
        let what = if self.started { "the closing 0 or a number of dice" } else { "a number of dice" };
        let count = reader.number(self.fewest_next..=self.most_dice, what)?;
        reader.end_line()?;
        self.started = true;
        self.fewest_next = 0;
        if count == 0 {
            reader.end_input("the closing 0")?;
            return Ok(false);
        }
        let mut done = 0;
        while done < count {
            if !reader.next_line()? {
                return Err(reader.unexpected(&format!("die {} of {}", done + 1, count)));
            }
            let plain_lines = reader.digit_pairs(count - done, |top, front| match Die::new(top, front) {
                Some(die) => {
                    on_die(die);
                    true
                }
                None => false,
            })?;
            done += plain_lines;
            if plain_lines == 0 {
                on_die(read_die(reader)?);
                done += 1;
            }
        }
        Ok(true)
    }
}

fn read_die(reader: &mut Reader<impl BufRead>) -> Result<Die, Error> {
    let top = reader.number(1..=6, "a die's top face")? as u8;
    reader.gap(1)?;
    let front = reader.number(1..=6, "a die's front face")? as u8;
    let die = Die::new(top, front).ok_or_else(|| {
        reader.reject(&format!("a front face next to the top {}, so neither {} nor {}", top, top, 7 - top))
    })?;
    reader.end_line()?;
    Ok(die)
}

/// Formats the answer for one dataset, without a line feed.
pub fn answer(pile: &Pile) -> String {
    let [one, two, three, four, five, six] = pile.counts();
    format!("{} {} {} {} {} {}", one, two, three, four, five, six)
}

/// Solves every dataset of the input, and writes each answer as soon as its dataset has been read.
pub fn solve(reader: Reader<impl BufRead>, mut output: impl Write) -> Result<(), Error> {
    let mut datasets = Datasets::new(reader, MOST_DICE_SOLVED);
    loop {
        let mut pile = Pile::new();
        if !datasets.read(|die| pile.drop_die(die))? {
            return Ok(());
        }
        writeln!(output, "{}", answer(&pile))?;
    }
}

/// Checks that `input` has exactly the statement's format and keeps to its limits.
pub fn validate(input: impl BufRead) -> Result<(), Error> {
    let mut datasets = Datasets::new(Reader::new(input, Layout::Exact), MOST_DICE).at_least_one();
    while datasets.read(|_| {})? {}
    Ok(())
}
