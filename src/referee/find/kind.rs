//! Tells what kind of thing a file is, where the table of languages does not say.

use crate::referee::languages::Languages;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The extensions of files that are usually given to an interpreter.
pub const SCRIPTS: [&str; 11] = ["py", "js", "mjs", "cjs", "rb", "pl", "php", "lua", "java", "jar", "sh"];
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

/// Returns whether a file is code of any kind. No output of tumble's may replace such a file.
pub fn is_code(path: &Path, languages: &Languages) -> bool {
    languages.is_code(path) || has_extension(path, &SCRIPTS) || looks_executable(path)
}

/// Reads enough of a file to hold its `#!` line. A file that cannot be read gives nothing.
pub fn beginning(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    }
    start
}
