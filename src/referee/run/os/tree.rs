//! Watches the descendants of a process through Linux's `/proc`.

use super::waiting::{snapshot, Snapshot};
use procfs::process::{Process, Stat};
use rustix::process::Pid;
use std::collections::HashSet;
use std::time::Duration;

pub const CAN_BE_SEEN: bool = true;

pub struct Tree {
    root: i32,
    /// The processes that are known to be outside the tree, whose files in `/proc` need not be read again.
    outsiders: HashSet<i32>,
    /// The processes of the tree at the last poll, including the zombies.
    members: Vec<Stat>,
    polled_at: Duration,
    /// The totals that the kernel has added to parents for the children that they have reaped.
    reaped: Reaped,
    unrecorded_cpu: Duration,
    snapshot: Option<Snapshot>,
}

#[derive(Clone, Copy, Default)]
struct Reaped {
    ticks: u64,
    /// The page faults of the reaped children. Even the shortest process has some, so they show whether the kernel
    /// counted a child at all.
    faults: u64,
}

impl Tree {
    /// Watches the descendants of `root`, without `root` itself. `root` must be a subreaper, which adopts orphans.
    pub fn under(root: Pid) -> Tree {
        Tree {
            root: root.as_raw_pid(),
            outsiders: HashSet::new(),
            members: Vec::new(),
            polled_at: Duration::ZERO,
            reaped: Reaped::default(),
            unrecorded_cpu: Duration::ZERO,
            snapshot: None,
        }
    }

    /// Reads the tree's processes from `/proc`. The other methods answer from what this found.
    pub fn poll(&mut self, wall: Duration) {
        let root = Process::new(self.root).and_then(|root| root.stat()).ok();
        let members = self.find_members();
        let mut reaped = Reaped::default();
        for parent in root.iter().chain(&members) {
            reaped.ticks += (parent.cutime + parent.cstime) as u64;
            reaped.faults += parent.cminflt;
        }

        // The kernel keeps no account of a child whose parent ignores SIGCHLD. Such a child is charged what it had used
        // at the last poll. The whole time since then is charged too, since others like it may have come and gone.
        let ids: HashSet<i32> = members.iter().map(|member| member.pid).collect();
        let gone: Vec<&Stat> = self.members.iter().filter(|member| !ids.contains(&member.pid)).collect();
        let faults_due = self.reaped.faults + gone.iter().map(|member| member.minflt).sum::<u64>();
        if !gone.is_empty() && reaped.faults < faults_due {
            let seen: u64 = gone.iter().map(|member| member.utime + member.stime).sum();
            self.unrecorded_cpu += duration_of(seen) + wall.saturating_sub(self.polled_at);
        }
        self.members = members;
        self.polled_at = wall;
        self.reaped = reaped;
    }

    /// Returns the processes that are still running. One whose first thread has ended shows as a zombie, but still runs
    /// if it has other threads.
    fn living(&self) -> impl Iterator<Item = &Stat> {
        self.members.iter().filter(|stat| stat.state != 'Z' || stat.num_threads > 1)
    }

    pub fn ids(&self) -> Vec<Pid> {
        self.living().filter_map(|stat| Pid::from_raw(stat.pid)).collect()
    }

    /// Returns the processor time of the tree's processes, including those that have ended.
    pub fn cpu(&self) -> Duration {
        let own: u64 = self.members.iter().map(|member| member.utime + member.stime).sum();
        duration_of(own + self.reaped.ticks) + self.unrecorded_cpu
    }

    /// Returns the part of [`Tree::cpu`] that the kernel's own totals leave out.
    pub fn unrecorded_cpu(&self) -> Duration {
        self.unrecorded_cpu
    }

    /// Returns whether the tree has processes, and none of their threads is on a processor or waiting for one.
    pub fn is_asleep(&self) -> bool {
        self.living().next().is_some() && !self.has_thread_in(&['R'])
    }

    /// Returns whether no process of the tree is computing or waiting for a disk.
    pub fn is_idle(&self) -> bool {
        !self.has_thread_in(&['R', 'D'])
    }

    fn has_thread_in(&self, states: &[char]) -> bool {
        for member in self.living() {
            if states.contains(&member.state) {
                return true;
            }
            if member.num_threads == 1 {
                continue;
            }
            let Ok(threads) = Process::new(member.pid).and_then(|process| process.tasks()) else { continue };
            if threads.flatten().any(|thread| thread.stat().is_ok_and(|stat| states.contains(&stat.state))) {
                return true;
            }
        }
        false
    }

    /// Returns whether the tree is waiting for input, and none of its threads has run since the last call.
    pub fn is_stuck(&mut self) -> bool {
        let before = self.snapshot.take();
        self.snapshot = snapshot(self.living().map(|stat| stat.pid));
        before.is_some() && before == self.snapshot
    }

    /// Returns the bytes that the tree holds, if that is more than `limit`. Shared pages are counted once.
    pub fn memory_past(&self, limit: u64) -> Option<u64> {
        let resident: Vec<u64> = self.living().map(|stat| stat.rss * procfs::page_size()).collect();
        if resident.iter().sum::<u64>() <= limit {
            return None;
        }
        let largest = resident.into_iter().max()?;
        if largest > limit {
            return Some(largest);
        }
        // Proportional sizes are slow to read, so they come last. A process's size jumps when another that shares its
        // pages exits, so each is read twice and the smaller value is used.
        let shares = || self.living().map(|stat| share(stat.pid)).collect::<Option<Vec<u64>>>();
        let before = shares()?;
        let after = shares()?;
        let held: u64 = before.into_iter().zip(after).map(|(before, after)| before.min(after)).sum();
        (held > limit).then_some(held)
    }

    fn find_members(&mut self) -> Vec<Stat> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let ids: HashSet<i32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        self.outsiders.retain(|id| ids.contains(id));
        let mut unplaced = Vec::new();
        for &id in &ids {
            if id != self.root && !self.outsiders.contains(&id) {
                unplaced.extend(Process::new(id).and_then(|process| process.stat()));
            }
        }

        // Each pass sorts the processes whose parents are already sorted. A process whose parent has just died is left
        // for the next poll.
        let mut family = HashSet::from([self.root]);
        let mut members = Vec::new();
        loop {
            let waiting = unplaced.len();
            for stat in std::mem::take(&mut unplaced) {
                if family.contains(&stat.ppid) {
                    family.insert(stat.pid);
                    members.push(stat);
                } else if stat.ppid == 0 || self.outsiders.contains(&stat.ppid) {
                    self.outsiders.insert(stat.pid);
                } else {
                    unplaced.push(stat);
                }
            }
            if unplaced.len() == waiting {
                return members;
            }
        }
    }
}

fn duration_of(ticks: u64) -> Duration {
    Duration::from_millis(ticks * 1000 / procfs::ticks_per_second())
}

/// Returns a process's proportional set size, in which each page is divided among the processes that map it.
fn share(id: i32) -> Option<u64> {
    let rollup = Process::new(id).ok()?.smaps_rollup().ok()?;
    rollup.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
}
