//! Ctrl-C and SIGTERM stop any command, with the status 130.

use crate::solutions::desk_with_a_free_week;
use crate::support::{quoted, Desk, TUMBLE};
use std::fs;
use std::io::Write;
use std::process::Stdio;

/// A program's parent is a supervisor, whose parent is tumble.
const INTERRUPT_TUMBLE: &str = "kill -INT $(cut -d ' ' -f 4 /proc/$PPID/stat)";

#[test]
fn a_command_that_runs_no_program_exits_with_130() {
    for signal in ["INT", "TERM"] {
        let desk = Desk::new();
        let mut solver = desk.command("tumble dice solve").stdin(Stdio::piped()).spawn().unwrap();
        // This is more than a pipe holds, so the solver has started to read by the time that it is all written.
        let mut input = solver.stdin.take().unwrap();
        input.write_all("\n".repeat(1 << 20).as_bytes()).unwrap();
        desk.shell(&format!("kill -{signal} {}", solver.id())).exits(0);
        assert_eq!(solver.wait().unwrap().code(), Some(130), "{signal}");
    }
}

#[test]
fn an_interrupted_compiler_leaves_nothing() {
    let desk = Desk::new();
    desk.write("a.c", "");
    desk.script("bin/gcc", &format!("mktemp; {INTERRUPT_TUMBLE}; exec sleep 1000"));
    desk.shell("mkdir scratch; export PATH=$PWD/bin:$PATH TMPDIR=$PWD/scratch; tumble dice judge a.c").exits(130);
    assert_eq!(fs::read_dir(desk.path().join("scratch")).unwrap().count(), 0);
}

#[test]
fn no_further_start_of_a_nested_program_is_tried() {
    let desk = desk_with_a_free_week();
    let script = format!("echo >> {}/starts; {INTERRUPT_TUMBLE}; sleep 1000", desk.path().display());
    desk.script("work/a/b/c/d/run", &script);
    desk.run("tumble schedule judge --no-sandbox --time-limit 100 work").exits(130);
    assert_eq!(desk.read("starts"), "\n");
}

#[test]
fn a_zip_that_is_being_unpacked_is_not_blamed() {
    let desk = desk_with_a_free_week();
    let fill =
        "import zipfile; zip = zipfile.ZipFile('work.zip', 'w'); [zip.writestr(str(n), '') for n in range(9000)]";
    desk.run(&format!("python3 -c \"{fill}; zip.writestr('wait.py', 'import time; time.sleep(1000)'); zip.close()\""))
        .exits(0);
    let line = "mkdir scratch; TMPDIR=scratch $0 schedule judge --no-sandbox --time-limit 100 work.zip & judge=$!
        until [ -e scratch/*/0/files/0 ]; do :; done; kill $judge; wait $judge";
    let ran = desk.run(&format!("sh -c '{line}' {}", quoted(TUMBLE))).exits(130);
    assert!(!ran.err.contains("error") && desk.run("ls scratch").ok().is_empty(), "{}", ran.err);
}
