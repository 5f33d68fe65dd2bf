//! Makes one call of a compiler or a build tool.

use super::error::{BuildFailure, CompileError};
use super::launch::{run_tool, Launch, COMPILER_LIMITS};
use super::left_files::LeftFiles;
use super::mirror::{among_its_neighbours, copy_project};
use super::Builder;
use crate::referee::find::archive::Archive;
use crate::referee::find::kind::has_extension;
use crate::referee::find::source::Source;
use crate::referee::languages::template::{Template, Values};
use crate::referee::languages::Language;
use crate::referee::run::outcome::Ending;
use crate::referee::run::program::Program;
use crate::referee::run::temp::{cannot_write, TempFolder};
use crate::text::{path_text, plain_path};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};

/// What a call of the language's `build` command is to do.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// Build a program from the main source and these other sources.
    Whole(&'a [PathBuf]),
    /// Compile one source to an object file.
    Object,
    /// Link a program from these sources' object files.
    Link(&'a [Input<'a>]),
}

pub struct Compiled {
    /// The folder that `{build}` stood for.
    pub folder: TempFolder,
    /// The values for the placeholders of the language's `run` command.
    pub values: Values,
    /// The `build` command with its tool chosen, if the language has one.
    pub compiler: Option<Template>,
    /// What the compiler wrote, or why it failed.
    pub outcome: Result<String, CompileError>,
}

impl Builder<'_> {
    pub(super) fn compile(&self, main: &Path, language: &Language, step: Step) -> Result<Compiled, BuildFailure> {
        let folder = self.copies().map_or_else(TempFolder::new, |copies| copies.build_folder())?;
        let build = folder.path();
        let inputs = self.inputs(main, language, step, build)?;
        let values = self.values(main, &inputs[0].1, language, build)?;
        let Some(compiler) = &language.build else {
            return Ok(Compiled { folder, values, compiler: None, outcome: Ok(String::new()) });
        };
        let compiler = compiler.with_tool_chosen()?;

        let mut launch = Launch::new(compiler.clone(), values.clone());
        let mut sources: Vec<OsString> = inputs.iter().map(|(_, input)| input.into()).collect();
        match step {
            Step::Whole(_) => {}
            Step::Object => launch.template = launch.template.without_libraries(),
            Step::Link(_) => _ = sources.splice(..0, language.from_objects.iter().flatten().map(OsString::from)),
        }
        launch.values.insert("{source}", sources);
        let line = launch.command(None)?.line();
        launch.arguments = self.options(language, step, &inputs, build)?;
        launch.folder = match inputs[0].1.parent() {
            Some(own_folder) if language.is_build_tool() => Some(own_folder.into()),
            _ => self.copies().map(|_| build.into()),
        };
        launch.build = Some(build.into());
        launch.prepared_home = self.prepared_home(language);

        let _left_files = self.copies().is_none().then(|| LeftFiles::around(&inputs[0].1, language));
        let (run, message) = run_tool(&Program::new(launch.start(self.copies())?, COMPILER_LIMITS))?;

        // The author knows nothing of tumble's copies and object files, so the message names their sources instead.
        let tidy = |mut text: String| {
            for (source, input) in inputs.iter().filter(|(_, input)| input.starts_with(build) || step.links()) {
                // A compiler that runs in `build` may shorten the path, as Go does.
                let short = input.strip_prefix(build).unwrap_or(input).to_string_lossy();
                text = text.replace(&*input.to_string_lossy(), &short).replace(&*short, &source.to_string_lossy());
            }
            self.tidied(text).replace(&*build.to_string_lossy(), "build")
        };
        let outcome = match run.ending {
            Ending::Exited(status) if status.success() => Ok(tidy(message)),
            _ => Err(CompileError::new(&run, tidy(line), tidy(message))),
        };
        Ok(Compiled { folder, values, compiler: Some(compiler), outcome })
    }

    /// Returns each of the program's sources, with the file that the tool is given for it.
    fn inputs<'p>(&self, main: &'p Path, language: &Language, step: Step<'p>, build: &Path) -> Result<Vec<Input<'p>>> {
        let parts = match step {
            Step::Link(objects) => return Ok(objects.to_vec()),
            Step::Whole(parts) => parts,
            Step::Object => &[],
        };
        let mut inputs = Vec::new();
        for (number, source) in [main].into_iter().chain(parts.iter().map(PathBuf::as_path)).enumerate() {
            let input = self.place(source, number, language, build);
            inputs.push((source, input.with_context(|| path_text(&self.name_of(source)))?));
        }
        Ok(inputs)
    }

    /// Returns the file to give the tool for a program's `number`th source. That is a copy under `build` if the source
    /// must have another name or encoding, or if the tool writes among its sources.
    fn place(&self, file: &Path, number: usize, language: &Language, build: &Path) -> Result<PathBuf> {
        if let Some(project) = self.project().filter(|_| language.builds_in_a_copy()) {
            let mut top = build.join("copy");
            if self.copies().is_none() {
                top = among_its_neighbours(&project.top, &top).with_context(cannot_write)?;
            }
            copy_project(&project.top, &top).with_context(cannot_write)?;
            return Ok(top.join(file.strip_prefix(&project.top)?));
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

    /// Returns the value of each placeholder. `input` is the file that stands for `main`.
    fn values(&self, main: &Path, input: &Path, language: &Language, build: &Path) -> Result<Values> {
        let mut home = path::absolute(main)?;
        home.pop();
        let mut class = String::new();
        if language.has_classes() {
            class = Source::read(main)?.java_classes(main).main;
            for package in class.rsplit('.').skip(1) {
                if home.ends_with(package) {
                    home.pop();
                }
            }
        }
        let mut classpath = vec![home.clone().into()];
        // Maven and Gradle keep `src/main/resources` beside `src/main/java`.
        classpath.extend(home.ends_with("main/java").then(|| home.with_file_name("resources").into()));
        for jar in self.jars(language) {
            classpath.push(path::absolute(jar)?.into());
        }
        // A runtime gets a little less than the whole stack, since its own frames lie there too.
        let stack_kib = (self.limits.stack_mib.min(1024) << 10) * 7 / 8;
        Ok(Values::from([
            ("{source}", vec![input.into()]),
            ("{home}", vec![home.into()]),
            ("{classpath}", classpath),
            ("{start}", Vec::new()),
            ("{build}", vec![build.into()]),
            ("{class}", vec![class.into()]),
            ("{modules}", vec![OsString::new()]),
            ("{stack}", vec![stack_kib.to_string().into()]),
            ("{memory}", self.limits.memory_mib.iter().map(|mib| mib.to_string().into()).collect()),
        ]))
    }

    /// Returns the project's jars, if the language has a class path. A broken jar is left out, since `javac` would
    /// refuse to compile anything with it.
    pub(super) fn jars(&self, language: &Language) -> Vec<PathBuf> {
        let files = self.project().filter(|_| language.has_classes()).into_iter().flat_map(|project| &project.files);
        files.filter(|file| has_extension(file, &["jar"]) && Archive::open(file, file).is_ok()).cloned().collect()
    }

    /// Returns the words that follow the language's own `build` command.
    fn options(&self, language: &Language, step: Step, inputs: &[Input], build: &Path) -> Result<Vec<OsString>> {
        let mut words = Vec::new();
        if step.links() {
            return Ok(words);
        }
        let includes = self.includes(&Vec::from_iter(inputs.iter().map(|&(source, _)| source)));
        let folders = self.header_folders(&includes, build).with_context(cannot_write)?;
        // The options after the first are for names in angle brackets. They are left out where they are not needed,
        // since GCC then prefers the system's `error.h` to the project's even in quotes.
        let needed = if includes.has_brackets { usize::MAX } else { 1 };
        for option in language.headers.iter().flatten().take(needed) {
            for folder in &folders {
                words.extend([option.into(), plain_path(folder).into()]);
            }
        }
        if matches!(step, Step::Object) {
            words.extend(language.to_object.iter().flatten().map(OsString::from));
        }
        Ok(words)
    }
}

/// A source, and the file that a tool is given for it.
pub type Input<'a> = (&'a Path, PathBuf);

impl Step<'_> {
    fn links(self) -> bool {
        matches!(self, Step::Link(_))
    }
}
