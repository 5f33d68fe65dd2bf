//! The judge's input and output.

use super::super::input::error::Error;
use super::super::input::reader::{Layout, Reader};
use super::die::Die;
use super::pile::Pile;
use std::io::{BufRead, Write};

/// The statement's limit on the dice in a dataset.
pub const MOST_DICE: u64 = 100;
/// Our own limit.
pub const MOST_DICE_SOLVED: u64 = 1_000_000_000;

/// The datasets of one input.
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

    /// Refuses an input that holds only the closing 0.
    pub fn at_least_one(self) -> Datasets<R> {
        Datasets { fewest_next: 1, ..self }
    }

    /// Passes each die of the next dataset to `on_die`. False once the input has properly ended.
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

/// One line of the output, without its line feed.
pub fn answer(pile: &Pile) -> String {
    let [one, two, three, four, five, six] = pile.counts();
    format!("{} {} {} {} {} {}", one, two, three, four, five, six)
}

/// Writes each dataset's answer as soon as the dataset is complete.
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

/// Holds an input to the statement's exact format and limits.
pub fn validate(input: impl BufRead) -> Result<(), Error> {
    let mut datasets = Datasets::new(Reader::new(input, Layout::Exact), MOST_DICE).at_least_one();
    while datasets.read(|_| {})? {}
    Ok(())
}
