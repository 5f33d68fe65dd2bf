//! Computes the pupil's sleep debt, and finds the morning when he oversleeps.

use super::week::Week;

/// Identifies a morning by its week and its day, which both count from 1, while the methods of
/// [`Week`] count days from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Morning {
    /// Weeks count from 1.
    pub week: u64,
    /// Days count from 1, which is Monday.
    pub day: u8,
}

impl Week {
    /// Returns the first morning with a sleep debt of at least `k` hours, or `None` if there is
    /// none. This takes constant time for any `k`.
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
                // From the second week on, each week's debts are those of the week before plus the
                // weekly gain. So one division finds the first week whose peak reaches `k`.
                let peak = self.debts(week).iter().fold(0, |peak, &debt| debt.max(peak)) as u64;
                week += (k - peak - 1) / self.weekly_gain() + 1;
            }
        }
    }

    /// Returns the hours by which the debt grows each week, from the second week on.
    pub(crate) fn weekly_gain(&self) -> u64 {
        (0..7).map(|day| self.shortfall(day)).sum::<i64>().max(0) as u64
    }

    /// Returns the debt on each morning of `week`. Weeks count from 1.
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
