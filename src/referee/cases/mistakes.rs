//! Recognises the usual mistakes by the answers that they give.
//!
//! The wrong solutions that go into problem packages can make each mistake on demand. They are included here, so that
//! each mistake is written only once.

#[allow(dead_code)]
#[path = "../../../assets/solutions/flawed_dice.rs"]
mod flawed_dice;
#[allow(dead_code)]
#[path = "../../../assets/solutions/flawed_schedule.rs"]
mod flawed_schedule;

/// A mistake's name in a flawed solution, and its description.
type Flaw = (&'static str, &'static str);

const DICE: [Flaw; 7] = [
    ("only-the-largest-face", "a die tries only its largest face, never the second"),
    ("smallest-face-first", "a die prefers the smaller face"),
    ("needs-a-drop-of-two", "a die falls only where the drop is two or more"),
    ("loses-the-front", "the front face is not updated after a roll"),
    ("keeps-the-old-pile", "the pile is not cleared between datasets"),
    ("narrow-pile", "the pile has too little room to spread"),
    ("low-pile", "the pile has too little room to rise"),
];

const SCHEDULE: [Flaw; 6] = [
    ("never-if-the-week-nets-zero", "it says -1 whenever a whole week adds no debt"),
    ("five-for-k", "it uses 5 in place of k"),
    ("checks-before-the-night", "it tests the debt before adding the night's loss"),
    ("weeks-from-zero", "weeks are counted from 0"),
    ("days-from-zero", "days are counted from 0"),
    ("no-ten-hour-cap", "a night can be longer than ten hours"),
];

/// The other ways to read the three points that Schedule's statement leaves open. No judge's data rules them out.
const READINGS: [Flaw; 3] = [
    ("banks-sleep", "sleep can be banked, so that the debt goes below zero"),
    ("debt-must-exceed-k", "he oversleeps only when the debt is more than k"),
    ("only-weekends-repay", "only weekends repay the debt"),
];

/// Every combination of [`READINGS`], as indices, with the smallest combinations first.
const MIXED_READINGS: [&[usize]; 7] = [&[0], &[1], &[2], &[0, 1], &[0, 2], &[1, 2], &[0, 1, 2]];

const GIVES_UP: Flaw = ("gives-up-early", "it says -1 where he oversleeps in a later week");

/// A solution that turns an input into an output. It calls its second argument to ask whether to make each mistake.
type FlawedSolution = fn(&str, &dyn Fn(&str) -> bool) -> String;

/// Returns whether two outputs are the same apart from their whitespace.
pub fn same_tokens(a: &[u8], b: &[u8]) -> bool {
    let tokens = |text| <[u8]>::split(text, u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    tokens(a).eq(tokens(b))
}

pub struct UsualMistake {
    pub name: String,
    pub words: String,
    /// Whether this is another reading of the statement, and not plainly a mistake.
    is_a_reading: bool,
    /// Whether this is several mistakes at once.
    pub is_compound: bool,
    flaws: Vec<Flaw>,
    solution: FlawedSolution,
}

impl UsualMistake {
    pub fn of_dice() -> Vec<UsualMistake> {
        DICE.into_iter().map(|flaw| UsualMistake::new(flawed_dice::output, vec![flaw])).collect()
    }

    /// Returns the mistakes of Schedule. The first that fits a program's answers is reported, so simpler ones come
    /// first.
    pub fn of_schedule() -> Vec<UsualMistake> {
        let mut mistakes = Vec::new();
        for mix in MIXED_READINGS {
            mistakes.push(UsualMistake::new(flawed_schedule::output, mix.iter().map(|&at| READINGS[at]).collect()));
        }
        for flaw in SCHEDULE.into_iter().chain([GIVES_UP]) {
            mistakes.push(UsualMistake::new(flawed_schedule::output, vec![flaw]));
        }
        mistakes
    }

    fn new(solution: FlawedSolution, flaws: Vec<Flaw>) -> UsualMistake {
        let (names, words): (Vec<_>, Vec<_>) = flaws.iter().copied().unzip();
        UsualMistake {
            name: names.join("+"),
            words: words.join(", and "),
            is_a_reading: READINGS.contains(&flaws[0]),
            is_compound: flaws.len() > 1,
            flaws,
            solution,
        }
    }

    /// Returns whether a solution with this mistake could print `output` for `input`.
    pub fn explains(&self, input: &str, output: &[u8]) -> bool {
        if self.flaws == [GIVES_UP] {
            // We do not know after how many weeks the program gives up, so -1 fits any answer after the first week.
            let right = (self.solution)(input, &|_| false);
            return same_tokens(output, right.as_bytes()) || (same_tokens(output, b"-1") && !right.starts_with("1 "));
        }
        let flawed = (self.solution)(input, &|name| self.flaws.iter().any(|flaw| flaw.0 == name));
        same_tokens(output, flawed.as_bytes())
    }

    /// Returns the sentence that tells of this mistake in a report.
    pub fn sentence(&self) -> String {
        let UsualMistake { name, words, .. } = self;
        if self.is_a_reading {
            return format!(
                "All its answers match another reading of the statement: {words}. \
                The statement's wording is our only evidence against it."
            );
        }
        format!("All its answers match a usual mistake, {name}: {words}.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::schedule::format::Question;
    use crate::referee::cases::dice::DiceCase;
    use crate::referee::cases::{suite, Case};

    fn is_right_without_a_flaw<C: Case>(solution: FlawedSolution) {
        for (name, case) in suite::<C>(0, 100) {
            assert_eq!(solution(&case.input(), &|_| false), case.answer(), "{name}");
        }
    }

    #[test]
    fn the_flawed_solutions_have_no_flaw_but_those_asked_for() {
        is_right_without_a_flaw::<DiceCase>(flawed_dice::output);
        is_right_without_a_flaw::<Question>(flawed_schedule::output);
    }
}
