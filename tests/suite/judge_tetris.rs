//! `tetris judge`, against a bot with every bad habit.

mod endings;
mod rivals;

use crate::support::{compile, feed, quoted, run, Desk, Ran, TUMBLE};
use serde_json::{json, Value};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

pub fn bot() -> String {
    compile("mock_bot", include_str!("../programs/mock_bot.rs"))
}

/// Judges the mock bot on sixty O pieces, which are worth 20 points to it.
fn judge_at(desk: &Desk, options: &str, habit: &str) -> Ran {
    desk.write("o.txt", "7\n".repeat(60));
    desk.run(&format!("tumble tetris judge --pieces o.txt --json {options} -- {} {habit}", bot()))
}

#[track_caller]
fn expect(options: &str, habit: &str, verdict: &str, texts: &[&str]) -> Ran {
    let ran = judge_at(&Desk::new(), options, habit).exits((verdict != "AC").into()).notes(texts);
    let game = &ran.json_lines()[0];
    assert_eq!((&game["verdict"], &game["score"]), (&json!(verdict), &json!(if verdict == "AC" { 20 } else { 0 })));
    ran
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    // Only so that a hang fails instead of stopping the whole run.
    let deadline = Instant::now() + Duration::from_secs(300);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Waits for the end of the processes that the mock bot has listed.
fn expect_no_survivors(desk: &Desk) {
    for id in desk.read("pids").split(' ') {
        wait_until(|| fs::read_to_string(format!("/proc/{id}/stat")).map_or(true, |stat| stat.contains(") Z ")));
    }
}

#[test]
fn a_bot_that_waits_runs_out_of_time() {
    expect("--time-limit 0.5", "hangs", "TLE", &["round 1", "time ran out after", "s of CPU", "Flush stdout"]);
    expect("--time-limit 2 --rounds 1", "hangs-at-the-end", "TLE", &["after the closing 0"]);
}

#[test]
fn a_deadlock_is_told_without_waiting_for_the_limit_but_a_nap_is_none() {
    expect("--time-limit 100000", "forgets-to-flush", "TLE", &["round 1", "waiting for input", "Flush stdout"]);
    expect("--time-limit 100000", "forgets-to-flush-in-a-thread", "TLE", &["waiting for input"]);
    let desk = Desk::new();
    desk.script("wrapped", &format!("cat | {} forgets-to-flush", bot()));
    desk.run("tumble tetris judge --games 1 --time-limit 100000 wrapped").exits(1).prints(&["waiting for input"]);
    expect("", "naps-while-a-thread-reads", "AC", &[]);
}

#[test]
fn where_there_is_doubt_a_bot_gets_a_hint_and_its_time() {
    let desk = Desk::new();
    // It waits for input like a bot that forgot to flush, but an alarm may end the wait. Ours comes after the hint.
    desk.script("bot", "trap 'echo 0 0; exit 0' ALRM; echo $$ > id; read piece; read more");
    let mut judge = desk.command("tumble tetris judge --games 1 --rounds 1 --time-limit 300 bot");
    let mut judge = judge.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(judge.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(notes.any(|line| line.starts_with("hint: bot is idle") && line.contains("Flush stdout")));
    desk.shell("kill -ALRM $(cat id)").exits(0);
    Ran::from(judge.wait_with_output().unwrap()).exits(0).prints(&["1 AC"]);
}

#[test]
fn naps_between_replies_count() {
    let desk = Desk::new();
    desk.script("bot", "while read piece && [ $piece != 0 ]; do sleep 0.05; echo 0 $((n % 6 * 2)); n=$((n + 1)); done");
    desk.write("o.txt", "7\n".repeat(60));
    desk.run("tumble tetris judge --pieces o.txt --time-limit 0.5 bot").exits(1).prints(&["TLE"]);
}

#[test]
fn a_record_on_stdout_is_not_mixed_with_the_report() {
    for name in ["-", "/dev/stdout", "/dev/fd/1"] {
        let ran = feed(&format!("tumble tetris play --pieces - --record {name} -- {}", bot()), "7\n7\n");
        let ran = ran.exits(0).notes(&["Played by"]);
        assert!(ran.out.starts_with("# tumble-game") && ran.out.ends_with("\n0\n"), "{}", ran.out);
    }
}

#[test]
fn how_a_reply_arrives_never_changes_its_verdict() {
    for pause in ["", "sleep 0.2;"] {
        let desk = Desk::new();
        desk.script("bot", &format!("read piece; printf '0 0\\f'; {pause} echo; read zero"));
        desk.run("tumble tetris judge --games 1 --rounds 1 bot").exits(0);
    }
}

#[test]
fn a_failure_is_confirmed() {
    let desk = Desk::new();
    let judge = |options: &str| desk.run(&format!("tumble tetris judge --json --rounds 5 {options}"));
    let plays = format!("exec {} pads", bot());
    desk.script("cold", &format!("mkdir warm && sleep 1000; {plays}"));
    let game = &judge("--games 1 --time-limit 2 cold").exits(0).notes(&["too slow in 1 game"]).json_lines()[0];
    assert_eq!(game["was_slow"], true);
    desk.script("moody", &format!("mkdir calm && exit 3; {plays}"));
    let game = &judge("--games 1 moody").exits(1).notes(&["It is flaky"]).json_lines()[0];
    assert_eq!((&game["verdict"], &game["flaky"]), (&json!("RTE"), &json!(true)));
}

#[test]
fn the_commands_in_a_report_work_for_any_arguments_and_replace_no_record() {
    let desk = Desk::new();
    desk.script("bot", "printf '[%s]' \"$@\" >> arguments; echo >> arguments");
    desk.write("games/seed-4.txt", "kept");
    let arguments = r#"'' "it's" '$HOME !' "$(printf 'a\tb\n%%\\\377\033')" -x"#;
    let report =
        desk.shell(&format!("tumble tetris judge --seed 4 --games 1 --rounds 9 -- ./bot {arguments}")).exits(1);
    let first = fs::read(desk.path().join("arguments")).unwrap();
    for heading in ["To repeat it:", "To record the worst game:"] {
        let command = report.out.lines().skip_while(|line| *line != heading).nth(1).unwrap();
        desk.shell(&format!("rm arguments; {command}")).exits(1).prints(&["RTE on seed 4", "9 rounds each"]);
        assert_eq!(fs::read(desk.path().join("arguments")).unwrap(), first);
    }
    assert_eq!(desk.read("games/seed-4.txt"), "kept");
    assert!(desk.read("games-2/seed-4.txt").contains("RTE"));
}

#[test]
fn a_bots_children_are_killed() {
    for (habit, verdict, code) in [("hoards-with-a-child", "MLE", 1), ("leaves-a-child", "AC", 0)] {
        let desk = Desk::new();
        assert_eq!(judge_at(&desk, "--memory-limit 100", habit).exits(code).json_lines()[0]["verdict"], verdict);
        expect_no_survivors(&desk);
    }
}

#[test]
fn a_flood_is_a_wrong_answer_shown_escaped_and_shortened() {
    for (habit, shown) in [
        ("floods '0 0\n'", "after the game had ended"),
        ("floods '\n'", "the reply \"\""),
        ("floods 1111", "111\"..."),
        ("floods 'thinking\u{1b}[2J\n'", "thinking\\u{1b}[2J"),
        ("floods-with-bytes", "\\xff\\xfe\\x1b"),
    ] {
        let ran = expect("", habit, "WA", &[shown]);
        assert!(ran.err.len() < 3_000 && !ran.err.contains('\u{1b}'), "{}", ran.err);
    }
}

#[test]
fn an_illegal_move_is_reported_with_all_that_is_needed_to_repeat_it() {
    for (reply, reason) in [("4 0", "R is 4"), ("0 -1", "C is -1"), ("0 11", "sticks out"), ("0", "two integers")] {
        let report = ["round 4", "piece 7", reason, "777777......", "tumble tetris judge --pieces=o.txt -- "];
        expect("", &format!("replies '{reply}'"), "WA", &report);
    }
    let desk = Desk::new();
    let report = desk.run(&format!("tumble tetris judge --seed 8 --games 1 --deal bag -- {} replies '9 9'", bot()));
    let report = report.exits(1);
    let repeat = report.out.lines().skip_while(|line| *line != "To repeat it:").nth(1).unwrap();
    assert_eq!(desk.run(repeat).exits(1).out.lines().next(), report.out.lines().next());
}

#[test]
fn what_follows_an_illegal_move_never_changes_the_verdict() {
    for habit in ["replies-and-crashes", "replies-and-floods"] {
        let ran = run(&format!("tumble tetris judge --games 50 --jobs 4 --json -- {} {habit} '4 0'", bot()));
        let games = ran.exits(1).json_lines();
        assert_eq!(games.iter().filter(|game| game["verdict"] == "WA" && game["rounds"] == 3).count(), 50);
    }
}

#[test]
fn a_bot_that_ends_badly_gets_the_reason() {
    expect("", "crashes", "RTE", &["round 4", "SIGABRT", "last words"]);
    expect("", "exits 7", "RTE", &["exit status: 7"]);
    expect("", "exits 0", "RTE", &["in mid-game"]);
    expect("", "fails-at-the-end", "RTE", &["after the closing 0", "exit status: 3"]);
    expect("", "replies '\u{feff}0 6'", "WA", &["\\u{feff}0 6", "a byte-order mark"]);
    expect("", "says-goodbye", "WA", &["\"bye\\n\" after the game"]);
    expect("--memory-limit 100", "hoards", "MLE", &["MiB"]);
    run("tumble tetris judge -- ./no-such-bot").exits(2).notes(&["cannot start ./no-such-bot"]);
}

#[test]
fn harmless_habits_cost_nothing() {
    expect("--memory-limit 100", "pads", "AC", &[]);
    let desk = Desk::new();
    assert_eq!(judge_at(&desk, "--record-dir games", "chatters").exits(0).json_lines()[0]["score"], 20);
    let log = desk.read("games/game.log");
    assert!(log.len() < 1_100_000 && log.starts_with("....") && log.contains("\n[48951424 bytes were dropped here]\n"));
    desk.run("tumble tetris explain games/game.txt").exits(0).prints(&["Score 20 in 60 rounds"]);
}

#[test]
fn an_interrupt_keeps_the_finished_games() {
    let desk = Desk::new();
    let options = "--jobs 1 --rounds 3 --time-limit 600 --json --record-dir games";
    let mut judge = desk.command(&format!("tumble tetris judge {options} -- {} hangs-in-its-third-game", bot()));
    let child = judge.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| desk.path().join("pids").exists());
    desk.run(&format!("sh -c 'kill -INT {}'", child.id())).exits(0);
    let ran = Ran::from(child.wait_with_output().unwrap()).exits(130).notes(&["partial run, with 2 of 10 games"]);
    assert_eq!(ran.json_lines().len(), 2);
    assert_eq!(fs::read_dir(desk.path().join("games")).unwrap().count(), 4);
    expect_no_survivors(&desk);
}

#[test]
fn a_bad_reply_is_still_bad_in_the_record() {
    for (reply, shown) in
        [(r"'a\b'", r#" "a\\b":"#), ("''", "expected two"), ("'# 0 0'", "# 0 0"), ("'0 11'", "sticks out")]
    {
        let desk = Desk::new();
        judge_at(&desk, "--record-dir .", &format!("replies {reply}")).exits(1);
        let review = desk.run("tumble tetris explain game.txt").ok();
        assert!(review.lines().any(|line| line.contains("bad reply on line 12") && line.contains(shown)), "{review}");
    }
}

#[test]
fn a_hang_up_under_nohup_is_ignored() {
    let bot = quoted(&format!("kill -HUP $(cut -d ' ' -f 4 /proc/$PPID/stat); exec {} pads", bot()));
    let ran =
        run(&format!("nohup {} tetris judge --games 3 --rounds 1 --jobs 1 --json -- sh -c {bot}", quoted(TUMBLE)));
    assert_eq!(ran.exits(0).json_lines().len(), 3);
}

#[test]
fn a_closed_stdout_does_not_hide_a_failure() {
    for line in ["tumble tetris judge -- true", "tumble tetris judge --json -- true", "tumble dice judge -- true"] {
        let desk = Desk::new();
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(desk.command(line).stdout(closed).status().unwrap().code(), Some(1), "{line}");
    }
}

#[test]
fn results_depend_on_neither_the_jobs_nor_the_process() {
    let games = |options: &str| -> Vec<Value> {
        let mut games =
            run(&format!("tumble tetris judge --seed 3 --games 3 --rounds 500 --json {options}")).exits(0).json_lines();
        for game in &mut games {
            game["bot"].take();
            game["cpu_seconds"].take();
            game["peak_memory_mib"].take();
        }
        games
    };
    let alone = games("--jobs 1 --player dellacherie");
    assert_eq!(alone.iter().map(|game| game["seed"].as_u64().unwrap()).collect::<Vec<_>>(), [3, 4, 5]);
    assert_eq!(alone, games(&format!("--jobs 3 -- {} tetris solve --player dellacherie", quoted(TUMBLE))));
}

#[test]
fn the_summary_names_the_ceiling_only_for_uniform_pieces() {
    let summary =
        |deal: &str| run(&format!("tumble tetris judge --games 2 --player dellacherie --deal {deal}")).exits(0);
    summary("uniform").prints(&["95% interval", "% of 7,066", "To record the worst game", "--record-dir games"]);
    assert!(!summary("bag").out.contains("ceiling"));
    assert!(!summary("uniform --rounds 100").out.contains("ceiling"));
    run("tumble tetris judge --player fast --seed 18446744073709551615").exits(2).notes(&["the last seed"]);
}

#[test]
fn a_programs_peak_memory_is_reported_and_a_built_in_players_is_unknown() {
    let desk = Desk::new();
    desk.write("bot.py", "table = b'1' * (80 << 20)\nwhile input() != '0':\n    print(0, 0, flush=True)\n");
    let judge = |bots: &str| desk.run(&format!("tumble tetris judge --games 1 --rounds 3 --json {bots}")).exits(0);
    let mib = judge("bot.py").notes(&["peak memory"]).column("peak_memory_mib")[0].as_f64().unwrap();
    assert!((80.0..150.0).contains(&mib), "{mib}");
    assert_eq!(judge("--player dellacherie").column("peak_memory_mib"), json!([null]));
}
