//! Tests `tumble tetris compare`.

use crate::support::{feed, Desk, Ran};
use serde_json::{json, Value};

/// Returns a results file in which `bot` has these scores on consecutive seeds.
fn results(bot: &str, first_seed: u64, scores: &[u32]) -> String {
    let line = |(seed, score): (u64, &u32)| {
        let game = json!({
            "format": 1, "seed": seed, "verdict": "AC", "score": score, "rounds": 10_000, "topped_out": false,
            "tetrises": 0, "bonuses": 0, "burned": score, "cpu_seconds": 0.5, "bot": bot, "deal": "uniform",
            "pieces_hash": format!("hash{seed}"),
        });
        format!("{game}\n")
    };
    (first_seed..).zip(scores).map(line).collect()
}

fn compare(a: &str, b: &str) -> Ran {
    let desk = Desk::new();
    desk.write("a.jsonl", a);
    desk.write("b.jsonl", b);
    desk.run("tumble tetris compare a.jsonl b.jsonl")
}

fn compare_json(runs: &[String]) -> Value {
    let desk = Desk::new();
    for (number, run) in runs.iter().enumerate() {
        desk.write(&format!("{number}.jsonl"), run);
    }
    desk.shell("tumble tetris compare --json *.jsonl").exits(0).json_lines().remove(0)
}

#[test]
fn pairing_sees_a_lead_through_larger_noise() {
    let noise: Vec<_> = (0..200).map(|game| game * 37 % 60 * 100).collect();
    let a = results("new", 0, &Vec::from_iter(noise.iter().map(|score| score + 400).chain([1])));
    let b = results("old", 0, &noise) + &results("old", 900, &[1]);
    for ran in [compare(&a, &b), compare(&b, &a)] {
        ran.exits(0).prints(&[
            "+400.0 (95% interval +",
            "wins 200, loses 0 and ties 0",
            "1 game of new that another run lacks: seed 200",
            "1 game of old that another run lacks: seed 900",
            "new is better than old, by about 400 points",
        ]);
    }
}

#[test]
fn without_a_winner_it_says_why() {
    let says =
        |a: &[u32], b: &[u32], texts: &[&str]| compare(&results("a", 0, a), &results("b", 0, b)).exits(0).prints(texts);
    // Six games cannot rule out a top-out in one game of five.
    says(&[6_732; 6], &[5_400; 6], &["No winner yet", "a has the higher pace", "about 37 in all"]);
    says(&[4; 7], &[4; 7], &["the same score in every game"]);
    let close = says(&[6_700, 6_750].repeat(1_500), &[6_750, 6_700].repeat(1_500), &["are within"]);
    assert!(!close.out.contains("yet"));
}

#[test]
fn an_interval_is_shown_only_if_it_rules_out_most_of_what_is_possible() {
    let run = |bot, games| results(bot, 0, &[6_700, 6_750].repeat(50)[..games]);
    let with_intervals = |report: Ran| {
        let text = report.ok();
        let rows = text.lines().filter(|line| line.contains("95% interval"));
        Vec::from_iter(rows.filter_map(|row| row.split_whitespace().next())).join(" ")
    };
    for (games, alone, together) in [(1, "", ""), (10, "pace", "pace"), (100, "mean pace top-outs", "score pace")] {
        assert_eq!(with_intervals(feed("tumble tetris compare", run("a", games))), alone);
        assert_eq!(with_intervals(compare(&run("a", games), &run("b", games))), together);
    }
}

#[test]
fn games_that_all_failed_get_their_verdicts_and_no_statistics() {
    let failed = |bot| results(bot, 0, &[0; 9]).replace("AC", "RTE");
    assert_eq!(feed("tumble tetris compare", failed("a")).ok(), "a: 9 games of uniform pieces\n  verdicts  9 RTE\n");
    assert_eq!(
        compare(&failed("a"), &failed("b")).ok(),
        "9 games of uniform pieces, the same for each bot\n  a  9 RTE\n  b  9 RTE\nNo winner: both failed every game.\n"
    );
}

#[test]
fn json_has_every_run_and_every_pair() {
    let runs = [results("weak", 0, &[3_000; 40]), results("good", 0, &[6_700; 40]), results("good", 0, &[6_710; 40])];
    let report = compare_json(&runs);
    let field =
        |list: &str, name: &str| json!(Vec::from_iter(report[list].as_array().unwrap().iter().map(|item| &item[name])));
    assert_eq!(field("runs", "bot"), json!(["weak", "good", "good"]));
    assert_eq!(field("runs", "pace"), json!([0.3, 0.67, 0.671]));
    assert_eq!(field("pairs", "runs"), json!([[0, 1], [0, 2], [1, 2]]));
    assert_eq!(field("pairs", "winner"), json!(["good", "good", null]));
    assert_eq!(field("pairs", "winning_run"), json!([1, 2, null]));
    compare(&runs[1], &runs[2]).exits(0).prints(&["good in b.jsonl against good in a.jsonl"]);
    assert_eq!(compare_json(&runs[..1])["pairs"], json!([]));
}

#[test]
fn each_of_three_bots_is_compared_with_the_first() {
    let runs = [("base", 4_000), ("less", 3_000), ("more", 6_000)].map(|(bot, score)| results(bot, 0, &[score; 10]));
    let text = feed("tumble tetris compare", runs.concat()).ok();
    let table = text.split("Each bot's difference from base").nth(1).unwrap();
    let rows: Vec<_> = table.lines().skip(2).map(str::trim).collect();
    assert!(rows[0].starts_with("less  -1,000.0 (-") && rows[0].ends_with("-0.1000 (-0.1000 to -0.1000)"), "{text}");
    assert!(rows[1].starts_with("more  +2,000.0 (-") && rows[1].ends_with("+0.2000 (+0.2000 to +0.2000)"), "{text}");
}

#[test]
fn a_folder_of_games_is_refused_with_the_way_to_save_results() {
    let desk = Desk::new();
    desk.write("games/seed-0.txt", "1\n0 0\n0\n");
    desk.run("tumble tetris compare games").exits(2).notes(&["games is a folder", "judge --json"]);
}

#[test]
fn more_runs_need_more_evidence() {
    let runs = [results("a", 0, &[6_700; 16]), results("b", 0, &[3_300; 16]), results("c", 0, &[3_300; 16])];
    assert_eq!(compare_json(&runs[..2])["pairs"][0]["winner"], "a");
    assert_eq!(compare_json(&runs)["pairs"][0]["winner"], Value::Null);
}

#[test]
fn intervals_stay_within_what_is_possible() {
    let report = compare_json(&[results("a", 0, &[6_800, 40]), results("b", 0, &[10, 6_700])]);
    let run = &report["runs"][0];
    let pair = &report["pairs"][0];
    for (interval, low, high) in [
        (&run["interval"], 0.0, 7_066.0),
        (&run["pace_interval"], 0.0, 0.715),
        (&run["top_out_interval"], 0.0, 1.0),
        (&pair["interval"], -7_066.0, 7_066.0),
        (&pair["pace_interval"], -1.0, 1.0),
    ] {
        assert!(low <= interval["low"].as_f64().unwrap() && interval["high"].as_f64().unwrap() <= high, "{interval}");
    }
}

#[test]
fn pace_and_top_outs_are_told_apart() {
    let short = results("a", 3, &[700]).replace("10000", "1000").replace("false", "true");
    let run = &compare_json(&[results("a", 0, &[7_000; 3]) + &short])["runs"][0];
    assert_eq!((&run["mean"], &run["pace"], &run["top_outs"]), (&json!(5_425.0), &json!(0.7), &json!(1)));
}

#[test]
fn two_versions_of_a_player_are_not_mixed_but_a_program_may_outlive_a_release() {
    let with = |seed, fields: &str| results("strong", seed, &[1]).replace('{', &format!("{{{fields},"));
    let ours = with(0, r#""release":"9.0.0","weights":"aa""#);
    let old = results("strong", 1, &[1]);
    for other in
        [&with(1, r#""release":"9.0.0","weights":"bb""#), &with(1, r#""release":"9.1.0","weights":"aa""#), &old]
    {
        feed("tumble tetris compare", ours.clone() + other).exits(2).notes(&["line 2", "mixes versions of strong"]);
    }
    feed("tumble tetris compare", with(0, r#""release":"9.0.0""#) + &old).exits(0);
}

#[test]
fn runs_that_cannot_be_compared_are_refused() {
    let good = results("a", 0, &[1, 2]);
    for (bad, cause) in [
        (good.repeat(2), "line 3: seed 0 is repeated from line 1"),
        (good.clone() + &results("b", 5, &[1]), "line 3: the file mixes bots"),
        (good.replace("uniform", "bag"), "dealt differently"),
        (good.replace("hash1", "other"), "seed 1 has other pieces in each"),
        (results("a", 7, &[1]), "share no game"),
        (good.replace("\"format\":1", "\"format\":2"), "found format 2"),
        (good[..good.len() - 9].to_string(), "line 2, column"),
        (results("a", 0, &[10_001]), "no game of 10000 rounds can score 10001"),
        (good.replace('{', "{\"piece_count\":500,"), "with --rounds 500"),
        (String::new(), "found no games"),
    ] {
        compare(&good, &bad).exits(2).notes(&["b.jsonl", cause]);
    }
}
