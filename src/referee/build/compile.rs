//! One call of a compiler or a build tool.

use super::error::{BuildFailure, CompileError};
use super::launch::Launch;
use super::Builder;
use crate::referee::find::folder::walk;
use crate::referee::find::source::Source;
use crate::referee::languages::template::{Template, Values};
use crate::referee::languages::Language;
use crate::referee::run::copies::{copy_file, temporary_folder};
use crate::referee::run::interrupt::Interrupted;
use crate::referee::run::os::Process;
use crate::referee::run::outcome::{Ending, Run};
use crate::referee::run::program::{Limits, Program};
use crate::text::{path_text, plain_path};
use anyhow::{ensure, Context, Result};
use std::ffi::OsString;
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};
use tempfile::TempDir;

pub const COMPILER_LIMITS: Limits = Limits {
    time: Duration::from_secs(120),
    memory_mib: if cfg!(target_os = "linux") { Some(2048) } else { None },
    ..Limits::CASE
};

pub struct Compiled {
    pub folder: TempDir,
    /// For the command that runs it.
    pub values: Values,
    /// None if the language has no step before that.
    pub compiler: Option<Template>,
    /// What the compiler wrote, or why it failed.
    pub outcome: Result<String, CompileError>,
}

impl Builder<'_> {
    /// `options` are added to the language's command.
    pub(super) fn compile(
        &self,
        main: &Path,
        parts: &[&Path],
        language: &Language,
        options: &[String],
    ) -> Result<Compiled, BuildFailure> {
        let folder = self.copies.map_or_else(temporary_folder, |copies| copies.build_folder())?;
        let build = folder.path();
        let mut placed = Vec::new();
        for (number, &file) in [main].iter().chain(parts).enumerate() {
            let place = self.place(file, number, language, build);
            placed.push((file, place.with_context(|| path_text(self.name_of(file)))?));
        }
        let values = self.values(main, &placed[0].1, language, build)?;
        let Some(compiler) = &language.build else {
            return Ok(Compiled { folder, values, compiler: None, outcome: Ok(String::new()) });
        };
        let compiler = compiler.with_tool_chosen()?;

        let mut with_parts = values.clone();
        with_parts.insert("{source}", placed.iter().map(|(_, place)| place.into()).collect());
        let line = compiler.fill(&with_parts)?.line();
        let starts_in = match placed[0].1.parent() {
            Some(own_folder) if language.is_build_tool() => Some(own_folder.into()),
            _ => self.copies.map(|_| build.into()),
        };
        let launch = Launch {
            template: compiler.clone(),
            values: with_parts,
            arguments: self
                .header_options(main, language)
                .into_iter()
                .chain(options.iter().map(OsString::from))
                .collect(),
            folder: starts_in,
            build: Some(build.into()),
        };
        let (run, message) = run_tool(&Program::new(launch.start(self.copies)?, COMPILER_LIMITS))?;

        // The reader knows nothing of our copies and folders.
        let tidy = |mut text: String| {
            for (file, place) in placed.iter().filter(|(_, place)| place.starts_with(build)) {
                text = text.replace(&*place.to_string_lossy(), &file.to_string_lossy());
            }
            self.tidied(text).replace(&*build.to_string_lossy(), "build")
        };
        let outcome = match run.ending {
            Ending::Exited(status) if status.success() => Ok(tidy(message)),
            _ => Err(CompileError::new(&run, tidy(line), tidy(message))),
        };
        Ok(Compiled { folder, values, compiler: Some(compiler), outcome })
    }

    /// The file to give the tool for a program's `number`th source: itself, or a copy if it needs one.
    fn place(&self, file: &Path, number: usize, language: &Language, build: &Path) -> Result<PathBuf> {
        let cannot_write = || format!("cannot write in {}", env::temp_dir().display());
        if let Some(project) = self.project.filter(|_| language.builds_in_a_copy()) {
            let copy_of = |file: &Path| build.join("copy").join(file.strip_prefix(&project.top).unwrap_or(file));
            for item in walk(&project.top).flatten().filter(|item| item.exists()) {
                let copy = copy_of(&item);
                let copied = if item.is_file() { copy_file(&item, &copy) } else { fs::create_dir_all(copy) };
                copied.with_context(cannot_write)?;
            }
            return Ok(copy_of(file));
        }
        if language.is_build_tool() || self.languages.of(file).is_none() {
            return Ok(path::absolute(file)?);
        }

        let source = Source::read(file)?;
        let name: OsString = match &language.file {
            Some(name) if name.contains("{class}") => name.replace("{class}", &source.java_classes(file).public).into(),
            Some(name) if number == 0 => name.into(),
            None if !source.is_utf16 => return Ok(plain_path(file)),
            _ => file.file_name().unwrap_or_default().into(),
        };
        let mut folder = build.join("source");
        if folder.join(&name).exists() {
            folder.push(number.to_string());
        }
        let copy = folder.join(name);
        fs::create_dir_all(folder).and_then(|()| fs::write(&copy, source.text)).with_context(cannot_write)?;
        Ok(copy)
    }

    fn values(&self, main: &Path, placed: &Path, language: &Language, build: &Path) -> Result<Values> {
        let mut home = path::absolute(main)?;
        home.pop();
        let mut class = String::new();
        if language.has_placeholder("{class}") {
            class = Source::read(main)?.java_classes(main).main;
            for package in class.rsplit('.').skip(1) {
                if home.ends_with(package) {
                    home.pop();
                }
            }
        }
        // The main thread's frames are not all that lies on its stack.
        let stack_kib = (self.limits.stack_mib.min(1024) << 10) * 7 / 8;
        Ok(Values::from([
            ("{source}", vec![placed.into()]),
            ("{home}", vec![home.into()]),
            ("{start}", Vec::new()),
            ("{build}", vec![build.into()]),
            ("{class}", vec![class.into()]),
            ("{modules}", vec![OsString::new()]),
            ("{stack}", vec![stack_kib.to_string().into()]),
            ("{memory}", self.limits.memory_mib.iter().map(|mib| mib.to_string().into()).collect()),
        ]))
    }

    fn header_options(&self, main: &Path, language: &Language) -> Vec<OsString> {
        let folders = self.project.map_or(Vec::new(), |project| project.folders_from(main));
        let mut words = Vec::new();
        for option in language.headers.iter().flatten() {
            for folder in &folders {
                words.extend([option.into(), plain_path(folder).into()]);
            }
        }
        words
    }
}

/// Runs it with no input, and returns all that it wrote.
pub fn run_tool(tool: &Program) -> Result<(Run, String)> {
    let mut process = Process::start_on(tool, b"")?;
    let mut output = Vec::new();
    // An error means that a limit was passed, and the run says which.
    let _ = process.by_ref().take(1 << 20).read_to_end(&mut output);
    let run = process.wait();
    ensure!(!matches!(run.ending, Ending::Interrupted), Interrupted);
    output.extend(run.stderr.to_bytes());
    Ok((run, String::from_utf8_lossy(&output).into_owned()))
}
