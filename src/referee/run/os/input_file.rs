//! Gives a program its input as a real file, which it can map into memory or seek in.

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

    /// Returns whether the program has read the file. An ordinary read moves the position that we share with it.
    /// Mapping the file or opening `/dev/stdin` does not, but changes the time of last access.
    pub fn was_read(&self) -> bool {
        let accessed = self.0.metadata().and_then(|file| file.accessed());
        (&self.0).stream_position().ok() != Some(0) || accessed.ok() != Some(SystemTime::UNIX_EPOCH)
    }
}

/// Makes a file in memory. It needs no room on the disk, and is in no folder, so even a confined program can open it
/// again as `/dev/stdin`.
#[cfg(target_os = "linux")]
fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}
