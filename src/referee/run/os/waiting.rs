//! Knowing for certain that a program waits for input, by each thread's system call.
//!
//! Anything that is not understood here counts for the program, which then has its whole time limit.

use super::unix::is_in_mask;
use procfs::process::{FDTarget, MMPermissions, Process, Task};
use std::fs;

/// Every thread, with the number of times that it has run. If two are equal, nothing happened between them.
#[derive(PartialEq, Eq)]
pub struct Standstill(Vec<(i32, u64)>);

#[derive(PartialEq, Eq)]
enum Wait {
    ForInput,
    /// For a lock or a child, and so for another thread of the program.
    ForKin,
}

/// None unless some thread waits for input, and nothing else could wake any of them.
pub fn standstill(processes: impl Iterator<Item = i32>) -> Option<Standstill> {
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
            // An alarm that has been set cannot be seen, but its handler can.
            let awaits_alarm = is_in_mask(libc::SIGALRM, status.sigcgt);
            if awaits_alarm || !status.state.starts_with('S') {
                return None;
            }
            wants_input |= wait_of(&process, &thread)? == Wait::ForInput;
            threads.push((thread.tid, status.voluntary_ctxt_switches? + status.nonvoluntary_ctxt_switches?));
        }
    }
    threads.sort_unstable();
    wants_input.then_some(Standstill(threads))
}

/// None if the wait could end of itself, or from outside.
fn wait_of(process: &Process, thread: &Task) -> Option<Wait> {
    let call = fs::read_to_string(format!("/proc/{}/task/{}/syscall", thread.pid, thread.tid)).ok()?;
    let mut words = call.split_whitespace();
    let number: libc::c_long = words.next()?.parse().ok()?;
    let arguments: Option<Vec<_>> = words.map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
    match (number, &arguments?[..]) {
        (libc::SYS_read | libc::SYS_readv, [0, ..]) => {
            matches!(process.fd_from_fd(0).ok()?.target, FDTarget::Pipe(_)).then_some(Wait::ForInput)
        }
        // With no time-out.
        (libc::SYS_futex, &[address, _, _, 0, ..]) if is_private(process, address) => Some(Wait::ForKin),
        (libc::SYS_wait4 | libc::SYS_waitid, _) => Some(Wait::ForKin),
        _ => None,
    }
}

/// Whether no other process can reach a lock. The call's own flag will not do: joining a thread does not set it.
fn is_private(process: &Process, address: u64) -> bool {
    let Ok(maps) = process.maps() else { return false };
    let map = maps.iter().find(|map| (map.address.0..map.address.1).contains(&address));
    map.is_some_and(|map| map.perms.contains(MMPermissions::PRIVATE))
}
