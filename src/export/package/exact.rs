//! Builds the packages for Dice and Schedule, the two problems where each input has exactly one
//! right answer.

use super::parts::{Judging, Package, Solution, Test};
use super::statement::{pictures, Statement};
use crate::export::edit::edit;
use crate::export::example::{example, ExampleLanguage};
use crate::export::{submission, Problem};
use crate::problems::schedule::format::Question;
use crate::referee::cases::dice::DiceCase;
use crate::referee::cases::{suite, Case};
use anyhow::Result;
use std::collections::HashSet;

const DICE_ANSWER: &str =
    "REP(6, SPACE) INT(0, 25) END NEWLINE\nWHILE(!ISEOF) REP(6, SPACE) INT(0, 25) END NEWLINE END\n";
const SCHEDULE_ANSWER: &str = "IF(MATCH(\"-\")) INT(-1, -1) ELSE INT(1, 1002) SPACE INT(1, 7) END NEWLINE\n";

impl Package {
    pub fn dice(seed: u64, cases: u64) -> Result<Package> {
        let text = include_str!("../../../assets/statements/dice.md");
        let statement = Statement::new("Biased Dice", text, pictures!("die.png" "pile.png"));
        let source = "ICPC Japan Domestic 2012, problem C";
        let mut package = Package::exact::<DiceCase>(Problem::Dice, source, statement, DICE_ANSWER, seed, cases)?;
        package.add_flawed::<DiceCase>(include_str!("../../../assets/solutions/flawed_dice.rs"))?;
        package.add_wrong_python("never_rolls_toward_a_four", "way[0] >= 4", "way[0] > 4")?;
        Ok(package)
    }

    pub fn schedule(seed: u64, cases: u64) -> Result<Package> {
        let statement = Statement::new("Schedule", include_str!("../../../assets/statements/schedule.md"), &[]);
        let source = "St Petersburg school team contest 2017";
        let mut package =
            Package::exact::<Question>(Problem::Schedule, source, statement, SCHEDULE_ANSWER, seed, cases)?;
        package.add_flawed::<Question>(include_str!("../../../assets/solutions/flawed_schedule.rs"))?;
        package.add_wrong_python("sleeps_ten_hours_at_least", "min(10,", "max(10,")?;
        Ok(package)
    }

    /// Builds a package with the test data and the accepted solutions. The caller adds the wrong
    /// solutions.
    fn exact<C: Case>(
        problem: Problem,
        source: &'static str,
        statement: Statement,
        answer_format: &'static str,
        seed: u64,
        cases: u64,
    ) -> Result<Package> {
        let mut seen = HashSet::new();
        let mut secret = Vec::new();
        for (index, (name, case)) in suite::<C>(seed, cases).into_iter().enumerate() {
            if seen.insert(case.clone()) {
                secret.push(Test { name: format!("{index:04}-{name}"), input: case.input(), answer: case.answer() });
            }
        }
        // The first edge case becomes the sample, because it is the one that the statement explains
        // and `pile.png` shows.
        let sample = Test { name: "1".into(), ..secret.remove(0) };
        let solutions = vec![
            Solution::accepted("tumble.rs", submission::exact(problem)),
            Solution::accepted("simulate.py", example(problem, ExampleLanguage::Python)),
            Solution::accepted("plain.cpp", example(problem, ExampleLanguage::Cpp)),
        ];
        let time_limit = std::time::Duration::from_secs(2);
        let judging = Judging::Exact { answer_format };
        let attachments = Vec::new();
        Ok(Package { problem, seed, source, statement, time_limit, judging, sample, secret, solutions, attachments })
    }

    /// Adds one wrong solution for each common mistake. `flawed` is the source of a solution whose
    /// `MISTAKE` constant selects the mistake that it makes.
    fn add_flawed<C: Case>(&mut self, flawed: &str) -> Result<()> {
        for mistake in C::mistakes().iter().filter(|mistake| !mistake.is_compound).map(|mistake| &mistake.name) {
            let source = edit(flawed, "MISTAKE: &str = \"none\"", &format!("MISTAKE: &str = \"{mistake}\""))?;
            self.solutions.push(Solution::wrong(format!("{}.rs", mistake.replace('-', "_")), source));
        }
        Ok(())
    }

    /// Adds the Python example with `right` replaced by `wrong`, so that a contest system without
    /// Rust also has a wrong solution to reject.
    fn add_wrong_python(&mut self, name: &str, right: &str, wrong: &str) -> Result<()> {
        let source = edit(example(self.problem, ExampleLanguage::Python), right, wrong)?;
        self.solutions.push(Solution::wrong(format!("{name}.py"), source));
        Ok(())
    }
}
