//! The sleep debt, morning by morning.

use super::week::Week;

/// A morning of the school year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Morning {
    /// The week, from 1.
    pub week: u64,
    /// The day, from 1 for Monday.
    pub day: u8,
}

impl Week {
    /// The first morning with a debt of at least `k` hours, if any. Takes constant time for any `k`.
    pub fn oversleeps(&self, k: u64) -> Option<Morning> {
        let mut week = 1;
        loop {
            if let Some(day) = self.debts(week).iter().position(|&debt| debt >= u128::from(k)) {
                return Some(Morning { week, day: day as u8 + 1 });
            }
            if week == 1 {
                week = 2;
            } else if self.weekly_gain() == 0 {
                return None;
            } else {
                // From the second week on, each is the one before it plus the gain: skip to the last.
                let peak = self.debts(week).iter().fold(0, |peak, &debt| debt.max(peak)) as u64;
                week += (k - peak - 1) / self.weekly_gain() + 1;
            }
        }
    }

    /// What each week after the second adds to the debt.
    pub(crate) fn weekly_gain(&self) -> u64 {
        (0..7).map(|day| self.shortfall(day)).sum::<i64>().max(0) as u64
    }

    /// The debt on each morning of a week, counted from 1.
    pub(crate) fn debts(&self, week: u64) -> [u128; 7] {
        let mut debt = match week {
            0 | 1 => 0,
            _ => self.debts(1)[6] as i128 + i128::from(week - 2) * i128::from(self.weekly_gain()),
        };
        let mut debts = [0; 7];
        for (day, morning) in debts.iter_mut().enumerate() {
            debt = (debt + i128::from(self.shortfall(day))).max(0);
            *morning = debt as u128;
        }
        debts
    }
}
