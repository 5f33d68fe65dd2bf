//! One row for each student: as a table, as JSON, or for a spreadsheet.

use super::program::short_reason;
use super::solutions;
use crate::referee::cases::exam::Exam;
use crate::referee::cases::Case;
use crate::referee::run::runner::{Contest, Sheet};
use crate::referee::tetris::tournament::Tournament;
use crate::text::{count, escape_non_utf8, figure, printable, table};
use crate::verdict::Verdict;
use anyhow::Result;
use serde_json::{json, Map, Value};

/// A contest whose sheets can be turned into marks.
pub trait Marking: Contest {
    /// The names of the mark's columns.
    const COLUMNS: &'static [&'static str];

    /// A number for each column, or null if the student has no verdict.
    fn marks(&self, sheet: &Sheet<Self>) -> Vec<Value>;
    fn reason(&self, sheet: &Sheet<Self>) -> Option<String>;
}

impl<C: Case> Marking for Exam<C> {
    const COLUMNS: &'static [&'static str] = &["passed", "cases"];

    fn marks(&self, sheet: &Sheet<Self>) -> Vec<Value> {
        vec![json!(sheet.verdict().map(|_| sheet.passed)), json!(self.tests())]
    }

    fn reason(&self, sheet: &Sheet<Self>) -> Option<String> {
        solutions::reason(self, sheet)
    }
}

impl Marking for Tournament {
    const COLUMNS: &'static [&'static str] = &["mean"];

    fn marks(&self, sheet: &Sheet<Self>) -> Vec<Value> {
        let total: f64 = sheet.notes.iter().map(|game| f64::from(game.score)).sum();
        vec![json!(sheet.verdict().map(|_| total / self.tests() as f64))]
    }

    fn reason(&self, sheet: &Sheet<Self>) -> Option<String> {
        short_reason(sheet, |test| sheet.notes[test as usize].label())
    }
}

pub struct Gradebook {
    mark_columns: &'static [&'static str],
    rows: Vec<StudentRow>,
}

struct StudentRow {
    student: String,
    program: Option<String>,
    verdict: Option<Verdict>,
    reason: Option<String>,
    marks: Vec<Value>,
}

impl Gradebook {
    /// A student whose tests were interrupted is left out.
    pub fn new<C: Marking>(contest: &C, sheets: &[Sheet<C>]) -> Gradebook {
        let row = |sheet: &Sheet<C>| {
            let mut reason = contest.reason(sheet);
            if let Some(reason) = reason.as_mut().filter(|_| sheet.given_up > 0) {
                *reason += &format!("; it only hung, so {} not run", count(sheet.given_up, "test was", "tests were"));
            }
            StudentRow {
                student: sheet.entrant.name.clone(),
                program: sheet.entrant.file.as_ref().map(|file| escape_non_utf8(file.as_os_str().as_encoded_bytes())),
                verdict: sheet.verdict(),
                reason,
                marks: contest.marks(sheet),
            }
        };
        Gradebook { mark_columns: C::COLUMNS, rows: sheets.iter().filter(|sheet| sheet.is_complete).map(row).collect() }
    }

    pub fn table(&self) -> String {
        let heading = [&["student", "verdict"], self.mark_columns, &["why"]].concat();
        let mut rows = vec![Vec::from_iter(heading.into_iter().map(String::from))];
        for row in &self.rows {
            let mut cells = vec![printable(&row.student), row.verdict.map_or("-".into(), Verdict::painted)];
            for mark in &row.marks {
                cells.push(mark.as_f64().map_or("-".into(), |number| figure(number, usize::from(mark.is_f64()))));
            }
            cells.push(printable(row.reason.as_deref().unwrap_or_default()));
            rows.push(cells);
        }
        let accepted = self.rows.iter().filter(|row| row.verdict == Some(Verdict::Accepted)).count();
        let alignment = format!("<<{}<", ">".repeat(self.mark_columns.len()));
        format!(
            "{}{accepted} of {} accepted.\n",
            table(&alignment, &rows),
            count(self.rows.len(), "student", "students")
        )
    }

    fn columns(&self) -> Vec<&'static str> {
        [&["student", "program", "verdict", "reason"], self.mark_columns].concat()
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
    fn values(&self) -> Vec<Value> {
        [&[json!(self.student), json!(self.program), json!(self.verdict), json!(self.reason)], &self.marks[..]].concat()
    }
}

/// Text that would be taken for a formula gets an apostrophe. So does text that has one, to stay distinct from it.
fn spreadsheet_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@', '\'']) => format!("'{text}"),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}
