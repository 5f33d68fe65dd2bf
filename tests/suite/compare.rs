//! `tetris compare`.

use crate::support::{Desk, Ran};
use serde_json::json;

/// A result file with these scores on consecutive seeds.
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

#[test]
fn pairing_sees_a_small_lead_through_large_noise() {
    let a = results("new", 0, &[104, 906, 305, 704, 506, 205, 1]);
    let b = results("old", 0, &[100, 900, 300, 700, 500, 200]) + &results("old", 9, &[1]);
    // The differences have a standard error of 0.365, and t is 2.571 for five degrees of freedom.
    compare(&a, &b).exits(0).says(&[
        "5.0 (95% interval 4.1 to 5.9",
        "A wins 6, loses 0 and ties 0",
        "only A has them: seed 6",
        "only B has them: seed 9",
        "A is better",
    ]);
    compare(&b, &a).says(&["B is better"]);
}

#[test]
fn weak_evidence_gets_no_winner() {
    compare(&results("a", 0, &[9, 9]), &results("b", 0, &[1, 1])).exits(0).says(&["Too few games to tell"]);
    compare(&results("a", 0, &[9, 0, 9, 0, 9, 0, 9]), &results("b", 0, &[4; 7])).says(&["Too few games to tell"]);
    compare(&results("a", 0, &[4; 7]), &results("b", 0, &[4; 7])).says(&["No difference"]);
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
        (String::new(), "found no games"),
    ] {
        compare(&good, &bad).exits(2).says(&["b.jsonl", cause]);
    }
}
