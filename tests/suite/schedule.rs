//! Tests Schedule against a day-by-day simulation.

use crate::support::{feed, run};
use tumble::schedule::{Morning, Week};

/// Builds a week from the index of each day's first lesson, where 9 means a free day.
fn week(firsts: [usize; 5]) -> Week {
    Week::new(firsts.map(|first| std::array::from_fn(|lesson| lesson >= first)))
}

/// Returns the answers for k = 1, 2 and so on, up to 1,000 or the last k that has an answer.
fn simulate(firsts: [usize; 5]) -> Vec<Morning> {
    let mut answers = Vec::new();
    let mut debt = 0;
    for night in 0..7 * 1_100 {
        let sleep = firsts.get(night % 7).map_or(10, |first| 10.min(6 + first));
        debt = (debt + 8usize).saturating_sub(sleep);
        while answers.len() < debt.min(1_000) {
            answers.push(Morning { week: night as u64 / 7 + 1, day: (night % 7) as u8 + 1 });
        }
    }
    answers
}

#[test]
fn every_kind_of_week_agrees_for_every_k() {
    for kind in 0..5usize.pow(5) {
        // Any start from the fifth lesson on gives ten hours of sleep, so those starts count as one
        // case and are used in turn.
        let firsts = [1, 5, 25, 125, 625].map(|place| [0, 1, 2, 3, 4 + kind / 7 % 6][kind / place % 5]);
        let week = week(firsts);
        let answers = simulate(firsts);
        for k in 1..=1_000 {
            assert_eq!(week.oversleeps(k as u64), answers.get(k - 1).copied(), "{firsts:?}, k = {k}");
        }
    }
}

#[test]
fn the_disputed_cases_follow_the_wording() {
    for (k, firsts, week_number, day) in
        [(2, [9, 0, 9, 9, 9], 1, 2), (2, [0; 5], 1, 1), (10, [0, 0, 0, 0, 3], 2, 4), (6, [0, 0, 0, 9, 9], 1, 3)]
    {
        assert_eq!(week(firsts).oversleeps(k), Some(Morning { week: week_number, day }));
    }
}

#[test]
fn solve_prints_what_the_judge_expects() {
    let solve = |k: u64, row: &str| feed("tumble schedule solve", format!("{k}\n{}", row.repeat(5))).ok();
    assert_eq!(solve(11, "111111100\n"), "2 3\n");
    assert_eq!(solve(1, "001111100\n"), "-1\n");
    // The pupil is an hour short on each school day, so his debt on Friday of week w is w + 4.
    assert_eq!(solve(1_000_000_000_000, "011111100\n"), "999999999996 5\n");
    assert_eq!(week([1; 5]).oversleeps(u64::MAX), Some(Morning { week: u64::MAX - 4, day: 5 }));
}

#[test]
fn gen_is_valid_and_the_same_for_ever() {
    let inputs =
        ["", "--seed 1", "--seed 1 --k 1000"].map(|options| run(&format!("tumble schedule gen {options}")).ok());
    for input in &inputs {
        feed("tumble schedule validate", input).exits(0);
    }
    insta::assert_snapshot!(inputs.join("\n"));
}

#[test]
fn explain_folds_the_middle_weeks() {
    let explain = |input: String| feed("tumble schedule explain", input).ok();
    insta::assert_snapshot!("oversleeps", explain(format!("1000000000000\n{}", "011111100\n".repeat(5))));
    insta::assert_snapshot!("never", explain(format!("7\n{}{}", "100000000\n".repeat(3), "000000000\n".repeat(2))));
}
