//! Source files, folders of them, and the slips made in naming a program. `.ci/languages` tries the other compilers.

use crate::kernel::{OUR_TOOLS, SANDBOX};
use crate::solutions::{desk_with_a_free_week, flawed, FREE_WEEK};
use crate::support::{quoted, Desk, TUMBLE};
use std::fs;

const RIGHT: &str = "#include <stdio.h>\nint main(void) { puts(\"-1\"); } // caf\u{e9}\n";

#[test]
fn a_source_is_built_outside_its_folder_however_it_was_saved() {
    let desk = desk_with_a_free_week();
    let text = format!("#include \"right.h\"\n{RIGHT}").replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    desk.write("class/right.h", "#ifndef ONLINE_JUDGE\n#error\n#endif\n");
    desk.write("class/marked file.c", &marked);
    desk.write("class/utf-16.c", Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes)));
    desk.write("class/latin.c", Vec::from_iter(text.chars().map(|c| c as u8)));
    desk.write("class/1st try.RS", "\u{feff}fn main() { println!(\"-1\") }\r\n");
    fs::create_dir(desk.path().join("scratch")).unwrap();
    let ran =
        desk.shell(&format!("export TMPDIR=\"$PWD/scratch\"; tumble schedule judge {FREE_WEEK} {} class", *SANDBOX));
    ran.exits(0).prints(&["4 of 4 programs accepted"]);
    assert_eq!(["class", "scratch"].map(|name| fs::read_dir(desk.path().join(name)).unwrap().count()), [5, 0]);
}

#[test]
fn a_source_that_does_not_compile_gets_the_compilers_message() {
    let desk = Desk::new();
    desk.write("-a.c", "int main(void) {\n return undeclared;\n}\n");
    desk.run("tumble dice judge ./-a.c").exits(1).prints(&["CE for ./-a.c", "-a.c:2:", "undeclared", "--languages"]);
    let report = &desk.run("tumble dice judge --json ./-a.c").exits(1).json_lines()[0];
    assert!(report["verdict"] == "CE" && report["failure"]["stderr"].as_str().unwrap().contains("undeclared"));
}

#[test]
fn a_class_gets_one_table_and_no_program_stops_another() {
    let desk = Desk::new();
    desk.write("class/ann.c", "int main(void) { return nothing; }");
    desk.script("class/bob", &format!("exec {} banks-sleep", flawed("schedule")));
    desk.script("class/cy/solution", &format!("exec {}", flawed("schedule")));
    desk.script("class/dee", "kill -KILL $$");
    desk.script("class/eve", "echo Traceback >&2; echo IndexError: out of range >&2; exit 1");
    desk.write("class/.hidden.c", "");
    let table =
        desk.run(&format!("tumble schedule judge {} --cases 0 --time-limit 100 class", *OUR_TOOLS)).exits(1).out;
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split_whitespace().collect()).collect();
    let verdicts = [["class/ann.c", "CE"], ["class/bob", "WA"], ["class/cy/solution", "AC"], ["class/dee", "RTE"]];
    assert!(rows.iter().zip(verdicts).all(|(row, verdict)| row[..2] == verdict), "{table}");
    assert!(rows[1].contains(&"banks-sleep:") && table.contains("1 of 5 programs accepted on 18 cases"), "{table}");
    assert!(table.contains("IndexError: out of range, on sample"), "{table}");
}

#[test]
fn what_cannot_be_judged_here_gets_no_verdict() {
    let desk = desk_with_a_free_week();
    desk.write("a.go", "package main");
    desk.shell("printf '\\177ELF\\0' > foreign; chmod +x foreign").exits(0);
    desk.script("right", "echo -1");
    let judge =
        |rest: &str| desk.run(&format!("env PATH=. {} schedule judge {FREE_WEEK} {rest}", quoted(TUMBLE))).exits(2);
    judge("a.go").notes(&["a.go: go is not installed"]);
    let reports = judge("--json a.go foreign right").notes(&["could not judge a.go, foreign"]).json_lines();
    let verdicts = reports.iter().map(|report| (report["program"].as_str().unwrap(), report["verdict"].as_str()));
    assert_eq!(Vec::from_iter(verdicts), [("a.go", None), ("foreign", None), ("right", Some("AC"))]);
}

#[test]
fn each_slip_in_naming_a_program_is_told_what_to_type() {
    let desk = desk_with_a_free_week();
    desk.write("a.c", RIGHT);
    desk.write("plain", "#!/bin/sh\n");
    desk.write("class.tgz", "\x1f\0");
    desk.write("a.kt", "fun main() {}\n");
    for name in ["bin/a", "bin/b", "solution", "true"] {
        desk.script(name, "echo -1");
    }
    desk.shell("printf '#!/usr/bin/env sh\\r\\n' > windows; chmod +x windows").exits(0);
    for (typed, code, advice) in [
        ("-- 'sh solution'", 2, "Type -- sh solution"),
        ("-- 'cat | ./solution'", 2, "Type -- sh -c 'cat | ./solution'"),
        ("sh solution", 2, "type -- sh solution"),
        ("-- solution", 2, "type ./solution"),
        ("-- true", 1, "type ./true"),
        ("-- ./windows", 2, "ends in CRLF"),
        ("plain", 2, "Type chmod +x ./plain"),
        ("-- sh missing.sh", 2, "there is no file missing.sh"),
        ("-- ./a.c", 2, "Type ./a.c with no -- before it"),
        ("a.kt", 2, "not in a language that tumble builds"),
        ("-- --json ./solution", 2, "Type --json before the --"),
        ("-- ./solution --save=x", 0, "type it before the --"),
        ("-- bin/a bin/b", 0, "only bin/a is judged"),
        ("class.tgz", 2, "unpack it"),
    ] {
        desk.run(&format!("tumble schedule judge {FREE_WEEK} {typed}")).exits(code).notes(&[advice]);
    }
    desk.run(&format!("tumble schedule judge {FREE_WEEK} -- ./solution 'a b'"))
        .exits(0)
        .prints(&["Command: ./solution 'a b'"]);
}

#[test]
fn inputs_come_by_the_folder() {
    let desk = Desk::new();
    desk.shell(
        "mkdir -p data/secret; for n in 1 secret/2; do tumble dice gen > data/$n.in; echo x > data/$n.ans; done",
    )
    .exits(0);
    let judge = format!("tumble dice judge --input data --time-limit 100 -- {}", flawed("dice"));
    desk.run(&judge).exits(0).prints(&["AC on 2 cases"]);
    desk.run(&format!("{judge} needs-a-drop-of-two")).exits(1).prints(&["WA on the case data/1.in"]);
    desk.run("tumble dice validate data").exits(0).prints(&["data/1.in: valid", "data/secret/2.in: valid"]);
    desk.run("tumble dice validate data/1.ans data/1.in")
        .exits(1)
        .notes(&["1.ans: invalid", "1 of 2"])
        .prints(&["1.in: valid"]);
    desk.run("tumble dice validate missing data/1.in")
        .exits(2)
        .notes(&["cannot read missing"])
        .prints(&["1.in: valid"]);
}
