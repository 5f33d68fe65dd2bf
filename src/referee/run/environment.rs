//! The environment of every compiler and program. The caller's shell says only where tools are installed.

use std::env;
use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::sync::LazyLock;

/// What tools, and the managers of their versions, find themselves by. A `*` stands for any ending.
const KEPT: [&str; 26] = [
    "HOME",
    "XDG_*",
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
    "CARGO_HOME",
    "GOROOT",
    "GOPATH",
    "GOCACHE",
    "GOENV_*",
    "JAVA_HOME",
    "JENV_*",
    "PYENV_*",
    "VIRTUAL_ENV",
    "NVM_*",
    "NODENV_*",
    "VOLTA_HOME",
    "RBENV_*",
    "DOTNET_ROOT",
];
const LOCALE: &str = if cfg!(target_vendor = "apple") { "en_US.UTF-8" } else { "C.UTF-8" };

pub static ENVIRONMENT: LazyLock<Vec<(OsString, OsString)>> = LazyLock::new(|| {
    let mut settings: Vec<_> = env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_kept)).collect();
    settings.push(("LANG".into(), LOCALE.into()));
    // A program may start in another folder than ours, where a relative path would lead elsewhere.
    settings.push(("TMPDIR".into(), absolute(env::temp_dir()).into()));
    if let Some(path) = env::var_os("PATH") {
        let anchored = env::join_paths(env::split_paths(&path).map(absolute));
        settings.push(("PATH".into(), anchored.unwrap_or(path)));
    }
    settings
});

fn is_kept(name: &str) -> bool {
    KEPT.iter().any(|&kept| match kept.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == kept,
    })
}

/// An empty path is the current folder, as it is on the PATH.
fn absolute(folder: PathBuf) -> PathBuf {
    path::absolute(PathBuf::from(".").join(&folder)).unwrap_or(folder)
}
