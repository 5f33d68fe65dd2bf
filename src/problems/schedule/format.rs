//! Reads the input of Schedule and writes its output, in the contest's format.

use super::super::input::error::Error;
use super::super::input::reader::{Layout, Reader};
use super::debt::Morning;
use super::week::{Week, LESSONS, SCHOOL_DAYS};
use std::io::{BufRead, Write};

/// The statement allows `k` to be at most this.
pub const MOST_HOURS: u64 = 1_000;
/// The solver accepts `k` up to this, far more than the statement allows.
pub const MOST_HOURS_SOLVED: u64 = 1_000_000_000_000;

pub const DAY_NAMES: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Holds one parsed input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    /// The pupil oversleeps when his debt reaches this many hours.
    pub k: u64,
    pub week: Week,
}

pub fn read(mut reader: Reader<impl BufRead>, most_hours: u64) -> Result<Question, Error> {
    reader.next_line()?;
    let k = reader.number(1..=most_hours, "k, a number of hours")?;
    reader.end_line()?;
    let mut lessons = [[false; LESSONS]; SCHOOL_DAYS];
    for (row, day) in lessons.iter_mut().zip(&DAY_NAMES) {
        reader.next_line()?;
        for (index, held) in row.iter_mut().enumerate() {
            reader.gap(0)?;
            *held = reader.take(b'1')?;
            if !*held && !reader.take(b'0')? {
                return Err(reader.unexpected(&format!("0 or 1 for {}'s lesson {} of {}", day, index + 1, LESSONS)));
            }
        }
        reader.end_line()?;
    }
    reader.end_input("Friday's row")?;
    Ok(Question { k, week: Week::new(lessons) })
}

/// Formats the answer, without a line feed. `None` means that the pupil never oversleeps.
pub fn answer(morning: Option<Morning>) -> String {
    morning.map_or("-1".to_string(), |morning| format!("{} {}", morning.week, morning.day))
}

pub fn solve(reader: Reader<impl BufRead>, mut output: impl Write) -> Result<(), Error> {
    let Question { k, week } = read(reader, MOST_HOURS_SOLVED)?;
    Ok(writeln!(output, "{}", answer(week.oversleeps(k)))?)
}

/// Checks that `input` has exactly the statement's format and keeps to its limits.
pub fn validate(input: impl BufRead) -> Result<(), Error> {
    read(Reader::new(input, Layout::Exact), MOST_HOURS).map(|_| ())
}
