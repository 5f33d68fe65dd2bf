//! The options that say who is in a class, and which of their programs are judged.

use crate::cli::files::note;
use crate::cli::retype::Typed;
use crate::referee::find::archive::is_zip;
use crate::referee::find::class::Class;
use crate::referee::find::names::Names;
use crate::referee::find::student::{Student, Work};
use crate::referee::languages::Languages;
use crate::text::{count, path_text, printable, typed_path};
use anyhow::{ensure, Result};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ClassOptions {
    /// A folder or a zip with one file, folder or zip for each student, or a learning platform's download
    #[arg(value_name = "CLASS")]
    pub class: PathBuf,
    /// Group the files into students by their names: moodle, canvas, blackboard, or a regular expression with the
    /// groups `id` and `file`, and perhaps `name` and `attempt`
    #[arg(long, value_name = "PLATFORM|PATTERN", value_parser = Names::parse)]
    pub names: Option<Names>,
    /// Judge only this program, for each student who has a file of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    pub main: Vec<PathBuf>,
}

impl ClassOptions {
    /// Returns the class, and the coach's folder that holds it.
    pub fn folders(&self) -> Vec<PathBuf> {
        let class = self.class.canonicalize().unwrap_or_default();
        class.ancestors().take(2).map(PathBuf::from).collect()
    }

    /// Returns a hint for a class in which only this student has a program. Their folder or zip may be the real class,
    /// as after "Extract all".
    pub fn hint_for_a_wrapped_class(&self, student: &Student) -> String {
        let hint = format!("hint: only {} holds any program. If that is the whole class,", printable(&student.name));
        match &student.work {
            Work::Path(path) if path.is_dir() || is_zip(path) => {
                let command = Typed::command().without(&["class"]).line(&typed_path(path));
                format!("{hint} grade it with:\n  {command}\n")
            }
            Work::Uploads(uploads, _)
                if self.names.is_none() && (uploads.len() > 1 || uploads.iter().any(|it| is_zip(&it.name))) =>
            {
                format!("{hint} unpack {}, and grade that folder or zip.\n", printable(&path_text(&self.class)))
            }
            _ => String::new(),
        }
    }

    /// Reads the class, and lists the files that are no student's. It also warns if `--names` seems to have been
    /// forgotten, because the files are named as a learning platform such as Canvas names them.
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
        if let Some(platform) = class.likely_platform {
            note(format_args!(
                "warning: each file is taken for a student, but the names look like a platform's. \
                To put each student's files together, add --names {platform}.\n"
            ));
        }
        Ok(class.students)
    }
}
