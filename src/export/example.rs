//! Plain programs, to read and to start from.

use super::Problem;

/// A Tetris bot in C++ that learns.
pub const LEARNER: &str = include_str!("../../examples/bots/learner.cpp");

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    #[value(alias = "py", alias = "python3")]
    Python,
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "rs")]
    Rust,
}

impl Language {
    pub const ALL: [Language; 3] = [Language::Python, Language::Cpp, Language::Rust];

    pub fn extension(self) -> &'static str {
        match self {
            Language::Python => "py",
            Language::Cpp => "cpp",
            Language::Rust => "rs",
        }
    }
}

/// A solution, or for Tetris a starter bot.
pub fn example(problem: Problem, language: Language) -> &'static str {
    macro_rules! source {
        ($stem:literal) => {
            match language {
                Language::Python => include_str!(concat!("../../", $stem, ".py")),
                Language::Cpp => include_str!(concat!("../../", $stem, ".cpp")),
                Language::Rust => include_str!(concat!("../../", $stem, ".rs")),
            }
        };
    }
    match problem {
        Problem::Tetris => source!("examples/bots/starter"),
        Problem::Dice => source!("assets/solutions/dice"),
        Problem::Schedule => source!("assets/solutions/schedule"),
    }
}
