//! Embeds the example programs, which users can read and start their own from.

use super::Problem;

/// Holds the source of the example Tetris bot that learns its own weights, in C++.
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

/// Returns the source of a problem's example: a simple solution for Dice or Schedule, and the
/// starter bot for Tetris.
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
