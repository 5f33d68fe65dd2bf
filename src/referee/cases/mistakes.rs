//! The usual mistakes, known by the answers that they give.
//!
//! The wrong solutions that go into problem packages make each of them on demand, and are the one catalogue.

#[allow(dead_code)]
#[path = "../../../assets/solutions/flawed_dice.rs"]
mod flawed_dice;
#[allow(dead_code)]
#[path = "../../../assets/solutions/flawed_schedule.rs"]
mod flawed_schedule;

const DICE: [(&str, &str); 7] = [
    ("only-the-largest-face", "a die tries only its largest face, never the second"),
    ("smallest-face-first", "a die prefers the smaller face"),
    ("needs-a-drop-of-two", "a die falls only where the drop is two or more"),
    ("loses-the-front", "the front face is not updated after a roll"),
    ("keeps-the-old-pile", "the pile is not cleared between datasets"),
    ("narrow-pile", "the pile has too little room to spread"),
    ("low-pile", "the pile has too little room to rise"),
];

const SCHEDULE: [(&str, &str); 6] = [
    ("never-if-the-week-nets-zero", "it says -1 whenever a whole week adds no debt"),
    ("five-for-k", "it uses 5 in place of k"),
    ("checks-before-the-night", "it tests the debt before adding the night's loss"),
    ("weeks-from-zero", "weeks are counted from 0"),
    ("days-from-zero", "days are counted from 0"),
    ("no-ten-hour-cap", "a night can be longer than ten hours"),
];

/// Our three decisions about Schedule's statement, made the other way. No judge's data has ruled them out for us.
const READINGS: [(&str, &str); 3] = [
    ("banks-sleep", "sleep can be banked, so that the debt goes below zero"),
    ("debt-must-exceed-k", "he oversleeps only when the debt is more than k"),
    ("only-weekends-repay", "only weekends repay the debt"),
];

type FlawedSolution = fn(&str, &dyn Fn(&str) -> bool) -> String;
/// Whether an input could have led to an output.
type Explanation = Box<dyn Fn(&str, &[u8]) -> bool>;

/// Whether two outputs differ in their blanks at most.
pub fn same_tokens(a: &[u8], b: &[u8]) -> bool {
    let tokens = |text| <[u8]>::split(text, u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    tokens(a).eq(tokens(b))
}

pub struct UsualMistake {
    pub name: String,
    pub words: String,
    /// Whether the statement might be read that way.
    pub is_a_reading: bool,
    /// Whether it is several mistakes at once.
    pub is_compound: bool,
    explains: Explanation,
}

impl UsualMistake {
    pub fn of_dice() -> Vec<UsualMistake> {
        DICE.map(|flaw| UsualMistake::made_by(flawed_dice::output, vec![flaw])).into()
    }

    /// Those that could be mistaken for a later one come first.
    pub fn of_schedule() -> Vec<UsualMistake> {
        let made = |flaws| UsualMistake::made_by(flawed_schedule::output, flaws);
        let readings = [1, 2, 4, 3, 5, 6, 7].map(|bits| {
            let flaws = (0..3).filter(|at| bits >> at & 1 == 1).map(|at| READINGS[at]).collect();
            UsualMistake { is_a_reading: true, ..made(flaws) }
        });
        let gives_up = UsualMistake {
            name: "gives-up-early".into(),
            words: "it says -1 where he oversleeps in a later week".into(),
            is_a_reading: false,
            is_compound: false,
            // Whatever number of weeks it tries.
            explains: Box::new(|input, output| {
                let right = flawed_schedule::output(input, &|_| false);
                same_tokens(output, right.as_bytes()) || (same_tokens(output, b"-1") && !right.starts_with("1 "))
            }),
        };
        readings.into_iter().chain(SCHEDULE.map(|flaw| made(vec![flaw]))).chain([gives_up]).collect()
    }

    fn made_by(solution: FlawedSolution, flaws: Vec<(&'static str, &'static str)>) -> UsualMistake {
        let (names, words): (Vec<_>, Vec<_>) = flaws.into_iter().unzip();
        UsualMistake {
            name: names.join("+"),
            words: words.join(", and "),
            is_a_reading: false,
            is_compound: names.len() > 1,
            explains: Box::new(move |input, output| {
                same_tokens(output, solution(input, &|name| names.contains(&name)).as_bytes())
            }),
        }
    }

    pub fn explains(&self, input: &str, output: &[u8]) -> bool {
        (self.explains)(input, output)
    }

    /// What a report says of it.
    pub fn sentence(&self) -> String {
        let UsualMistake { name, words, .. } = self;
        match self.is_a_reading {
            true => format!(
                "All its answers match another reading of the statement: {words}. The statement's wording is our only evidence against it."
            ),
            false => format!("All its answers match a usual mistake, {name}: {words}."),
        }
    }
}
