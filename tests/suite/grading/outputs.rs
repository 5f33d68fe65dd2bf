//! What `grade` runs, and what it writes: the spreadsheet and the reports.

use crate::kernel::{OUR_TOOLS, SANDBOX};
use crate::solutions::{desk_with_a_free_week, flawed, grade, rows_of, write_class};
use crate::support::Desk;
use serde_json::json;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

#[test]
fn every_case_is_run_and_the_mistake_is_named() {
    let desk = Desk::new();
    desk.script("class/never", "echo -1");
    desk.script("class/shortcut", &format!("exec {} banks-sleep", flawed("schedule")));
    let rows = desk.run(&format!("tumble schedule grade {} --time-limit 100 --json class", *OUR_TOOLS));
    let rows = rows.exits(1).json_lines();
    // Under a fifth.
    assert_eq!(json!([rows[0]["verdict"], rows[0]["passed"], rows[0]["cases"]]), json!(["WA", 14, 118]));
    assert!(rows[1]["reason"].as_str().unwrap().starts_with("banks-sleep"), "{}", rows[1]);
}

/// The runner's own tests have the programs that hang only at times.
#[test]
fn a_program_that_only_hangs_is_given_up_at_the_same_case_for_any_jobs() {
    let desk = Desk::new();
    desk.script("class/hangs", "exec sleep 1000");
    for jobs in [1, 12] {
        let ran =
            desk.run(&format!("tumble schedule grade {} --cases 0 -j {jobs} --time-limit 0.05 --json class", *SANDBOX));
        let row = &ran.exits(1).notes(&["it never answered, so 11 tests were not run"]).json_lines()[0];
        assert_eq!(json!([row["verdict"], row["passed"]]), json!(["TLE", 0]));
    }
}

#[test]
fn each_row_stays_with_its_student() {
    let desk = desk_with_a_free_week();
    for id in 10..30 {
        desk.write(&format!("class/{id}/run"), format!("#!/bin/sh\necho {}\n", if id == 27 { id } else { -1 }));
    }
    let ran = grade(&desk, "--jobs 3 --names '(?<id>.*)/(?<file>.*)' --report-dir reports").exits(1);
    let failed: Vec<_> = ran.json_lines().into_iter().filter(|row| row["verdict"] != "AC").collect();
    assert!(failed.len() == 1 && failed[0]["id"] == "27" && rows_of(&ran).len() == 20, "{}", ran.out);
    assert!(desk.read("reports/27.txt").contains("Its output:\n    27\n"));
}

#[test]
fn each_student_gets_the_report_that_judge_would_give() {
    let desk = desk_with_a_free_week();
    desk.script("class/.ann", "echo -1");
    desk.script("class/bob/run", "echo 'Enter n:'; echo thinking >&2; echo -1");
    write_class(&desk, &[("cy/src/a.c", "int main(void) { return typo; }"), ("dee.pdf", "%PDF")]);
    // The second time, the first one's reports are not taken for a student.
    for _ in 0..2 {
        assert_eq!(rows_of(&grade(&desk, "--report-dir class/reports").exits(2)).len(), 4);
    }
    for (file, parts) in [
        ("_ann", &["AC on 1 case"][..]),
        ("bob", &["WA on", "    000000000\n", "Expected output:\n    -1\n", "Its output:\n    Enter n:\n", "thinking"]),
        ("cy", &["CE for cy", "\n    src/a.c:1:", "typo"]),
        ("dee.pdf", &["No verdict for dee.pdf", "no program"]),
    ] {
        let report = desk.read(&format!("class/reports/{file}.txt"));
        assert!(parts.iter().all(|part| report.contains(part)) && !report.contains('\u{1b}'), "{report}");
    }
}

#[test]
fn no_output_replaces_or_hides_a_students_file() {
    let desk = desk_with_a_free_week();
    write_class(&desk, &[("ann/a.pl", "kept"), ("ann/table.csv", "kept"), ("bob.pl", "kept")]);
    desk.write("other.pl", "kept");
    for output in ["--csv class/bob.pl", "--csv class/ann/table.csv", "--csv other.pl"] {
        grade(&desk, output).exits(2).notes(&["name another"]);
    }
    assert_eq!(rows_of(&grade(&desk, "--report-dir class/ann")), ["ann -", "bob.pl -"]);
    assert_eq!(desk.shell("cat class/ann/a.pl class/ann/table.csv class/bob.pl other.pl").ok(), "kept".repeat(4));
}

#[test]
fn good_marks_outlast_a_bad_report_and_a_run_without_verdicts() {
    let desk = desk_with_a_free_week();
    desk.script("class/ann", "echo -1");
    desk.script("class/bob", "echo 7");
    let outputs = "--report-dir out --csv out/marks.csv";
    grade(&desk, outputs).exits(1);
    let marks = desk.read("out/marks.csv");
    desk.shell("rm out/*; mkdir out/ann.txt").exits(0);
    grade(&desk, outputs).exits(2).notes(&["cannot write out/ann.txt", "1 of the reports"]);
    assert!(desk.read("out/bob.txt").contains("WA on") && desk.read("out/marks.csv") == marks);

    desk.shell("sed -i s,/bin/sh,/no/shell, class/*").exits(0);
    grade(&desk, "--csv out/marks.csv").exits(2).notes(&["out/marks.csv was not written"]);
    assert_eq!(desk.read("out/marks.csv"), marks);
}

#[test]
fn the_spreadsheet_keeps_names_as_text_and_apart() {
    let desk = desk_with_a_free_week();
    for name in [&b"'=1+1"[..], b"=1+1", "Zoé, \"Z\"".as_bytes(), br"caf\xe8", b"caf\xe8", b"caf\xe9"] {
        fs::create_dir_all(desk.path().join("class").join(OsStr::from_bytes(name))).unwrap();
    }
    let mut expected = "\u{feff}student,program,verdict,reason,passed,cases,mark\r\n".to_string();
    for name in ["''=1+1", "'=1+1", "\"Zoé, \"\"Z\"\"\"", r"caf\\xe8", r"caf\xe8", r"caf\xe9"] {
        expected += &format!("{name},,,it holds no file,,1,\r\n");
    }
    // The second time, the first one's spreadsheet is not taken for a student.
    for _ in 0..2 {
        grade(&desk, "--csv class/marks.csv").exits(2).notes(&["0 of 6"]);
        assert_eq!(desk.read("class/marks.csv"), expected);
    }
    desk.run("tumble schedule grade --input free.txt --csv free.txt class").exits(2).notes(&["name another file"]);
    desk.run("tumble schedule grade --csv nowhere/marks.csv class")
        .exits(2)
        .notes(&["no folder to write nowhere/marks.csv"]);
}
