//! One row for each student: as a table, as JSON, or for a spreadsheet.

use super::program::short_reason;
use super::solutions;
use crate::referee::cases::exam::Exam;
use crate::referee::cases::Case;
use crate::referee::run::sheet::{Contest, Sheet};
use crate::referee::tetris::tournament::Tournament;
use crate::text::{count, figure, path_text, printable, table};
use crate::verdict::Verdict;
use anyhow::Result;
use serde_json::{json, Map, Value};

/// A contest whose sheets can be turned into marks.
pub trait Marking: Contest {
    /// The names of the mark's columns.
    const COLUMNS: &'static [&'static str];

    /// A number for each column, or null if the student has no verdict.
    fn marks(&self, sheet: &Sheet<Self>) -> Vec<Value>;
    /// What cost the student marks, the chief thing first.
    fn reasons(&self, sheet: &Sheet<Self>) -> Vec<String>;
}

impl<C: Case> Marking for Exam<C> {
    const COLUMNS: &'static [&'static str] = &["passed", "cases"];

    fn marks(&self, sheet: &Sheet<Self>) -> Vec<Value> {
        let passed = if sheet.verdict().is_some() { json!(sheet.passed) } else { Value::Null };
        vec![passed, json!(self.tests())]
    }

    fn reasons(&self, sheet: &Sheet<Self>) -> Vec<String> {
        Vec::from_iter(solutions::reason(self, sheet))
    }
}

impl Marking for Tournament {
    const COLUMNS: &'static [&'static str] = &["mean"];

    fn marks(&self, sheet: &Sheet<Self>) -> Vec<Value> {
        let total: f64 = sheet.notes.iter().map(|game| f64::from(game.result.score)).sum();
        vec![if sheet.verdict().is_some() { json!(total / self.tests() as f64) } else { Value::Null }]
    }

    fn reasons(&self, sheet: &Sheet<Self>) -> Vec<String> {
        let mut reasons = Vec::from_iter(short_reason(sheet, |test| sheet.notes[test as usize].result.label()));
        let top_outs = sheet.notes.iter().filter(|game| game.result.topped_out).count();
        if top_outs > 0 && sheet.verdict().is_some() {
            reasons.push(format!("topped out in {top_outs} of {}", count(self.tests(), "game", "games")));
        }
        reasons
    }
}

pub struct Gradebook {
    mark_columns: &'static [&'static str],
    has_ids: bool,
    rows: Vec<StudentRow>,
}

struct StudentRow {
    student: String,
    id: Option<String>,
    program: Option<String>,
    /// Their main file, if they have several sources.
    graded: Option<String>,
    verdict: Option<Verdict>,
    reason: Option<String>,
    marks: Vec<Value>,
}

impl Gradebook {
    pub fn new<C: Marking>(has_ids: bool) -> Gradebook {
        Gradebook { mark_columns: C::COLUMNS, has_ids, rows: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn add<C: Marking>(&mut self, contest: &C, sheet: &Sheet<C>, id: Option<String>) {
        let mut reasons = contest.reasons(sheet);
        if sheet.given_up > 0 {
            reasons.push(format!("it only hung, so {} not run", count(sheet.given_up, "test was", "tests were")));
        }
        let main = sheet.entrant.main.as_ref();
        self.rows.push(StudentRow {
            student: sheet.entrant.name.clone(),
            id,
            program: main.map(|main| path_text(&main.path)),
            graded: main.filter(|main| main.is_one_of_several).map(|main| path_text(&main.name)),
            verdict: sheet.verdict(),
            reason: if reasons.is_empty() { None } else { Some(reasons.join("; ")) },
            marks: contest.marks(sheet),
        });
    }

    pub fn table(&self) -> String {
        // A column with no heading and no cells is left out.
        let id = if self.has_ids { "id" } else { "" };
        let graded = if self.rows.iter().any(|row| row.graded.is_some()) { "graded" } else { "" };
        let heading = [&["student", id, "verdict"], self.mark_columns, &[graded, "why"]].concat();
        let mut rows = vec![Vec::from_iter(heading.into_iter().map(String::from))];
        rows.extend(self.rows.iter().map(StudentRow::cells));

        let alignment = format!("<<<{}<<", ">".repeat(self.mark_columns.len()));
        let accepted = self.rows.iter().filter(|row| row.verdict == Some(Verdict::Accepted)).count();
        let students = count(self.rows.len(), "student", "students");
        format!("{}{accepted} of {students} accepted.\n", table(&alignment, &rows))
    }

    fn columns(&self) -> Vec<&'static str> {
        let who: &[&str] = if self.has_ids { &["student", "id"] } else { &["student"] };
        [who, &["program", "verdict", "reason"], self.mark_columns].concat()
    }

    pub fn json_lines(&self) -> String {
        let object = |row: &StudentRow| Map::from_iter(self.columns().into_iter().map(String::from).zip(row.values()));
        self.rows.iter().map(|row| format!("{}\n", Value::Object(object(row)))).collect()
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        // Without the byte-order mark, Excel reads accents in the machine's old encoding.
        let mut csv = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
        csv.write_record(self.columns())?;
        for row in &self.rows {
            csv.write_record(row.values().iter().map(spreadsheet_cell))?;
        }
        Ok(csv.into_inner()?)
    }
}

impl StudentRow {
    fn cells(&self) -> Vec<String> {
        let text = |text: &Option<String>| printable(text.as_deref().unwrap_or_default());
        let mut cells =
            vec![printable(&self.student), text(&self.id), self.verdict.map_or("-".into(), Verdict::painted)];
        for mark in &self.marks {
            let decimals = if mark.is_f64() { 1 } else { 0 };
            cells.push(mark.as_f64().map_or("-".into(), |number| figure(number, decimals)));
        }
        cells.extend([text(&self.graded), text(&self.reason)]);
        cells
    }

    fn values(&self) -> Vec<Value> {
        let mut values = vec![json!(self.student)];
        values.extend(self.id.iter().map(|id| json!(id)));
        values.extend([json!(self.program), json!(self.verdict), json!(self.reason)]);
        values.extend_from_slice(&self.marks);
        values
    }
}

/// Text that would be taken for a formula gets an apostrophe. So does text that has one, to stay distinct from it.
fn spreadsheet_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) => format!("'{text}"),
        Value::String(text) => text.clone(),
        mean if mean.is_f64() => format!("{:.1}", mean.as_f64().unwrap_or_default()),
        number => number.to_string(),
    }
}
