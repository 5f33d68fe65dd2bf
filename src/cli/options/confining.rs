//! Whether `grade` confines students' programs, and what they may read.

use crate::cli::files::note;
use crate::referee::languages::Languages;
use crate::referee::run::os::gaps_in_confinement;
use crate::referee::run::program::Limits;
use crate::referee::run::sandbox::{Sandbox, USUAL_MEMORY_MIB};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct SandboxOptions {
    /// Let students' programs read this too, as when a tool is installed there; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "no_sandbox")]
    allow_read: Vec<PathBuf>,
    /// Run students' programs with all your rights, and with no limit on memory or files
    #[arg(long)]
    no_sandbox: bool,
}

impl SandboxOptions {
    /// No program may read what is `private`.
    pub fn sandbox(&self, private: Vec<PathBuf>, languages: &Languages) -> Result<Option<Arc<Sandbox>>> {
        if self.no_sandbox {
            return Ok(None);
        }
        let gaps = gaps_in_confinement().context(
            "this system cannot confine students' programs: that needs Linux 5.13 or later, with Landlock turned on. \
            To run them with all your rights, add --no-sandbox",
        )?;
        if !gaps.is_empty() {
            note(format_args!("warning: this kernel gives only part of the sandbox: {}.\n", gaps.join("; ")));
        }
        let mut needed = languages.named_paths();
        for path in &self.allow_read {
            needed.push(path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?);
        }
        Ok(Some(Arc::new(Sandbox::new(private, needed)?)))
    }

    pub fn limits(&self, usual: Limits) -> Limits {
        Limits { memory_mib: (!self.no_sandbox).then_some(USUAL_MEMORY_MIB), ..usual }
    }
}
