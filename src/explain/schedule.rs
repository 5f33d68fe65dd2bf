//! The school year, morning by morning.

use crate::problems::schedule::debt::Morning;
use crate::problems::schedule::format::{answer, Question, DAY_NAMES};
use crate::text::{count, figure, BOLD};
use std::fmt;

const LONGEST_BAR: u128 = 30;

pub struct Diary(pub Question);

impl Diary {
    fn week(&self, f: &mut fmt::Formatter, number: u64, days: usize) -> fmt::Result {
        let Question { k, week } = self.0;
        for (day, &debt) in week.debts(number).iter().enumerate().take(days) {
            let lesson = week.first_lesson(day).map_or("none".into(), |hour| format!("{hour}:00"));
            let bar = "#".repeat((debt * LONGEST_BAR).div_ceil(u128::from(k).max(LONGEST_BAR)) as usize);
            let number = if day == 0 { number.to_string() } else { String::new() };
            let line = self.row([&number, DAY_NAMES[day], &lesson, &week.sleep(day).to_string(), &debt.to_string()]);
            writeln!(f, "{}", format!("{line}  {bar}").trim_end())?;
        }
        Ok(())
    }

    fn row(&self, [week, day, lesson, sleep, debt]: [&str; 5]) -> String {
        let digits = (self.0.k + 1).to_string().len().max(4);
        format!("  {week:>digits$}  {day:<9}  {lesson:>12}  {sleep:>5}  {debt:>digits$}")
    }
}

impl fmt::Display for Diary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Question { k, week } = self.0;
        let hours = |hours: u64| count(hours, "hour", "hours");
        let morning = week.oversleeps(k);
        let end = morning.unwrap_or(Morning { week: 2, day: 7 });
        writeln!(f, "He needs 8 hours a night, and oversleeps at a debt of {}.", hours(k))?;
        writeln!(f, "{BOLD}{}{BOLD:#}", self.row(["week", "day", "first lesson", "sleep", "debt"]))?;
        let folded = end.week > 4;
        for number in 1..if folded { 3 } else { end.week } {
            self.week(f, number, 7)?;
        }
        if folded {
            let (last, gain) = (figure((end.week - 1) as f64, 0), hours(week.weekly_gain()));
            writeln!(f, "  ... weeks 3 to {last} repeat week 2, each with {gain} more debt than the one before ...")?;
        }
        self.week(f, end.week, end.day.into())?;
        if morning.is_some() {
            let (day, number) = (DAY_NAMES[usize::from(end.day) - 1], figure(end.week as f64, 0));
            writeln!(f, "On {day} of week {number} the debt reaches {}, and he oversleeps.", hours(k))?;
        } else {
            let peak = week.debts(2).into_iter().max().unwrap_or(0) as u64;
            writeln!(f, "Week 2 ends with the debt that it began with, so it repeats for ever.")?;
            writeln!(f, "The debt is never more than {}, and he never oversleeps.", hours(peak))?;
        }
        writeln!(f, "Answer: {BOLD}{}{BOLD:#}", answer(morning))
    }
}
