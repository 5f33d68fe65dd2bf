//! Decides what a confined compiler or program may read. `os/confine.rs` has the kernel enforce it.

use super::environment::{folders_in, COMPILERS_PATHS};
use crate::text::path_text;
use anyhow::{ensure, Result};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{env, fs};

/// Python's `multiprocessing` keeps its locks in this folder, so every program may make files in it.
pub const SHARED_MEMORY: &str = "/dev/shm";

/// The parts of the system that every program may read. Most of `/proc` is left out, because it shows every command
/// line, and tumble's own has the seed in it.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /opt /snap /nix/store /gnu/store /home/linuxbrew/.linuxbrew
    /dev/random /dev/urandom /dev/zero /sys/devices/system /sys/fs/cgroup /sys/kernel/mm
    /proc/cgroups /proc/cpuinfo /proc/loadavg /proc/meminfo /proc/stat /proc/sys/vm
    /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/pki/tls/openssl.d";
/// An entry of `/etc` may be read if its name starts with one of these. The rest of `/etc` may hold passwords.
const IN_ETC: &str = "alternatives clang crypto-policies group java jvm ld. localtime mime.types mono nsswitch.conf
    os-release passwd perl php pypy python timezone";
/// The parts that any tool's installation may have. The table of languages names more for some tools.
const USUAL_PARTS: [&str; 5] = ["bin", "include", "lib", "lib64", "libexec"];
/// The folders in which managers of versions keep tools, inside the user's home. Each is opened only if a tool that
/// the table of languages uses is in it.
const MANAGERS_IN_HOME: &str = ".asdf .goenv .jenv .local/share/mise .nodenv .pyenv .rbenv .volta";
/// The variables that name more such folders.
const MANAGERS_BY_VARIABLE: &str = "ASDF_DATA_DIR CONDA_PREFIX DOTNET_ROOT GOENV_ROOT JAVA_HOME JENV_ROOT
    MISE_DATA_DIR NODENV_ROOT PYENV_ROOT RBENV_ROOT VOLTA_HOME";
/// The variables that name folders which tools use from elsewhere. These folders are always opened.
const LIBRARIES_BY_VARIABLE: [&str; 3] = ["GOROOT", "LD_LIBRARY_PATH", "RUSTUP_HOME"];

/// What all confined runs have in common.
#[derive(Clone)]
pub struct Sandbox {
    /// The files and folders that every run may read.
    pub readable: Vec<PathBuf>,
    /// The paths that may never be opened whole.
    private: BTreeSet<PathBuf>,
    /// The links in each run's home, as pairs of a name and a target. They let tools find their usual folders.
    pub home_links: Vec<(PathBuf, PathBuf)>,
    /// The home that each `prepare` command of the table of languages has filled, by the command's text.
    pub prepared_homes: Arc<Mutex<HashMap<String, PathBuf>>>,
}

/// A compiler or an interpreter that the table of languages uses.
pub struct Tool {
    /// The tool's file, as it was found on the PATH. It may be a link.
    pub path: PathBuf,
    /// What its installation holds beside the usual parts, such as Go's `src`.
    pub parts: Vec<String>,
}

impl Sandbox {
    /// Opens the system, the `tools` and the `allowed` paths. The `private` paths stay closed even if they lie inside
    /// one of those, and so do the user's home, current folder and temporary folder.
    pub fn new(mut private: Vec<PathBuf>, mut allowed: Vec<PathBuf>, tools: &[Tool]) -> Result<Sandbox> {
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
        allowed.extend(COMPILERS_PATHS.into_iter().flat_map(folders_in));
        let allowed = real(allowed);
        for path in &allowed {
            let name = path_text(path);
            ensure!(
                !private.contains(path),
                "programs in the sandbox may not read all of {name}; allow only the files or folders in it that they need"
            );
        }

        let home_links = home_links(&home, &cargo_home, tools);
        let mut wanted = system();
        wanted.extend(home_links.iter().map(|(_, target)| target.clone()));
        wanted.extend(LIBRARIES_BY_VARIABLE.into_iter().flat_map(folders_in));
        wanted
            .extend(MANAGERS_BY_VARIABLE.split_whitespace().flat_map(folders_in).filter(|it| holds_a_tool(it, tools)));
        wanted.extend(tools.iter().flat_map(|tool| tool.files(&private)));
        wanted.extend(allowed);

        let mut readable = Vec::new();
        // The paths are sorted, so a folder is allowed before anything inside it comes up.
        for path in real(wanted) {
            allow(path, &private, &mut readable);
        }
        Ok(Sandbox { readable, private, home_links, prepared_homes: Arc::default() })
    }

    /// Returns whether `--allow-read` would accept a path, which must have no links in it.
    pub fn may_allow(&self, path: &Path) -> bool {
        !self.private.contains(path)
    }

    /// Returns the same sandbox with one more folder open.
    pub fn also_reading(&self, folder: &Path) -> Sandbox {
        let mut wider = self.clone();
        wider.readable.push(folder.into());
        wider
    }
}

impl Tool {
    /// Returns the folder that the tool is installed in, which is the parent of the `bin` that really holds it.
    pub fn installation(&self) -> Option<PathBuf> {
        parent_of_bin(&fs::canonicalize(&self.path).ok()?)
    }

    /// Returns the tool itself, and the parts of its installation.
    ///
    /// A folder such as `~/bin` holds links and scripts that belong to no installation, so what lies beside it is not
    /// opened. The exception is Python's virtual environment, whose link finds its packages beside it.
    fn files(&self, private: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let mut files = vec![self.path.clone()];
        if let Some(environment) = parent_of_bin(&self.path).filter(|it| it.join("pyvenv.cfg").exists()) {
            files.extend(["lib", "lib64", "pyvenv.cfg"].map(|part| environment.join(part)));
        }
        let is_a_binary = !is_a_script(&self.path);
        if let Some(installation) = self.installation().filter(|it| is_a_binary && !private.contains(it)) {
            let parts = USUAL_PARTS.into_iter().chain(self.parts.iter().map(String::as_str));
            files.extend(parts.map(|part| installation.join(part)));
        }
        files
    }
}

fn parent_of_bin(tool: &Path) -> Option<PathBuf> {
    Some(tool.parent().filter(|folder| folder.ends_with("bin"))?.parent()?.into())
}

fn is_a_script(tool: &Path) -> bool {
    let mut start = [0; 2];
    fs::File::open(tool).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut start)).is_ok()
        && start == *b"#!"
}

fn holds_a_tool(folder: &Path, tools: &[Tool]) -> bool {
    let Ok(folder) = fs::canonicalize(folder) else { return false };
    let places = tools.iter().flat_map(|tool| [tool.path.clone(), tool.path.with_file_name("")]);
    real(places).iter().any(|place| place.starts_with(&folder))
}

/// Lists the folders that tools look for in a home, each with its name there.
fn home_links(home: &Path, cargo_home: &Path, tools: &[Tool]) -> Vec<(PathBuf, PathBuf)> {
    let mut targets = vec![home.join(".rustup")];
    targets
        .extend(MANAGERS_IN_HOME.split_whitespace().map(|name| home.join(name)).filter(|it| holds_a_tool(it, tools)));
    // `pip install --user` puts packages in folders such as `~/.local/lib/python3.12`.
    targets.extend(entries(&home.join(".local/lib")).filter(|entry| has_name_starting(entry, "python pypy")));

    let mut links = vec![(PathBuf::from(".cargo/registry"), cargo_home.join("registry"))];
    links.extend(targets.into_iter().filter_map(|target| Some((target.strip_prefix(home).ok()?.into(), target))));
    links.retain(|(_, target)| target.exists());
    links
}

/// Adds a path to `readable`. The kernel can only allow a folder whole, so a folder that holds something private is
/// allowed entry by entry.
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
    let mut paths: Vec<PathBuf> = SYSTEM.split_whitespace().map(PathBuf::from).collect();
    paths.extend(entries(Path::new("/etc")).filter(|entry| has_name_starting(entry, IN_ETC)));
    paths
}

/// Returns whether the last part of a path starts with one of the words of `starts`.
fn has_name_starting(path: &Path, starts: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    starts.split_whitespace().any(|start| name.starts_with(start))
}

/// Follows the links in each path, and drops the paths that do not exist.
fn real(paths: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The paths that one confined run may use.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(unix), allow(dead_code, reason = "only Unix runs programs"))]
pub struct Confinement {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
}
