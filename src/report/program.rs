//! What every report says of a program, whatever the problem.

use crate::referee::build::CompileError;
use crate::referee::entrant::{Entrant, Readiness};
use crate::referee::run::outcome::Attempt;
use crate::referee::run::program::{Program, Start};
use crate::referee::run::sheet::{Contest, Sheet};
use crate::referee::run::stderr::StderrLog;
use crate::text::{both_ends, path_text, printable, shortened};
use crate::verdict::Verdict;

/// What a report says of a failure that did not come again.
pub const FLAKY: &str =
    "It is flaky: the same input got another verdict when run again. Look for uninitialised memory, \
    randomness, or a file that its runs share, which --jobs 1 would rule out.";

/// The line that says what was run.
pub fn identity<P>(entrant: &Entrant<P>, program: &Program) -> String {
    let file = entrant.main.as_ref().map_or(entrant.name.clone(), |main| path_text(&main.name));
    let line = match (&program.built_by, &program.start) {
        (Some(build), _) => format!("Program: {file} ({build})"),
        (None, Start::Alike(command)) => format!("Command: {}", command.line()),
        (None, Start::Apart(_)) => format!("Program: {file}"),
    };
    printable(&line) + "\n"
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

/// The whole report on one that did not compile, or cannot be judged here.
pub fn without_a_run<C: Contest>(sheet: &Sheet<C>) -> Option<String> {
    let name = &sheet.entrant.name;
    match (&sheet.unavailable, &sheet.entrant.readiness) {
        (Some(why), _) => Some(printable(&format!("No verdict for {name}: {why}.")) + "\n"),
        (None, Readiness::NotCompiled(error)) => Some(not_compiled(name, error)),
        (None, _) => None,
    }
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
        // The row has that name already.
        let own_file = format!("{}:", sheet.entrant.name);
        return Some(shortened(error.gist().trim_start_matches(&own_file)));
    }
    let (test, attempt) = sheet.first_failure.as_ref()?;
    let flaky = if attempt.flaky { "flaky: " } else { "" };
    Some(format!("{flaky}on {}, {}", label(*test), shortened(cause(attempt).trim())))
}

/// A runtime's own account of a crash says more than its exit status.
fn cause<T>(attempt: &Attempt<T>) -> String {
    match attempt.run.stderr.crash() {
        Some(crash) if attempt.verdict() == Verdict::RuntimeError => crash,
        _ => attempt.reason().to_string(),
    }
}
