//! Tests the exported submissions and packages by compiling and running them.

mod domjudge;
#[cfg(unix)]
mod interactor;
#[cfg(target_os = "linux")]
mod manual;

use crate::support::{compile, data, feed, run, Desk};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn submission(name: &str, command: &str) -> String {
    let source = run(command).ok();
    // The source must also fit when a web form sends every line end as CRLF.
    assert!(source.is_ascii() && source.len() + source.lines().count() <= 50_000, "{} bytes", source.len());
    compile(name, &source)
}

fn files(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut pending = vec![directory.to_path_buf()];
    let mut files = BTreeMap::new();
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => drop(files.insert(path.strip_prefix(directory).unwrap().into(), fs::read(&path).unwrap())),
        }
    }
    files
}

#[test]
fn the_dice_submission_answers_and_ignores_what_follows() {
    let program = submission("dice", "tumble dice submission");
    for input in
        [data("dice.in"), data("dice.in").replace('\n', " ") + "junk", data("dice.in").trim_end().to_string() + "\x1a"]
    {
        assert_eq!(feed(&program, input).ok(), data("dice.ans"));
    }
}

#[test]
fn the_dice_submission_reads_a_marked_or_utf16_file() {
    let program = submission("dice", "tumble dice submission");
    let text = format!("\u{feff}12\r\n{}0\r\n", "6\u{a0}4\r\n".repeat(12));
    let expected = feed("tumble dice solve", &text).ok();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for saved in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(feed(&program, saved).ok(), expected);
    }
}

#[test]
fn the_schedule_submission_answers_and_ignores_what_follows() {
    let program = submission("schedule", "tumble schedule submission");
    for seed in 0..20 {
        let input = run(&format!("tumble schedule gen --seed {seed}")).ok();
        assert_eq!(feed(&program, input.clone() + "junk").ok(), feed("tumble schedule solve", input).ok());
    }
}

#[test]
fn a_packages_secret_data_follows_its_printed_seed() {
    for problem in ["dice", "schedule", "tetris"] {
        let desk = Desk::new();
        let told = desk.run(&format!("tumble {problem} package a")).ok();
        let seed = told.split("--seed ").nth(1).unwrap().split('.').next().unwrap();
        desk.run(&format!("tumble {problem} package b --seed {seed}")).exits(0);
        desk.run(&format!("tumble {problem} package c")).exits(0);
        let [a, b] = ["a", "b"].map(|name| files(&desk.path().join(name)));
        let secret = |name: &str| files(&desk.path().join(name).join("data/secret")).into_values().collect::<Vec<_>>();
        assert!(a == b && secret("a") != secret("c"), "{problem}");
        desk.run(&format!("tumble {problem} package a")).exits(2).says(&["is not empty"]);
        assert!(files(&desk.path().join("a")) == a);
    }
}

#[test]
fn the_rust_examples_are_right() {
    let example = |problem: &str| {
        compile(&format!("{problem}-example"), &run(&format!("tumble {problem} example --lang rust")).ok())
    };
    assert_eq!(feed(&example("dice"), data("dice.in")).ok(), data("dice.ans"));
    for seed in 0..20 {
        let input = run(&format!("tumble schedule gen --seed {seed}")).ok();
        assert_eq!(feed(&example("schedule"), &input).ok(), feed("tumble schedule solve", input).ok());
    }
    assert!(run("tumble tetris example").ok().starts_with("#!/usr/bin/env python3"));
    assert!(run("tumble dice example --lang C++").ok().contains("int main()"));
    run("tumble dice example --lang cobol").exits(2).says(&["python, cpp, rust"]);
}

#[test]
fn a_statement_says_the_same_in_tex_and_as_a_page() {
    let desk = Desk::new();
    desk.run("tumble dice package dice --cases 0").exits(0);
    let tex = desk.read("dice/problem_statement/problem.en.tex");
    let page = desk.read("dice/attachments/statement.html");
    assert!(tex.is_ascii() && tex.starts_with("\\problemname{Biased Dice}\n"));
    for (in_tex, in_page) in [
        ("\\section*{Input}", "<h2>Input</h2>"),
        ("$1 \\le n \\le 100$", "1 ≤ <var>n</var> ≤ 100"),
        ("\\emph{can roll}", "<em>can roll</em>"),
        ("\\item If it can roll nowhere", "<li>If it can roll nowhere"),
        ("\\textwidth]{pile.png}", "<img alt=\"A pile of dice\""),
    ] {
        assert!(tex.contains(in_tex) && page.contains(in_page), "{in_tex}\n{tex}");
    }
    assert!(page.contains(&desk.read("dice/data/sample/1.in")) && page.contains(&desk.read("dice/data/sample/1.ans")));
}

#[test]
fn a_page_gives_the_limits_and_starter_files_and_the_sample_just_before_its_note() {
    let desk = Desk::new();
    desk.run("tumble schedule package schedule --cases 0").exits(0);
    desk.run("tumble tetris package tetris --games 1").exits(0);
    for (problem, seconds) in [("schedule", 2), ("tetris", 60)] {
        let page = desk.read(&format!("{problem}/attachments/statement.html"));
        assert!(page.contains(&format!("Time limit: {seconds} seconds")) && page.contains("Memory limit: 1024 MiB"));
        assert!(desk.read(&format!("{problem}/problem.yaml")).contains("limits:\n  memory: 1024\n"));
        assert!(page.contains("</pre></td></tr>\n</table>\n<h2>Note on the sample</h2>"), "{problem}");
    }
    let page = desk.read("tetris/attachments/statement.html");
    for starter in ["starter.py", "starter.cpp", "starter.rs"] {
        assert!(page.contains(starter) && desk.path().join("tetris/attachments").join(starter).exists());
    }
}

#[test]
fn tetris_has_a_pass_mark_wherever_the_host_has_no_scores() {
    let desk = Desk::new();
    for (name, options, statement, mark) in [
        ("scored", "", "problem_statement", ""),
        ("marked", "--pass-mark 150", "problem_statement", "150"),
        ("current", "--format 2025-09", "statement", "3000"),
    ] {
        desk.run(&format!("tumble tetris package {name} --games 1 --seed 1 {options}")).exits(0);
        let read = |path: &str| desk.read(&format!("{name}/{path}"));
        assert_eq!(read("problem.yaml").contains("scoring"), mark.is_empty());
        let tex = read(&format!("{statement}/problem.en.tex")).replace(',', "");
        assert_eq!(tex.contains(&format!("at least \\textbf{{{} points}}", mark)), !mark.is_empty());
    }
    assert!(desk.read("current/problem.yaml").contains("problem_format_version: 2025-09\n"));
    assert!(desk.read("current/output_validator/interactor.c").contains("PASS_MARK = 3000"));
    assert_eq!(desk.read("current/data/sample/1.in.download"), desk.read("current/data/sample/1.in") + "0\n");
    desk.run("tumble tetris package p --pass-mark 7143").exits(2);
    desk.run("tumble tetris package p --pass-mark 7142 --seed 1").exits(2).says(&["choose a lower --pass-mark"]);
    assert!(!desk.path().join("p").exists());
}

#[test]
fn a_package_goes_only_where_it_replaces_nothing() {
    let desk = Desk::new();
    desk.write("taken.zip", "mine");
    desk.run("tumble schedule package --format domjudge taken.zip").exits(2).says(&["taken.zip exists"]);
    desk.run("tumble schedule package taken.zip").exits(2).says(&["cannot write taken.zip"]);
    desk.run("tumble schedule package taken.zip/inside").exits(2).says(&["cannot write taken.zip"]);
    assert_eq!(desk.read("taken.zip"), "mine");
    desk.run("tumble schedule package --format domjudge -").exits(2).says(&["cannot go to standard output"]);

    fs::create_dir(desk.path().join("empty")).unwrap();
    desk.run("tumble schedule package deep/er/ --seed 1").exits(0);
    let output = desk.command("tumble schedule package . --seed 1").current_dir(desk.path().join("empty")).output();
    assert!(output.unwrap().status.success());
    assert!(files(&desk.path().join("empty")) == files(&desk.path().join("deep/er")));
    assert_eq!(fs::read_dir(desk.path().join("deep")).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn a_package_that_cannot_be_finished_leaves_nothing() {
    use crate::support::{quoted, TUMBLE};
    let desk = Desk::new();
    fs::create_dir(desk.path().join("empty")).unwrap();
    for target in ["new", "empty", "--format domjudge new.zip"] {
        // A limit on the size of files simulates a full disk.
        let script = format!("trap '' XFSZ; ulimit -f 16; exec {} dice package {target}", quoted(TUMBLE));
        let ran = desk.run(&format!("sh -c {}", quoted(&script))).exits(2);
        assert!(ran.err.starts_with("error: cannot write") && ran.err.lines().count() == 1, "{}", ran.err);
        let entries = |path: &str| fs::read_dir(desk.path().join(path)).unwrap().count();
        assert_eq!((entries("."), entries("empty")), (1, 0), "{target}");
    }
}

#[test]
#[cfg(unix)]
fn a_packages_name_is_printed_as_text() {
    let ran = run("tumble schedule package 'a\u{1b}[2J\nb'").exits(0);
    ran.says(&["to a\\u{1b}[2J\\nb.\n", "only lower-case letters and digits"]);
}
