//! Running `tumble` and other programs.

use proptest::test_runner::{Config, RngSeed};
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::Duration;
use tempfile::TempDir;
use tumble::tetris::{Game, Piece, Placement, Player};

pub const TUMBLE: &str = env!("CARGO_BIN_EXE_tumble");

/// The PATH, with a link to Python itself first. A version manager's stand-in costs more than most of our scripts.
#[cfg(unix)]
static PATH_WITH_PYTHON: LazyLock<String> = LazyLock::new(|| {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let python = Ran::from(asked.expect("the tests need python3")).ok();
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    std::os::unix::fs::symlink(python.trim_end(), folder.join("python3")).unwrap();
    format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())
});

/// A finished command.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.out, self.err);
        self
    }

    /// Its stdout, given that it succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).out
    }

    /// Checks that each text is on stdout or stderr.
    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Ran {
        for text in texts {
            assert!(self.out.contains(text) || self.err.contains(text), "no {text:?} in\n{}\n{}", self.out, self.err);
        }
        self
    }

    /// Checks that each text is on stdout.
    #[track_caller]
    pub fn prints(self, texts: &[&str]) -> Ran {
        for text in texts {
            assert!(self.out.contains(text), "no {text:?} on stdout:\n{}\nstderr:\n{}", self.out, self.err);
        }
        self
    }

    /// Checks that each text is on stderr.
    #[track_caller]
    pub fn notes(self, texts: &[&str]) -> Ran {
        for text in texts {
            assert!(self.err.contains(text), "no {text:?} on stderr:\n{}\nstdout:\n{}", self.err, self.out);
        }
        self
    }

    pub fn json_lines(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).expect("each line is JSON")).collect()
    }

    /// One field of each line of JSON.
    #[cfg(target_os = "linux")]
    pub fn column(&self, field: &str) -> serde_json::Value {
        self.json_lines().iter().map(|line| line[field].clone()).collect()
    }
}

/// An empty directory to run commands in.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// An executable for `/bin/sh`, in which `$tumble` is this build.
    #[cfg(target_os = "linux")]
    pub fn script(&self, name: &str, body: &str) {
        // Written by another process: a descriptor of ours could leak into a fork, and make the file busy.
        let text = format!("#!/bin/sh\ntumble={}\n{body}\n", quoted(TUMBLE));
        self.feed(
            &format!("sh -c 'mkdir -p \"$(dirname \"$0\")\" && cat > \"$0\" && chmod +x \"$0\"' {}", quoted(name)),
            text,
        )
        .exits(0);
    }

    /// Runs a line in `/bin/sh`, with this build as `tumble`.
    pub fn shell(&self, line: &str) -> Ran {
        self.run(&format!("sh -c {}", quoted(&format!("tumble() {{ {} \"$@\"; }}\n{line}", quoted(TUMBLE)))))
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// `line` is split as a shell would, and its first word is the program.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(if words[0] == "tumble" { TUMBLE } else { &words[0] });
        command.args(&words[1..]).current_dir(self.path()).env_remove("CLICOLOR_FORCE");
        #[cfg(unix)]
        command.env("PATH", &*PATH_WITH_PYTHON);
        command
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(line));
        // Only so that a hang fails instead of stopping the whole run.
        command.write_stdin(input.as_ref()).timeout(Duration::from_secs(300)).output().unwrap().into()
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }
}

pub fn feed(line: &str, input: impl AsRef<[u8]>) -> Ran {
    Desk::new().feed(line, input)
}

pub fn run(line: &str) -> Ran {
    feed(line, "")
}

/// A file under `tests/data`.
pub fn data(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}

pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap().into_owned()
}

/// Compiles Rust without a warning, once for each `name`. Returns the program as a shell word.
pub fn compile(name: &str, source: &str) -> String {
    build_once(name, "main.rs", source, "rustc -O --edition 2021 -D warnings main.rs -o main.exe")
}

/// The same for C.
#[cfg(target_os = "linux")]
pub fn compile_c(name: &str, source: &str) -> String {
    build_once(name, "main.c", source, "cc -O1 -pthread -Wall -Wextra -Werror main.c -o main.exe")
}

fn build_once(name: &str, file: &str, source: &str, command: &str) -> String {
    static BUILT: LazyLock<Mutex<HashMap<String, Arc<OnceLock<String>>>>> = LazyLock::new(Mutex::default);
    let cell = Arc::clone(BUILT.lock().unwrap().entry(name.to_string()).or_default());
    let build = || {
        let desk = Desk(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        desk.write(file, source);
        desk.run(command).exits(0);
        // Renamed into place, since another test process may be running the last copy.
        let program = format!("{}/{name}.exe", env!("CARGO_TARGET_TMPDIR"));
        fs::rename(desk.path().join("main.exe"), &program).unwrap();
        quoted(&program)
    };
    cell.get_or_init(build).clone()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

/// Plays until the pieces or the game end.
pub fn play(player: &mut dyn Player, pieces: impl IntoIterator<Item = Piece>) -> (Game, Vec<Placement>) {
    let mut game = Game::new();
    let mut moves = Vec::new();
    for piece in pieces {
        if game.is_over() {
            break;
        }
        let placement = player.choose(&game, piece);
        assert_eq!(Placement::new(piece, placement.rotation() as i64, placement.column() as i64), Ok(placement));
        game.play(placement).unwrap();
        moves.push(placement);
    }
    (game, moves)
}
