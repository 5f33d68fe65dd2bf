//! What kind of thing a file is, where the table of languages does not say.

use crate::referee::languages::Languages;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub const SCRIPTS: [&str; 11] = ["py", "js", "mjs", "cjs", "rb", "pl", "php", "lua", "java", "jar", "sh"];
const LIBRARIES: [&str; 4] = ["o", "so", "dylib", "class"];
const ARCHIVES: [&str; 5] = ["zip", "7z", "rar", "tar", "tgz"];
/// Notebooks, and programs in languages that the built-in table lacks.
const OTHER_CODE: [&str; 17] = [
    "ipynb", "cs", "dart", "hs", "jar", "jl", "kt", "lua", "ml", "pas", "php", "r", "rb", "scala", "swift", "ts", "zig",
];
/// How the executables that run on this system begin. One from another is a leftover beside its source.
const MAGIC: &[&[u8]] = if cfg!(target_vendor = "apple") {
    &[b"#!", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"]
} else {
    &[b"#!", b"\x7fELF"]
};

pub fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Whether a file begins as a program does, whatever its permissions say.
pub fn looks_executable(path: &Path) -> bool {
    let start = beginning(path);
    !has_extension(path, &LIBRARIES) && MAGIC.iter().any(|magic| start.starts_with(magic))
}

/// Whether a file is code, or looks like a program.
pub fn is_a_program(path: &Path, languages: &Languages) -> bool {
    languages.is_code(path) || has_extension(path, &SCRIPTS) || looks_executable(path)
}

/// `work.tar.gz` is one, and `weights.json.gz` is not.
pub fn is_archive(path: &Path) -> bool {
    path.is_file() && (has_extension(path, &ARCHIVES) || has_extension(&path.with_extension(""), &["tar"]))
}

/// Whether there may be a solution in a file that tumble cannot run.
pub fn holds_untried_code(path: &Path, languages: &Languages) -> bool {
    is_archive(path) || (has_extension(path, &OTHER_CODE) && languages.of(path).is_none() && !looks_executable(path))
}

/// As much as a `#!` line needs.
pub fn beginning(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    }
    start
}
