//! What a student's compiler and program may read. `os/confine.rs` has the kernel enforce it.

use super::environment::{folders_in, COMPILERS_PATHS};
use crate::text::path_text;
use anyhow::{ensure, Result};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub const USUAL_MEMORY_MIB: u64 = 1024;
pub const LARGEST_FILE_MIB: u64 = 256;
/// Python's `multiprocessing` keeps its locks here, so every program may make files in it.
pub const SHARED_MEMORY: &str = "/dev/shm";

/// Of `/proc` only a little, since it shows every command line, and ours has the seed in it.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /opt /snap /nix/store /gnu/store /home/linuxbrew/.linuxbrew
    /dev/random /dev/urandom /dev/zero /sys/devices/system /sys/fs/cgroup /sys/kernel/mm
    /proc/cgroups /proc/cpuinfo /proc/loadavg /proc/meminfo /proc/stat /proc/sys/vm
    /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/pki/tls/openssl.d";
/// The starts of names in `/etc`. The rest of it may hold passwords.
const IN_ETC: &str = "alternatives clang crypto-policies group java jvm ld. localtime mime.types mono nsswitch.conf
    os-release passwd perl php pypy python timezone";
/// Beside a folder of tools that is called `bin`. The folder that holds them may be a home, or have tokens in it.
const BESIDE_BIN: &str = "conf include lib lib64 libexec pyvenv.cfg release";
/// In the coach's home. A run's own home has a link to each, so that tools find them in their usual places.
const IN_HOME: &str = ".asdf .goenv .jenv .local/lib .local/share/mise .nodenv .pyenv .rbenv .rustup .volta";
/// Variables that name where tools are installed.
const NAMED_BY: &str = "ASDF_DATA_DIR CONDA_PREFIX DOTNET_ROOT GOENV_ROOT GOROOT JAVA_HOME JENV_ROOT LD_LIBRARY_PATH
    MISE_DATA_DIR NODENV_ROOT PYENV_ROOT RBENV_ROOT RUSTUP_HOME VOLTA_HOME";

pub struct Sandbox {
    /// What every run may read, with all that is in it.
    pub readable: Vec<PathBuf>,
    /// The links in each run's home: a name there, and where it leads.
    pub home_links: Vec<(PathBuf, PathBuf)>,
}

impl Sandbox {
    /// `private` is the coach's, and stays closed even if it lies among the tools. `needed` was named as a tool's.
    pub fn new(mut private: Vec<PathBuf>, mut needed: Vec<PathBuf>) -> Result<Sandbox> {
        let home = env::home_dir().unwrap_or_default();
        let cargo_home = env::var_os("CARGO_HOME").map_or(home.join(".cargo"), PathBuf::from);
        private.extend([home.clone(), cargo_home.clone(), env::current_dir()?, env::temp_dir()]);
        let private = real(private);
        for path in &private {
            let name = path_text(path);
            ensure!(
                !path.starts_with(SHARED_MEMORY),
                "{name} is open to every program; move it out of {SHARED_MEMORY}"
            );
        }
        needed.extend(COMPILERS_PATHS.into_iter().flat_map(folders_in));
        let needed = real(needed);
        for path in &needed {
            let name = path_text(path);
            ensure!(
                !private.contains(path),
                "students may not read {name}; move the tools in it to a folder of their own"
            );
        }

        let mut home_links = vec![(PathBuf::from(".cargo/registry"), cargo_home.join("registry"))];
        home_links.extend(IN_HOME.split_whitespace().map(|name| (name.into(), home.join(name))));
        home_links.retain(|(_, target)| target.exists());
        let mut wanted = real(system().into_iter().chain(tools()));
        wanted.extend(real(home_links.iter().map(|(_, target)| target.clone())));
        wanted.extend(needed);

        let mut readable = Vec::new();
        // A folder comes before what is in it.
        for path in wanted {
            allow(path, &private, &mut readable);
        }
        Ok(Sandbox { readable, home_links })
    }
}

/// The kernel can only allow a folder whole, so one that holds something private is allowed entry by entry.
fn allow(path: PathBuf, private: &BTreeSet<PathBuf>, readable: &mut Vec<PathBuf>) {
    if private.contains(&path) || readable.iter().any(|folder| path.starts_with(folder)) {
        return;
    }
    if !private.iter().any(|closed| closed.starts_with(&path)) {
        return readable.push(path);
    }
    for entry in entries(&path).filter(|entry| !entry.is_symlink()) {
        allow(entry, private, readable);
    }
}

fn system() -> Vec<PathBuf> {
    let is_harmless = |entry: &PathBuf| {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        IN_ETC.split_whitespace().any(|start| name.starts_with(start))
    };
    let mut paths: Vec<PathBuf> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
    paths.extend(entries(Path::new("/etc")).filter(is_harmless));
    paths
}

/// What is on the PATH, what links there lead to, and what lies beside both.
fn tools() -> Vec<PathBuf> {
    let on_path = folders_in("PATH");
    let linked = real(on_path.iter().flat_map(|folder| entries(folder)).filter(|tool| tool.is_symlink()));
    let mut bins: BTreeSet<&Path> = on_path.iter().map(PathBuf::as_path).collect();
    bins.extend(linked.iter().filter_map(|tool| tool.parent()));
    bins.retain(|folder| folder.ends_with("bin"));

    let mut paths: Vec<PathBuf> = NAMED_BY.split_whitespace().flat_map(folders_in).collect();
    for bin in bins {
        paths.push(bin.to_path_buf());
        paths.extend(BESIDE_BIN.split_whitespace().map(|name| bin.with_file_name(name)));
    }
    paths.extend(linked.into_iter().filter(|tool| tool.is_file()));
    paths.extend(on_path);
    paths
}

/// Those that exist, with their links followed.
fn real(paths: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// All that one run may reach.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]
pub struct Confinement {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
}
