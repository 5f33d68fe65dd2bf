//! The tutorial's promise: the review names a change, and that change takes the starter past the baseline.

use super::number;
use crate::support::{run, Desk};

const PAGE: &str = include_str!("../../../docs/write-a-bot.md");

#[test]
fn the_review_names_the_first_step_and_each_step_gains() {
    let desk = Desk::new();
    let starter = run("tumble tetris example --lang cpp").ok();
    let (rules, rest) = starter.split_at(starter.find("int cost(").unwrap());
    let (cost, main) = rest.split_at(rest.find("int main(").unwrap());
    let mean_score = |cost: &str, main: &str, options: &str| {
        desk.write("bot.cpp", [rules, cost, main].concat());
        let games = desk.run(&format!("tumble tetris judge {options} --json bot.cpp")).exits(0).json_lines();
        games.iter().map(|game| number(&game["score"])).sum::<f64>() / games.len() as f64
    };

    let at_the_start = mean_score(cost, main, "--games 13 --record-dir games");
    // Two of the shortest games, which are quick to review.
    let review = desk.run("tumble tetris explain games/seed-2.txt games/seed-12.txt").ok();
    assert!(
        PAGE.contains(&review[review.find("Try first").unwrap()..]) && review.contains("smaller kinds"),
        "{review}"
    );

    let blocks: Vec<_> = PAGE.split("```cpp\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let [gaps, well, ahead] = blocks[..] else { panic!("the page has three pieces of code") };
    // The first piece of code ends in the new first lines of `main`.
    let with_gaps = mean_score(gaps, main.strip_prefix("int main() {").unwrap(), "--games 13");
    let with_a_well = mean_score(well, main, "--games 13");
    assert!(with_gaps > at_the_start + 500.0, "{with_gaps} after {at_the_start}");
    assert!(with_a_well > with_gaps + 200.0, "{with_a_well} after {with_gaps}");
    let looking_ahead = mean_score(well, ahead, "--games 1");
    assert!(looking_ahead > 4_200.0, "{looking_ahead}");
}
