//! The options that say whether programs in copies are confined, and what they may read.

use crate::cli::files::note;
use crate::referee::languages::Languages;
use crate::referee::run::os::gaps_in_confinement;
use crate::referee::run::sandbox::Sandbox;
use crate::text::typed_word;
use anyhow::{Context, Result};
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

/// The error on a system that has no sandbox.
#[derive(Debug)]
pub struct NoSandbox;

impl fmt::Display for NoSandbox {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            "this system cannot confine programs: that needs Linux 5.13 or later with Landlock turned on, on a 64-bit \
            x86, Arm or RISC-V processor. To run them with all your rights, add --no-sandbox",
        )
    }
}

impl std::error::Error for NoSandbox {}

#[derive(clap::Args, Clone, Default)]
pub struct SandboxOptions {
    /// Let programs in the sandbox read this too, such as the folder that a compiler is installed in. They must reach it
    /// by its absolute path; may be repeated
    #[arg(long, value_name = "PATH", conflicts_with = "no_sandbox")]
    allow_read: Vec<PathBuf>,
    /// Use no sandbox. Programs still run in a copy of their folder and under the limits, but with all your rights
    #[arg(long)]
    no_sandbox: bool,
}

impl SandboxOptions {
    /// Returns these options as they would be typed again, each with a space after it.
    pub fn typed(&self) -> String {
        if self.no_sandbox {
            return "--no-sandbox ".into();
        }
        self.allow_read.iter().map(|path| format!("--allow-read={} ", typed_word(path))).collect()
    }

    /// Sets up a sandbox in which no program can read the `private` paths. Returns `None` under `--no-sandbox`.
    pub fn sandbox(&self, private: Vec<PathBuf>, languages: &Languages) -> Result<Option<Arc<Sandbox>>> {
        if self.no_sandbox {
            return Ok(None);
        }
        let gaps = gaps_in_confinement().ok_or(NoSandbox)?;
        if !gaps.is_empty() {
            note(format_args!("warning: this kernel gives only part of the sandbox: {}.\n", gaps.join("; ")));
        }
        let mut allowed = languages.named_paths();
        for path in &self.allow_read {
            allowed.push(path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?);
        }
        Ok(Some(Arc::new(Sandbox::new(private, allowed, &languages.tools())?)))
    }
}
