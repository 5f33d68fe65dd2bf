//! The tutorial's promise: the review names a change, and that change takes the starter past the baseline.

use crate::support::{run, Desk};

const PAGE: &str = include_str!("../../../docs/write-a-bot.md");

#[test]
fn the_review_names_the_first_step_and_each_step_gains() {
    let desk = Desk::new();
    let starter = run("tumble tetris example --lang cpp").ok();
    desk.write("starter.cpp", &starter);
    // Two of the shortest games, which are quick to review.
    for seed in [2, 12] {
        desk.run(&format!("tumble tetris judge --games 1 --seed {seed} --record-dir games starter.cpp")).exits(0);
    }
    let review = desk.run("tumble tetris explain games/seed-2.txt games/seed-12.txt").ok();
    assert!(PAGE.contains(review.lines().find(|line| line.starts_with("Try first:")).unwrap()), "{review}");

    let blocks: Vec<_> = PAGE.split("```cpp\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let [gaps, well, ahead] = blocks[..] else { panic!("the page has three pieces of code") };
    let [cost, main] = ["int cost(", "int main("].map(|text| starter.find(text).unwrap());
    let mean = |new_cost: &str, new_main: &str, games: &str| {
        desk.write("bot.cpp", [&starter[..cost], new_cost, new_main].concat());
        let results = desk.run(&format!("tumble tetris judge {games} --json bot.cpp")).ok();
        let score = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["score"].as_f64().unwrap();
        results.lines().map(score).sum::<f64>() / results.lines().count() as f64
    };
    let means = [&starter[cost..main], gaps, well].map(|new_cost| mean(new_cost, &starter[main..], "--games 12"));
    assert!(means[1] > means[0] + 500.0 && means[2] > means[1] + 200.0, "{means:?}");
    let looking_ahead = mean(well, ahead, "--games 1");
    assert!(looking_ahead > 4_200.0, "{looking_ahead}");
}
