//! What every report says of a program, whatever the problem.

use crate::referee::build::error::CompileError;
use crate::referee::entrant::{Entrant, Origin, Readiness};
use crate::referee::find::project::Project;
use crate::referee::run::outcome::{Attempt, Ending};
use crate::referee::run::stderr::StderrLog;
use crate::referee::suite::results::{Results, TestSuite};
use crate::text::{both_ends, head, list, path_text, plain_path, printable, shortened, typed_word};
use crate::verdict::Verdict;
use std::collections::HashSet;
use std::path::Path;

/// What a report says of a failure that did not come again.
pub const FLAKY: &str =
    "It is flaky: the same input got another verdict when run again. Look for uninitialised memory, \
    randomness, or a file that its runs share, which --jobs 1 would rule out.";

/// The line that says what was run.
pub fn identity<P>(entrant: &Entrant<P>) -> String {
    let Some(origin @ Origin { notes, .. }) = &entrant.origin else {
        return printable(&format!("Command: {}", entrant.name)) + "\n";
    };
    let mut line = format!("Program: {}", origin.title());
    if !notes.parts.is_empty() {
        line += if origin.language().is_build_tool() { ", given " } else { ", " };
        line += &list(notes.parts.iter().map(|part| path_text(part)));
    }
    if let Some(tool) = &notes.tool {
        line += &format!(" ({tool})");
    }
    match notes.start.as_deref().map(path_text).as_deref() {
        Some("") => line += ", started in the top folder",
        Some(folder) => line += &format!(", started in {folder}"),
        None => {}
    }
    printable(&line) + "\n"
}

/// The words that name a program again in a command, given the folder that it was found in.
pub fn typed_program(origin: &Origin, folder: Option<&Path>) -> String {
    let Some(folder) = folder else { return typed_word(plain_path(&origin.main)) };
    let main = origin.main.strip_prefix(folder).unwrap_or(&origin.main);
    format!("--main={} {}", typed_word(main), typed_word(plain_path(folder)))
}

/// The files in a named folder that are not judged as programs, nor built into one.
pub fn skipped(project: &Project, entrants: &[Entrant]) -> String {
    let mut used = HashSet::new();
    for origin in entrants.iter().filter_map(|entrant| entrant.origin.as_ref()) {
        used.insert(&origin.main);
        // A build tool need not use all that it is given.
        used.extend(origin.notes.parts.iter().filter(|_| !origin.language().is_build_tool()));
    }
    let others: Vec<_> = project.files.iter().filter(|file| !used.contains(file)).collect();
    if project.is_chosen || others.is_empty() {
        return String::new();
    }
    let names = printable(&list(others.iter().map(|file| path_text(file))));
    format!("Not judged as programs of their own: {names}.\n")
}

pub fn not_compiled<P>(entrant: &Entrant<P>, error: &CompileError) -> String {
    let hint = match &entrant.origin {
        Some(origin) if origin.is_alone && origin.language().links() && error.may_lack_a_part() => {
            "hint: a file that you name is built alone. If the program has other files, name its folder."
        }
        _ => "For another compiler or an older standard, pass --languages FILE; `tumble languages` shows how.",
    };
    format!(
        "{} for {}: {}.\nCommand: {}\n{}{hint}\n",
        Verdict::CompileError.painted(),
        printable(&entrant.name),
        error.reason,
        printable(&error.command),
        both_ends(error.message.as_bytes(), 30, 5)
    )
}

pub fn compiler_warnings<P>(entrant: &Entrant<P>) -> Option<&str> {
    entrant.origin.as_ref()?.notes.warnings.as_deref()
}

/// For a program that failed: what its compiler said under a heading, or nothing if that gave no warning.
pub fn warnings_section<P>(entrant: &Entrant<P>) -> String {
    compiler_warnings(entrant)
        .map_or(String::new(), |text| format!("The compiler warned:\n{}", head(text.as_bytes(), 20)))
}

/// The whole report on one that did not compile, or cannot be judged here.
pub fn without_a_run<C: TestSuite>(results: &Results<C>) -> Option<String> {
    let name = &results.entrant.name;
    match (&results.unavailable, &results.entrant.readiness) {
        (Some(why), _) => Some(printable(&format!("No verdict for {name}: {why}.")) + "\n"),
        (None, Readiness::NotCompiled(error)) => Some(not_compiled(results.entrant, error)),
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
pub fn short_reason<C: TestSuite>(results: &Results<C>, label: impl Fn(u64) -> String) -> Option<String> {
    if let Some(why) = &results.unavailable {
        return Some(why.clone());
    }
    if let Readiness::NotCompiled(error) = &results.entrant.readiness {
        // The row has that name already.
        let own_file = format!("{}:", results.entrant.name);
        return Some(shortened(error.gist().trim_start_matches(&own_file)));
    }
    let (test, attempt) = results.first_failure.as_ref()?;
    let flaky = if attempt.flaky { "flaky: " } else { "" };
    let warned = if compiler_warnings(results.entrant).is_some() { "; the compiler warned" } else { "" };
    Some(format!("{flaky}on {}, {}{warned}", label(*test), shortened(cause(attempt).trim())))
}

/// A runtime's own account of a crash says more than its exit status.
fn cause<T>(attempt: &Attempt<T>) -> String {
    match attempt.run.stderr.crash() {
        Some(crash)
            if attempt.verdict() == Verdict::RuntimeError && matches!(attempt.run.ending, Ending::Exited(_)) =>
        {
            crash
        }
        _ => attempt.reason().to_string(),
    }
}
