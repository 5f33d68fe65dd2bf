//! Runs many pieces of work at once, on a given number of threads.

use super::interrupt;
use anyhow::Result;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;

/// The threads pause when this many results are waiting for a slow `receive`.
const MOST_WAITING: usize = 256;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Starts `work` on each index below `count`, in order, on `jobs` threads. `receive` gets each result as it is ready,
/// until `receive` breaks. After an interrupt no more work is started, but the work in progress is still received.
pub fn as_they_finish<T: Send>(
    count: u64,
    jobs: usize,
    work: impl Fn(u64) -> T + Sync,
    mut receive: impl FnMut(u64, T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let next = AtomicU64::new(0);
    let keep_working = |results: mpsc::SyncSender<(u64, T)>| {
        while !interrupt::requested() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count || results.send((index, work(index))).is_err() {
                break;
            }
        }
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(MOST_WAITING);
        for _ in 0..count.min(jobs as u64) {
            let sender = sender.clone();
            thread::Builder::new().spawn_scoped(scope, || keep_working(sender))?;
        }
        drop(sender);
        for (index, result) in results {
            if receive(index, result)?.is_break() {
                break;
            }
        }
        Ok(())
    })
}

/// Returns the result of `work` on each item, in the order of the items. Fails if it is interrupted.
pub fn map<I: Sync, T: Send>(items: &[I], jobs: usize, work: impl Fn(&I) -> T + Sync) -> Result<Vec<T>> {
    let mut results = Vec::new();
    let keep = |index, result| {
        results.push((index, result));
        Ok(ControlFlow::Continue(()))
    };
    as_they_finish(items.len() as u64, jobs, |index| work(&items[index as usize]), keep)?;
    interrupt::check()?;
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
