//! However the judge ends, it ends at once and leaves nothing running.

use super::{bot, expect_no_survivors, wait_until};
use crate::support::Desk;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus, Stdio};
use std::ptr::{null, null_mut};

fn signal(desk: &Desk, name: &str, child: &Child) {
    desk.shell(&format!("kill -{name} {}", child.id())).exits(0);
}

#[track_caller]
fn ending(mut child: Child) -> ExitStatus {
    wait_until(|| child.try_wait().unwrap().is_some());
    child.wait().unwrap()
}

/// The viewer's end of a new terminal, and the program's.
fn terminal() -> (File, OwnedFd) {
    let mut ours = 0;
    let mut theirs = 0;
    // SAFETY: the call fills in two new descriptors, which nothing else owns.
    let (ours, theirs) = unsafe {
        assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null(), null()), 0);
        (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
    };
    // Copies are closed on exec.
    (ours.try_clone().unwrap(), theirs.try_clone().unwrap())
}

fn watch(desk: &Desk, options: &str, until: &str) -> (File, Child) {
    let (mut viewer, line) = terminal();
    let mut command = desk.command(&format!("tumble tetris play --watch --record game.txt {options}"));
    let child = command.stdin(line.try_clone().unwrap()).stdout(line).stderr(Stdio::null()).spawn().unwrap();
    let mut seen = Vec::new();
    while !String::from_utf8_lossy(&seen).contains(until) {
        let mut chunk = [0; 4096];
        let length = viewer.read(&mut chunk).unwrap();
        seen.extend(&chunk[..length]);
    }
    (viewer, child)
}

#[test]
fn a_bot_cannot_leave_its_tree() {
    for wrapper in ["timeout 1000", "setsid -w"] {
        let desk = Desk::new();
        let judge = |options, habit| {
            desk.run(&format!("tumble tetris judge --games 1 {options} -- {wrapper} {} {habit}", bot()))
        };
        judge("--rounds 5", "leaves-a-child").exits(0);
        expect_no_survivors(&desk);
        judge("--memory-limit 100", "hoards").exits(1).prints(&["MLE"]);
    }
}

#[test]
fn a_killed_judge_takes_its_bots_with_it() {
    let desk = Desk::new();
    let line = format!("tumble tetris judge --games 1 --time-limit 1000 -- setsid -w {} hangs-with-a-child", bot());
    let judge = desk.command(&line).spawn().unwrap();
    wait_until(|| desk.path().join("pids").exists());
    signal(&desk, "KILL", &judge);
    assert_eq!(ending(judge).signal(), Some(libc::SIGKILL));
    expect_no_survivors(&desk);
}

#[test]
fn an_interrupt_works_while_stdout_is_blocked() {
    let desk = Desk::new();
    let line = "tumble tetris judge --player dellacherie --rounds 1 --games 1000000 --json --record-dir games";
    let (_unread, mut full) = std::io::pipe().unwrap();
    full.write_all(&vec![0; rustix::pipe::fcntl_getpipe_size(&full).unwrap()]).unwrap();
    let judge = desk.command(line).stdout(full).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| desk.path().join("games/seed-0.log").exists());
    signal(&desk, "INT", &judge);
    assert_eq!(ending(judge).code(), Some(130));
}

#[test]
fn watching_ends_when_the_terminal_closes_and_keeps_the_record() {
    let desk = Desk::new();
    let (viewer, play) = watch(&desk, "--player dellacherie", "a second");
    drop(viewer);
    // The last board has nowhere to be printed.
    assert_eq!(ending(play).code(), Some(2));
    assert!(desk.read("game.txt").contains("the game was stopped"));
}

#[test]
fn keys_work_while_a_watched_bot_hangs() {
    for key in [b"\x03", b"q"] {
        let desk = Desk::new();
        let (mut viewer, play) = watch(&desk, &format!("-- {} hangs", bot()), "waiting for the first move");
        viewer.write_all(key).unwrap();
        assert_eq!(ending(play).code(), Some(130));
    }
}
