//! A program's time: what it spends on a processor or asleep, and never more than the wall time.
//!
//! What that leaves out is the time in which it waits for a processor, or for a judge that is waiting for one.
//! The system counts processor time. It does not count sleep, so the judge looks at the program at intervals.

use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub cpu: Duration,
    pub asleep: Duration,
    /// The wall time of the last look.
    pub looked: Duration,
    was_asleep: bool,
}

impl Clock {
    /// What a look finds is taken to have lasted since the one before it.
    pub fn look(&mut self, wall: Duration, cpu: Duration, is_asleep: bool) {
        if is_asleep {
            self.asleep += wall.saturating_sub(self.looked);
        }
        // The time of a process that is changing parents can be missed for a moment.
        self.cpu = self.cpu.max(cpu);
        self.looked = wall;
        self.was_asleep = is_asleep;
    }

    /// Its time up to the last look.
    pub fn time(self) -> Duration {
        self.looked.min(self.cpu + self.asleep)
    }

    /// Its whole time. It is taken to have done until its end what it did at the last look.
    pub fn stop(mut self, wall: Duration, cpu: Duration) -> Duration {
        self.look(wall, cpu, self.was_asleep);
        self.time()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of a program that was seen asleep or not each second, and used so much processor time in all.
    fn seconds(looks: &[bool], cpu: u64) -> u64 {
        let mut clock = Clock::default();
        for (second, &is_asleep) in (1..).zip(looks) {
            clock.look(Duration::from_secs(second), Duration::ZERO, is_asleep);
        }
        clock.stop(Duration::from_secs(looks.len() as u64 + 1), Duration::from_secs(cpu)).as_secs()
    }

    #[test]
    fn only_work_and_sleep_count_and_never_more_than_the_wall() {
        assert_eq!(seconds(&[false; 9], 2), 2);
        assert_eq!(seconds(&[true; 9], 0), 10);
        assert_eq!(seconds(&[true, true, false, false, false], 1), 3);
        assert_eq!(seconds(&[false; 9], 40), 10);
    }
}
