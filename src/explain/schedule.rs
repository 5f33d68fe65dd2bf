//! Explains a Schedule answer with a table of the sleep debt on each morning.

use crate::problems::schedule::debt::Morning;
use crate::problems::schedule::format::{answer, Question, DAY_NAMES};
use crate::text::{count, figure, table, BOLD};
use std::fmt;

const LONGEST_BAR: u128 = 30;

pub struct SleepTable(pub Question);

impl SleepTable {
    /// Returns the table's rows for the first `days` days of a week.
    fn week(&self, number: u64, days: usize) -> Vec<Vec<String>> {
        let Question { k, week } = self.0;
        let mut rows = Vec::new();
        for (day, &debt) in week.debts(number).iter().enumerate().take(days) {
            rows.push(vec![
                if day == 0 { number.to_string() } else { String::new() },
                DAY_NAMES[day].into(),
                week.first_lesson(day).map_or("none".into(), |hour| format!("{hour}:00")),
                week.sleep(day).to_string(),
                debt.to_string(),
                "#".repeat((debt * LONGEST_BAR).div_ceil(u128::from(k).max(LONGEST_BAR)) as usize),
            ]);
        }
        rows
    }
}

impl fmt::Display for SleepTable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Question { k, week } = self.0;
        let hours = |hours: u64| count(hours, "hour", "hours");
        let morning = week.oversleeps(k);
        let end = morning.unwrap_or(Morning { week: 2, day: 7 });
        writeln!(f, "He needs 8 hours a night, and oversleeps at a debt of {}.", hours(k))?;
        let heading = ["week", "day", "first lesson", "sleep", "debt"].map(|name| format!("{BOLD}{name}{BOLD:#}"));
        let mut rows = vec![heading.to_vec()];
        let folded = end.week > 4;
        let whole_weeks = if folded { 2 } else { end.week - 1 };
        for number in 1..=whole_weeks {
            rows.extend(self.week(number, 7));
        }
        let fold = rows.len();
        rows.extend(self.week(end.week, end.day.into()));
        for (index, line) in table("><>>><", &rows).lines().enumerate() {
            if folded && index == fold {
                let last = figure((end.week - 1) as f64, 0);
                let gain = hours(week.weekly_gain());
                writeln!(
                    f,
                    "  ... weeks 3 to {last} repeat week 2, each with {gain} more debt than the one before ..."
                )?;
            }
            writeln!(f, "{line}")?;
        }
        if morning.is_some() {
            let day = DAY_NAMES[usize::from(end.day) - 1];
            let number = figure(end.week as f64, 0);
            writeln!(f, "On {day} of week {number} the debt reaches {}, and he oversleeps.", hours(k))?;
        } else {
            let peak = week.debts(2).into_iter().max().unwrap_or(0) as u64;
            writeln!(f, "Week 2 ends with the debt that it began with, so it repeats for ever.")?;
            writeln!(f, "The debt is never more than {}, and he never oversleeps.", hours(peak))?;
        }
        writeln!(f, "Answer: {BOLD}{}{BOLD:#}", answer(morning))
    }
}
