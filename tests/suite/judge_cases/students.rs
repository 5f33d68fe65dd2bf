//! A student's mark depends on their own files, and on nothing else.

use super::{desk_with_a_free_week, grade, rows_of, write_class};
use crate::support::data;
use std::fs;

const RIGHT: &str = "print(-1)\n";
const MODULE: &str = "def answer():\n    print(-1)\n";
const MAIN_C: &str = "#include \"week.h\"\nint main(void) { answer(); }\n";
const BARE_MAIN_C: &str = "void answer(void);\nint main(void) { answer(); }\n";
const WEEK_H: &str = "void answer(void);\n";
const WEEK_C: &str = "int puts(const char *);\nvoid answer(void) { puts(\"-1\"); }\n";

#[test]
fn the_main_file_is_the_one_that_could_be_the_program_or_is_called_main() {
    let desk = desk_with_a_free_week();
    let self_test = format!("{MODULE}if __name__ == '__main__':\n    print('self-test')\n");
    write_class(
        &desk,
        &[
            ("a blank/deep/solve.py", "import lib.week\nlib.week.answer()\n"),
            ("a blank/deep/lib/week.py", MODULE),
            ("a blank/deep/__init__.py", ""),
            ("a blank/report.pdf", "%PDF"),
            ("a generator/main.py3", RIGHT),
            ("a generator/gen.py", "print(1)\n"),
            ("a package/__main__.py", "from calendar import answer\nanswer()\n"),
            ("a package/calendar.py", &self_test),
            ("a test/test.py", "import week\nweek.answer()\n"),
            ("a test/week.py", MODULE),
            ("a venv/sol.py", RIGHT),
            ("a venv/.python-version", "0.0\n"),
            ("a venv/env/pyvenv.cfg", ""),
            ("a venv/env/lib/tool.py", RIGHT),
        ],
    );
    let ran = grade(&desk, "").exits(0).notes(&["graded", "deep/solve.py", "__main__.py", "5 of 5"]);
    assert_eq!(ran.json_lines()[0]["program"], "class/a blank/deep/solve.py");
}

#[test]
fn a_student_without_one_clear_program_gets_no_verdict_until_main_names_it() {
    let desk = desk_with_a_free_week();
    let in_a_block = "try:\n\n    input()\n    print(-1)\nexcept EOFError:\n    pass\n";
    write_class(
        &desk,
        &[
            ("ann/schedule.py", in_a_block),
            ("ann/check.py", "import schedule\nprint('ok')\n"),
            ("bob/src/schedule.py", "def solve():\n    return print(-1) or input()\n_ = solve()\n"),
            ("bob/src/test_schedule.py", "import schedule\nprint('ok')\n"),
            ("cy/main.py", RIGHT),
            ("cy/main (1).py", RIGHT),
            ("dee/report.pdf", "%PDF"),
            ("eve/work.zip", "PK"),
            ("fay/.DS_Store", ""),
        ],
    );
    let ran = grade(&desk, "--main mian.py").exits(2).notes(&["no student has the --main file mian.py"]);
    assert_eq!(rows_of(&ran), ["ann -", "bob -", "cy -", "dee -", "eve -", "fay -"]);
    let reasons = [
        "check.py, schedule.py; choose one with --main",
        "src/schedule.py, src/test_schedule.py",
        "main (1).py, main.py",
        "only report.pdf",
        "unpack",
        "empty",
    ];
    for (row, reason) in ran.json_lines().iter().zip(reasons) {
        assert!(row["reason"].as_str().unwrap().contains(reason) && row["passed"].is_null(), "{row}");
    }
    let ran = grade(&desk, "--main schedule.py --main 'main (1).py'").exits(2);
    assert_eq!(rows_of(&ran)[..3], ["ann AC", "bob AC", "cy AC"]);
    desk.run("tumble schedule grade class/eve/work.zip").exits(2).notes(&["Unpack it"]);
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
            ("include/src/main.c", MAIN_C),
            ("include/lib/util.c", WEEK_C),
            ("include/include/week.h", WEEK_H),
            ("own-time/a.c", &format!("#include <time.h>\n{WEEK_C}int main(void) {{ time_t t; answer(); }}\n")),
            ("own-time/lib/time.h", "#error\n"),
            ("scrap/main.c", BARE_MAIN_C),
            ("scrap/answer.c", WEEK_C),
            ("scrap/notes.c", "answer() twice?\n"),
        ],
    );
    let ran = grade(&desk, "").exits(1).notes(&["lib/answer.c:1:"]);
    assert_eq!(
        rows_of(&ran),
        ["ann.c CE", "bob.c CE", "broken CE", "comment AC", "include AC", "own-time AC", "scrap AC"]
    );
    assert!(!ran.out.contains("tumble-"), "{}", ran.out);
}

#[test]
fn a_table_that_an_earlier_release_printed_still_works() {
    let desk = desk_with_a_free_week();
    desk.write("saved.toml", data("format-1/languages.toml"));
    write_class(
        &desk,
        &[
            ("ann/src/main.c", MAIN_C),
            ("ann/src/week.c", WEEK_C),
            ("ann/include/week.h", WEEK_H),
            ("bob/a.py", "import week\nweek.answer()\n"),
            ("bob/week.py", MODULE),
        ],
    );
    assert_eq!(rows_of(&grade(&desk, "--languages saved.toml").exits(0)), ["ann AC", "bob AC"]);
}

#[test]
fn each_run_starts_among_the_students_files_as_they_were_handed_in() {
    let desk = desk_with_a_free_week();
    // It fails if it sees anything that another run did, by either way to its folder.
    let meddles = "test \"$(cat data/table.txt)\" = 1 && test -f gone && mkdir mine \"$(dirname $0)/../mine\" || exit 1
        echo 2 > data/table.txt; rm gone; echo debug > marks.csv; echo >> $0; exec $tumble schedule solve";
    desk.script("class/ann/project/run", meddles);
    desk.shell("chmod -x class/ann/project/run").exits(0);
    write_class(&desk, &[("ann/project/data/table.txt", "1\n"), ("ann/project/gone", "")]);
    desk.write("marks.csv", "kept");
    let everything = || desk.shell("mkdir -p scratch; find . | sort; find . -type f | sort | xargs cat").ok();
    let before = everything();
    for jobs in [1, 4] {
        let line = format!("export TMPDIR=scratch; tumble schedule grade --cases 0 --time-limit 100 -j {jobs} class");
        desk.shell(&line).exits(0);
    }
    assert_eq!(everything(), before);
}

#[test]
fn a_program_finds_its_data_from_its_project_or_beside_itself() {
    let desk = desk_with_a_free_week();
    let beside =
        "import os\nprint(open(os.path.dirname(__file__) + '/weights.txt').read(), open('empty.txt').read())\n";
    write_class(
        &desk,
        &[
            ("ann/src/bot.py", beside),
            ("ann/src/weights.txt", "-1"),
            ("ann/src/empty.txt", ""),
            ("ann/report.pdf", ""),
            ("bob/src/bot.py", "print(open('weights.txt').read())\n"),
            ("bob/weights.txt", "-1"),
            ("cy.py", "import os\nopen(os.path.dirname(__file__) + '/weights.txt')\n"),
            ("weights.txt", "-1"),
        ],
    );
    let ran = grade(&desk, "").exits(2).notes(&["No such file or directory: 'weights.txt'"]);
    assert_eq!(rows_of(&ran), ["ann AC", "bob AC", "cy.py RTE", "weights.txt -"]);
}

#[test]
fn nothing_in_a_class_is_dropped_in_silence_or_hangs_it() {
    let desk = desk_with_a_free_week();
    for program in [".ann/run", ".bob", ".git/hooks/sample", "target/run", "cy/run"] {
        desk.script(&format!("class/{program}"), "echo -1");
    }
    write_class(&desk, &[(".gitignore", ""), ("__MACOSX/._cy", ""), ("marks.csv", "")]);
    desk.shell("mkfifo class/pipe.py class/cy/pipe.c; ln -s nowhere class/link.py").exits(0);
    let ran = grade(&desk, "--csv class/marks.csv").exits(2).notes(&["class/.git\n", "class/.gitignore\n"]);
    assert_eq!(rows_of(&ran), [".ann AC", ".bob AC", "cy AC", "link.py -", "pipe.py -", "target AC"]);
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
