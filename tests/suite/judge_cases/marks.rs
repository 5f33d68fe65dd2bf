//! A program that was seen to work gets a percentage. Everyone else gets no mark, and is listed for the coach.

use super::{desk_with_a_free_week, grade, programs, rows_of, write_class, RIGHT_PY, STUB_PY};
use crate::kernel::{OUR_TOOLS, SANDBOX};
use crate::support::{run, Desk, Ran};
use serde_json::{json, Value};

const SOLVE: &str = "$tumble schedule solve";

fn grade_on_the_edge_cases(desk: &Desk) -> Ran {
    let options = "--cases 0 --time-limit 100 --json --csv marks.csv --report-dir reports";
    desk.run(&format!("tumble schedule grade {} {options} class", *OUR_TOOLS))
}

fn column(graded: &Ran, name: &str) -> Value {
    graded.json_lines().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn only_a_program_that_was_seen_to_work_has_a_mark() {
    let desk = Desk::new();
    desk.script("class/constant", "read k; echo -1");
    desk.script("class/exits", &format!("{SOLVE}; exit 1"));
    desk.script("class/full", SOLVE);
    desk.script("class/part/run", &format!("read k; [ $k = 11 ] || {{ echo $k; cat; }} | {SOLVE}"));
    desk.script("class/prompts", &format!("echo 'Enter k:'; {SOLVE}"));
    write_class(&desk, &[("part/plots.ipynb", "{}"), ("part/gradle-wrapper.jar", "PK"), ("part/old.tar.gz", "")]);
    let ran = grade_on_the_edge_cases(&desk).exits(1);
    assert_eq!(column(&ran, "mark"), json!([null, null, 100.0, 94.44, null]));
    assert_eq!(column(&ran, "verdict"), json!(["WA", "RTE", "AC", "WA", "WA"]));
    assert!(column(&ran, "passed")[0].as_u64().unwrap() > 1);
    assert!(ran.err.ends_with("3 students have no mark. Look at the work of:\n  constant, exits, prompts\n"));
    ran.notes(&["right on 18 cases but for the exit status", "right on 18 cases but for a prompt"]);

    let marks = desk.read("marks.csv");
    assert!([",0,18,\r\n", ",18,18,100\r\n", ",17,18,94.44\r\n"].iter().all(|end| marks.contains(end)), "{marks}");
    let report = desk.read("reports/part.txt");
    assert!(report.starts_with("Mark: 94.44%, with 17 of 18 cases passed.\nThese failed:\n  sample\n"), "{report}");
    assert!(report.contains(":\n  gradle-wrapper.jar, old.tar.gz, plots.ipynb\n"), "{report}");
    assert!(desk.read("reports/exits.txt").starts_with("No mark, with 0 of 18 cases passed.\n"));
}

#[test]
fn a_program_with_a_mark_beats_one_that_passes_more_cases_by_chance() {
    let desk = Desk::new();
    desk.script("class/ann/constant", "echo -1");
    desk.script("class/ann/two", "read k; [ $k = 1 ] && echo -1; [ $k = 2 ] && echo 1 1; true");
    for (number, (k, row)) in [(1, "0"), (2, "1"), (3, "0"), (4, "0"), (5, "0")].into_iter().enumerate() {
        desk.write(&format!("cases/{number}.in"), format!("{k}\n{}", format!("{}\n", row.repeat(9)).repeat(5)));
    }
    let ran = desk.run(&format!("tumble schedule grade {} --input cases --time-limit 100 --json class", *SANDBOX));
    assert_eq!((programs(&ran), column(&ran, "mark")), (vec!["ann/two".into()], json!([40.0])));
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
    desk.run("tumble schedule judge class/cy").exits(2).notes(&["251 possible programs, and the limit is 250"]);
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
