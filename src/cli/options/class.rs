//! Who is in a class, and which of their programs are judged.

use crate::cli::files::note;
use crate::referee::find::class::Class;
use crate::referee::find::names::Names;
use crate::referee::find::student::Student;
use crate::referee::languages::Languages;
use crate::text::{count, path_text, printable};
use anyhow::{ensure, Result};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ClassOptions {
    /// A folder with one file or folder for each student, or a platform's download, unpacked
    #[arg(value_name = "CLASS")]
    class: PathBuf,
    /// Group the files into students by their names: moodle, canvas, blackboard, or a regular expression with the
    /// groups `id` and `file`, and perhaps `name` and `attempt`
    #[arg(long, value_name = "PLATFORM|PATTERN", value_parser = Names::parse)]
    pub names: Option<Names>,
    /// Judge only this program, for each student who has a file of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    pub main: Vec<PathBuf>,
}

impl ClassOptions {
    /// The class's folder, and the coach's that holds it.
    pub fn folders(&self) -> Vec<PathBuf> {
        vec![self.class.clone(), self.class.join("..")]
    }

    /// Tells of everything in the class that will not be graded as it may have been meant to be.
    pub fn students(&self, outputs: &[&Path], languages: &Languages) -> Result<Vec<Student>> {
        let class = Class::read(&self.class, self.names.as_ref(), outputs, languages)?;
        if !class.strays.is_empty() {
            let mut text =
                format!("Skipped {} no student's:\n", count(class.strays.len(), "file that is", "files that are"));
            for stray in &class.strays {
                text += &format!("  {}\n", printable(&path_text(stray)));
            }
            note(text);
        }
        let hint = if self.names.is_some() { " whose files fit --names" } else { "" };
        ensure!(!class.students.is_empty(), "{} holds no student{hint}", self.class.display());
        if let Some(platform) = class.flat_export() {
            note(format_args!(
                "warning: each file is taken for a student, but the names look like a platform's. \
                To put each student's files together, add --names {platform}.\n"
            ));
        }
        for main in &self.main {
            if !class.students.iter().any(|student| student.has_file_called(main)) {
                note(format_args!("warning: no student has the --main file {}.\n", printable(&path_text(main))));
            }
        }
        Ok(class.students)
    }
}
