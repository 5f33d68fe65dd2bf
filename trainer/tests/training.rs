//! The trainer, run as its user would.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

fn trainer(directory: &Path, options: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trainer"));
    command.arg(directory).args(["--mini", "--width", "32", "--games", "2"]).args(options.split_whitespace());
    command
}

/// The millions of positions and the score on each line of a successful run's report.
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
fn a_little_training_beats_none() {
    let run = TempDir::new().unwrap();
    let scores = progress(trainer(run.path(), "--millions 0.4 --warm-up 1").output().unwrap());
    assert!(scores[0].1 < 10.0 && scores[scores.len() - 1].1 > 300.0, "{scores:?}");
}

#[test]
fn a_recipe_gives_the_same_weights_on_any_number_of_cores() {
    let [one, three] = ["1", "3"].map(|threads| {
        let run = TempDir::new().unwrap();
        progress(trainer(run.path(), "--millions 0.01").env("RAYON_NUM_THREADS", threads).output().unwrap());
        fs::read(run.path().join("weights.net")).unwrap()
    });
    assert!(one == three);
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_resumes() {
    let run = TempDir::new().unwrap();
    // Starts the run, and interrupts it once it reports more than `beyond` million positions.
    let interrupt = |beyond: f64| {
        let mut child = trainer(run.path(), "--millions 1000 --every 1").stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut reports = lines.map(|line| line.split('M').next().unwrap().trim().parse::<f64>().unwrap());
        let reached = reports.find(|&millions| millions > beyond).unwrap();
        assert!(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        reached
    };
    let reached = interrupt(0.0);
    assert!(interrupt(-1.0) >= reached);
    assert!(refusal(&mut trainer(run.path(), "--millions 999")).contains("other settings"));
}

#[test]
fn a_format_1_checkpoint_opens_and_a_damaged_one_is_refused() {
    let (run, sample) = (TempDir::new().unwrap(), include_bytes!("data/format-1/checkpoint"));
    fs::write(run.path().join("checkpoint"), sample).unwrap();
    // The run is finished, so this only writes its weights again.
    progress(trainer(run.path(), "--millions 1 --grain 64").output().unwrap());
    assert!(fs::read(run.path().join("weights.net")).unwrap() == include_bytes!("../../tests/data/format-1/mini.net"));

    fs::write(run.path().join("checkpoint"), &sample[..1000]).unwrap();
    assert!(refusal(&mut trainer(run.path(), "")).contains("damaged or cut short"));
    assert_eq!(fs::read(run.path().join("checkpoint")).unwrap(), &sample[..1000]);
}
