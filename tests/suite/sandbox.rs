//! What `grade` keeps a student's program from doing. Each promise is also seen to fail with `--no-sandbox`.

use crate::kernel::{has_sandbox, prevents, skips_without, SANDBOX};
use crate::solutions::{desk_with_a_free_week, grade, older_kernel, rows_of, write_class, FREE_WEEK};
use crate::support::{Desk, TUMBLE};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

fn skips_without_a_sandbox() -> bool {
    skips_without("Landlock, from Linux 5.13", has_sandbox())
}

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
    if skips_without_a_sandbox() {
        return;
    }
    let desk = desk_with_a_free_week();
    let here = desk.path().display();
    for file in ["changed", "removed"] {
        desk.write(file, "kept");
    }
    all_are_refused(
        &desk,
        &[
            ("changes", format!("echo >> {here}/changed")),
            ("makes", format!("echo > {here}/made")),
            ("removes", format!("rm {here}/removed")),
            ("shares a folder", "test ! -w $TMPDIR -o $TMPDIR != $HOME".into()),
        ],
    );
}

#[test]
fn it_cannot_truncate_a_file_outside_them() {
    if skips_without("Landlock's control of truncation, from Linux 6.2", prevents("empty")) {
        return;
    }
    let desk = desk_with_a_free_week();
    desk.write("emptied", "kept");
    // Python's `truncate` is truncate(2), which does not open the file.
    let line = format!("python3 -c \"import os; os.truncate('{}/emptied', 0)\"", desk.path().display());
    all_are_refused(&desk, &[("empties", line)]);
}

#[test]
fn it_reads_only_its_own_files_and_the_tools() {
    if skips_without_a_sandbox() {
        return;
    }
    let desk = desk_with_a_free_week();
    let home = Desk::new();
    let secrets =
        "notes .cargo/credentials.toml .local/share/keys .local/lib/keys bin/backup conf/keys lib/keys work/lib/keys";
    for file in secrets.split(' ') {
        home.write(file, "secret");
    }
    // Tools of the table may be in such folders too, as a link and as a script.
    home.shell("mkdir work/bin .local/bin; ln -s $(command -v gcc) work/bin; ln -s $(command -v g++) bin").exits(0);
    home.script(".local/bin/node", "");
    desk.write("notes", "secret");
    desk.script("class/ann/run", "echo -1");
    let [here, home] = [&desk, &home].map(|folder| folder.path().display().to_string());
    let tries = [
        ("backup", format!("{home}/bin/backup")),
        ("beside bin", format!("{home}/conf/keys || cat {home}/lib/keys")),
        ("beside link", format!("{home}/work/lib/keys")),
        ("beside node", format!("{home}/.local/lib/keys")),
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
        desk.script(&format!("class/{student}"), &format!("(cat {file}) >&2 && echo -1"));
    }
    desk.write("answer.h", "int puts(const char *); int main(void) { puts(\"-1\"); }");
    desk.write("class/includes.c", format!("#include \"{here}/answer.h\"\n"));

    let settings =
        format!("export HOME={home} PATH={home}/bin:{home}/work/bin:{home}/.local/bin:$PATH:{home}/.cargo/bin:{home}:{here}; unset CARGO_HOME");
    let grade = |options| desk.shell(&format!("{settings}; tumble schedule grade {FREE_WEEK} {options} class"));
    grade("--report-dir reports").exits(1).prints(&["ann          AC", "1 of 13"]);
    desk.run("grep -r secret reports").exits(1);
    grade("--no-sandbox").exits(0);
}

#[test]
fn it_reaches_no_server() {
    if skips_without_a_sandbox() {
        return;
    }
    let desk = desk_with_a_free_week();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _local = UnixListener::bind(desk.path().join("server")).unwrap();
    let connect =
        |kind: &str, address: String| format!("python3 -c \"from socket import *; socket({kind}).connect({address})\"");
    let loopback = |address: std::net::SocketAddr| format!("('127.0.0.1', {})", address.port());
    let tries = [
        ("local", connect("AF_UNIX", format!("'{}/server'", desk.path().display()))),
        ("tcp", connect("AF_INET", loopback(tcp.local_addr().unwrap()))),
        ("udp", connect("AF_INET, SOCK_DGRAM", loopback(udp.local_addr().unwrap()))),
    ];
    all_are_refused(&desk, &tries);
}

#[test]
fn it_signals_no_other_process() {
    if skips_without("Landlock's control of signals, from Linux 6.12", prevents("signal")) {
        return;
    }
    // The signal goes to this test, to which SIGCONT does nothing.
    all_are_refused(&desk_with_a_free_week(), &[("signal", format!("kill -CONT {}", std::process::id()))]);
}

#[test]
fn it_has_limits_on_memory_and_files_with_or_without_the_sandbox() {
    let desk = desk_with_a_free_week();
    let past_the_limit =
        "with open('log', 'wb') as log:\n    log.seek(255 << 20)\n    log.write(b'1' * (2 << 20))\nprint(-1)";
    write_class(&desk, &[("holds.py", "table = b'1' * (1100 << 20)\nprint(-1)"), ("logs.py", past_the_limit)]);
    desk.script("class/logs.sh", "echo -1; exec dd if=/dev/zero of=log seek=256 bs=1M count=1");
    for options in ["", "--no-sandbox"] {
        let ran = grade(&desk, options).exits(1).notes(&["past the memory limit"]);
        assert_eq!(rows_of(&ran), ["holds.py MLE", "logs.py RTE", "logs.sh RTE"]);
        assert_eq!(ran.out.matches("reached the limit of 256 MiB").count(), 2, "{}", ran.out);
    }
}

#[test]
fn right_programs_stay_right() {
    let desk = desk_with_a_free_week();
    // Python 3.14 starts its workers through a local socket unless it is told to fork, and older kernels allow none.
    let pool = "import multiprocessing as m\nprint(-m.get_context('fork').Pool(2).apply(abs, [1]))\n";
    let threads = "fn main() { std::thread::spawn(|| println!(\"-1\")).join().unwrap() }";
    write_class(&desk, &[("pool.py", pool), ("threads.rs", threads), ("package.py", "import course")]);
    desk.script("class/streams", "grep -q 000 /dev/stdin && echo -1 > /dev/stdout 2> /dev/null");
    desk.script("class/children", "sleep 1000 & kill $! && file=$(mktemp) && echo -1 > $file && cat $file && rm $file");
    desk.run("python3 -m venv --without-pip env").exits(0);
    desk.shell("echo 'print(-1)' > $(echo env/lib/*/site-packages)/course.py").exits(0);
    desk.shell(&format!("PATH=$PWD/env/bin:$PATH; tumble schedule grade {FREE_WEEK} {} class", *SANDBOX)).exits(0);
}

#[test]
fn a_tool_in_an_unusual_place_is_named_and_blames_nobody() {
    if skips_without_a_sandbox() {
        return;
    }
    let desk = desk_with_a_free_week();
    desk.script("tools/gcc", &format!("exec {}/hidden/compiler \"$@\"", desk.path().display()));
    desk.script("hidden/compiler", "PATH=${PATH#*:} exec gcc \"$@\"");
    desk.write("class/ann.c", "int puts(const char *); int main(void) { puts(\"-1\"); }");
    let grade =
        |options| desk.shell(&format!("PATH=$PWD/tools:$PATH; tumble schedule grade {FREE_WEEK} {options} class"));
    grade("").exits(2).prints(&["fails in the sandbox", "hidden/compiler", "--allow-read"]);
    grade("--allow-read hidden").exits(0);
    grade("--allow-read class").exits(2).notes(&["may not read all of"]);
}

#[test]
fn the_remedy_for_a_tool_is_one_that_helps() {
    if skips_without_a_sandbox() {
        return;
    }
    let desk = desk_with_a_free_week();
    desk.write("class/ann.py", "");
    desk.write("sdk/share/answer", "-1");
    let grade =
        |options| desk.shell(&format!("PATH=$PWD/sdk/bin:$PATH; tumble schedule grade {FREE_WEEK} {options} class"));

    let sdk = desk.path().canonicalize().unwrap().join("sdk").display().to_string();
    desk.script("sdk/bin/python3", &format!("cat {sdk}/share/answer"));
    grade("").exits(2).prints(&[&format!("Add --allow-read {sdk}\n")]);
    grade("--allow-read sdk").exits(0);

    // Like a tool from a snap, this one needs a right that no --allow-read gives.
    desk.script("sdk/bin/python3", &format!("echo >> {sdk}/log && echo -1"));
    grade("").exits(2).prints(&["--allow-read cannot help", "add --no-sandbox"]);
    grade("--no-sandbox").exits(0);
}

#[test]
fn a_compilers_cache_is_filled_once_and_each_build_has_its_own_copy() {
    if skips_without_a_sandbox() {
        return;
    }
    let desk = desk_with_a_free_week();
    // The tool is a binary, whose installation has a part that only the table names.
    desk.shell("mkdir -p sdk/bin; cp /bin/sh sdk/bin/tool").exits(0);
    desk.write("sdk/src/fill", "echo $$ > $HOME/cache");
    desk.write(
        "mine.toml",
        format!(
            "[a]\nextensions = ['a']\ninstallation = ['src']\nprepare = 'tool {}/sdk/src/fill'\n\
            build = \"tool -c 'cat $HOME/cache; echo spoiled >> $HOME/cache; test -z $(cat $0)' {{source}}\"\nrun = '{{build}}/a'\n",
            desk.path().display()
        ),
    );
    write_class(&desk, &[("ann.a", "fails"), ("bob.a", "fails"), ("cy.a", "fails")]);
    let options = "--languages mine.toml --report-dir reports --jobs 2";
    let settings = "export PATH=$PWD/sdk/bin:$PATH XDG_CACHE_HOME=$PWD/cache";
    desk.shell(&format!("{settings}; tumble schedule grade {FREE_WEEK} {options} class")).exits(1);
    // Each build has printed its cache, which holds the id of the process that filled it.
    let caches = desk.shell("tail -qn 1 reports/* | uniq").ok();
    assert!(caches.trim().parse::<u32>().is_ok(), "{caches}");
    assert_eq!(desk.read("cache/tumble/tool/cache"), caches.trim_start());
}

#[test]
fn a_read_only_folder_leaves_no_copy_behind() {
    let desk = desk_with_a_free_week();
    // Root may delete anything, unless it gives up that right.
    let is_root = desk.run("id -u").ok() == "0\n";
    let as_a_user = if is_root { "setpriv --bounding-set -dac_override,-dac_read_search" } else { "env" };
    if skips_without("setpriv, when it runs as root", desk.shell(&format!("{as_a_user} true")).code == Some(0)) {
        return;
    }
    desk.script(
        "class/ann",
        "mkdir -p a/b && touch a/b/c && chmod 0 a/b && chmod a-w a . .. && ls ../.. | wc -l >&2; echo 7",
    );
    let options = format!("{} --cases 0 --jobs 1 --time-limit 100 --report-dir reports", *SANDBOX);
    desk.shell(&format!("mkdir scratch; TMPDIR=scratch {as_a_user} {TUMBLE} schedule grade {options} class")).exits(1);
    assert_eq!(desk.run("ls -A scratch").ok(), "");
    // Even in the last run, there were only the master copy, one working copy and the folder for building.
    assert!(desk.read("reports/ann.txt").contains("Its stderr:\n    3\n"), "{}", desk.read("reports/ann.txt"));
}

#[test]
fn a_system_that_cannot_confine_is_refused() {
    let desk = desk_with_a_free_week();
    desk.script("class/ann", "echo -1");
    let grade = |options| desk.run(&format!("{} {TUMBLE} schedule grade {FREE_WEEK} {options} class", older_kernel(0)));
    grade("").exits(2).notes(&["cannot confine", "add --no-sandbox"]);
    grade("--no-sandbox").exits(0);
}

#[test]
fn only_a_protection_that_is_missing_gets_a_warning() {
    let desk = desk_with_a_free_week();
    let can_pretend = prevents("signal") && desk.run(&format!("{} true", older_kernel(6))).code == Some(0);
    if skips_without("Linux 6.12, to pretend to be the kernels before it", can_pretend) {
        return;
    }
    desk.script("class/ann", "echo -1");
    for (abi, gaps) in [(1, 2), (2, 2), (4, 1), (6, 0)] {
        let ran = desk.run(&format!("{} {TUMBLE} schedule grade {FREE_WEEK} class", older_kernel(abi))).exits(0);
        assert!(ran.err.matches("a program can").count() == gaps && ran.err.is_empty() == (gaps == 0), "{}", ran.err);
    }

    desk.write("class/bob/Cargo.toml", "[package]\nname = 'a'\nversion = '0.1.0'\nedition = '2021'\n");
    desk.write("class/bob/src/lib.rs", "pub const NEVER: i32 = -1;");
    desk.write("class/bob/src/main.rs", "fn main() { println!(\"{}\", a::NEVER) }");
    let ran = desk.run(&format!("{} {TUMBLE} schedule grade {FREE_WEEK} class", older_kernel(1)));
    ran.exits(2).prints(&["even an empty Cargo program fails in the sandbox", "--allow-read cannot help"]);
    grade(&desk, "").exits(0);
}
