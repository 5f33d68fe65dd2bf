//! Solves Schedule by simulating one day at a time.

use std::io::{self, Read};

/// Returns the week and the day when the pupil oversleeps, given his hours of sleep on each night
/// of the week.
fn solve(k: usize, sleep: &[usize]) -> Option<(usize, usize)> {
    let mut debt: usize = 0;
    // A debt that keeps growing gains at least an hour a week, so k + 2 weeks are enough.
    for night in 0..7 * (k + 2) {
        debt = (debt + 8).saturating_sub(sleep[night % 7]);
        if debt >= k {
            return Some((night / 7 + 1, night % 7 + 1));
        }
    }
    None
}

fn main() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut words = input.split_whitespace();
    let k = words.next().and_then(|word| word.parse().ok()).expect("a number of hours");
    let mut sleep: Vec<_> = words.map(|row| row.find('1').map_or(10, |lesson| (6 + lesson).min(10))).collect();
    sleep.resize(7, 10);
    match solve(k, &sleep) {
        Some((week, day)) => println!("{} {}", week, day),
        None => println!("-1"),
    }
    Ok(())
}
