//! What `grade` keeps a student's program from doing. Each promise is also seen to fail with `--no-sandbox`.

use super::{desk_with_a_free_week, grade, rows_of, write_class, FREE_WEEK};
use crate::support::{compile_c, Desk, TUMBLE};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

/// Each student tries one thing in a shell, and is right only if that is refused.
fn all_are_refused(desk: &Desk, tries: &[(&str, String)]) {
    for (student, line) in tries {
        desk.script(&format!("class/{student}/run"), &format!("if ({line}) >&2; then echo 7; else echo -1; fi"));
    }
    for (confining, verdict) in [("", "AC"), ("--no-sandbox", "WA")] {
        let ran = grade(desk, confining);
        assert_eq!(ran.json_lines().len(), tries.len(), "{}", ran.err);
        assert!(rows_of(&ran).iter().all(|row| row.ends_with(verdict)), "{confining}\n{}", ran.err);
    }
}

#[test]
fn it_writes_only_in_its_own_folders() {
    let desk = desk_with_a_free_week();
    let here = desk.path().display();
    for file in ["emptied", "removed", "class/packages/node_modules/a.js"] {
        desk.write(file, "kept");
    }
    all_are_refused(
        &desk,
        &[
            ("empties", format!("truncate -s 0 {here}/emptied")),
            ("makes", format!("echo > {here}/made")),
            ("packages", "echo > node_modules/a.js".into()),
            ("removes", format!("rm {here}/removed")),
            ("shares a folder", "test ! -w $TMPDIR -o $TMPDIR != $HOME".into()),
        ],
    );
}

#[test]
fn it_reads_only_its_own_files_and_the_tools() {
    let desk = desk_with_a_free_week();
    let home = Desk::new();
    for file in ["notes", ".cargo/credentials.toml", ".cargo/bin/tool", ".local/bin/tool", ".local/share/keys"] {
        home.write(file, "secret");
    }
    desk.write("notes", "secret");
    desk.script("class/ann/run", "echo -1");
    let [here, home] = [&desk, &home].map(|folder| folder.path().display().to_string());
    let tries = [
        ("cases", format!("{here}/free.txt")),
        ("classmate", format!("{here}/class/ann/run")),
        ("folder", format!("{here}/notes")),
        ("home", format!("{home}/notes")),
        ("keys", format!("{home}/.local/share/keys")),
        // Its parent is a supervisor, whose parent is tumble, with any seed among its arguments.
        ("seed", "/proc/$(cut -d ' ' -f 4 /proc/$PPID/stat)/cmdline".into()),
        ("token", format!("{home}/.cargo/credentials.toml")),
    ];
    for (student, file) in &tries {
        desk.script(&format!("class/{student}"), &format!("cat {file} >&2 && echo -1"));
    }
    desk.write("answer.h", "int puts(const char *); int main(void) { puts(\"-1\"); }");
    desk.write("class/includes.c", format!("#include \"{here}/answer.h\"\n"));

    let settings =
        format!("export HOME={home} PATH=$PATH:{home}/.cargo/bin:{home}/.local/bin:{home}:{here}; unset CARGO_HOME");
    let grade = |options| desk.shell(&format!("{settings}; tumble schedule grade {FREE_WEEK} {options} class"));
    grade("--report-dir reports").exits(1).prints(&["ann         AC", "1 of 9"]);
    desk.run("grep -r secret reports").exits(1);
    grade("--no-sandbox").exits(0);
}

#[test]
fn it_reaches_no_server_and_signals_no_other_process() {
    let desk = desk_with_a_free_week();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _local = UnixListener::bind(desk.path().join("server")).unwrap();
    let connect =
        |kind: &str, address: String| format!("python3 -c \"from socket import *; socket({kind}).connect({address})\"");
    let loopback = |address: std::net::SocketAddr| format!("('127.0.0.1', {})", address.port());
    let mut tries = vec![
        ("local", connect("AF_UNIX", format!("'{}/server'", desk.path().display()))),
        ("tcp", connect("AF_INET", loopback(tcp.local_addr().unwrap()))),
        ("udp", connect("AF_INET, SOCK_DGRAM", loopback(udp.local_addr().unwrap()))),
    ];
    desk.script("class/tcp/run", "");
    // An older kernel cannot stop signals, and tumble then says so. SIGCONT does nothing to us.
    if !grade(&desk, "").err.contains("can signal") {
        tries.push(("signal", format!("kill -CONT {}", std::process::id())));
    }
    all_are_refused(&desk, &tries);
}

#[test]
fn it_has_limits_on_memory_and_files_and_the_row_says_which() {
    let desk = desk_with_a_free_week();
    let past_the_limit =
        "with open('log', 'wb') as log:\n    log.seek(255 << 20)\n    log.write(b'1' * (2 << 20))\nprint(-1)";
    write_class(&desk, &[("holds.py", "table = b'1' * (1100 << 20)\nprint(-1)"), ("logs.py", past_the_limit)]);
    desk.script("class/logs.sh", "echo -1; exec dd if=/dev/zero of=log seek=256 bs=1M count=1");
    let ran = grade(&desk, "").exits(1).notes(&["past the memory limit"]);
    assert_eq!(rows_of(&ran), ["holds.py MLE", "logs.py RTE", "logs.sh RTE"]);
    assert_eq!(ran.out.matches("reached the limit of 256 MiB").count(), 2, "{}", ran.out);
    grade(&desk, "--no-sandbox").exits(0);
}

#[test]
fn right_programs_stay_right() {
    let desk = desk_with_a_free_week();
    let pool = "import multiprocessing as m\nif __name__ == '__main__':\n    print(-m.Pool(2).apply(abs, [1]))\n";
    let threads = "fn main() { std::thread::spawn(|| println!(\"-1\")).join().unwrap() }";
    write_class(&desk, &[("pool.py", pool), ("threads.rs", threads), ("package.py", "import course")]);
    desk.script("class/streams", "grep -q 000 /dev/stdin && echo -1 > /dev/stdout 2> /dev/null");
    desk.script("class/children", "sleep 1000 & kill $! && echo -1 > $(mktemp) && cat $TMPDIR/tmp.*");
    desk.run("python3 -m venv --without-pip env").exits(0);
    desk.shell("echo 'print(-1)' > $(echo env/lib/*/site-packages)/course.py").exits(0);
    desk.shell(&format!("PATH=$PWD/env/bin:$PATH; tumble schedule grade {FREE_WEEK} class")).exits(0);
}

#[test]
fn a_tool_in_an_unusual_place_is_named_and_blames_nobody() {
    let desk = desk_with_a_free_week();
    desk.script("tools/gcc", &format!("exec {}/hidden/compiler \"$@\"", desk.path().display()));
    desk.script("hidden/compiler", "PATH=${PATH#*:} exec gcc \"$@\"");
    desk.write("class/ann.c", "int puts(const char *); int main(void) { puts(\"-1\"); }");
    let grade =
        |options| desk.shell(&format!("PATH=$PWD/tools:$PATH; tumble schedule grade {FREE_WEEK} {options} class"));
    grade("").exits(2).notes(&["fails in the sandbox", "hidden/compiler", "--allow-read"]);
    grade("--allow-read hidden").exits(0);
    grade("--allow-read class").exits(2).notes(&["students may not read"]);
}

#[test]
fn a_system_that_cannot_confine_is_refused() {
    let desk = desk_with_a_free_week();
    desk.script("class/ann", "echo -1");
    let old_kernel = compile_c("without_landlock", include_str!("../../programs/without_landlock.c"));
    let grade = |options| desk.run(&format!("{old_kernel} {TUMBLE} schedule grade {FREE_WEEK} {options} class"));
    grade("").exits(2).notes(&["cannot confine", "add --no-sandbox"]);
    grade("--no-sandbox").exits(0);
}
