//! What every report says of a program, whatever the problem.

use crate::referee::build::CompileError;
use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::run::program::{Program, StderrLog};
use crate::referee::run::runner::{Contest, Sheet};
use crate::referee::run::second_try::Attempt;
use crate::text::{both_ends, printable, shortened};
use crate::verdict::Verdict;

/// What a report says of a failure that did not come again.
pub const FLAKY: &str =
    "It is flaky: the same input got another verdict when run again. Look for uninitialised memory, \
    randomness, or a file that its runs share, which --jobs 1 would rule out.";

/// The line that says what was run.
pub fn identity<P>(entrant: &Entrant<P>, program: &Program) -> String {
    match &program.built_by {
        Some(build) => printable(&format!("Program: {} ({build})", entrant.name)) + "\n",
        None => format!("Command: {}\n", printable(&program.command_line())),
    }
}

pub fn not_compiled(name: &str, error: &CompileError) -> String {
    format!(
        "{} for {}: {}.\nCommand: {}\n{}\
        For another compiler or an older standard, pass --languages FILE; `tumble languages` shows how.\n",
        Verdict::CompileError.painted(),
        printable(name),
        error.reason,
        printable(&error.command),
        both_ends(error.message.as_bytes(), 30, 5)
    )
}

/// The first and last lines under a heading, or nothing if there are none.
pub fn stderr_section(stderr: &StderrLog) -> String {
    match &stderr.to_bytes()[..] {
        [] => String::new(),
        bytes => format!("Its stderr:\n{}", both_ends(bytes, 12, 10)),
    }
}

/// For a table's cell: why it has no verdict, or how it first failed. `label` names a test.
pub fn short_reason<C: Contest>(sheet: &Sheet<C>, label: impl Fn(u64) -> String) -> Option<String> {
    if let Some(why) = &sheet.unavailable {
        return Some(why.clone());
    }
    if let Readiness::NotCompiled(error) = &sheet.entrant.readiness {
        let file = sheet.entrant.file.as_ref().map(|file| format!("{}:", file.display())).unwrap_or_default();
        return Some(shortened(error.gist().trim_start_matches(&file)));
    }
    let (test, attempt) = sheet.first_failure.as_ref()?;
    let flaky = if attempt.flaky { "flaky: " } else { "" };
    Some(format!("{flaky}on {}, {}", label(*test), shortened(cause(attempt).trim())))
}

/// A runtime's own account of a crash says more than its exit status.
fn cause<T>(attempt: &Attempt<T>) -> String {
    let crash = attempt.run.stderr.crash().filter(|_| attempt.verdict() == Verdict::RuntimeError);
    crash.unwrap_or_else(|| attempt.reason().to_string())
}
