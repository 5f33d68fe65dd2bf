//! Tests the trainer by running it as a user would.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use tempfile::TempDir;
use tumble::tetris::{Builtin, Deal, Game};
use tumble::unstable::player::pack::pack;
use tumble::unstable::player::weights::Weights;

const TRAINER: &str = env!("CARGO_BIN_EXE_trainer");
const TEACHER: &[u8] = include_bytes!("../../tests/data/format-1/shipped-mini.net");

fn trainer(directory: &Path, options: &str) -> Command {
    let mut command = Command::new(TRAINER);
    command.current_dir(directory).args([".", "--width", "32", "--games", "1"]).args(options.split_whitespace());
    command
}

/// Parses each line that a successful run printed into its millions of positions and its score.
fn progress(output: Output) -> Vec<(f64, f64)> {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let line = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        (words[0].trim_end_matches('M').parse().unwrap(), words[3].parse().unwrap())
    };
    String::from_utf8(output.stdout).unwrap().lines().map(line).collect()
}

fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_little_self_play_beats_none() {
    let run = TempDir::new().unwrap();
    let options = "--millions 0.3 --warm-up 1 --batch 512 --first-rate 0.005 --rate 0.003";
    let scores = progress(trainer(run.path(), options).output().unwrap());
    assert!(scores[0].1 < 10.0 && scores[scores.len() - 1].1 > 1_000.0, "{scores:?}");
}

fn weights_in(run: &Path) -> Weights {
    Weights::decode(&fs::read(run.join("weights.net")).unwrap()).unwrap()
}

#[test]
fn a_run_keeps_the_objective_that_it_starts_from_unless_a_flag_changes_it() {
    let desk = TempDir::new().unwrap();
    let objective = |name: &str, options: &str| {
        let run = desk.path().join(name);
        fs::create_dir(&run).unwrap();
        progress(trainer(&run, &format!("--millions 0.001 --warm-up 0.001 {options}")).output().unwrap());
        ["top_out", "objective"].map(|name| weights_in(&run).tensors()[name].numbers.clone())
    };
    let [top_outs, rest] = objective("first", "--top-out 800 --discount 0.99 --untidiness 0.03");
    assert_eq!(top_outs, [1200, 600, 300, 100]);
    for (name, source) in [("a", "--from ../first"), ("b", "--from ../first/weights.net"), ("c", "--teacher ../first")]
    {
        assert_eq!(objective(name, source), [top_outs.clone(), rest.clone()], "{source}");
    }
    assert_eq!(objective("d", "--from ../first --top-out 80"), [vec![120, 60, 30, 10], rest.clone()]);
    assert_ne!(objective("e", "--from ../first --discount 0.9")[1], rest);
    assert_eq!(objective("f", "--top-out 21845")[0], [32_767, 16_383, 8_191, 2_730]);
    assert!(refusal(&mut trainer(desk.path(), "--top-out 21846")).contains("from 1 to 21845"));
}

#[test]
fn a_recipe_gives_the_same_weights_on_any_number_of_cores() {
    for options in ["--millions 0.01", "--millions 0.01 --mini"] {
        let [one, three] = ["1", "3"].map(|threads| {
            let run = TempDir::new().unwrap();
            progress(trainer(run.path(), options).env("RAYON_NUM_THREADS", threads).output().unwrap());
            weights_in(run.path())
        });
        assert!(one == three, "{options}");
    }
}

/// Controls a trainer process that reports every second, and is too long to finish during a test.
#[cfg(unix)]
struct EndlessRun {
    child: std::process::Child,
    reports: std::io::Lines<std::io::BufReader<std::process::ChildStdout>>,
}

#[cfg(unix)]
impl EndlessRun {
    /// Starts the run with its SIGHUP handler set to `on_hang_up`, so that it does not inherit the
    /// test runner's.
    fn start(directory: &Path, on_hang_up: libc::sighandler_t) -> EndlessRun {
        use std::io::{BufRead, BufReader};
        use std::os::unix::process::CommandExt;
        let mut command = trainer(directory, "--millions 1000 --warm-up 1000 --every 1 --teacher teacher.net");
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGHUP, on_hang_up);
                Ok(())
            });
        }
        let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
        EndlessRun { reports: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// Waits until the run reports more than `beyond` million positions, and returns the reported
    /// number.
    fn passes(&mut self, beyond: f64) -> f64 {
        let millions = |line: String| line.split('M').next().unwrap().trim().parse::<f64>().unwrap();
        self.reports.by_ref().map(|line| millions(line.unwrap())).find(|&at| at > beyond).expect("it goes on")
    }

    fn send(&self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn stop(mut self, signal: &str) {
        self.send(signal);
        assert_eq!(self.child.wait().unwrap().code(), Some(130));
    }
}

#[test]
#[cfg(unix)]
fn a_run_resumes_after_an_interrupt_or_a_closed_terminal_and_without_its_teacher() {
    let run = TempDir::new().unwrap();
    fs::write(run.path().join("teacher.net"), TEACHER).unwrap();
    let mut first = EndlessRun::start(run.path(), libc::SIG_DFL);
    let reached = first.passes(0.0);
    first.stop("HUP");
    assert!(fs::read(run.path().join("teacher.net")).unwrap() == TEACHER);
    fs::remove_file(run.path().join("teacher.net")).unwrap();
    let mut second = EndlessRun::start(run.path(), libc::SIG_DFL);
    assert!(second.passes(-1.0) >= reached);
    second.stop("INT");
    assert!(refusal(&mut trainer(run.path(), "--millions 999")).contains("other settings"));
}

#[test]
#[cfg(unix)]
fn under_nohup_a_run_outlives_its_terminal() {
    let desk = TempDir::new().unwrap();
    fs::write(desk.path().join("teacher.net"), TEACHER).unwrap();
    let mut run = EndlessRun::start(desk.path(), libc::SIG_IGN);
    let reached = run.passes(-1.0);
    run.send("HUP");
    run.passes(reached);
    run.stop("TERM");
}

#[test]
fn a_student_learns_from_its_teacher_fits_its_bytes_and_can_be_taken_further() {
    let desk = TempDir::new().unwrap();
    let [first, second, third] = ["first", "second", "third"].map(|name| desk.path().join(name));
    [&first, &second, &third].iter().for_each(|run| fs::create_dir(run).unwrap());
    fs::write(desk.path().join("teacher.net"), TEACHER).unwrap();
    let options =
        "--mini --teacher ../teacher.net --millions 0.3 --batch 1024 --bytes 7000 --rate 0.004 --first-rate 0.01";
    let taught = progress(trainer(&first, options).output().unwrap());
    assert!(taught[0].1 < 100.0 && taught[taught.len() - 1].1 > 3_000.0, "{taught:?}");
    let bytes = pack(&weights_in(&first)).unwrap().len();
    assert!((6_500..=7_000).contains(&bytes), "{bytes}");

    for (run, from) in [(&second, "../first"), (&third, "../first/weights.net")] {
        let further = progress(trainer(run, &format!("--from {from} --millions 0.001")).output().unwrap());
        assert!(further[0].1 > 3_000.0, "{further:?}");
    }
    let mut wider = Command::new(TRAINER);
    wider.current_dir(desk.path()).args(["wider", "--from", "first", "--width", "64"]);
    assert!(refusal(&mut wider).contains("another shape"));
}

#[test]
fn resuming_clears_away_a_save_that_was_cut_short() {
    let run = TempDir::new().unwrap();
    progress(trainer(run.path(), "--millions 0.001").output().unwrap());
    fs::write(run.path().join(".saving"), "TUMBLRUN").unwrap();
    progress(trainer(run.path(), "").output().unwrap());
    let mut names: Vec<_> = fs::read_dir(run.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["checkpoint", "weights.net"]);
}

#[test]
fn weights_that_are_not_a_runs_own_are_never_replaced() {
    let run = TempDir::new().unwrap();
    let weights = run.path().join("weights.net");
    let refuses = |options: &str| {
        fs::write(&weights, TEACHER).unwrap();
        assert!(refusal(&mut trainer(run.path(), options)).contains("was not written by this run"));
        assert!(fs::read(&weights).unwrap() == TEACHER);
        fs::remove_file(&weights).unwrap();
    };
    refuses("--millions 0.001 --teacher weights.net");
    progress(trainer(run.path(), "--millions 0.001").output().unwrap());
    refuses("--millions 0.001");
}

/// Each sample checkpoint is of a finished run, so resuming it only writes its weights again.
#[test]
fn checkpoints_of_each_format_open_and_damaged_ones_are_refused() {
    let samples: [(&[u8], &[u8], _); 3] = [
        (
            include_bytes!("data/format-1/checkpoint"),
            include_bytes!("../../tests/data/format-1/mini.net"),
            "--mini --millions 1 --grain 64",
        ),
        (
            include_bytes!("data/format-2/checkpoint"),
            include_bytes!("../../tests/data/format-2/generated.net"),
            "--mini --millions 0.3 --warm-up 1 --teacher tests/data/format-1/mini.net --bytes 7000",
        ),
        (
            include_bytes!("data/format-2/staged-checkpoint"),
            include_bytes!("../../tests/data/format-2/staged.net"),
            "--mini --millions 0.3 --staged true --bytes 7000",
        ),
    ];
    for (checkpoint, weights, options) in samples {
        let run = TempDir::new().unwrap();
        fs::write(run.path().join("checkpoint"), checkpoint).unwrap();
        fs::write(run.path().join("weights.net"), weights).unwrap();
        progress(trainer(run.path(), options).output().unwrap());
        let files = [&fs::read(run.path().join("weights.net")).unwrap()[..], weights];
        let [now, then] = files.map(|file| Weights::decode(file).unwrap());
        assert!(now.first_layer() == then.first_layer());
        for name in ["second", "biases", "output", "policy"] {
            assert_eq!(now.tensors()[name], then.tensors()[name]);
        }
        // A file with a single drift uses it for every stage.
        let drifts = then.tensors()["drift"].numbers.iter().cycle();
        assert!(now.tensors()["drift"].numbers.iter().zip(drifts).all(|(now, then)| now == then));

        fs::write(run.path().join("checkpoint"), &checkpoint[..1000]).unwrap();
        assert!(refusal(&mut trainer(run.path(), "")).contains("damaged or cut short"));
        assert_eq!(fs::read(run.path().join("checkpoint")).unwrap(), &checkpoint[..1000]);
    }
}

#[test]
fn a_measurement_is_of_the_players_own_games() {
    let output =
        Command::new(TRAINER).args(["--measure", "mini-fast", "--games", "3", "--first-seed", "7"]).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let score = |seed| {
        let mut game = Game::new();
        let mut player = Builtin::MiniFast.player();
        Deal::Uniform.pieces(seed).find(|&piece| game.is_over() || game.play(player.choose(&game, piece)).is_err());
        f64::from(game.score())
    };
    assert!(report.contains(&format!("plain mean {:.1} ", (7..10).map(score).sum::<f64>() / 3.0)), "{report}");
    assert!(report.contains("from untidy boards: topped out ") && report.ends_with("/6\n"), "{report}");
    let expected: f64 = report.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!((6_600.0..6_850.0).contains(&expected), "{report}");
}
