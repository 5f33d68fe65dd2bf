//! Wraps the Unix calls for signals, clocks, permissions, disks and standard streams.

use rustix::time::{clock_gettime, ClockId};
use signal_hook::consts::{SIGHUP, SIGQUIT};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

pub use std::os::unix::fs::symlink;

/// Returns the signals besides SIGINT and SIGTERM that should interrupt tumble. Under `nohup`, SIGHUP is not one.
pub fn other_interrupts() -> &'static [i32] {
    #[cfg(target_os = "linux")]
    if let Ok(status) = procfs::process::Process::myself().and_then(|us| us.status()) {
        if is_in_mask(SIGHUP, status.sigign) {
            return &[SIGQUIT];
        }
    }
    &[SIGHUP, SIGQUIT]
}

/// Returns whether a signal is in one of the bit masks that `/proc` shows.
#[cfg(target_os = "linux")]
pub(super) fn is_in_mask(signal: i32, mask: u64) -> bool {
    mask & (1 << (signal - 1)) != 0
}

/// Gives a file or a folder of ours the permissions `rwx------`.
pub fn allow_all_to_owner(file: &Path) -> io::Result<()> {
    std::fs::set_permissions(file, PermissionsExt::from_mode(0o700))
}

/// Returns whether a file has other hard links.
pub fn has_other_names(file: &std::fs::Metadata) -> bool {
    file.nlink() > 1
}

/// Returns the processor time that this thread has used.
pub fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// Returns standard input, read one byte at a time, so that whatever is not needed is left for the next reader.
pub fn sparing_stdin() -> io::Result<impl BufRead> {
    Ok(BufReader::with_capacity(1, File::from(io::stdin().as_fd().try_clone_to_owned()?)))
}

/// Lets every signal through to this thread and those that it starts, whatever mask was inherited.
#[allow(unsafe_code)]
pub fn unblock_signals() {
    // SAFETY: the set is plain bits, and is filled in before it is read.
    unsafe {
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::pthread_sigmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// Returns whether the terminal on stdout has been closed.
pub fn has_hung_up() -> bool {
    rustix::termios::tcgetattr(io::stdout()).is_err_and(|error| error != rustix::io::Errno::INTR)
}

/// Returns the room that is left on a folder's disk.
pub fn free_mib(folder: &Path) -> Option<u64> {
    // Some virtual disks give no size at all.
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize) >> 20)
}

/// Returns whether a folder's disk is mounted with `noexec`.
#[cfg(target_os = "linux")]
pub(super) fn forbids_running(folder: &Path) -> bool {
    rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn forbids_running(_: &Path) -> bool {
    false
}

/// Returns the largest stack that a program can be given, if the system has a limit.
pub fn largest_stack_mib() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Stack).maximum.map(|bytes| bytes >> 20)
}

/// Returns whether a file has permission to be run. Its disk may still forbid running it.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.mode() & 0o111 != 0)
}
