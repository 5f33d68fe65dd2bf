//! Ordinary contest programs get the verdict that a contest's judge would give.

use crate::solutions::{desk_with_a_free_week, FREE_WEEK};
use crate::support::{quoted, Desk, Ran, TUMBLE};

/// Judges a C program that prints the right answer after running `body`.
fn judge_c(options: &str, functions: &str, body: &str) -> Ran {
    let desk = desk_with_a_free_week();
    let headers = ["signal", "stdio", "stdlib", "sys/mman", "sys/stat", "sys/wait", "unistd"];
    let headers = headers.map(|name| format!("#include <{name}.h>\n")).concat();
    desk.write("a.c", format!("{headers}{functions}\nint main(void) {{ {body}; puts(\"-1\"); }}\n"));
    desk.run(&format!("tumble schedule judge {FREE_WEEK} {options} a.c"))
}

fn judge_script(options: &str, body: &str) -> Ran {
    let desk = desk_with_a_free_week();
    desk.script("solution", body);
    desk.run(&format!("tumble schedule judge {options} solution"))
}

const FILL: &str = "void fill(long mib) { volatile char *p = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }";

#[test]
fn the_stack_is_as_large_as_the_memory_limit() {
    let dive =
        "int dive(int kib) { volatile char frame[1024] = {0}; return kib ? dive(kib - 1) + frame[kib % 9] : 0; }";
    judge_c("", dive, "dive(64 << 10)").exits(0);
    judge_c("--memory-limit 400", dive, "dive(300 << 10)").exits(0);
    judge_c("--memory-limit 32", dive, "dive(64 << 10)").exits(1).prints(&["MLE"]);
}

#[test]
fn standard_input_is_a_file() {
    let maps =
        "struct stat s; fstat(0, &s); if (*(char *)mmap(0, s.st_size, PROT_READ, MAP_PRIVATE, 0, 0) != '1') abort()";
    judge_c("", "", maps).exits(0);
}

#[test]
fn memory_is_the_whole_trees_with_shared_pages_counted_once() {
    let forks = |before, child| {
        format!("{before}; for (int i = 0; i < 4; i++) if (!fork()) {{ {child}; _exit(0); }} while (wait(0) > 0)")
    };
    judge_c("--memory-limit 100", FILL, &forks("fill(60)", "usleep(200000)")).exits(0);
    judge_c("--memory-limit 100", FILL, &forks("", "setsid(); fill(40); pause()")).exits(1).prints(&["MLE"]);
    judge_c("--memory-limit 4", FILL, "fill(6)").exits(1).prints(&["MLE"]);
}

#[test]
fn time_in_children_counts_however_they_are_reaped() {
    let desk = desk_with_a_free_week();
    // Its children work for 5 s in all, each too briefly to be seen twice.
    let source = "#include <signal.h>\n#include <sys/wait.h>\n#include <time.h>\n#include <unistd.h>
        int main(void) {
            struct sigaction action = {REAPING};
            sigaction(SIGCHLD, &action, 0);
            for (int child = 0; child < 1000; child++, wait(0))
                if (!fork()) { while (clock() < CLOCKS_PER_SEC / 200) continue; _exit(0); }
        }";
    for reaping in ["0", ".sa_handler = SIG_IGN", ".sa_flags = SA_NOCLDWAIT"] {
        desk.write("a.c", source.replace("REAPING", reaping));
        let ran = desk.run("tumble schedule judge --input free.txt --time-limit 0.1 --shrink-time 1e-9 a.c");
        ran.exits(1).prints(&["TLE"]);
    }
}

#[test]
fn a_child_that_is_left_to_find_the_answer_is_on_the_clock() {
    let options = "--input free.txt --time-limit 0.1 --shrink-time 1e-9";
    judge_script(options, "while :; do :; done &").exits(1).prints(&["TLE"]);
}

#[test]
fn a_run_past_its_limit_is_never_accepted() {
    // It ends before the judge's first look at the clock.
    judge_script("--input free.txt --time-limit 0.000001", "echo -1").exits(1).prints(&["TLE"]);
}

#[test]
fn one_slow_run_is_noted_and_forgiven() {
    let ran = judge_script("--cases 0 --time-limit 2 --json", "mkdir warm && sleep 1000; exec $tumble schedule solve");
    let report = &ran.exits(0).notes(&["1 run was too slow"]).json_lines()[0];
    assert!(report["slow_runs"] == 1 && report["passed"] == 18, "{report}");
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky_and_not_shrunk() {
    let once = "mkdir once && exit 1; exec $tumble schedule solve";
    judge_script("--jobs 1 --time-limit 100", once).exits(1).prints(&["RTE", "It is flaky", "not shrunk:\n    11\n"]);
    let report = &judge_script("--jobs 1 --time-limit 100 --json", once).exits(1).json_lines()[0];
    assert!(report["failure"]["flaky"] == true && report["failure"]["minimal"] == false, "{report}");
}

#[test]
fn a_filter_may_finish_after_the_program() {
    let counts = "i=0; while [ $i -lt 3000 ]; do i=$((i + 1)); done";
    judge_script(FREE_WEEK, &format!("({counts}; echo -1) &")).exits(0);
}

#[test]
fn inherited_signal_settings_change_nothing() {
    let desk = desk_with_a_free_week();
    desk.write(
        "deaf.c",
        "#include <signal.h>\n#include <unistd.h>
        int main(int count, char **words) {
            sigset_t all;
            sigfillset(&all);
            sigprocmask(SIG_SETMASK, &all, 0);
            for (int number = 1; number < 32; number++) signal(number, SIG_IGN);
            return execv(words[count > 1], words + 1);
        }",
    );
    desk.run("cc deaf.c -o deaf").exits(0);
    desk.write("right.c", "#include <stdio.h>\nint main(void) { puts(\"-1\"); }");
    desk.script("fails", "echo -1; exit 3");
    desk.script("signals", "echo -1; kill -USR1 $$");
    let line = format!("./deaf {} schedule judge {FREE_WEEK} --json right.c fails signals", quoted(TUMBLE));
    let verdicts = Vec::from_iter(desk.run(&line).exits(1).json_lines().iter().map(|line| line["verdict"].clone()));
    assert_eq!(verdicts, ["AC", "RTE", "RTE"]);
}

#[test]
fn three_usual_causes_are_named() {
    let no_return = "int twice(int n) { if (n > 0) return 2 * n; }";
    judge_c("", no_return, "abort()").exits(1).prints(&["The compiler warned:", "a.c:8:"]);
    assert!(!judge_c("", no_return, "").ok().contains("warned"));

    const UNREAD: &str = "it read none of its input";
    judge_script(FREE_WEEK, "cat input.txt").exits(1).prints(&["RTE", UNREAD]);
    let maps = "if (*(char *)mmap(0, 1, PROT_READ, MAP_PRIVATE, 0, 0)) abort()";
    for reader in [judge_script(FREE_WEEK, "cat /dev/stdin"), judge_script(FREE_WEEK, "cat"), judge_c("", "", maps)] {
        assert!(!reader.exits(1).out.contains(UNREAD));
    }

    judge_script(FREE_WEEK, "echo Enter 5 rows:; read k; echo Answer: -1")
        .exits(1)
        .prints(&["right, but for the prompts"]);
}

#[test]
fn a_script_that_is_edited_while_it_is_judged_gets_no_verdict() {
    let desk = Desk::new();
    for named in ["project/a.sh", "-- sh project/a.sh", "--main a.sh project"] {
        desk.script("project/a.sh", "echo >> project/a.sh; $tumble schedule solve");
        let ran = desk.run(&format!("tumble schedule judge --jobs 1 --time-limit 100 {named}"));
        ran.exits(2).notes(&["project/a.sh was changed while it was being judged"]);
    }
}

#[test]
fn invisible_characters_are_shown_and_named() {
    for (output, shown, name) in [
        (r"\357\273\277-1", r"\u{feff}-1", "a byte-order mark (U+FEFF)"),
        (r"\055\061\000", r"-1\u{0}", "a NUL byte"),
        (r"\055\061\302\240", r"-1\u{a0}", "a no-break space"),
        (r"\342\210\2221", "\u{2212}1", "not the ASCII minus"),
        (r"\055\061\240", r"-1\xa0", "not UTF-8"),
    ] {
        judge_script(FREE_WEEK, &format!("printf '{output}'")).exits(1).prints(&["WA", shown, name]);
    }
}

#[test]
fn long_stderr_keeps_its_beginning_its_end_and_a_sanitizers_verdict() {
    let log = "echo first; seq 400000; echo SUMMARY: AddressSanitizer: a.c:6; seq 30; echo last";
    let ran = judge_script(FREE_WEEK, &format!("({log}) >&2; exit 1")).exits(1).prints(&["first", "a.c:6", "last"]);
    assert!(ran.out.lines().count() < 50);
}

#[test]
fn a_mistake_is_named_by_its_answers_whoever_wrote_it() {
    let desk = Desk::new();
    desk.script("impatient", "$tumble schedule solve | awk '$1 > 50 { $0 = -1 } 1'");
    desk.script("odd", "$tumble schedule solve | awk '$1 > 50 { $1 = 50 } 1'");
    let reports = desk
        .run("tumble schedule judge --cases 0 --time-limit 100 --shrink-time 0.01 --json impatient odd")
        .exits(1)
        .json_lines();
    assert_eq!(
        [&reports[0], &reports[1]].map(|report| report["failure"]["mistake"].as_str()),
        [Some("gives-up-early"), None]
    );
}

#[test]
fn peak_memory_stands_beside_the_time() {
    let mib = judge_c("--json", FILL, "fill(60)").exits(0).column("peak_memory_mib")[0].as_f64().unwrap();
    assert!((60.0..70.0).contains(&mib), "{mib}");
    judge_c("", FILL, "fill(60)").exits(0).prints(&["s, and its peak memory was 6"]);
    assert!(judge_c("--json", "", "typo").exits(1).column("peak_memory_mib")[0].is_null());
}
