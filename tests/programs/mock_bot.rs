//! A Tetris bot with the bad habit that its first argument names. Given only O pieces, it plays well.

use std::io::{self, BufRead, Write};
use std::process::{self, Command};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

fn hang() -> ! {
    loop {
        thread::park();
    }
}

fn hoard() -> ! {
    std::hint::black_box(vec![1u8; 200 << 20].leak());
    hang()
}

fn flood(text: &[u8]) -> ! {
    loop {
        let _ = io::stdout().write_all(text).and_then(|()| io::stdout().flush());
    }
}

/// Starts a child that hangs, and leaves both ids in the file `pids`.
fn start_a_child() -> io::Result<()> {
    let child = Command::new(env::current_exe()?).arg("hangs").spawn()?;
    fs::write("pids.part", format!("{} {}", process::id(), child.id()))?;
    fs::rename("pids.part", "pids")
}

fn main() -> io::Result<()> {
    let habit = env::args().nth(1).unwrap_or_default();
    let text = env::args().nth(2).unwrap_or_default();
    match &*habit {
        "hangs" => hang(),
        "hangs-with-a-child" => start_a_child().map(|()| hang())?,
        "leaves-a-child" => start_a_child()?,
        "hangs-in-its-third-game" => {
            let first_time = |name: &&str| fs::File::create_new(name).is_ok();
            if !["first", "second"].iter().any(first_time) {
                start_a_child().map(|()| hang())?;
            }
        }
        "floods" => flood(text.as_bytes()),
        "floods-with-bytes" => flood(b"\xff\xfe\x1b"),
        "hoards" => hoard(),
        "hoards-with-a-child" => start_a_child().map(|()| hoard())?,
        "forgets-to-flush-in-a-thread" => {
            return thread::spawn(|| play("forgets-to-flush", "")).join().expect("it does not panic");
        }
        "chatters" => (0..50_000).try_for_each(|_| io::stderr().write_all(&[b'.'; 1000]))?,
        _ => {}
    }
    play(&habit, &text)
}

fn play(habit: &str, text: &str) -> io::Result<()> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || io::stdin().lock().lines().try_for_each(|line| sender.send(line)));
    if habit == "naps-while-a-thread-reads" {
        thread::park_timeout(Duration::from_secs(2));
    }
    let mut out = io::BufWriter::new(io::stdout());
    for (round, line) in lines.iter().enumerate() {
        if line? == "0" {
            break;
        }
        let column = round % 6 * 2;
        match (habit, round) {
            ("replies" | "replies-and-crashes" | "replies-and-floods", 3) => writeln!(out, "{text}")?,
            ("crashes", 3) => {
                eprintln!("last words");
                process::abort()
            }
            ("exits", 3) => process::exit(text.parse().unwrap_or(0)),
            ("pads", _) => write!(out, " 0\t {column}  \r\n")?,
            _ => writeln!(out, "0 {column}")?,
        }
        if habit != "forgets-to-flush" {
            out.flush()?;
        }
        match (habit, round) {
            ("replies-and-crashes", 3) => process::abort(),
            ("replies-and-floods", 3) => flood(b"0 0\n"),
            _ => {}
        }
    }
    match habit {
        "says-goodbye" => writeln!(out, "bye"),
        "fails-at-the-end" => process::exit(3),
        "hangs-at-the-end" => hang(),
        _ => Ok(()),
    }
}
