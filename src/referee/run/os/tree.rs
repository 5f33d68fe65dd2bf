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
    /// As they were at the last look.
    living: Vec<Stat>,
    cpu_ticks: u64,
    standstill: Option<Standstill>,
}

impl Tree {
    /// `root` must adopt orphans, and is not itself a member.
    pub fn under(root: Pid) -> Tree {
        Tree { root: root.as_raw_pid(), strangers: HashSet::new(), living: Vec::new(), cpu_ticks: 0, standstill: None }
    }

    /// Finds the members, of which the other methods then tell.
    pub fn look(&mut self) {
        let reaped = |stat: &Stat| (stat.cutime + stat.cstime) as u64;
        self.cpu_ticks = Process::new(self.root).and_then(|root| root.stat()).map_or(0, |root| reaped(&root));
        self.living = self.members();
        self.cpu_ticks += self.living.iter().map(|stat| stat.utime + stat.stime + reaped(stat)).sum::<u64>();
        self.living.retain(|stat| stat.state != 'Z' || stat.num_threads > 1);
    }

    pub fn ids(&self) -> Vec<Pid> {
        self.living.iter().filter_map(|stat| Pid::from_raw(stat.pid)).collect()
    }

    /// The processor time of its members, living or dead.
    pub fn cpu(&self) -> Duration {
        Duration::from_millis(self.cpu_ticks * 1000 / procfs::ticks_per_second())
    }

    /// Whether it has members, and none of their threads is on a processor or waiting for one.
    pub fn is_asleep(&self) -> bool {
        !self.living.is_empty() && !self.has_thread_in(&['R'])
    }

    /// Whether no member is computing or waiting for a disk.
    pub fn is_idle(&self) -> bool {
        !self.has_thread_in(&['R', 'D'])
    }

    fn has_thread_in(&self, states: &[char]) -> bool {
        self.living.iter().any(|member| {
            if states.contains(&member.state) || member.num_threads == 1 {
                return states.contains(&member.state);
            }
            let threads = Process::new(member.pid).and_then(|process| process.tasks());
            threads
                .into_iter()
                .flatten()
                .flatten()
                .any(|thread| thread.stat().is_ok_and(|it| states.contains(&it.state)))
        })
    }

    /// Whether it waits for input, and has not stirred since this was last asked.
    pub fn is_stuck(&mut self) -> bool {
        let before = self.standstill.take();
        self.standstill = standstill(self.living.iter().map(|stat| stat.pid));
        before.is_some() && before == self.standstill
    }

    /// The bytes that it holds if they are more than `limit`, with shared pages counted once.
    pub fn memory_past(&self, limit: u64) -> Option<u64> {
        let members = &self.living;
        let resident = || members.iter().map(|stat| stat.rss * procfs::page_size());
        if resident().sum::<u64>() <= limit {
            return None;
        }
        // Shares cost far more to read, and they grow when a sharer leaves: they count only if none did.
        let shares = || members.iter().map(|stat| share(stat.pid)).collect::<Option<Vec<_>>>();
        let steady = || Some(shares()?.into_iter().zip(shares()?).map(|(first, second)| first.min(second)).sum());
        resident().max().filter(|&largest| largest > limit).or_else(steady).filter(|&held| held > limit)
    }

    fn members(&mut self) -> Vec<Stat> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let ids: HashSet<i32> = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        self.strangers.retain(|id| ids.contains(id));
        let unknown = ids.iter().filter(|&&id| id != self.root && !self.strangers.contains(&id));
        let mut unknown: Vec<_> = unknown.filter_map(|&id| Process::new(id).ok()?.stat().ok()).collect();
        let (mut family, mut members) = (HashSet::from([self.root]), Vec::new());
        // One whose parent has just died belongs to neither side until the next look.
        loop {
            let is_placed =
                |stat: &Stat| family.contains(&stat.ppid) || stat.ppid == 0 || self.strangers.contains(&stat.ppid);
            let (placed, rest): (Vec<_>, _) = unknown.into_iter().partition(is_placed);
            if placed.is_empty() {
                return members;
            }
            for stat in placed {
                if !family.contains(&stat.ppid) {
                    self.strangers.insert(stat.pid);
                } else if family.insert(stat.pid) {
                    members.push(stat);
                }
            }
            unknown = rest;
        }
    }
}

/// A process's proportional set size: each page is divided among those that map it.
fn share(id: i32) -> Option<u64> {
    let rollup = Process::new(id).ok()?.smaps_rollup().ok()?;
    rollup.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
}
