//! The tutorial is true: its code compiles as C++14, each step gains, and the review says what the page quotes.

use super::number;
use crate::support::{run, Desk};

const PAGE: &str = include_str!("../../../docs/write-a-bot.md");

#[test]
fn each_step_compiles_as_cpp14_and_gains_and_the_review_gives_the_quoted_advice() {
    let desk = Desk::new();
    let starter = run("tumble tetris example --lang cpp").ok();
    let (rules, rest) = starter.split_at(starter.find("int cost(").unwrap());
    let (cost, main) = rest.split_at(rest.find("int main(").unwrap());
    let mean_score = |cost: &str, main: &str, options: &str| {
        desk.write("bot.cpp", [rules, cost, main].concat());
        desk.run("c++ -std=c++14 -pedantic-errors -O2 -o bot bot.cpp").exits(0);
        let games = desk.run(&format!("tumble tetris judge {options} --json -- ./bot")).exits(0).json_lines();
        (games.iter().map(|game| number(&game["score"])).sum::<f64>() / games.len() as f64).round()
    };

    let blocks: Vec<_> = PAGE.split("```cpp\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let [gaps, well, ahead] = blocks[..] else { panic!("the page has three pieces of code") };
    let scores = [
        mean_score(cost, main, "--games 20 --record-dir start"),
        // The first piece of code ends in the new first lines of `main`.
        mean_score(gaps, main.strip_prefix("int main() {").unwrap(), "--games 13 --record-dir games"),
        mean_score(well, main, "--games 13"),
        mean_score(well, ahead, "--games 1"),
    ];
    // If these change, the bots' moves have changed, and the page's table must be measured again.
    assert_eq!(scores, [2_034.0, 3_333.0, 3_569.0, 4_703.0]);

    for games in ["start", "games/seed-0.txt"] {
        let review = desk.run(&format!("tumble tetris explain {games}")).ok();
        let advice = review.lines().find(|line| line.starts_with("Start with")).unwrap();
        assert!(PAGE.contains(advice) && review.contains("smaller kinds"), "{review}");
    }
}
