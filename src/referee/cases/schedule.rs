//! Generates and shrinks inputs for Schedule.

use super::case::Case;
use super::mistakes::UsualMistake;
use crate::problems::input::error::Error;
use crate::problems::input::reader::{Layout, Reader};
use crate::problems::schedule::format::{answer, read, Question, MOST_HOURS};
use crate::problems::schedule::week::{Week, LESSONS, SCHOOL_DAYS};
use crate::random::Random;
use std::array;
use std::io::BufRead;

const FREE: usize = LESSONS;
/// One random case in this many has the answer -1. By chance half of them would, and a program could pass those by
/// always printing -1.
const CASES_TO_A_NEVER: u64 = 10;

/// Makes an input from the first lesson of each day. A day's lessons go on to the seventh, and a day that starts later
/// than that has only one.
fn question(k: u64, firsts: [usize; SCHOOL_DAYS]) -> Question {
    let day = |first: usize| array::from_fn(|lesson| (first..=first.max(6)).contains(&lesson));
    Question { k, week: Week::new(firsts.map(day)) }
}

/// Draws an input. Early lessons are favoured, since most weeks that were drawn evenly would never build a debt.
pub fn random_question(random: &mut Random, k: Option<u64>) -> Question {
    let most = random.pick(&[12, 60, MOST_HOURS as usize]);
    let drawn = 1 + random.below(most) as u64;
    let lessons = array::from_fn(|_| {
        let first = random.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3, 4, 7, FREE]);
        array::from_fn(|lesson| lesson == first || (random.below(2) == 0 && lesson > first))
    });
    Question { k: k.unwrap_or(drawn), week: Week::new(lessons) }
}

/// Returns simpler days than `day`: those with one lesson or none, and then `day` without each of its lessons.
fn plainer_days(day: [bool; LESSONS]) -> impl Iterator<Item = [bool; LESSONS]> {
    let lone = (0..=FREE).rev().map(|first| array::from_fn(|lesson| lesson == first));
    let without = (0..LESSONS).map(move |cut| array::from_fn(|lesson| day[lesson] && lesson != cut));
    // Arrays compare from their first item, so a day that starts later or has fewer lessons is the smaller.
    lone.chain(without).filter(move |&plainer| plainer < day)
}

impl Case for Question {
    const PROBLEM: &'static str = "schedule";

    fn edge_cases() -> Vec<(&'static str, Question)> {
        vec![
            ("sample", question(11, [0; 5])),
            ("no-lessons", question(1, [FREE; 5])),
            ("debt-equals-k", question(2, [0; 5])),
            ("sleep-cannot-be-banked", question(2, [FREE, 0, FREE, FREE, FREE])),
            ("late-start-repays", question(10, [0, 0, 0, 0, 3])),
            ("free-day-repays", question(7, [0, 0, FREE, 0, 0])),
            ("peak-in-a-balanced-week", question(6, [0, 0, 0, FREE, FREE])),
            ("just-under-the-peak", question(7, [0, 0, 0, FREE, FREE])),
            ("exactly-enough-sleep", question(1, [2; 5])),
            ("one-hour-short", question(5, [1; 5])),
            ("ten-hours-at-most", question(20, [0, 0, 0, 0, 8])),
            ("ten-hours-at-noon", question(20, [0, 0, 0, 0, 5])),
            ("friday-of-week-one", question(10, [0; 5])),
            ("debt-never-clears", question(8, [2, 0, 0, 0, 1])),
            ("debt-carried-over", question(9, [1, FREE, 0, 0, 0])),
            ("largest-k", question(MOST_HOURS, [0; 5])),
            ("slowest-growth", question(MOST_HOURS, [1; 5])),
            ("largest-k-never", question(MOST_HOURS, [1, 1, 1, 1, 2])),
        ]
    }

    fn random(random: &mut Random, number: u64) -> Question {
        loop {
            let question = random_question(random, None);
            if question.week.oversleeps(question.k).is_none() == number.is_multiple_of(CASES_TO_A_NEVER) {
                return question;
            }
        }
    }

    fn read(input: impl BufRead) -> Result<Question, Error> {
        read(Reader::new(input, Layout::Typed), MOST_HOURS)
    }

    fn input(&self) -> String {
        let row = |day: [bool; LESSONS]| String::from_iter(day.map(|held| if held { '1' } else { '0' })) + "\n";
        format!("{}\n{}", self.k, self.week.lessons().map(row).concat())
    }

    fn answer(&self) -> String {
        answer(self.week.oversleeps(self.k)) + "\n"
    }

    fn simpler(&self) -> impl Iterator<Item = Question> {
        let Question { k, week } = *self;
        let mut simpler = Vec::new();
        for small in 1..k.min(13) {
            simpler.push(Question { k: small, week });
        }
        let mut cut = k / 2;
        while cut > 0 {
            simpler.push(Question { k: k - cut, week });
            cut /= 2;
        }
        for day in 0..SCHOOL_DAYS {
            for plainer in plainer_days(week.lessons()[day]) {
                let mut lessons = week.lessons();
                lessons[day] = plainer;
                simpler.push(Question { k, week: Week::new(lessons) });
            }
        }
        simpler.into_iter()
    }

    fn mistakes() -> Vec<UsualMistake> {
        UsualMistake::of_schedule()
    }
}
