//! Tells what kind of thing a file is, where the table of languages does not say.

use crate::referee::languages::Languages;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The extensions of files that are usually given to an interpreter.
pub const SCRIPTS: [&str; 11] = ["py", "js", "mjs", "cjs", "rb", "pl", "php", "lua", "java", "jar", "sh"];
/// The extensions of files that C and C++ sources include.
const HEADERS: [&str; 6] = ["h", "hpp", "hh", "hxx", "tpp", "inc"];
/// Files with these extensions begin as executables do, but cannot be run.
const LIBRARIES: [&str; 4] = ["o", "so", "dylib", "class"];
/// The first bytes of the binaries that run on this system. A binary from another system is not a program here.
const BINARY_MAGIC: &[&[u8]] =
    if cfg!(target_vendor = "apple") { &[b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"] } else { &[b"\x7fELF"] };

pub fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Returns whether a file is a binary or begins with `#!`, whatever its permissions say.
pub fn looks_executable(path: &Path) -> bool {
    is_a_binary(path) || beginning(path).starts_with(b"#!")
}

/// Returns whether a file is a compiled program for this system.
pub fn is_a_binary(path: &Path) -> bool {
    let start = beginning(path);
    !has_extension(path, &LIBRARIES) && BINARY_MAGIC.iter().any(|magic| start.starts_with(magic))
}

/// Returns whether a file is a source, a script, a build file or an executable, and so may make a program here.
pub fn can_be_built_or_run(path: &Path, languages: &Languages) -> bool {
    languages.of(path).is_some() || looks_executable(path)
}

/// Returns whether a file may be somebody's code, even if tumble makes no program of it. No output may replace it.
pub fn may_be_code(path: &Path, languages: &Languages) -> bool {
    can_be_built_or_run(path, languages) || has_extension(path, &SCRIPTS) || has_extension(path, &HEADERS)
}

/// Reads enough of a file to hold its `#!` line. A file that cannot be read gives nothing.
pub fn beginning(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    }
    start
}
