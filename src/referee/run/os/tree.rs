//! The descendants of a process, as Linux's `/proc` tells of them.

use super::waiting::{standstill, Standstill};
use procfs::process::{Process, Stat};
use rustix::process::Pid;
use std::collections::HashSet;
use std::time::Duration;

pub const CAN_BE_SEEN: bool = true;

pub struct Tree {
    root: i32,
    /// Processes known to lie outside it, whose files need not be read again.
    strangers: HashSet<i32>,
    /// The living and the dead, as they were at the last look, and its wall time.
    members: Vec<Stat>,
    looked: Duration,
    /// What the kernel has added to parents' accounts for their dead children.
    reaped: Reaped,
    unrecorded_cpu: Duration,
    standstill: Option<Standstill>,
}

#[derive(Clone, Copy, Default)]
struct Reaped {
    ticks: u64,
    /// Every process has page faults, however short its life, so these show whether it was added at all.
    faults: u64,
}

impl Tree {
    /// `root` must adopt orphans, and is not itself a member.
    pub fn under(root: Pid) -> Tree {
        Tree {
            root: root.as_raw_pid(),
            strangers: HashSet::new(),
            members: Vec::new(),
            looked: Duration::ZERO,
            reaped: Reaped::default(),
            unrecorded_cpu: Duration::ZERO,
            standstill: None,
        }
    }

    /// Finds the members, of which the other methods then tell.
    pub fn look(&mut self, wall: Duration) {
        let root = Process::new(self.root).and_then(|root| root.stat()).ok();
        let members = self.find_members();
        let mut reaped = Reaped::default();
        for parent in root.iter().chain(&members) {
            reaped.ticks += (parent.cutime + parent.cstime) as u64;
            reaped.faults += parent.cminflt;
        }

        // The kernel keeps no account of a child whose parent ignores SIGCHLD. Such a child is charged what it had used
        // when it was last seen, and all the time since, in which others may have come and gone unseen.
        let ids: HashSet<i32> = members.iter().map(|member| member.pid).collect();
        let gone: Vec<&Stat> = self.members.iter().filter(|member| !ids.contains(&member.pid)).collect();
        let faults_due = self.reaped.faults + gone.iter().map(|member| member.minflt).sum::<u64>();
        if !gone.is_empty() && reaped.faults < faults_due {
            let seen: u64 = gone.iter().map(|member| member.utime + member.stime).sum();
            self.unrecorded_cpu += duration_of(seen) + wall.saturating_sub(self.looked);
        }
        self.members = members;
        self.looked = wall;
        self.reaped = reaped;
    }

    /// A process whose first thread has ended looks dead while its other threads run.
    fn living(&self) -> impl Iterator<Item = &Stat> {
        self.members.iter().filter(|stat| stat.state != 'Z' || stat.num_threads > 1)
    }

    pub fn ids(&self) -> Vec<Pid> {
        self.living().filter_map(|stat| Pid::from_raw(stat.pid)).collect()
    }

    /// The processor time of its members, living or dead.
    pub fn cpu(&self) -> Duration {
        let own: u64 = self.members.iter().map(|member| member.utime + member.stime).sum();
        duration_of(own + self.reaped.ticks) + self.unrecorded_cpu
    }

    /// The part of that which the kernel's totals leave out.
    pub fn unrecorded_cpu(&self) -> Duration {
        self.unrecorded_cpu
    }

    /// Whether it has members, and none of their threads is on a processor or waiting for one.
    pub fn is_asleep(&self) -> bool {
        self.living().next().is_some() && !self.has_thread_in(&['R'])
    }

    /// Whether no member is computing or waiting for a disk.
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

    /// Whether it waits for input, and has not stirred since this was last asked.
    pub fn is_stuck(&mut self) -> bool {
        let before = self.standstill.take();
        self.standstill = standstill(self.living().map(|stat| stat.pid));
        before.is_some() && before == self.standstill
    }

    /// The bytes that it holds if they are more than `limit`, with shared pages counted once.
    pub fn memory_past(&self, limit: u64) -> Option<u64> {
        let resident: Vec<u64> = self.living().map(|stat| stat.rss * procfs::page_size()).collect();
        if resident.iter().sum::<u64>() <= limit {
            return None;
        }
        let largest = resident.into_iter().max()?;
        if largest > limit {
            return Some(largest);
        }
        // Shares cost far more to read, and they grow when a sharer leaves: they count only if none did.
        let shares = || self.living().map(|stat| share(stat.pid)).collect::<Option<Vec<u64>>>();
        let before = shares()?;
        let after = shares()?;
        let held: u64 = before.into_iter().zip(after).map(|(before, after)| before.min(after)).sum();
        (held > limit).then_some(held)
    }

    fn find_members(&mut self) -> Vec<Stat> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let ids: HashSet<i32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        self.strangers.retain(|id| ids.contains(id));
        let mut unplaced = Vec::new();
        for &id in &ids {
            if id != self.root && !self.strangers.contains(&id) {
                unplaced.extend(Process::new(id).and_then(|process| process.stat()));
            }
        }

        // Each pass places those whose parents are placed. One whose parent has just died waits for the next look.
        let mut family = HashSet::from([self.root]);
        let mut members = Vec::new();
        loop {
            let waiting = unplaced.len();
            for stat in std::mem::take(&mut unplaced) {
                if family.contains(&stat.ppid) {
                    family.insert(stat.pid);
                    members.push(stat);
                } else if stat.ppid == 0 || self.strangers.contains(&stat.ppid) {
                    self.strangers.insert(stat.pid);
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

/// A process's proportional set size: each page is divided among those that map it.
fn share(id: i32) -> Option<u64> {
    let rollup = Process::new(id).ok()?.smaps_rollup().ok()?;
    rollup.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
}
