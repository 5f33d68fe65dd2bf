//! The marks of a class, with one row for each student: as a table, as JSON, or for a spreadsheet.

use super::feedback::wrapped;
use super::marks::{figure_text, Summary};
use super::program::{paths, untried_choices, Audience};
use crate::referee::entrant::Origin;
use crate::referee::find::folder::{is_hidden, is_junk};
use crate::referee::find::student::Student;
use crate::referee::grading::{is_a_failed_attempt, Graded};
use crate::referee::mark::Mark;
use crate::text::{count, path_text, printable, table};
use crate::verdict::Verdict;
use anyhow::Result;
use serde_json::{json, Map, Value};
use std::collections::HashMap;
use std::path::PathBuf;

pub struct Gradebook {
    /// The names of the problem's own columns, such as `passed` and `cases`.
    figure_columns: &'static [&'static str],
    has_ids: bool,
    rows: Vec<Row>,
}

pub struct Row {
    student: String,
    id: Option<String>,
    /// Where the program that counted is in the class.
    program: Option<String>,
    /// What to call that program, unless it is the one file that the student is named after.
    title: Option<String>,
    sources: Option<Sources>,
    verdict: Option<Verdict>,
    reasons: Vec<String>,
    figures: Vec<Value>,
    mark: Option<Mark>,
}

/// The files that are known to have gone into the program that counted.
struct Sources {
    names: Vec<PathBuf>,
    fingerprint: u64,
}

impl Gradebook {
    pub fn new<C: Summary>(has_ids: bool, mut rows: Vec<Row>) -> Gradebook {
        note_shared_sources(&mut rows);
        Gradebook { figure_columns: C::COLUMNS, has_ids, rows }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Returns whether some student has a verdict, but no mark.
    pub fn has_failure(&self) -> bool {
        self.rows.iter().any(|row| row.verdict.is_some() && row.mark.is_none())
    }

    /// Counts the students who have no verdict.
    pub fn unjudged(&self) -> usize {
        self.rows.iter().filter(|row| row.verdict.is_none()).count()
    }

    /// Returns the table, followed by the names of the students who have no mark. Their rows come last, and are sorted
    /// by their faults.
    pub fn table(&self) -> String {
        // A column with no heading and no cells is left out.
        let id = if self.has_ids { "id" } else { "" };
        let graded = if self.rows.iter().any(|row| row.title.is_some()) { "graded" } else { "" };
        let heading = [&["student", id, "verdict"], self.figure_columns, &["mark", graded, "why"]].concat();
        let mut rows = vec![Vec::from_iter(heading.into_iter().map(String::from))];
        let mut by_fault = Vec::from_iter(&self.rows);
        by_fault.sort_by_key(|row| row.mark.is_none().then_some(&row.reasons));
        rows.extend(by_fault.into_iter().map(Row::cells));

        let alignment = format!("<<<{}><<", ">".repeat(self.figure_columns.len()));
        let accepted = self.rows.iter().filter(|row| row.verdict == Some(Verdict::Accepted)).count();
        let students = count(self.rows.len(), "student", "students");
        let mut text = format!("{}{accepted} of {students} accepted.\n", table(&alignment, &rows));
        let unmarked = Vec::from_iter(self.rows.iter().filter(|row| row.mark.is_none()).map(|row| row.student.clone()));
        if !unmarked.is_empty() {
            let students = count(unmarked.len(), "student has", "students have");
            text += &format!("{students} no mark. Look at the work of:\n{}", wrapped(&unmarked));
        }
        text
    }

    fn columns(&self) -> Vec<&'static str> {
        let who: &[&str] = if self.has_ids { &["student", "id"] } else { &["student"] };
        [who, &["program", "verdict", "reason"], self.figure_columns, &["mark"]].concat()
    }

    pub fn json_lines(&self) -> String {
        let object = |row: &Row| Map::from_iter(self.columns().into_iter().map(String::from).zip(row.values()));
        self.rows.iter().map(|row| format!("{}\n", Value::Object(object(row)))).collect()
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        // Without the byte-order mark, Excel reads accents in the machine's old encoding.
        let mut csv = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
        csv.write_record(self.columns())?;
        for row in &self.rows {
            let mut cells: Vec<String> = row.values_before_the_mark().iter().map(spreadsheet_cell).collect();
            cells.push(row.mark.map(|mark| mark.to_string()).unwrap_or_default());
            csv.write_record(cells)?;
        }
        Ok(csv.into_inner()?)
    }
}

/// Tells of files that counted for several students, since the coach may have handed those out.
fn note_shared_sources(rows: &mut [Row]) {
    let mut sharers: HashMap<u64, Vec<usize>> = HashMap::new();
    for (number, row) in rows.iter().enumerate() {
        if let Some(sources) = &row.sources {
            sharers.entry(sources.fingerprint).or_default().push(number);
        }
    }
    for group in sharers.into_values() {
        let [first, second, ref rest @ ..] = group[..] else { continue };
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        for &number in &group {
            let other = rows[if number == first { second } else { first }].student.clone();
            let Row { sources: Some(Sources { names, .. }), reasons, .. } = &mut rows[number] else { continue };
            let verb = if names.len() == 1 { "is" } else { "are" };
            reasons.push(format!("{} {verb} the same as in the work of {other}{more}", paths(&*names)));
        }
    }
}

impl Row {
    pub fn new<C: Summary>(suite: &C, student: &Student, graded: &Graded<C>) -> Row {
        let counted = graded.counted().zip(graded.inventory);
        let built = counted.filter(|_| graded.best.entrant.player().is_some());
        Row {
            student: student.name.clone(),
            id: student.id.clone(),
            program: counted.and_then(|(origin, inventory)| inventory.path_in_class(&origin.main)).map(path_text),
            title: counted.map(|(origin, _)| origin.title()).filter(|title| *title != student.name),
            sources: built.map(|(origin, inventory)| Sources {
                names: origin.files().cloned().collect(),
                fingerprint: inventory.fingerprint(origin),
            }),
            verdict: graded.best.verdict(),
            reasons: reasons(suite, graded),
            figures: suite.figures(&graded.best),
            mark: graded.mark,
        }
    }

    fn reason(&self) -> Option<String> {
        Some(self.reasons.join("; ")).filter(|reason| !reason.is_empty())
    }

    fn cells(&self) -> Vec<String> {
        let text = |text: &Option<String>| printable(text.as_deref().unwrap_or_default());
        let mut cells =
            vec![printable(&self.student), text(&self.id), self.verdict.map_or("-".into(), Verdict::painted)];
        cells.extend(self.figures.iter().map(figure_text));
        cells.extend([self.mark.map_or("-".into(), |mark| mark.to_string()), text(&self.title), text(&self.reason())]);
        cells
    }

    fn values(&self) -> Vec<Value> {
        [self.values_before_the_mark(), vec![json!(self.mark.map(Mark::percent))]].concat()
    }

    fn values_before_the_mark(&self) -> Vec<Value> {
        let mut values = vec![json!(self.student)];
        values.extend(self.id.iter().map(|id| json!(id)));
        values.extend([json!(self.program), json!(self.verdict), json!(self.reason())]);
        values.extend_from_slice(&self.figures);
        values
    }
}

/// Returns what the coach should know of a student, with the chief thing first.
fn reasons<C: Summary>(suite: &C, graded: &Graded<C>) -> Vec<String> {
    let results = &graded.best;
    let mut reasons = Vec::new();
    let is_unmarked_though_accepted = graded.mark.is_none() && results.verdict() == Some(Verdict::Accepted);
    if graded.is_an_example {
        reasons.push("it is tumble's own example, unchanged".into());
    } else if is_unmarked_though_accepted && graded.others.iter().any(is_a_failed_attempt) {
        reasons.push("another program failed, and may be the real one".into());
    }
    reasons.extend(suite.reasons(results, Audience::User));
    if results.given_up > 0 {
        reasons.push(format!("it never answered, so {} not run", count(results.given_up, "test was", "tests were")));
    }
    let Some(inventory) = graded.inventory else { return reasons };
    reasons.extend(inventory.submission.manifest.omissions());
    let Some(counted) = graded.counted() else { return reasons };
    // The rest is about work that did not count, which cannot matter to a student who has full marks.
    if graded.mark == Some(Mark::FULL) {
        return reasons;
    }
    reasons.extend(untried_choices(counted));
    reasons.extend(other_programs(suite, graded));
    let files =
        [&inventory.unused, &inventory.binaries, &inventory.examples, &inventory.submission.manifest.passed_over];
    let files = Vec::from_iter(files.into_iter().flatten().filter(|file| !is_junk(file) && !is_hidden(file)));
    if !files.is_empty() {
        reasons.push(format!("these files were not counted: {}", paths(files)));
    }
    reasons
}

/// Tells of the first few of a student's other programs that failed, since one of those may be their real attempt.
fn other_programs<C: Summary>(suite: &C, graded: &Graded<C>) -> Vec<String> {
    const MOST: usize = 3;
    let mut failed = Vec::from_iter(graded.others.iter().filter(|other| other.verdict() != Some(Verdict::Accepted)));
    failed.sort_by_key(|other| !is_a_failed_attempt(other));
    let mut lines = Vec::new();
    for other in failed.iter().take(MOST) {
        let title = other.entrant.origin.as_ref().map(Origin::title).unwrap_or_default();
        let outcome = other.verdict().map_or("was not tried".into(), |verdict| format!("got {verdict}"));
        let reason = suite.reasons(other, Audience::User).into_iter().next().unwrap_or_default();
        lines.push(format!("{title} {outcome}: {reason}"));
    }
    if failed.len() > MOST {
        lines.push(format!("{} too", count(failed.len() - MOST, "more program failed", "more programs failed")));
    }
    lines
}

/// Writes a value as a cell. Text that a spreadsheet would take for a formula gets an apostrophe before it. So does
/// text that starts with an apostrophe, so that the two stay distinct.
fn spreadsheet_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) => format!("'{text}"),
        Value::String(text) => text.clone(),
        mean if mean.is_f64() => format!("{:.1}", mean.as_f64().unwrap_or_default()),
        number => number.to_string(),
    }
}
