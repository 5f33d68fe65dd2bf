//! `tetris grade`.

use crate::judge_tetris::bot;
use crate::kernel::{OUR_TOOLS, SANDBOX};
use crate::support::{run, Desk, Ran};
use serde_json::json;

const PLAYS: &str = "exec $tumble tetris solve --player dellacherie";

fn grade_short_games(desk: &Desk) -> Ran {
    desk.run(&format!("tumble tetris grade {} --seed 0 --games 3 --rounds 50 --json class", *OUR_TOOLS))
}

#[test]
fn the_unchanged_starter_gets_no_mark() {
    let desk = Desk::new();
    desk.write("class/ann.py", run("tumble tetris example").ok());
    let ran = grade_short_games(&desk).exits(1).notes(&["tumble's own example, unchanged"]);
    assert_eq!(json!([ran.column("verdict"), ran.column("mark")]), json!([["AC"], [null]]));
}

#[test]
fn a_bot_that_fails_one_game_keeps_its_mean_and_gets_no_mark() {
    let desk = Desk::new();
    desk.script("class/ann", &format!("read piece; [ $piece = 7 ] || exit 1; {{ echo 7; cat; }} | {}", bot()));
    desk.write("games/a.txt", "7\n".repeat(60));
    desk.write("games/b.txt", "1\n");
    let ran = desk.run(&format!("tumble tetris grade {} --pieces games --json class", *OUR_TOOLS)).exits(1);
    assert_eq!(json!([ran.column("mean"), ran.column("mark")]), json!([[10.0], [null]]));
}

#[test]
fn a_failed_attempt_beside_a_working_bot_leaves_the_mark_to_the_coach() {
    let desk = Desk::new();
    for student in ["broken", "greets", "helper", "silent"] {
        desk.script(&format!("class/{student}/starter"), PLAYS);
    }
    desk.write("class/broken/mine.c", "int main( {");
    desk.script("class/greets/mine", "echo Welcome; sleep 0.1; read piece");
    desk.script("class/helper/train", "echo training; exit 1");
    desk.script("class/silent/mine", "read piece; read piece");
    let ran = grade_short_games(&desk).exits(1).notes(&["mine.c got CE", "mine got TLE: no reply"]);
    assert_eq!(json!([ran.column("verdict"), ran.column("mark")]), json!([vec!["AC"; 4], [null, null, 40.57, null]]));
}

#[test]
fn a_marked_bots_row_names_the_work_that_did_not_count() {
    let desk = Desk::new();
    desk.script("class/ann/draft", PLAYS);
    desk.write("class/ann/final.tar.gz", "");
    desk.write("class/ann/net.py", "import not_installed_here");
    grade_short_games(&desk).exits(0).notes(&["net.py got RTE", "not counted: final.tar.gz"]);
}

#[test]
fn a_class_of_bots_gets_mean_scores() {
    let desk = Desk::new();
    desk.write("o.txt", "7\n".repeat(60));
    desk.script("class/ann/bot", &format!("exec {}", bot()));
    desk.script("class/bob", "exit 3");
    let rows = desk.run(&format!("tumble tetris grade {} --pieces o.txt --json --csv marks.csv class", *OUR_TOOLS));
    let rows = rows.exits(1);
    assert_eq!((rows.column("verdict"), rows.column("mean")), (json!(["AC", "RTE"]), json!([20.0, 0.0])));
    assert!(desk.read("marks.csv").contains("reason,mean,mark\r\nann,class/ann/bot,AC,,20.0,47.17\r\n"));
}

#[test]
fn a_class_plays_fresh_games_that_can_be_repeated() {
    let desk = Desk::new();
    desk.script("class/ann", "read piece; echo illegal");
    let grade =
        |options: &str| desk.run(&format!("tumble tetris grade {} --games 1 {options} class", *SANDBOX)).exits(1);
    let [first, second] = [grade(""), grade("")];
    assert_ne!(first.out, second.out);
    let flag = &first.err[first.err.find("--seed").unwrap()..];
    assert_eq!(grade(flag.split('.').next().unwrap()).out, first.out);
}

#[test]
fn a_bot_that_hangs_late_in_its_first_games_plays_the_rest() {
    let desk = Desk::new();
    desk.script("class/ann", "read piece; echo 0 0; [ $piece = 7 ] || exec sleep 1000; read piece");
    for game in 0..8 {
        desk.write(&format!("games/{game}.txt"), if game < 7 { format!("1\n{}\n", game + 1) } else { "7\n".into() });
    }
    let ran = desk.run(&format!(
        "tumble tetris grade {} --pieces games -j 8 --time-limit 0.3 --report-dir reports class",
        *SANDBOX
    ));
    assert!(!ran.exits(1).out.contains("not run") && !desk.read("reports/ann.txt").contains("not run"));
}

#[test]
fn a_bots_row_and_report_say_how_its_games_ended() {
    let desk = Desk::new();
    desk.script("class/crashes", "echo 'Error: no weights' >&2; exit 1");
    desk.script("class/dellacherie", PLAYS);
    desk.script("class/stacks", "while read piece && [ $piece != 0 ]; do echo 0 0; done");
    let options = "--seed 0 --games 3 --rounds 50 --csv marks.csv --report-dir reports";
    desk.run(&format!("tumble tetris grade {} {options} class", *OUR_TOOLS)).exits(1);
    let marks = desk.read("marks.csv");
    for row in [
        "RTE,\"a crash or an early exit in 3 games, first on seed 0: Error: no weights\",0.0,\r",
        "AC,,14.3,40.57\r",
        "AC,topped out in 3 of 3 games,0.0,\r",
    ] {
        assert!(marks.contains(row), "{marks}");
    }
    let report = desk.read("reports/crashes.txt");
    assert!(
        report.contains("Its stderr:\n    Error: no weights") && report.contains("--rounds 50 --main=crashes ."),
        "{report}"
    );
    assert_eq!(desk.read("reports/stacks.txt").matches("topped out\n").count(), 3);
}

#[test]
fn a_students_command_repeats_their_failure_in_their_own_project() {
    let desk = Desk::new();
    let main =
        "#include \"reply.h\"\nint main(void) { int n; scanf(\"%d\", &n); puts(fopen(TABLE, \"r\") ? \"9 9\" : 0); }";
    for (student, table) in [("ann", "table.txt"), ("bob", "src/table.txt")] {
        desk.write(&format!("class/{student}/src/main.c"), main);
        desk.write(&format!("class/{student}/include/reply.h"), "#include <stdio.h>\n#define TABLE \"table.txt\"\n");
        desk.write(&format!("class/{student}/{table}"), "");
    }
    desk.run(&format!("tumble tetris grade {} --seed 5 --games 1 --report-dir reports class", *SANDBOX)).exits(1);
    for student in ["ann", "bob"] {
        let report = desk.read(&format!("reports/{student}.txt"));
        assert!(report.contains("\n0 of 1 game finished") && report.contains("did not pass:\n  seed 5\n"));
        let command = report.split("To repeat it:\n").nth(1).unwrap().lines().next().unwrap();
        desk.shell(&format!("cd class/{student}; {command}")).exits(1).prints(&["WA on seed 5"]);
    }
}
