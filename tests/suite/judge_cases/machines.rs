//! A machine that is broken or busy blames nobody.

use crate::kernel::SANDBOX;
use crate::solutions::{desk_with_a_free_week, FREE_WEEK};
use crate::support::Desk;

const RIGHT: &str = "#include <stdio.h>\nint main(void) { puts(\"-1\"); }\n";

/// A desk with a right program, and a tool in `bin` that stands in for a real one.
fn desk_with_tool(name: &str, script: &str) -> Desk {
    let desk = desk_with_a_free_week();
    desk.write("a.c", RIGHT);
    desk.script(&format!("bin/{name}"), script);
    desk
}

#[test]
fn a_tool_that_fails_on_everything_gives_no_verdict() {
    let judge = |desk: &Desk, file: &str| {
        let ran = desk.shell(&format!("PATH=$PWD/bin:$PATH; tumble schedule judge {FREE_WEEK} --json {file}")).exits(2);
        assert!(ran.json_lines()[0]["verdict"].is_null());
        ran
    };
    let desk = desk_with_tool("gcc", "echo 'error: No space left on device' >&2; exit 1");
    judge(&desk, "a.c").notes(&["even an empty C program fails", "No space left"]);
    let desk = desk_with_tool("node", "[ $1 = --check ] || { echo 'cannot reserve memory'; exit 1; }");
    desk.write("a.js", "console.log(-1)");
    judge(&desk, "a.js").notes(&["even an empty JavaScript program fails", "cannot reserve memory"]);
}

#[test]
fn a_small_stack_is_told_and_its_overflow_gets_no_verdict() {
    let desk = desk_with_a_free_week();
    desk.script("right", "echo -1");
    desk.script("deep", "kill -SEGV $$");
    let judge = |rest| desk.shell(&format!("ulimit -s 8192; tumble schedule judge {FREE_WEEK} {rest}"));
    judge("right").exits(0).notes(&["warning: the stack is limited to 8 MiB"]);
    judge("deep").exits(2).notes(&["perhaps only because the stack"]);
    judge("--memory-limit 8 deep").exits(1).prints(&["RTE"]);
}

#[test]
fn waiting_for_a_processor_is_not_the_programs_time() {
    let desk = desk_with_a_free_week();
    // It is ready to run for twice its limit. Beside a busy loop on one processor, it gets about a seventieth of that.
    let source = r#"#include <stdio.h>
        #include <time.h>
        #include <unistd.h>
        double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + t.tv_nsec / 1e9; }
        int main(void) { nice(19); for (double start = now(); now() < start + 1;) continue; puts("-1"); }"#;
    desk.write("a.c", source);
    desk.run("cc a.c -o yields").exits(0);
    let line = "taskset -cp $(taskset -cp $$ | grep -o '[0-9]*$') $$ >&2
        timeout 300 sh -c 'while :; do :; done' & busy=$!
        tumble schedule judge --input free.txt --time-limit 0.5 --shrink-time 0.001 --json yields
        kill $busy";
    let report = &desk.shell(line).exits(0).json_lines()[0];
    assert!(report["verdict"] == "AC" && report["slow_runs"] == 0, "{report}");
}

#[test]
fn no_setting_of_the_callers_shell_reaches_a_program_but_where_tools_are() {
    let desk = desk_with_a_free_week();
    let checks =
        "[ -z \"$PYTHONUNBUFFERED$LC_ALL$NODE_OPTIONS$MISE_GITHUB_TOKEN\" ] && [ $LANG = C.UTF-8 ] && [ $JAVA_HOME = /jdk ]";
    desk.script("class/ann", &format!("{checks} && [ $(ulimit -t) = unlimited ] && echo -1"));
    for verb in ["judge", "grade"] {
        let settings =
            "ulimit -S -t 999; export PYTHONUNBUFFERED=1 LC_ALL=C LANG=C NODE_OPTIONS=-x MISE_GITHUB_TOKEN=1 JAVA_HOME=/jdk";
        desk.shell(&format!("{settings}; tumble schedule {verb} {FREE_WEEK} {} class", *SANDBOX)).exits(0);
    }
}

#[test]
fn the_callers_headers_and_versions_of_tools_hold_in_grade_as_in_judge() {
    // As a manager of versions does, it looks in each folder above for the file that chooses one.
    let manager =
        "until [ -f .python-version ] || [ $PWD = / ]; do cd ..; done; grep -q coach .python-version && echo -1";
    let desk = desk_with_tool("python3", manager);
    desk.write(".python-version", "coach");
    desk.write("course/course.h", RIGHT);
    desk.write("class/ann/a.py", "");
    desk.write("class/ann/.python-version", "student");
    desk.write("class/bob.c", "#include <course.h>\nint main(void);");
    for verb in ["judge", "grade"] {
        let line = format!(
            "export PATH=bin:$PATH C_INCLUDE_PATH=course; tumble schedule {verb} {FREE_WEEK} {} class",
            *SANDBOX
        );
        desk.shell(&line).exits(0).prints(&["2 of 2"]);
    }
}
