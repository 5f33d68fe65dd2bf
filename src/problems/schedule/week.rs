//! A timetable, and the sleep that it allows.

/// Monday to Friday.
pub const SCHOOL_DAYS: usize = 5;
/// The lessons in a day. They start on the hour, the first at 7:00.
pub const LESSONS: usize = 9;

const FIRST_BELL: u8 = 7;
const SLEEP_NEEDED: i64 = 8;
const MOST_SLEEP: u8 = 10;

/// The lessons of every week. Days count from Monday, which is 0 here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Week {
    lessons: [[bool; LESSONS]; SCHOOL_DAYS],
}

impl Week {
    /// `lessons[day][j]` says whether that day has the lesson that starts at `7 + j` o'clock.
    pub fn new(lessons: [[bool; LESSONS]; SCHOOL_DAYS]) -> Week {
        Week { lessons }
    }

    /// The timetable given to [`Week::new`].
    pub fn lessons(&self) -> [[bool; LESSONS]; SCHOOL_DAYS] {
        self.lessons
    }

    /// The hour when a day's first lesson starts; none on a free day or at the weekend.
    pub fn first_lesson(&self, day: usize) -> Option<u8> {
        self.lessons.get(day)?.iter().position(|&held| held).map(|lesson| FIRST_BELL + lesson as u8)
    }

    /// Hours slept in the night before a day: from midnight until an hour before school, at most 10.
    pub fn sleep(&self, day: usize) -> u8 {
        self.first_lesson(day).map_or(MOST_SLEEP, |hour| (hour - 1).min(MOST_SLEEP))
    }

    /// What that night adds to the debt: from -2 to 2 hours.
    pub(crate) fn shortfall(&self, day: usize) -> i64 {
        SLEEP_NEEDED - i64::from(self.sleep(day))
    }
}
