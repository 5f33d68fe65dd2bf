//! Lays out a package's files in the way that each contest system expects.

use super::parts::{Grading, Judging, Package, Solution, Test};
use super::statement::SampleTable;
use crate::export::bundle::program;
use crate::random::Random;
use anyhow::Result;
use std::collections::BTreeMap;

/// Maps the path of each file in a package to its contents.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Sets the memory limit, which is the default of problemtools. Every format states the limit
/// explicitly, so that the figure in the statement is true on every contest system.
const MEMORY_MIB: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Write a directory for Kattis and problemtools
    Legacy,
    /// Write a directory in version 2025-09 of the problem package format, for BAPCtools
    #[value(name = "2025-09")]
    V2025,
    /// Write a zip file for DOMjudge to import
    Domjudge,
}

impl Format {
    /// Returns whether the format can grade by score instead of by pass or fail. DOMjudge's
    /// releases ignore scores, and BAPCtools refuses a scoring problem.
    pub fn has_scores(self) -> bool {
        self == Format::Legacy
    }
}

/// Collects the files of a package while it is laid out.
#[derive(Default)]
struct FileTree(Files);

impl FileTree {
    /// Appends `content` to the file at `path`, and creates the file if it is new.
    fn add(&mut self, path: impl Into<String>, content: impl AsRef<[u8]>) {
        self.0.entry(path.into()).or_default().extend(content.as_ref());
    }

    fn add_test(&mut self, group: &str, test: &Test) {
        self.add(format!("data/{group}/{}.in", test.name), &test.input);
        self.add(format!("data/{group}/{}.ans", test.name), &test.answer);
    }

    fn add_solutions<'a>(&mut self, solutions: impl IntoIterator<Item = &'a Solution>) {
        for Solution { file, source, is_accepted } in solutions {
            self.add(format!("submissions/{}/{file}", if *is_accepted { "accepted" } else { "wrong_answer" }), source);
        }
    }
}

impl Package {
    pub fn files(&self, format: Format) -> Result<Files> {
        let mut tree = FileTree::default();
        // The problem's UUID is public, so it is drawn from a random stream that the secret data
        // does not use.
        let mut random = Random::stream(self.seed, 1 + self.problem as u64);
        let id = uuid::Builder::from_random_bytes(std::array::from_fn(|_| random.below(256) as u8)).into_uuid();
        tree.add("problem.yaml", format!("name: {}\nsource: {}\nuuid: {id}\n", self.statement.title, self.source));
        tree.add("problem.yaml", self.limits(format));
        tree.add_test("sample", &self.sample);
        for test in &self.secret {
            tree.add_test("secret", test);
        }
        for (name, text) in &self.attachments {
            tree.add(format!("attachments/{name}"), text);
        }
        match format {
            Format::Legacy => self.add_legacy(&mut tree)?,
            Format::V2025 => self.add_2025(&mut tree)?,
            Format::Domjudge => self.add_domjudge(&mut tree)?,
        }
        Ok(tree.0)
    }

    /// Returns whether the package has an accepted solution in a language other than Rust.
    pub fn is_solved_without_rust(&self) -> bool {
        self.solutions.iter().any(|solution| solution.is_accepted && !solution.is_rust())
    }

    fn limits(&self, format: Format) -> String {
        let seconds = self.time_limit.as_secs();
        let time = match format {
            Format::V2025 => format!("  time_limit: {seconds}\n"),
            // The legacy format sets the time limit to a multiple of the slowest accepted
            // solution's time, five by default. Our Rust solution takes about a third of a second,
            // and five times that would fail every Python bot. So when that solution is the only
            // one, the multiplier is three times the number of seconds that we want.
            Format::Legacy if !self.is_solved_without_rust() => format!("  time_multiplier: {}\n", 3 * seconds),
            Format::Legacy | Format::Domjudge => String::new(),
        };
        format!("limits:\n  memory: {MEMORY_MIB}\n{time}")
    }

    fn add_legacy(&self, tree: &mut FileTree) -> Result<()> {
        self.add_sources(tree, "problem_statement")?;
        let Judging::Interactive { grading, .. } = self.judging else { return Ok(()) };
        tree.add("output_validators/interactor/interactor.c", grading.interactor()?);
        if grading != Grading::Sum {
            tree.add("problem.yaml", "validation: custom interactive\n");
            return Ok(());
        }
        tree.add("problem.yaml", "type: scoring\nvalidation: custom interactive score\ngrading:\n  objective: max\n");
        tree.add("data/testdata.yaml", "on_reject: continue\nrange: 0 inf\ngrader_flags: ignore_sample\n");
        tree.add("data/sample/testdata.yaml", "grader_flags: sum\n");
        // Without `accept_if_any_accepted`, one failed game would lose the points of all the games.
        tree.add("data/secret/testdata.yaml", "grader_flags: sum accept_if_any_accepted\n");
        Ok(())
    }

    fn add_2025(&self, tree: &mut FileTree) -> Result<()> {
        self.add_sources(tree, "statement")?;
        tree.add("problem.yaml", "problem_format_version: 2025-09\n");
        // This format accepts a validator in Rust only if a script builds it.
        tree.add("input_validators/validate/build", "#!/bin/sh\nexec rustc -O validate.rs -o run\n");
        tree.add("input_validators/validate/README", "Building this validator needs rustc 1.56 or later.\n");
        if let Judging::Exact { answer_format } = self.judging {
            // The format does not require an answer validator, but BAPCtools warns if there is
            // none.
            tree.add("answer_validators/answer.ctd", answer_format);
        }
        if let Judging::Interactive { grading, dialogue } = &self.judging {
            tree.add("problem.yaml", "type: interactive\n");
            tree.add("output_validator/interactor.c", grading.interactor()?);
            for (line, reply) in dialogue {
                tree.add("data/sample/1.in.download", format!("{line}\n"));
                if let Some(reply) = reply {
                    tree.add("data/sample/1.ans.download", format!("{reply}\n"));
                }
            }
        }
        Ok(())
    }

    /// Adds the files that DOMjudge needs. Its importer reads settings only from the root of the
    /// zip, never reads TeX, and may abort if it finds a `testdata.yaml`.
    fn add_domjudge(&self, tree: &mut FileTree) -> Result<()> {
        tree.add("domjudge-problem.ini", format!("timelimit = {}\n", self.time_limit.as_secs()));
        tree.add("problem.html", self.page()?);
        // A new DOMjudge installation has Rust disabled, and the importer warns about each solution
        // that it skips. So Rust solutions are included only if no other is accepted.
        let needs_rust = !self.is_solved_without_rust();
        tree.add_solutions(self.solutions.iter().filter(|solution| needs_rust || !solution.is_rust()));
        if let Judging::Interactive { grading, .. } = self.judging {
            // DOMjudge 8 does not know the `type` key, and recognises an interactive problem only
            // by this exact text.
            tree.add("problem.yaml", "validation: custom interactive\n");
            tree.add("output_validators/interactor/interactor.c", grading.interactor()?);
        }
        Ok(())
    }

    /// Adds the statement, the input validator, the solutions and the sample interaction, which
    /// both directory formats need.
    fn add_sources(&self, tree: &mut FileTree, statement_directory: &str) -> Result<()> {
        tree.add(format!("{statement_directory}/problem.en.tex"), self.statement.tex()?);
        for (name, png) in self.statement.pictures {
            tree.add(format!("{statement_directory}/{name}"), png);
        }
        tree.add("attachments/statement.html", self.page()?);
        let validator = program(self.problem, include_str!("../programs/validator.rs"));
        tree.add("input_validators/validate/validate.rs", validator);
        tree.add_solutions(&self.solutions);
        if let Judging::Interactive { dialogue, .. } = &self.judging {
            for (line, reply) in dialogue {
                tree.add("data/sample/1.interaction", format!("<{line}\n"));
                if let Some(reply) = reply {
                    tree.add("data/sample/1.interaction", format!(">{reply}\n"));
                }
            }
        }
        Ok(())
    }

    /// Renders the statement as an HTML page, with the limits and the sample.
    fn page(&self) -> Result<String> {
        let limits = format!(
            "Time limit: {} seconds for each test. Memory limit: {MEMORY_MIB} MiB. \
             If your contest system shows other limits, those count.",
            self.time_limit.as_secs()
        );
        let sample = match &self.judging {
            Judging::Exact { .. } => {
                SampleTable { headings: ["Input", "Output"], rows: vec![[&self.sample.input, &self.sample.answer]] }
            }
            Judging::Interactive { dialogue, .. } => SampleTable {
                headings: ["You read", "You write"],
                rows: dialogue.iter().map(|(line, reply)| [line, reply.as_deref().unwrap_or("")]).collect(),
            },
        };
        self.statement.html(&limits, &sample)
    }
}

impl Solution {
    fn is_rust(&self) -> bool {
        self.file.ends_with(".rs")
    }
}
