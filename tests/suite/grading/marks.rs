//! A program that passes every case gets 100. Everyone else gets no mark, and is listed for the coach.

use crate::kernel::OUR_TOOLS;
use crate::solutions::{desk_with_a_free_week, grade, judge, programs, rows_of, write_class, RIGHT_PY, STUB_PY};
use crate::support::{run, Desk, Ran};
use serde_json::json;

const SOLVE: &str = "$tumble schedule solve";

fn grade_on_the_edge_cases(desk: &Desk) -> Ran {
    let options = "--cases 0 --time-limit 100 --json --csv marks.csv --report-dir reports";
    desk.run(&format!("tumble schedule grade {} {options} class", *OUR_TOOLS))
}

/// This is right on every case but the sample.
fn draft() -> String {
    format!("read k; [ $k = 11 ] && echo 9 9 && exit; {{ echo $k; cat; }} | {SOLVE}")
}

#[test]
fn only_a_program_that_passes_every_case_has_a_mark() {
    let desk = Desk::new();
    desk.script("class/constant", "read k; echo -1");
    desk.script("class/full", SOLVE);
    desk.script("class/nearly", &draft());
    let ran = grade_on_the_edge_cases(&desk).exits(1);
    assert_eq!(ran.column("mark"), json!([null, 100.0, null]));
    assert_eq!(ran.column("passed"), json!([4, 18, 17]));
    assert!(ran.err.ends_with("2 students have no mark. Look at the work of:\n  constant, nearly\n"));
    let marks = desk.read("marks.csv");
    assert!([",18,18,100\r\n", ",17,18,\r\n"].iter().all(|end| marks.contains(end)), "{marks}");
}

#[test]
fn a_report_without_a_mark_says_that_the_coach_will_give_it() {
    let desk = Desk::new();
    desk.script("class/ann", &draft());
    grade_on_the_edge_cases(&desk).exits(1);
    let report = desk.read("reports/ann.txt");
    assert!(report.starts_with("Your coach will give the mark") && report.contains("\n17 of 18 cases passed.\n"));
    assert!(report.contains("These did not pass:\n  sample\n"), "{report}");
}

#[test]
fn a_row_starts_with_the_fault_so_that_like_faults_sort_together() {
    let desk = Desk::new();
    desk.write("class/a.c", "#include <conio.h>\n");
    desk.script("class/b", &draft());
    desk.script("class/c", &format!("{SOLVE}; exit 1"));
    desk.script("class/d", &format!("echo 'Enter k:'; {}", draft()));
    desk.write("class/e.c", "\n#include <conio.h>\n");
    let ran = grade_on_the_edge_cases(&desk).exits(1);
    let starts = [
        "fatal error: conio.h: No such file or directory, at a.c:1:",
        r#"expected "2 3", but it printed "9 9", on sample"#,
        "right but for the exit status on 18 cases: it ended with exit status: 1",
        r#"expected "2 3", but it printed "Enter k: 9 9", on sample; right but for a prompt or label on 17 cases"#,
        "fatal error: conio.h: No such file or directory, at e.c:2:",
    ];
    for (row, start) in ran.json_lines().iter().zip(starts) {
        assert!(row["reason"].as_str().unwrap().starts_with(start), "{row}");
    }
    let table = Vec::from_iter(ran.err.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()));
    assert_eq!(table[..6], ["student", "b", "d", "a.c", "e.c", "c"]);
}

#[test]
fn a_program_that_is_right_but_for_a_slip_beats_a_draft() {
    let desk = Desk::new();
    for (student, slip) in [("ann", format!("echo 'Enter k:'; {SOLVE}")), ("bob", format!("{SOLVE}; exit 1"))] {
        desk.script(&format!("class/{student}/draft"), &draft());
        desk.script(&format!("class/{student}/final"), &slip);
    }
    let ran = grade_on_the_edge_cases(&desk).exits(1).notes(&["draft got WA"]);
    assert_eq!(programs(&ran), ["ann/final", "bob/final"]);
}

#[test]
fn a_drafts_row_names_the_work_that_could_not_be_tried() {
    let desk = Desk::new();
    desk.script("class/ann/draft", &draft());
    write_class(&desk, &[("ann/final.tar.gz", ""), ("ann/final.c", "int main( {"), ("ann/final.rb", "#!/no/ruby\n")]);
    let ran = grade_on_the_edge_cases(&desk).exits(1);
    let ran = ran.notes(&["final.c got CE", "final.rb was not tried", "not counted: final.tar.gz"]);
    assert_eq!(json!([ran.column("verdict"), ran.column("mark")]), json!([["WA"], [null]]));
}

#[test]
fn the_row_is_about_the_likeliest_real_attempt() {
    let desk = desk_with_a_free_week();
    desk.write("mine.toml", "[rare]\nextensions = ['rare']\nrun = 'no-such-tool {source}'\n");
    for student in ["a", "b", "c", "d", "e"] {
        desk.write(&format!("class/{student}/gen.py"), STUB_PY);
    }
    write_class(
        &desk,
        &[
            ("a/old.c", "int main( {"),
            ("a/sol.py", "input()"),
            ("b/sol.c", "int main( {"),
            ("c/sol.py", "import not_installed_here"),
            ("d/sol.py.txt", RIGHT_PY),
            ("d/venv/sol.py", RIGHT_PY),
            ("e/sol.rare", ""),
        ],
    );
    let ran = grade(&desk, "--languages mine.toml --report-dir reports").exits(2);
    assert_eq!(programs(&ran), ["a/sol.py", "b/sol.c", "c/sol.py", "d/gen.py", "-"]);
    ran.notes(&["were not counted: sol.py.txt, venv", "no-such-tool is not installed"]);
    let report = desk.read("reports/d.txt");
    assert!(report.contains("itself:\n  sol.py.txt\n") && report.contains("tools:\n  venv\n"), "{report}");
}

#[test]
fn a_report_names_no_option_that_only_the_coach_has() {
    let desk = desk_with_a_free_week();
    write_class(&desk, &[("ann.c", "int main( {"), ("bob/gen.py", STUB_PY), ("bob/sol.rb", "#!/no/ruby\n")]);
    for number in 0..251 {
        desk.write(&format!("class/cy/{number}.py"), RIGHT_PY);
    }
    grade(&desk, "--report-dir reports").exits(2).notes(&["limit is 250. Choose one with --main"]);
    assert!(desk.read("reports/cy.txt").contains("limit is 250"));
    desk.run("grep -rE ' --[a-z]+' reports").exits(1);
    assert_eq!(rows_of(&grade(&desk, "--main 7.py"))[2], "cy AC");
    judge(&desk, "class/cy").exits(2).notes(&["251 sources and programs, and the limit is 250"]);
}

#[test]
fn a_binary_or_an_example_counts_only_if_there_is_nothing_else() {
    let desk = desk_with_a_free_week();
    desk.write("right.c", "int puts(const char *); int main(void) { puts(\"-1\"); }");
    desk.shell("mkdir -p class/a class/b; cc right.c -o class/a/a.out; cp class/a/a.out class/b").exits(0);
    let example = run("tumble schedule example").ok();
    let saved_on_windows = format!("\u{feff}{}", example.replace('\n', "\r\n"));
    write_class(
        &desk,
        &[
            ("b/mine.py", STUB_PY),
            ("c/example.py", &example),
            ("c/module.py", ""),
            ("d/example.py", &saved_on_windows),
            ("d/mine.py", STUB_PY),
            ("e/example.py", &format!("# Mine now.\n{example}")),
            ("e/mine.py", STUB_PY),
        ],
    );
    let ran = grade(&desk, "").exits(1).notes(&["counted: a.out", "counted: example.py"]);
    assert_eq!(programs(&ran), ["a/a.out", "b/mine.py", "c/example.py", "d/mine.py", "e/example.py"]);
}
