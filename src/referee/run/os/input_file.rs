//! A program's input as a real file, which it may map or seek in.

use std::fs::{File, FileTimes};
use std::io::{self, Seek, Write};
use std::process::Stdio;
use std::time::SystemTime;

pub struct InputFile(File);

impl InputFile {
    pub fn new(input: &[u8]) -> io::Result<InputFile> {
        let mut file = nameless_file()?;
        file.write_all(input)?;
        file.rewind()?;
        file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH))?;
        Ok(InputFile(file))
    }

    pub fn stdin(&self) -> io::Result<Stdio> {
        Ok(self.0.try_clone()?.into())
    }

    /// A program that maps it, or opens `/dev/stdin`, moves no position of ours. That shows in its time of access.
    pub fn was_read(&self) -> bool {
        let accessed = self.0.metadata().and_then(|file| file.accessed());
        (&self.0).stream_position().ok() != Some(0) || accessed.ok() != Some(SystemTime::UNIX_EPOCH)
    }
}

/// It is in no folder, so a confined program may open it again, and it needs no room on the disk.
#[cfg(target_os = "linux")]
fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}
