//! Models the pupil's timetable and the sleep that it allows him.

/// School days run from Monday to Friday.
pub const SCHOOL_DAYS: usize = 5;
/// A day has room for this many lessons. They start on the hour, the first at 7:00.
pub const LESSONS: usize = 9;

const FIRST_BELL: u8 = 7;
const SLEEP_NEEDED: i64 = 8;
const MOST_SLEEP: u8 = 10;

/// Holds the weekly timetable, whose days count from 0 for Monday, while those of a
/// [`Morning`](super::debt::Morning) count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Week {
    lessons: [[bool; LESSONS]; SCHOOL_DAYS],
}

impl Week {
    /// Creates a timetable. `lessons[day][j]` says whether that day has the lesson that starts at
    /// `7 + j` o'clock.
    pub fn new(lessons: [[bool; LESSONS]; SCHOOL_DAYS]) -> Week {
        Week { lessons }
    }

    /// Returns the timetable as it was given to [`Week::new`].
    pub fn lessons(&self) -> [[bool; LESSONS]; SCHOOL_DAYS] {
        self.lessons
    }

    /// Returns the hour at which the first lesson of `day` starts, or `None` on a free day or at
    /// the weekend.
    pub fn first_lesson(&self, day: usize) -> Option<u8> {
        self.lessons.get(day)?.iter().position(|&held| held).map(|lesson| FIRST_BELL + lesson as u8)
    }

    /// Returns the hours slept in the night before `day`. The pupil sleeps from midnight until an
    /// hour before his first lesson, and never more than 10 hours.
    pub fn sleep(&self, day: usize) -> u8 {
        self.first_lesson(day).map_or(MOST_SLEEP, |hour| (hour - 1).min(MOST_SLEEP))
    }

    /// Returns the hours that the night before `day` adds to the debt, from -2 to 2.
    pub(crate) fn shortfall(&self, day: usize) -> i64 {
        SLEEP_NEEDED - i64::from(self.sleep(day))
    }
}
