//! Every program of a student's is tried, and the best counts. Their mark depends on their own files alone.

use super::{desk_with_a_free_week, grade, rows_of, write_class};
use crate::support::{data, Desk, OUR_TOOLS};
use std::fs;

const RIGHT: &str = "print(-1)\n";
const STUB: &str = "print('not yet')\n";
const MODULE: &str = "def answer():\n    print(-1)\n";
const OPENS_A_TABLE: &str = "print(open('table.txt').read())\n";
const MAIN_C: &str = "#include \"week.h\"\nint main(void) { answer(); }\n";
const BARE_MAIN_C: &str = "void answer(void);\nint main(void) { answer(); }\n";
const WEEK_H: &str = "void answer(void);\n";
const WEEK_C: &str = "int puts(const char *);\nvoid answer(void) { puts(\"-1\"); }\n";

/// The program that counted for each student, from the class's folder.
fn programs(graded: &crate::support::Ran) -> Vec<String> {
    let program = |row: &serde_json::Value| row["program"].as_str().unwrap_or("-").replace("class/", "");
    graded.json_lines().iter().map(program).collect()
}

#[test]
fn the_best_program_counts_whatever_it_is_called() {
    let desk = desk_with_a_free_week();
    write_class(
        &desk,
        &[
            ("a/starter/main.py", STUB),
            ("a/work.py", RIGHT),
            ("b/__main__.py", "from calendar import answer\nanswer()\n"),
            ("b/calendar.py", MODULE),
            ("c/broken.c", "int main( {"),
            ("c/gen.py", STUB),
            ("c/mine.py", "input()\nprint(7)\n"),
            ("d/a module.py", MODULE),
            ("d/typo.py", "print(\n"),
            ("e/never called.py", MODULE),
            ("f/sol.py", "print(0 - 1)\n"),
            ("f/.python-version", "0.0\n"),
            ("f/env/pyvenv.cfg", ""),
            ("f/env/lib/tool.py", RIGHT),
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
    assert!(!desk.read("reports/b.txt").contains("calendar.py"), "a module is no program");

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
fn nobody_is_marked_down_for_code_that_was_not_tried() {
    let desk = desk_with_a_free_week();
    desk.write("mine.toml", "[a]\nfiles = ['Makefile']\nbuild = 'no-such-make'\nrun = '{product}'\n");
    for student in ["archive", "jar", "notebook", "other language", "tool"] {
        desk.script(&format!("class/{student}/stub"), "echo 7");
    }
    desk.script("class/passes/run", "echo -1");
    write_class(
        &desk,
        &[
            ("archive/work.tar.gz", ""),
            ("empty/.DS_Store", ""),
            ("jar/work.jar", "PK"),
            ("notebook/work.ipynb", "{}"),
            ("only.pdf", "%PDF"),
            ("other language/Main.kt", ""),
            ("passes/old.zip", "PK"),
            ("tool/Makefile", ""),
            ("tool/main.c", BARE_MAIN_C),
        ],
    );
    for number in 0..251 {
        desk.write(&format!("class/too many/{number}.py"), RIGHT);
    }
    let rows = grade(&desk, "--languages mine.toml").exits(2).json_lines();
    let reasons = [
        "work.tar.gz was not",
        "no file",
        "work.jar",
        "work.ipynb",
        "only only.pdf",
        "Main.kt",
        "",
        "limit is 250",
        "no-such-make is not",
    ];
    for (row, reason) in rows.iter().zip(reasons) {
        assert_eq!(row["passed"].is_null(), !reason.is_empty(), "{row}");
        assert!(row["reason"].as_str().unwrap_or_default().contains(reason), "{row}");
    }
    let ran = grade(&desk, "--main stub --main 7.py").exits(2);
    let verdicts = ["archive WA", "empty -", "jar WA", "notebook WA", "only.pdf -", "other language WA", "passes AC"];
    assert_eq!(rows_of(&ran), [&verdicts[..], &["too many AC", "tool WA"]].concat());
    desk.run("tumble schedule grade class/passes/old.zip").exits(2).notes(&["Unpack it"]);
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
    let same = |twin| format!("the same bytes counted for {twin} and 1 more");
    let right = serde_json::json!([same("bob"), same("ann"), same("ann"), null, null, null]);
    assert_eq!(serde_json::json!(reasons), right);
}

#[test]
fn c_finds_its_parts_anywhere_in_the_students_files_and_nowhere_else() {
    let desk = desk_with_a_free_week();
    write_class(
        &desk,
        &[
            ("ann.c", BARE_MAIN_C),
            ("bob.c", WEEK_C),
            ("broken/main.c", BARE_MAIN_C),
            ("broken/lib/answer.c", "void answer(void) { typo; }\n"),
            ("comment/a.c", &MAIN_C.replace("\"week.h\"", "<week.h>")),
            ("comment/week.h", WEEK_H),
            ("comment/b.c", &format!("// Called by main().\n{WEEK_C}")),
            ("comment/tempCodeRunnerFile.c", "answer();"),
            ("include/src/main.c", MAIN_C),
            ("include/lib/util.c", WEEK_C),
            ("include/include/week.h", WEEK_H),
            ("includes a source/main.c", "#include \"week.c\"\nint main(void) { answer(); }\n"),
            ("includes a source/week.c", WEEK_C),
            ("own sync/main.c", &BARE_MAIN_C.replace("answer", "sync")),
            ("own sync/io.c", &WEEK_C.replace("answer", "sync")),
            ("own time/a.c", &format!("#include <time.h>\n{WEEK_C}int main(void) {{ time_t t; answer(); }}\n")),
            ("own time/lib/time.h", "#error\n"),
            ("tests/main.c", BARE_MAIN_C),
            ("tests/week.c", WEEK_C),
            ("tests/week_test.c", "#include <no/such/framework.h>\n"),
            ("versions/v1/main.c", BARE_MAIN_C),
            ("versions/v1/week.c", "void answer(void) {}\n"),
            ("versions/v2/main.c", BARE_MAIN_C),
            ("versions/v2/week.c", WEEK_C),
        ],
    );
    let ran = grade(&desk, "--report-dir reports").exits(1).notes(&["lib/answer.c:1:", "7 of 10"]);
    assert_eq!(rows_of(&ran)[..3], ["ann.c CE", "bob.c CE", "broken CE"]);
    assert!(!ran.out.contains("tumble-"), "{}", ran.out);
    assert!(desk.read("reports/versions.txt").contains("Program: v2/main.c, v2/week.c (C"));
}

#[test]
fn the_compiler_says_which_sources_have_main() {
    let desk = desk_with_a_free_week();
    write_class(
        &desk,
        &[
            ("a test under an if/main.c", BARE_MAIN_C),
            ("a test under an if/week.c", &format!("{WEEK_C}#ifdef TEST\nint main(void) {{}}\n#endif\n")),
            ("from a header/driver.h", BARE_MAIN_C),
            ("from a header/gen.c", "int main(void) {}\n"),
            ("from a header/week.c", &format!("#include \"driver.h\"\n{WEEK_C}")),
            ("in a struct/main.cpp", "#include \"game.h\"\nint main() { Game::main(); }\n"),
            ("in a struct/game.h", "#include <cstdio>\nstruct Game { static void main(); };\n"),
            ("in a struct/game.cpp", "#include \"game.h\"\nvoid Game::main() { puts(\"-1\"); }\n"),
        ],
    );
    let counted = ["a test under an if/main.c", "from a header/week.c", "in a struct/main.cpp"];
    assert_eq!(programs(&grade(&desk, "").exits(0)), counted);
    desk.run("tumble schedule judge --input free.txt 'class/a test under an if'").exits(0);

    // A command that links whatever it is told still has its programs found.
    desk.write(
        "mine.toml",
        "[c]\nextensions = ['c']\nbuild = \"sh -c 'cc {source} -o {build}/a'\"\nrun = '{build}/a'\n",
    );
    desk.write("other/ann/a.c", format!("{WEEK_C}{BARE_MAIN_C}"));
    desk.write("other/ann/gen.py", STUB);
    desk.run("tumble schedule grade --input free.txt --languages mine.toml other").exits(0);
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
            ("make/a", "#!/bin/sh\necho stale\n"),
            ("make/main.c", BARE_MAIN_C),
            ("make/new.c", WEEK_C),
            ("make/old.c", "void answer(void) {}\n"),
            ("needless/Makefile", "test:\n\tno-such-tester\n"),
            ("needless/a.py", STUB),
            ("no tool/Makefile", "a:\n\tno-such-compiler main.c\n"),
            ("typo/Makefile", "a:\n\t$(CC) main.c\n"),
            ("typo/main.c", "int main( {"),
        ],
    );
    desk.run("mkdir class/make/bin").exits(0);
    let ran = grade(&desk, "").exits(2).notes(&["no-such-crate", "no-such-compiler"]);
    assert_eq!(rows_of(&ran), ["cargo AC", "crate -", "make AC", "needless WA", "no tool -", "typo CE"]);

    let judged = desk.run("tumble schedule judge --input free.txt --time-limit 100 class/make").exits(0);
    judged.prints(&["Program: class/make/Makefile, given class/make/main.c"]);
    assert_eq!(desk.read("class/make/a"), "#!/bin/sh\necho stale\n");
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
            ("bob/week.py", MODULE),
        ],
    );
    for table in ["format-1/languages.toml", "format-2/languages.toml"] {
        desk.write("saved.toml", data(table));
        assert_eq!(rows_of(&grade(&desk, "--languages saved.toml").exits(0)), ["ann AC", "bob AC"]);
    }
}

#[test]
fn each_run_starts_among_the_students_files_as_they_were_handed_in() {
    let desk = desk_with_a_free_week();
    // It fails if it sees anything that another run did, by either way to its folder.
    let meddles = "test \"$(cat data/table.txt)\" = 1 && test -f gone || exit 1
        mkdir mine \"$(dirname $0)/../mine\" $HOME/mine || exit 1
        echo 2 > data/table.txt; rm gone; echo debug > marks.csv; echo >> $0; exec $tumble schedule solve";
    desk.script("class/ann/project/run", meddles);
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
            ("cy/app/week.py", MODULE),
            ("dee.py", "import os\nopen(os.path.dirname(__file__) + '/table.txt')\n"),
            ("table.txt", "-1"),
        ],
    );
    let ran = grade(&desk, "--report-dir reports").exits(2).notes(&["No such file or directory: 'table.txt'"]);
    assert_eq!(rows_of(&ran), ["ann AC", "bob AC", "cy AC", "dee.py RTE", "table.txt -"]);
    assert!(desk.read("reports/bob.txt").contains("started in the top folder"));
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
