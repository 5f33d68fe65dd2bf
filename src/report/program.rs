//! What every report says of a program, whatever the problem.

use crate::referee::build::error::CompileError;
use crate::referee::build::MOST_CHOICES;
use crate::referee::entrant::{Entrant, Origin, Readiness};
use crate::referee::lineup::Group;
use crate::referee::run::stderr::StderrLog;
use crate::referee::suite::results::{Results, TestSuite};
use crate::text::{both_ends, head, list, path_text, printable, shortened, typed_path, typed_word};
use crate::verdict::Verdict;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Who a report is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// The person who ran tumble, who can run it again with other options.
    User,
    /// A student, who is told nothing that only their coach could do.
    Student,
}

/// Explains a failure that did not happen again when the test was run again.
pub fn flakiness(audience: Audience) -> String {
    let causes = match audience {
        Audience::User => {
            "uninitialised memory, randomness, or a file that its runs share, which --jobs 1 would rule out"
        }
        Audience::Student => "uninitialised memory or randomness",
    };
    format!("It is flaky: the same input got another verdict when run again. Look for {causes}.")
}

/// Returns the lines that say what was run, and which files went into it.
pub fn identity<P>(entrant: &Entrant<P>) -> String {
    let Some(origin @ Origin { notes, .. }) = &entrant.origin else {
        return printable(&format!("Command: {}", entrant.name)) + "\n";
    };
    let mut line =
        format!("Program: {}", if notes.choice.is_empty() { origin.title() } else { path_text(&origin.main) });
    if !notes.parts.is_empty() {
        line += if origin.language().is_build_tool() { ", given " } else { ", " };
        line += &Vec::from_iter(notes.parts.iter().map(|part| path_text(part))).join(", ");
    }
    if let Some(tool) = &notes.tool {
        line += &format!(" ({tool})");
    }
    if let Some(folder) = notes.start.as_deref().filter(|&folder| folder != Path::new("")) {
        line += &format!(", started in {}", path_text(folder));
    }
    printable(&line) + "\n"
}

/// Returns a warning if a program's main source can be linked in more ways than were tried.
pub fn untried_choices(origin: &Origin) -> Option<String> {
    let main = path_text(&origin.main);
    let warning =
        format!("several files define the same names, and {main} was linked in only {MOST_CHOICES} of the ways");
    origin.notes.has_untried_choices.then_some(warning)
}

/// Returns the words that judge a program again in the same way.
pub fn typed_program(origin: &Origin) -> String {
    match origin.selection() {
        None => typed_path(&origin.main),
        // Choosing a program that ran in a copy would make it run in the user's own folder, which it could damage.
        Some(selection) if origin.is_in_a_copy => typed_path(&selection.folder),
        Some(selection) => typed_mains(&selection.mains) + &typed_path(&selection.folder),
    }
}

/// Returns a `--main` option for each value, with a space after it.
pub fn typed_mains(mains: &[impl AsRef<OsStr>]) -> String {
    mains.iter().map(|main| format!("--main={} ", typed_word(main))).collect()
}

/// Returns a command that runs in the subfolder `start` of a project's `folder`, and leaves the user's shell where it
/// is. `command` is given the way from there to the project's folder, and whether that is another place than here.
pub fn from_its_start(folder: &Path, start: &Path, command: impl FnOnce(&Path, bool) -> String) -> String {
    let place: PathBuf = folder.iter().chain(start).collect();
    let up: PathBuf = start.iter().map(|_| "..").collect();
    let up = if up == Path::new("") { Path::new(".") } else { &up };
    if place == Path::new(".") {
        return command(up, false);
    }
    format!("(cd {} && {})", typed_path(&place), command(up, true))
}

/// Returns what `judge` says of a folder before it runs the tests.
pub fn folder_notes(folder: &Path, group: &Group) -> String {
    let mut lines = Vec::new();
    if let Some(manifest) = &group.manifest {
        lines.push(format!("Each run gets a fresh copy of {}, and starts there.", path_text(folder)));
        lines.extend(manifest.omissions().iter().map(|omission| format!("warning: {omission}.")));
    }
    let origins = group.entrants.iter().filter_map(|entrant| entrant.origin.as_ref());
    lines.extend(origins.filter_map(untried_choices).map(|warning| format!("warning: {warning}.")));
    lines.dedup();
    if !group.unused.is_empty() {
        lines.push(format!("Not judged as programs of their own: {}.", paths(&group.unused)));
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// Lists the first few paths, and counts the rest.
pub fn paths<'p>(paths: impl IntoIterator<Item = &'p PathBuf>) -> String {
    list(paths.into_iter().map(|path| path_text(path)))
}

/// Returns the report on a source that did not compile, for the person who ran tumble.
pub fn not_compiled<P>(entrant: &Entrant<P>, error: &CompileError) -> String {
    let hint = match &entrant.origin {
        Some(origin) if origin.folder.is_none() && origin.language().links() && error.may_lack_a_part() => {
            "hint: a file that you name is built alone. If the program has other files, name its folder."
        }
        _ => "For another compiler or an older standard, pass --languages FILE; `tumble languages` shows how.",
    };
    format!("{}{hint}\n", compile_error(&entrant.name, error))
}

fn compile_error(name: &str, error: &CompileError) -> String {
    format!(
        "{} for {}: {}.\nCommand: {}\n{}",
        Verdict::CompileError.painted(),
        printable(name),
        error.reason,
        printable(&error.command),
        both_ends(error.message.as_bytes(), 30, 5)
    )
}

pub fn compiler_warnings<P>(entrant: &Entrant<P>) -> Option<&str> {
    entrant.origin.as_ref()?.notes.warnings.as_deref()
}

/// Returns the compiler's warnings under a heading, or nothing if it gave none.
pub fn warnings_section<P>(entrant: &Entrant<P>) -> String {
    compiler_warnings(entrant)
        .map_or(String::new(), |text| format!("The compiler warned:\n{}", head(text.as_bytes(), 20)))
}

/// Returns the whole report on an entrant that did not compile, or that cannot be judged on this machine.
pub fn without_a_run<C: TestSuite>(results: &Results<C>, audience: Audience) -> Option<String> {
    let entrant = results.entrant;
    match (&entrant.readiness, audience) {
        _ if results.unavailable.is_some() => {
            Some(printable(&format!("No verdict for {}: {}.", entrant.name, obstacle(results, audience)?)) + "\n")
        }
        (Readiness::NotCompiled(error), Audience::User) => Some(not_compiled(entrant, error)),
        (Readiness::NotCompiled(error), Audience::Student) => {
            Some(identity(entrant) + &compile_error(&entrant.name, error))
        }
        _ => None,
    }
}

/// Says why an entrant cannot be judged on this machine, if it cannot.
fn obstacle<C: TestSuite>(results: &Results<C>, audience: Audience) -> Option<String> {
    let obstacle = results.unavailable.as_ref()?;
    Some(if audience == Audience::User { obstacle.to_string() } else { obstacle.cause.clone() })
}

/// Returns the first and last lines of a run's stderr under a heading, or nothing if it wrote none.
pub fn stderr_section(stderr: &StderrLog) -> String {
    match &stderr.to_bytes()[..] {
        [] => String::new(),
        bytes => format!("Its stderr:\n{}", both_ends(bytes, 12, 10)),
    }
}

/// Says, briefly enough for a table, why an entrant has no verdict or did not compile.
pub fn why_it_did_not_run<C: TestSuite>(results: &Results<C>, audience: Audience) -> Option<String> {
    let Readiness::NotCompiled(error) = &results.entrant.readiness else { return obstacle(results, audience) };
    // The place goes last, so that programs with the same error sort together.
    Some(match error.place_and_complaint() {
        Some((place, complaint)) => format!("{}, at {place}", shortened(complaint)),
        None => shortened(error.gist()),
    })
}

/// Returns a note for a table if a program has failed a test, and its compiler had warned.
pub fn note_on_warnings<C: TestSuite>(results: &Results<C>) -> Option<String> {
    compiler_warnings(results.entrant).filter(|_| results.failed > 0).map(|_| "the compiler warned".into())
}
