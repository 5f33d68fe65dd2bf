//! Tests the runner and its retries on a scripted test suite, which needs no processes and no clocks.

use super::*;
use crate::random::Random;
use crate::referee::run::outcome::Ending;
use crate::referee::run::program::Limits;
use anyhow::bail;
use std::sync::Mutex;

/// A player that follows a script. The script has a word for each test, and the word has a letter for each try, of
/// which the last repeats. `A` passes, `W` is wrong, `H` never answers, `S` is slow, `X` cannot be started, and `I` is
/// interrupted.
struct Scripted {
    words: Vec<Vec<char>>,
    tries: Mutex<Vec<usize>>,
}

struct Play {
    tests: u64,
    /// The comparison is decided once everyone has had this many tests.
    decided_after: Option<u64>,
}

impl TestSuite for Play {
    type Player = Scripted;
    type Output = ();
    /// A word for each test that counted: its verdict, `?` if it was flaky, and `~` if it was slow at first.
    type Notes = Vec<String>;

    fn tests(&self) -> u64 {
        self.tests
    }

    fn attempt(&self, player: &Scripted, test: u64, _: &dyn Fn()) -> Result<Attempt<()>> {
        let word = &player.words[test as usize];
        let tries = &mut player.tries.lock().unwrap()[test as usize];
        let letter = word[(*tries).min(word.len() - 1)];
        *tries += 1;
        let run = match letter {
            'X' => bail!("it cannot be started"),
            'I' => bail!(Interrupted),
            'H' | 'S' => Run { ending: Ending::OutOfTime, is_silent: letter == 'H', ..Run::default() },
            _ => Run::default(),
        };
        let failure = if letter == 'W' { Some(Failure::new(Verdict::WrongAnswer, "wrong")) } else { run.failure() };
        Ok(Attempt::new((), failure, run))
    }

    fn empty_output(&self, _: u64) {}

    fn note(&self, results: &mut Results<Self>, _: u64, attempt: &Attempt<()>) {
        let flaky = if attempt.flaky { "?" } else { "" };
        let slow = if attempt.was_slow { "~" } else { "" };
        results.notes.push(format!("{}{flaky}{slow}", attempt.verdict()));
    }

    fn is_decided(&self, all_results: &[Results<Self>]) -> bool {
        self.decided_after.is_some_and(|tests| all_results.iter().all(|results| results.finished() >= tests))
    }
}

fn entrant(script: &str, limits: Limits) -> Entrant<Scripted> {
    let words: Vec<Vec<char>> = script.split(' ').map(|word| word.chars().collect()).collect();
    let tries = Mutex::new(vec![0; words.len()]);
    Entrant::ready(script.to_string(), Scripted { words, tries }, limits)
}

fn summary(results: &Results<Play>) -> String {
    let mut words = results.notes.clone();
    if results.given_up > 0 {
        words.push(format!("({} not run)", results.given_up));
    }
    words.extend(results.unavailable.as_ref().map(ToString::to_string));
    if !results.is_complete {
        words.push("...".into());
    }
    words.join(" ")
}

/// Returns everyone's results when the tests are run in the given order. To imitate several threads, each outcome
/// reaches the scorer only after `delay` more tests have been run.
fn all_results(
    play: &Play,
    entrants: &[Entrant<Scripted>],
    purpose: Purpose,
    order: &[u64],
    delay: usize,
) -> Vec<String> {
    let runner = Runner::new(play, entrants, purpose);
    let mut scorer = Scorer::new(&runner);
    for turns in order.chunks(1 + delay) {
        let results: Vec<_> = turns.iter().map(|&turn| (turn, runner.run_turn(turn, &|_| {}))).collect();
        for (turn, ran) in results {
            let _ = scorer.receive(turn, ran, &mut |_, _, _| Ok(())).unwrap();
        }
    }
    scorer.all_results.iter().map(summary).collect()
}

/// Runs one player's tests one by one, and returns its results and its number of runs.
fn alone(script: &str, purpose: Purpose, limits: Limits) -> (String, usize) {
    let entrants = [entrant(script, limits)];
    let tests = script.split(' ').count() as u64;
    let results =
        all_results(&Play { tests, decided_after: None }, &entrants, purpose, &Vec::from_iter(0..tests), 0).remove(0);
    let runs = entrants[0].player().unwrap().tries.lock().unwrap().iter().sum();
    (results, runs)
}

#[test]
fn a_failure_is_tried_again_until_one_of_its_kind_has_come_twice() {
    for (script, results, runs) in [
        ("A A", "AC AC", 2),
        ("W WA A", "WA WA AC", 4),
        ("WA WA W WA", "WA? WA? WA WA", 7),
        ("HA SW H HA", "AC~ WA~ TLE TLE", 7),
        ("W SA", "WA AC~", 4),
        ("A WX A", "AC it cannot be started", 3),
        ("WI A", "WA AC", 3),
        ("A I W", "AC ...", 4),
    ] {
        assert_eq!(alone(script, Purpose::Mark, Limits::CASE), (results.into(), runs), "{script}");
    }
}

#[test]
fn a_program_is_given_up_only_if_it_hangs_on_all_of_its_first_tests() {
    for (script, limits, results) in [
        ("H H H H H H H A A", Limits::CASE, "TLE TLE TLE TLE TLE TLE TLE TLE TLE (2 not run)"),
        ("H H H H H H A H A", Limits::CASE, "TLE TLE TLE TLE TLE TLE AC TLE AC"),
        ("H H H A", Limits::GAME, "TLE TLE TLE TLE (1 not run)"),
        ("H A A A", Limits::GAME, "TLE AC AC AC"),
        ("H S H A", Limits::GAME, "TLE TLE TLE AC"),
        ("HA H H A", Limits::GAME, "AC~ TLE TLE AC"),
    ] {
        assert_eq!(alone(script, Purpose::Mark, limits).0, results, "{script}");
    }
    assert_eq!(alone("H H H A A", Purpose::Mark, Limits::GAME).1, 4);
    assert_eq!(alone("H H H A", Purpose::Compare, Limits::GAME).0, "TLE TLE TLE AC");
}

#[test]
fn the_search_for_a_fault_ends_at_the_first() {
    assert_eq!(alone("A W H A", Purpose::FindFault, Limits::CASE), ("AC WA".into(), 3));
}

#[test]
fn a_comparison_is_told_test_by_test_until_it_is_decided() {
    let entrants = ["A W A A", "W A A A"].map(|script| entrant(script, Limits::GAME));
    let play = Play { tests: 4, decided_after: Some(2) };
    let mut told = Vec::new();
    let mut listener = |number, _: &Results<Play>, attempt: &Attempt<()>| {
        told.push(format!("{number}:{}", attempt.verdict()));
        Ok(())
    };
    let all_results = Runner::new(&play, &entrants, Purpose::Compare).run(3, &|_| {}, &mut listener).unwrap();
    assert_eq!(told, ["0:AC", "1:WA", "0:WA", "1:AC"]);
    assert_eq!(Vec::from_iter(all_results.iter().map(summary)), ["AC WA", "WA AC"]);
}

#[test]
fn any_order_of_finishing_gives_the_same_sheets() {
    const TESTS: u64 = 10;
    const WORDS: [&str; 14] = ["A", "A", "A", "H", "H", "S", "W", "HA", "HS", "SA", "WA", "WH", "WX", "HX"];
    let mut random = Random::new(0);
    let mut given_up = 0;
    for _ in 0..2_000 {
        let mut script = || {
            let hangs = random.below(9);
            let words = (0..TESTS as usize).map(|test| if test < hangs { "H" } else { random.pick(&WORDS) });
            words.collect::<Vec<_>>().join(" ")
        };
        let scripts = [script(), script(), script()];
        let purpose = random.pick(&[Purpose::FindFault, Purpose::Mark, Purpose::Compare]);
        let limits = random.pick(&[Limits::CASE, Limits::GAME]);
        let decided_after = if purpose == Purpose::Compare { Some(1 + random.below(12) as u64) } else { None };
        let play = Play { tests: TESTS, decided_after };
        let entrants = || scripts.each_ref().map(|script| entrant(script, limits));

        let mut order = Vec::from_iter(0..3 * TESTS);
        let one_by_one = all_results(&play, &entrants(), purpose, &order, 0);
        random.shuffle(&mut order);
        let shuffled = all_results(&play, &entrants(), purpose, &order, random.below(8));
        assert_eq!(shuffled, one_by_one, "{purpose:?} of {scripts:?} in the order {order:?}");
        given_up += one_by_one.iter().filter(|results| results.contains("not run")).count();
    }
    assert!(given_up > 100, "only {given_up} programs were given up");
}
