//! What a process group is using, as Linux's `/proc` tells it.

use rustix::process::Pid;
use std::time::Duration;

#[derive(Default)]
pub struct Usage {
    pub resident_bytes: u64,
    pub cpu: Duration,
}

pub const CAN_SAMPLE: bool = cfg!(target_os = "linux");

#[derive(Default)]
pub struct Sampler {
    /// Processes already seen in other groups, whose files need not be read again.
    #[cfg(target_os = "linux")]
    strangers: std::collections::HashSet<i32>,
}

impl Sampler {
    #[cfg(target_os = "linux")]
    pub fn sample(&mut self, group: Pid) -> Usage {
        let mut usage = Usage::default();
        let known = std::mem::take(&mut self.strangers);
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        for id in entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()) {
            let stat = (!known.contains(&id)).then(|| procfs::process::Process::new(id)?.stat());
            match stat {
                Some(Ok(stat)) if stat.pgrp == group.as_raw_pid() => {
                    let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime).unsigned_abs();
                    usage.resident_bytes += stat.rss * procfs::page_size();
                    usage.cpu += Duration::from_secs_f64(ticks as f64 / procfs::ticks_per_second() as f64);
                }
                _ => drop(self.strangers.insert(id)),
            }
        }
        usage
    }

    #[cfg(not(target_os = "linux"))]
    pub fn sample(&mut self, _: Pid) -> Usage {
        Usage::default()
    }
}
