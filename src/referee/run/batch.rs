//! Many runs at once, with their results in order.

use crate::referee::run::interrupt;
use anyhow::Result;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;

/// Work pauses when so many results are waiting for a slow `report`.
const MOST_WAITING: usize = 256;

/// Calls `work` for each index below `count` on `jobs` threads, and `report` with each result in
/// order of index, until it breaks. Work that was interrupted returns `None`; whatever finished
/// is still reported.
pub fn in_order<T: Send>(
    count: u64,
    jobs: usize,
    work: impl Fn(u64) -> Result<Option<T>> + Sync,
    mut report: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.clamp(1, jobs as u64) as usize).build()?;
    let next = AtomicU64::new(0);
    let (sender, receiver) = mpsc::sync_channel(MOST_WAITING);
    pool.in_place_scope(|scope| {
        let (next, work) = (&next, &work);
        scope.spawn_broadcast(move |_, _| loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count || interrupt::requested() || sender.send((index, work(index))).is_err() {
                break;
            }
        });
        let mut early = BTreeMap::new();
        let mut due = 0;
        let mut deliver = |result: Result<Option<T>>| result?.map_or(Ok(ControlFlow::Continue(())), &mut report);
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                due += 1;
                if deliver(result)?.is_break() {
                    return Ok(());
                }
            }
        }
        early.into_values().try_for_each(|result| deliver(result).map(|_| ()))
    })
}
