//! Finds out for certain that a program is waiting for input, from the system call that each of its threads is in.
//!
//! A call that is not understood here is taken to be useful work, and the program then has its whole time limit.

use super::unix::is_in_mask;
use procfs::process::{FDTarget, MMPermissions, Process, Task};
use std::fs;

/// The id of every thread, with the number of times that it has been scheduled. If two snapshots are equal, no thread
/// ran between them.
#[derive(PartialEq, Eq)]
pub struct Snapshot(Vec<(i32, u64)>);

#[derive(PartialEq, Eq)]
enum Wait {
    ForInput,
    /// The thread waits for a lock or a child, which only another part of the same program can release.
    ForOwnProgram,
}

/// Takes a snapshot of the processes' threads, if one of them waits for input and nothing else could wake any.
pub fn snapshot(processes: impl Iterator<Item = i32>) -> Option<Snapshot> {
    let mut threads = Vec::new();
    let mut wants_input = false;
    for id in processes {
        let process = Process::new(id).ok()?;
        if fs::read(format!("/proc/{id}/timers")).is_ok_and(|timers| !timers.is_empty()) {
            return None;
        }
        for thread in process.tasks().ok()? {
            let thread = thread.ok()?;
            let status = thread.status().ok()?;
            // `/proc` does not show a pending `alarm`, so a handler for its signal is taken as the sign of one.
            let awaits_alarm = is_in_mask(libc::SIGALRM, status.sigcgt);
            if awaits_alarm || !status.state.starts_with('S') {
                return None;
            }
            wants_input |= wait_of(&process, &thread)? == Wait::ForInput;
            threads.push((thread.tid, status.voluntary_ctxt_switches? + status.nonvoluntary_ctxt_switches?));
        }
    }
    threads.sort_unstable();
    wants_input.then_some(Snapshot(threads))
}

/// Returns what a thread waits for, or `None` if the wait could end by a time-out or through another program.
fn wait_of(process: &Process, thread: &Task) -> Option<Wait> {
    let call = fs::read_to_string(format!("/proc/{}/task/{}/syscall", thread.pid, thread.tid)).ok()?;
    let mut words = call.split_whitespace();
    let number: libc::c_long = words.next()?.parse().ok()?;
    let arguments: Option<Vec<_>> = words.map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
    match (number, &arguments?[..]) {
        (libc::SYS_read | libc::SYS_readv, [0, ..]) => {
            matches!(process.fd_from_fd(0).ok()?.target, FDTarget::Pipe(_)).then_some(Wait::ForInput)
        }
        // The fourth argument of a futex call is its time-out, and 0 means that it has none.
        (libc::SYS_futex, &[address, _, _, 0, ..]) if is_private(process, address) => Some(Wait::ForOwnProgram),
        (libc::SYS_wait4 | libc::SYS_waitid, _) => Some(Wait::ForOwnProgram),
        _ => None,
    }
}

/// Returns whether a futex lies in memory that no other process can reach. The call's own `PRIVATE` flag cannot be
/// used, since joining a thread does not set it.
fn is_private(process: &Process, address: u64) -> bool {
    let Ok(maps) = process.maps() else { return false };
    let map = maps.iter().find(|map| (map.address.0..map.address.1).contains(&address));
    map.is_some_and(|map| map.perms.contains(MMPermissions::PRIVATE))
}
