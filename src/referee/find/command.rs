//! Catches the slips that people make in naming a program, and says what to type instead.

use super::kind::{beginning, has_extension, looks_executable, SCRIPTS};
use crate::referee::languages::Languages;
use crate::referee::run::obstacle::Obstacle;
use crate::referee::run::os::is_executable;
use crate::referee::run::program::Command;
use crate::text::typed_word;
use anyhow::{bail, ensure, Result};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};

/// The names of interpreters. A version may follow the name, as in `python3.12`.
const INTERPRETERS: [&str; 10] = ["python", "pypy", "node", "ruby", "perl", "php", "lua", "java", "bash", "sh"];
/// These flags take no value, so the word after one of them is still the script.
const PLAIN_FLAGS: [&str; 4] = ["-u", "-O", "-B", "-jar"];

/// Refuses a command that cannot work.
pub fn check(command: &Command, languages: &Languages) -> Result<()> {
    let check_all = || {
        check_file(&find(command, languages)?, languages)?;
        check_script(command)
    };
    check_all().map_err(|error| {
        let Obstacle { cause, remedy } = error.into();
        Obstacle { cause: format!("cannot start {}: {cause}", command.line()), remedy }.into()
    })
}

fn find(command: &Command, languages: &Languages) -> Result<PathBuf> {
    let path = Path::new(&command.path);
    let typed = typed_word(path);
    if !is_bare(path) {
        ensure!(path.exists(), quoted_whole(command).unwrap_or_else(|| "there is no such file".into()));
        return Ok(path.to_path_buf());
    }
    if let Ok(found) = which::which(path) {
        return Ok(found);
    }
    let is_option = command.path.as_encoded_bytes().starts_with(b"-");
    ensure!(!is_option, "{typed} is an option, and only the command goes after --. Type {typed} before the --");
    ensure!(path.exists(), quoted_whole(command).unwrap_or_else(|| format!("there is no {typed} on the PATH")));
    ensure!(!path.is_dir() && languages.of(path).is_none(), without_dashes(path));
    bail!("it is not on the PATH. For the file here, type ./{typed}")
}

/// Returns every file that a command's arguments name, also inside an option or a shell's script.
pub fn files_among(arguments: &[OsString]) -> Vec<PathBuf> {
    let mut paths: Vec<_> = arguments.iter().map(PathBuf::from).collect();
    for word in arguments.iter().filter_map(|text| shlex::split(text.to_str()?)).flatten() {
        paths.extend(word.split(['=', ';', '<', '|', '&']).map(PathBuf::from));
    }
    paths.retain(|path| path.is_file());
    paths
}

/// Returns a warning for a command that can work, but that probably does not do what was meant.
pub fn doubt(command: &Command) -> Option<String> {
    let path = Path::new(&command.path);
    let typed = typed_word(path);
    let is_sibling = |word| Path::new(word).parent() == path.parent() && looks_executable(Path::new(word));
    if !command.arguments.is_empty() && !is_bare(path) && command.arguments.iter().all(is_sibling) {
        return Some(format!(
            "only {typed} is judged, and the other files are its arguments. To judge each of them, leave out the --"
        ));
    }
    if !is_bare(path) || !looks_executable(path) {
        return None;
    }
    let found = which::which(path).ok()?;
    if same_file::is_same_file(&found, path).ok()? {
        return None;
    }
    Some(format!("{typed} is {}. For the file here, type ./{typed}", typed_word(found)))
}

fn is_bare(path: &Path) -> bool {
    path.file_name() == Some(path.as_os_str())
}

fn without_dashes(path: &Path) -> String {
    let kind = if path.is_dir() { "folder" } else { "source file" };
    format!("it is a {kind}, not a command. Type {} with no -- before it", typed_word(path))
}

/// Returns advice for a command that was put in quotes whole, and so became one word.
fn quoted_whole(command: &Command) -> Option<String> {
    let whole = command.path.to_str()?;
    let words = shlex::split(whole).filter(|words| words.len() > 1)?;
    which::which(&words[0]).ok()?;
    if whole.contains(['|', '<', '>', ';', '&']) {
        return Some(format!("no shell reads the command. Type -- sh -c {}", typed_word(whole)));
    }
    Some(format!("the quotes make the command one word. Type -- {whole}"))
}

fn check_file(path: &Path, languages: &Languages) -> Result<()> {
    ensure!(path.is_file() || path.is_dir(), "it is not a regular file");
    let typed = typed_word(path);
    let start = beginning(path);
    let first_line = start.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next());
    if path.is_dir() || (languages.of(path).is_some() && first_line.is_none()) {
        bail!(without_dashes(path));
    }
    let is_text = File::open(path).is_ok() && !start.contains(&0);
    if is_text && first_line.is_none() {
        ensure!(!start.starts_with(b"\xef\xbb\xbf#!"), "a byte-order mark stands before its #!. Save it without one");
        let cause = "it is text, with no #! line, and not in a language that tumble builds";
        bail!(Obstacle::new(
            cause,
            "Type the command that runs it after --, or add its language: see `tumble languages`"
        ));
    }
    ensure!(
        is_executable(path) || looks_executable(path),
        "it is neither a program nor a zip. If it is another kind of archive, unpack it and name the folder"
    );
    ensure!(is_executable(path), "it is not executable. Type chmod +x {typed}");
    let line = String::from_utf8_lossy(first_line.unwrap_or_default());
    let words: Vec<_> = line.split([' ', '\t']).filter(|word| !word.is_empty()).collect();
    let interpreter = match words[..] {
        [env, name] if env.ends_with("/env") && !name.starts_with('-') => name,
        [name, ..] if name.starts_with('/') => name,
        _ => return Ok(()),
    };
    ensure!(
        !interpreter.ends_with('\r'),
        Obstacle::new(
            "its #! line ends in CRLF, as on Windows",
            format!("Convert it with dos2unix {typed}, or type -- {} {typed}", typed_word(interpreter.trim_end()))
        )
    );
    ensure!(which::which(interpreter).is_ok(), "its #! line asks for {interpreter}, which is not installed");
    Ok(())
}

/// Refuses an interpreter's command whose script does not exist, which would otherwise look like a crash.
fn check_script(command: &Command) -> Result<()> {
    let name = Path::new(&command.path).file_name().and_then(OsStr::to_str).unwrap_or_default();
    let is_interpreter = |start: &&str| {
        name.strip_prefix(start).is_some_and(|version| version.bytes().all(|byte| b"0123456789.".contains(&byte)))
    };
    if !INTERPRETERS.iter().any(is_interpreter) {
        return Ok(());
    }
    let script = command.arguments.iter().find(|word| !PLAIN_FLAGS.iter().any(|flag| word == flag));
    let Some(script) = script.map(Path::new) else { return Ok(()) };
    let is_script = has_extension(script, &SCRIPTS);
    ensure!(
        !is_script || script.exists() || which::which(script).is_ok() || script.to_string_lossy().starts_with('-'),
        "there is no file {}. Type the script's path from the current folder",
        typed_word(script)
    );
    Ok(())
}
