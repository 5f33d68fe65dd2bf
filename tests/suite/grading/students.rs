//! Every program of a student's is tried, and the best counts. Their mark depends on their own files alone.

use crate::kernel::{has_sandbox, OUR_TOOLS};
use crate::solutions::{desk_with_a_free_week, grade, judge, programs, rows_of, write_class};
use crate::solutions::{BARE_MAIN_C, MAIN_C, MODULE_PY, RIGHT_PY, STUB_PY, WEEK_C, WEEK_H};
use crate::support::{data, Desk};
use std::fs;

const OPENS_A_TABLE: &str = "print(open('table.txt').read())\n";

#[test]
fn the_best_program_counts_whatever_it_is_called() {
    let desk = desk_with_a_free_week();
    write_class(
        &desk,
        &[
            ("a/starter/main.py", STUB_PY),
            ("a/work.py", RIGHT_PY),
            ("b/__main__.py", "from calendar import answer\nanswer()\n"),
            ("b/calendar.py", MODULE_PY),
            ("c/broken.c", "int main( {"),
            ("c/gen.py", STUB_PY),
            ("c/mine.py", "input()\nprint(7)\n"),
            ("d/a module.py", MODULE_PY),
            ("d/typo.py", "print(\n"),
            ("e/never called.py", MODULE_PY),
            ("f/sol.py", "print(0 - 1)\n"),
            ("f/.python-version", "0.0\n"),
            ("f/env/pyvenv.cfg", ""),
            ("f/env/lib/tool.py", RIGHT_PY),
        ],
    );
    let ran = grade(&desk, "--report-dir reports").exits(1).notes(&["graded", " work.py\n"]);
    assert_eq!(rows_of(&ran), ["a AC", "b AC", "c WA", "d CE", "e WA", "f AC"]);
    let counted = ["a/work.py", "b/__main__.py", "c/mine.py", "d/typo.py", "e/never called.py", "f/sol.py"];
    assert_eq!(programs(&ran), counted);
    let report = desk.read("reports/c.txt");
    assert!(
        ["Program: mine.py", "\n  gen.py    WA", "\n  broken.c  CE"].iter().all(|it| report.contains(it)),
        "{report}"
    );
    assert!(desk.read("reports/b.txt").contains("taken for modules:\n  calendar.py\n"));

    let ran = grade(&desk, "--main main.py --main mian.py").exits(1).notes(&["no student has the --main file mian.py"]);
    assert_eq!(programs(&ran)[..2], ["a/starter/main.py", "b/__main__.py"]);
}

#[test]
fn the_most_cases_count_and_not_the_latest_failure() {
    let desk = Desk::new();
    desk.script("class/ann/early", "read k; [ $k = 11 ] || { echo $k; cat; } | $tumble schedule solve");
    desk.script("class/ann/late", "echo 2 3");
    let ran = desk.run(&format!("tumble schedule grade {} --cases 0 --time-limit 100 --json class", *OUR_TOOLS));
    let row = &ran.exits(1).json_lines()[0];
    assert!(row["program"] == "class/ann/early" && row["passed"] == 17, "{row}");
}

#[test]
fn a_program_that_counts_for_several_students_is_pointed_out() {
    let desk = desk_with_a_free_week();
    for file in ["ann/handout", "bob/copy", "cy"] {
        desk.script(&format!("class/{file}"), "echo -1");
    }
    desk.script("class/dee", "echo ' -1'");
    // The same small change to two files must not cancel out.
    for (student, comment) in [("eve", "// 0"), ("fay", "// 2")] {
        desk.write(&format!("class/{student}/main.c"), format!("{BARE_MAIN_C}{comment}"));
        desk.write(&format!("class/{student}/week.c"), format!("{WEEK_C}{comment}"));
    }
    let reasons = Vec::from_iter(grade(&desk, "").exits(0).json_lines().iter().map(|row| row["reason"].clone()));
    let same = |other, file| format!("{file} is the same as in the work of {other} and 1 more");
    let right = serde_json::json!([same("bob", "handout"), same("ann", "copy"), same("ann", "cy"), null, null, null]);
    assert_eq!(serde_json::json!(reasons), right);
}

#[test]
fn what_a_build_file_makes_is_a_program() {
    let desk = desk_with_a_free_week();
    let package = "[package]\nname = 'homework'\nversion = '0.1.0'\nedition = '2021'\n";
    let main_rs = "fn main() { homework::answer() }";
    write_class(
        &desk,
        &[
            ("cargo/Cargo.toml", package),
            ("cargo/rust-toolchain.toml", "[toolchain]\nchannel = 'no-such-channel'\n"),
            ("cargo/src/lib.rs", "pub fn answer() { println!(\"-1\") }"),
            ("cargo/src/main.rs", main_rs),
            ("crate/Cargo.toml", &format!("{package}[dependencies]\nno-such-crate = '1'\n")),
            ("crate/src/main.rs", main_rs),
            ("make/Makefile", "all: a\n\tfalse\na: main.c new.c\n\t$(CC) -o bin/a $^ && mv bin/a a\n"),
            ("make/main.c", BARE_MAIN_C),
            ("make/new.c", WEEK_C),
            ("make/old.c", "void answer(void) {}\n"),
            ("needless/Makefile", "test:\n\tno-such-tester\n"),
            ("needless/a.py", STUB_PY),
            ("no tool/Makefile", "a:\n\tno-such-compiler main.c\n"),
            ("typo/Makefile", "a:\n\t$(CC) main.c\n"),
            ("typo/main.c", "int main( {"),
        ],
    );
    desk.shell("mkdir class/make/bin; cp /bin/false class/make/a").exits(0);
    // Cargo cannot build a library in the sandbox of Linux 5.15, which `sandbox.rs` tests.
    let ran = grade(&desk, "--no-sandbox").exits(1).notes(&["no-such-crate", "no-such-compiler"]);
    assert_eq!(rows_of(&ran), ["cargo AC", "crate CE", "make AC", "needless CE", "no tool CE", "typo CE"]);
    assert_eq!(rows_of(&grade(&desk, ""))[2..], rows_of(&ran)[2..]);

    let judged = judge(&desk, "class/make").exits(0);
    judged.prints(&["Program: class/make/Makefile, given class/make/main.c"]);
    desk.run("cmp /bin/false class/make/a").exits(0);
}

#[test]
fn the_tables_that_earlier_releases_printed_still_work() {
    let desk = desk_with_a_free_week();
    write_class(
        &desk,
        &[
            ("ann/src/main.c", MAIN_C),
            ("ann/src/week.c", WEEK_C),
            ("ann/include/week.h", WEEK_H),
            ("bob/a.py", "import week\n_ = week.answer()\n"),
            ("bob/week.py", MODULE_PY),
        ],
    );
    for format in 1..=4 {
        desk.write("saved.toml", data(&format!("format-{format}/languages.toml")));
        assert_eq!(rows_of(&grade(&desk, "--languages saved.toml").exits(0)), ["ann AC", "bob AC"]);
    }
}

#[test]
fn each_run_starts_among_the_students_files_as_they_were_handed_in() {
    let desk = desk_with_a_free_week();
    // It fails if it sees anything that another run did, by either way to its folder.
    let meddles = "test \"$(cat data/table.txt)\" = 1 && test -f gone || exit 1
        mkdir mine \"$(dirname $0)/../mine\" $OWN_HOME || exit 1
        echo 2 > data/table.txt; rm gone; echo debug > marks.csv; echo >> $0; exec $tumble schedule solve";
    desk.script("class/ann/project/run", &meddles.replace("$OWN_HOME", if has_sandbox() { "$HOME/mine" } else { "" }));
    desk.shell("chmod -x class/ann/project/run").exits(0);
    write_class(&desk, &[("ann/project/data/table.txt", "1\n"), ("ann/project/gone", "")]);
    desk.write("marks.csv", "kept");
    let everything = || desk.shell("mkdir -p scratch; find . | sort; find . -type f | sort | xargs cat").ok();
    let before = everything();
    for jobs in [1, 4] {
        let options = format!("{} --cases 0 --time-limit 100 -j {jobs}", *OUR_TOOLS);
        desk.shell(&format!("export TMPDIR=scratch; tumble schedule grade {options} class")).exits(0);
    }
    assert_eq!(everything(), before);
}

#[test]
fn a_program_may_start_in_its_own_folder_or_any_above_it() {
    let desk = desk_with_a_free_week();
    write_class(
        &desk,
        &[
            ("ann/src/bot.py", OPENS_A_TABLE),
            ("ann/src/table.txt", "-1"),
            ("ann/report.pdf", ""),
            ("bob/src/bot.py", OPENS_A_TABLE),
            ("bob/src/README.md", ""),
            ("bob/table.txt", "-1"),
            ("cy/app/main.py", "from app.week import answer\nanswer()\n"),
            ("cy/app/week.py", MODULE_PY),
            ("dee.py", "import os\nopen(os.path.dirname(__file__) + '/table.txt')\n"),
            ("table.txt", "-1"),
        ],
    );
    let ran = grade(&desk, "--report-dir reports").exits(2).notes(&["No such file or directory: 'table.txt'"]);
    assert_eq!(rows_of(&ran), ["ann AC", "bob AC", "cy AC", "dee.py RTE", "table.txt -"]);
    assert!(desk.read("reports/bob.txt").contains("Program: src/bot.py (Python: python3)\n"));
    assert!(desk.read("reports/ann.txt").contains("started in src\n"));
}

#[test]
fn a_python_package_runs_as_a_module_from_any_folder_above_it() {
    let desk = desk_with_a_free_week();
    for package in ["ann/hw", "bob/code/hw", "cy"] {
        desk.write(&format!("class/{package}/__init__.py"), "");
        desk.write(&format!("class/{package}/__main__.py"), "from .week import answer\nanswer()\n");
        desk.write(&format!("class/{package}/week.py"), "from .days import answer\n");
        desk.write(&format!("class/{package}/days.py"), MODULE_PY);
    }
    assert_eq!(rows_of(&grade(&desk, "").exits(0)), ["ann AC", "bob AC", "cy AC"]);
    for rest in ["class/ann", "class/ann/hw", "--main __main__.py class/bob", "--main __main__.py class/cy"] {
        judge(&desk, rest).exits(0).prints(&["AC on 1 case"]);
    }
}

#[test]
fn nothing_in_a_class_is_dropped_in_silence_or_hangs_it() {
    let desk = desk_with_a_free_week();
    for program in [".ann/run", ".bob", ".git/hooks/sample", "target/run", "cy/run"] {
        desk.script(&format!("class/{program}"), "echo -1");
    }
    write_class(&desk, &[(".gitignore", ""), ("__MACOSX/._cy", ""), ("marks.csv", ""), ("a.py:Zone.Identifier", "")]);
    desk.shell("mkfifo class/pipe.py class/cy/pipe.c; ln -s nowhere class/link.py").exits(0);
    let ran = grade(&desk, "--csv class/marks.csv").exits(2).notes(&["class/.git\n", "class/.gitignore\n"]);
    assert_eq!(rows_of(&ran), [".ann AC", ".bob AC", "cy AC", "link.py -", "pipe.py -", "target AC"]);
}

#[test]
fn a_link_is_followed_only_among_the_students_own_files() {
    let desk = desk_with_a_free_week();
    desk.script("class/ann/run", "echo -1");
    desk.script("class/bob/stub", "echo 7");
    desk.script("class/dee/run", "cat answer");
    desk.write("class/dee/data/answer", "-1");
    desk.shell("cd class; ln -s ../ann/run ../ann bob; ln -s ann/run cy; ln -s data/answer dee").exits(0);
    let ran = grade(&desk, "--no-sandbox").exits(2).notes(&["was not followed: ann, run\n", "was not followed: cy\n"]);
    assert_eq!(rows_of(&ran), ["ann AC", "bob WA", "cy -", "dee AC"]);
    let ran = grade(&desk, "--no-sandbox --names '(?<id>.*?)/(?<file>.*)'").exits(1);
    assert_eq!(rows_of(&ran), ["ann AC", "bob WA", "dee AC"]);
}

#[test]
fn a_student_past_the_size_limit_is_refused_and_stops_no_other() {
    let desk = desk_with_a_free_week();
    for student in ["ann", "bob"] {
        desk.script(&format!("class/{student}/run"), "echo -1");
    }
    fs::File::create(desk.path().join("class/ann/video.mp4")).unwrap().set_len(1 << 40).unwrap();
    let ran = grade(&desk, "").exits(2).notes(&["limit of 256 MiB", "video.mp4"]);
    assert_eq!(rows_of(&ran), ["ann -", "bob AC"]);
}

#[test]
fn a_class_inside_a_wrapping_folder_gets_the_command_that_grades_it() {
    let desk = desk_with_a_free_week();
    write_class(&desk, &[("lab 3/ann.py", RIGHT_PY), ("lab 3/bob.py", STUB_PY), ("readme.txt", "")]);
    let hinted = grade(&desk, "").notes(&["only lab 3 holds any program"]);
    let command = hinted.err.lines().last().unwrap();
    let ran = desk.shell(command).exits(1);
    assert!(rows_of(&ran) == ["ann.py AC", "bob.py WA"] && !ran.err.contains("hint"), "{}", ran.err);
}
