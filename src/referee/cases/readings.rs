//! The other ways to read Schedule's statement, which no judge's data has ruled out for us.

use super::same_tokens;
use crate::problems::schedule::debt::Morning;
use crate::problems::schedule::format::{answer, Question};
use crate::problems::schedule::week::SCHOOL_DAYS;

/// Which of our three decisions a solution makes the other way.
#[derive(Clone, Copy)]
struct Reading {
    banks_sleep: bool,
    must_exceed: bool,
    only_weekends_repay: bool,
}

impl Reading {
    /// All seven, those that differ from ours in one decision first.
    fn others() -> [Reading; 7] {
        [1, 2, 4, 3, 5, 6, 7].map(|bits| Reading {
            banks_sleep: bits & 1 != 0,
            must_exceed: bits & 2 != 0,
            only_weekends_repay: bits & 4 != 0,
        })
    }

    fn oversleeps(self, Question { k, week }: Question) -> Option<Morning> {
        let mut debt = 0;
        // A debt that grows at all grows by an hour a week.
        (0..7 * (k + 20)).find_map(|night| {
            let day = (night % 7) as usize;
            let least = if self.only_weekends_repay && day < SCHOOL_DAYS { 0 } else { i64::MIN };
            debt += week.shortfall(day).max(least);
            debt = if self.banks_sleep { debt } else { debt.max(0) };
            (debt >= k as i64 + i64::from(self.must_exceed))
                .then_some(Morning { week: night / 7 + 1, day: day as u8 + 1 })
        })
    }

    fn words(self) -> String {
        let decisions = [
            (self.banks_sleep, "sleep can be banked, so that the debt goes below zero"),
            (self.must_exceed, "he oversleeps only when the debt is more than k"),
            (self.only_weekends_repay, "only weekends repay the debt"),
        ];
        decisions.iter().filter(|(made, _)| *made).map(|(_, words)| *words).collect::<Vec<_>>().join(", and ")
    }
}

pub fn diagnose(outputs: &[(&Question, Vec<u8>)]) -> Option<String> {
    let fits = |reading: &Reading| {
        outputs.iter().all(|(question, output)| same_tokens(output, answer(reading.oversleeps(**question)).as_bytes()))
    };
    Reading::others().into_iter().find(fits).map(|reading| {
        format!(
            "All its answers match another reading of the statement: {}. The statement's wording is our only evidence against it.",
            reading.words()
        )
    })
}
