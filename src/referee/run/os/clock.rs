//! Measures a program's time, which is what it spends on a processor or asleep. It is never more than the wall time.
//!
//! The time in which a program only waits for a busy processor is left out, so a loaded machine gives no `TLE`. The
//! system counts processor time, but not sleep. The judge therefore polls the program to see whether it is asleep.

use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub cpu: Duration,
    pub asleep: Duration,
    /// The wall time of the last poll.
    pub polled_at: Duration,
    was_asleep: bool,
}

impl Clock {
    /// Records a poll. A program that is asleep now is taken to have slept since the poll before.
    pub fn poll(&mut self, wall: Duration, cpu: Duration, is_asleep: bool) {
        if is_asleep {
            self.asleep += wall.saturating_sub(self.polled_at);
        }
        // A poll can miss the time of a process that is just being adopted, so the total is never allowed to fall.
        self.cpu = self.cpu.max(cpu);
        self.polled_at = wall;
        self.was_asleep = is_asleep;
    }

    /// Returns the program's time up to the last poll.
    pub fn time(self) -> Duration {
        self.polled_at.min(self.cpu + self.asleep)
    }

    /// Returns the program's whole time. If it was asleep at the last poll, it is taken to have slept until its end.
    pub fn stop(mut self, wall: Duration, cpu: Duration) -> Duration {
        self.poll(wall, cpu, self.was_asleep);
        self.time()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the time of a program that was polled once a second, and that used `cpu` seconds of processor time.
    fn seconds(polls: &[bool], cpu: u64) -> u64 {
        let mut clock = Clock::default();
        for (second, &is_asleep) in (1..).zip(polls) {
            clock.poll(Duration::from_secs(second), Duration::ZERO, is_asleep);
        }
        clock.stop(Duration::from_secs(polls.len() as u64 + 1), Duration::from_secs(cpu)).as_secs()
    }

    #[test]
    fn only_work_and_sleep_count_and_never_more_than_the_wall() {
        assert_eq!(seconds(&[false; 9], 2), 2);
        assert_eq!(seconds(&[true; 9], 0), 10);
        assert_eq!(seconds(&[true, true, false, false, false], 1), 3);
        assert_eq!(seconds(&[false; 9], 40), 10);
    }
}
