//! Notices when a script is edited while it is being judged.

use crate::text::path_text;
use anyhow::{ensure, Result};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The size and the date that a file had when judging began.
pub struct Stamp {
    path: PathBuf,
    version: Option<(u64, SystemTime)>,
}

impl Stamp {
    pub fn of(path: &Path) -> Stamp {
        Stamp { path: path.to_path_buf(), version: version_of(path) }
    }

    pub fn check(&self) -> Result<()> {
        ensure!(
            version_of(&self.path) == self.version,
            "{} was changed while it was being judged, so the results would mix two versions. Judge it again",
            path_text(&self.path)
        );
        Ok(())
    }
}

fn version_of(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}
