//! Plain programs, to read and to start from.

use super::Problem;

/// A Tetris bot in C++ that learns.
pub const LEARNER: &str = include_str!("../../examples/bots/learner.cpp");

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ExampleLanguage {
    #[value(alias = "py", alias = "python3")]
    Python,
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "rs")]
    Rust,
}

impl ExampleLanguage {
    pub const ALL: [ExampleLanguage; 3] = [ExampleLanguage::Python, ExampleLanguage::Cpp, ExampleLanguage::Rust];

    pub fn extension(self) -> &'static str {
        match self {
            ExampleLanguage::Python => "py",
            ExampleLanguage::Cpp => "cpp",
            ExampleLanguage::Rust => "rs",
        }
    }
}

/// A solution, or for Tetris a starter bot.
pub fn example(problem: Problem, language: ExampleLanguage) -> &'static str {
    macro_rules! source {
        ($stem:literal) => {
            match language {
                ExampleLanguage::Python => include_str!(concat!("../../", $stem, ".py")),
                ExampleLanguage::Cpp => include_str!(concat!("../../", $stem, ".cpp")),
                ExampleLanguage::Rust => include_str!(concat!("../../", $stem, ".rs")),
            }
        };
    }
    match problem {
        Problem::Tetris => source!("examples/bots/starter"),
        Problem::Dice => source!("assets/solutions/dice"),
        Problem::Schedule => source!("assets/solutions/schedule"),
    }
}
