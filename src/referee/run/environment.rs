//! Chooses the environment variables of every compiler and program.
//!
//! Of the user's variables, only those that say where tools are installed are passed on. A verdict then does not
//! depend on whose shell it was found in.

#![cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]

use std::env;
use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::sync::LazyLock;

/// The variables by which tools and their version managers find their own files. A `*` stands for any ending.
const TOOLS: [&str; 21] = [
    "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH",
    "DEVELOPER_DIR",
    "SDKROOT",
    "NIX_*",
    "GUIX_*",
    "CONDA_*",
    "ASDF_*",
    "MISE_*",
    "RUSTUP_*",
    "GOROOT",
    "GOENV_*",
    "JAVA_HOME",
    "JENV_*",
    "PYENV_*",
    "VIRTUAL_ENV",
    "NODENV_*",
    "VOLTA_HOME",
    "RBENV_*",
    "NVM_*",
    "DOTNET_ROOT",
];
/// The variables that list the folders in which a compiler looks for headers and libraries.
pub const COMPILERS_PATHS: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];
/// The variables that name the user's own folders. A confined program cannot read those, so it does not get these.
const PERSONAL: [&str; 5] = ["HOME", "XDG_*", "CARGO_HOME", "GOPATH", "GOCACHE"];
/// The files that choose the version of a tool, for their own folder and every folder below it.
pub const VERSION_FILES: [&str; 7] = [
    ".python-version",
    "rust-toolchain.toml",
    "rust-toolchain",
    ".tool-versions",
    ".node-version",
    ".java-version",
    ".go-version",
];
const LOCALE: &str = if cfg!(target_vendor = "apple") { "en_US.UTF-8" } else { "C.UTF-8" };

type Variables = Vec<(OsString, OsString)>;

/// The variables that every program gets.
pub static COMMON: LazyLock<Variables> = LazyLock::new(|| {
    let mut variables = users(&TOOLS);
    variables.push(("LANG".into(), LOCALE.into()));
    for name in COMPILERS_PATHS.into_iter().chain(["PATH"]) {
        match env::join_paths(folders_in(name)) {
            Ok(folders) if !folders.is_empty() => variables.push((name.into(), folders)),
            _ => variables.extend(users(&[name])),
        }
    }
    variables
});

/// The variables that a program also gets if it is not confined.
pub static UNCONFINED: LazyLock<Variables> = LazyLock::new(|| {
    let mut variables = users(&PERSONAL);
    variables.extend(path::absolute(env::temp_dir()).map(|folder| ("TMPDIR".into(), folder.into())));
    variables
});

/// Returns the folders that a variable lists. They are made absolute, since a program may start in another folder.
pub fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter_map(|folder| path::absolute(folder).ok()).collect()
}

/// Returns the [`VERSION_FILES`] that apply in the current folder, which are the nearest of each name.
pub fn users_version_files() -> Vec<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let nearest = |name| here.ancestors().map(|folder| folder.join(name)).find(|file| file.is_file());
    VERSION_FILES.into_iter().filter_map(nearest).collect()
}

fn users(patterns: &[&str]) -> Variables {
    let fits = |name: &str, pattern: &str| match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start) && !name.contains("TOKEN"),
        None => name == pattern,
    };
    let is_wanted = |name: &str| patterns.iter().any(|pattern| fits(name, pattern));
    env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_wanted)).collect()
}
