//! Generates and shrinks inputs for Biased Dice.

use super::case::Case;
use super::mistakes::UsualMistake;
use crate::problems::dice::die::{Die, Direction};
use crate::problems::dice::format::{answer, Datasets, MOST_DICE};
use crate::problems::dice::pile::Pile;
use crate::problems::input::error::Error;
use crate::problems::input::reader::{Layout, Reader};
use crate::random::Random;
use std::io::BufRead;
use std::iter::successors;

const FULL: usize = MOST_DICE as usize;
/// The most datasets in one input. The statement sets no limit, but a case is held in memory whole.
pub const MOST_DATASETS: usize = 100_000;

/// One input, which has at least one dataset, each of 1 to 100 dice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DiceCase(pub Vec<Vec<Die>>);

/// Draws a dataset with `dice` dice, or with a random number of them. Some datasets use only a few orientations, which
/// makes a high pile.
pub fn random_dataset(random: &mut Random, dice: Option<usize>) -> Vec<Die> {
    let mut kinds: Vec<_> = Die::all().collect();
    random.shuffle(&mut kinds);
    kinds.truncate(random.pick(&[2, 4, 24, 24]));
    (0..dice.unwrap_or_else(|| 1 + random.below(FULL))).map(|_| random.pick(&kinds)).collect()
}

pub fn dataset_text(dice: &[Die]) -> String {
    let mut text = format!("{}\n", dice.len());
    for die in dice {
        text += &format!("{} {}\n", die.top(), die.side(Direction::Front));
    }
    text
}

/// Returns shorter lists that are not empty: the first item alone, the last alone, and then `items` without each half,
/// without each quarter, and so on.
fn cuts<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> + '_ {
    let ends_alone = match items {
        [first, _, .., last] => vec![vec![first.clone()], vec![last.clone()]],
        _ => Vec::new(),
    };
    let lengths = successors(Some(items.len() / 2), |length| Some(length / 2)).take_while(|&length| length > 0);
    let without = |start: usize, length: usize| [&items[..start], &items[items.len().min(start + length)..]].concat();
    let cuts_of = move |length: usize| (0..items.len()).step_by(length).map(move |start| without(start, length));
    ends_alone.into_iter().chain(lengths.flat_map(cuts_of))
}

/// Returns each way to replace one die, or all dice that equal it, by an orientation that is earlier in [`Die::all`].
fn plainer(dice: &[Die]) -> Vec<Vec<Die>> {
    let earlier = |die: Die| Die::all().take_while(move |&other| other != die);
    let mut ways = Vec::new();
    for old in Die::all().filter(|die| dice.contains(die)) {
        for new in earlier(old) {
            ways.push(dice.iter().map(|&die| if die == old { new } else { die }).collect());
        }
    }
    for (at, &old) in dice.iter().enumerate() {
        for new in earlier(old) {
            ways.push(replaced(dice, at, new));
        }
    }
    ways
}

fn replaced<T: Clone>(items: &[T], at: usize, new: T) -> Vec<T> {
    let mut items = items.to_vec();
    items[at] = new;
    items
}

impl Case for DiceCase {
    const PROBLEM: &'static str = "dice";

    fn edge_cases() -> Vec<(&'static str, DiceCase)> {
        let each_die = |count: usize| DiceCase(Die::all().map(|die| vec![die; count]).collect());
        let pairs = Die::all().flat_map(|a| Die::all().map(move |b| vec![a, a, b, b, a, b]));
        let mut random = Random::new(0);
        vec![
            ("sample", DiceCase(vec![Die::new(6, 4).into_iter().cycle().take(4).collect()])),
            ("single-dice", each_die(1)),
            ("one-roll", each_die(2)),
            ("second-choice", each_die(3)),
            ("two-rolls", each_die(6)),
            ("pairs-of-orientations", DiceCase(pairs.step_by(7).collect())),
            ("tallest-piles", each_die(FULL)),
            ("widest-pile", DiceCase(vec![Die::all().cycle().take(FULL).collect()])),
            ("most-dice", DiceCase((0..30).map(|_| random_dataset(&mut random, Some(FULL))).collect())),
        ]
    }

    fn random(random: &mut Random, _: u64) -> DiceCase {
        DiceCase((0..=random.below(10)).map(|_| random_dataset(random, None)).collect())
    }

    fn read(input: impl BufRead) -> Result<DiceCase, Error> {
        let mut datasets = Datasets::new(Reader::new(input, Layout::Typed), MOST_DICE).at_least_one();
        let mut all = Vec::new();
        let mut dice = Vec::new();
        while datasets.read(|die| dice.push(die))? {
            if all.len() == MOST_DATASETS {
                return Err(Error::Io(std::io::Error::other(format!("more than {MOST_DATASETS} datasets"))));
            }
            all.push(std::mem::take(&mut dice));
        }
        Ok(DiceCase(all))
    }

    fn input(&self) -> String {
        self.0.iter().map(|dice| dataset_text(dice)).collect::<String>() + "0\n"
    }

    fn answer(&self) -> String {
        let line = |dice: &Vec<Die>| {
            let mut pile = Pile::new();
            for &die in dice {
                pile.drop_die(die);
            }
            answer(&pile) + "\n"
        };
        self.0.iter().map(line).collect()
    }

    fn simpler(&self) -> impl Iterator<Item = DiceCase> {
        let with = move |at: usize, dice: Vec<Die>| DiceCase(replaced(&self.0, at, dice));
        let datasets = || self.0.iter().enumerate();
        let shorter = datasets().flat_map(move |(at, dice)| cuts(dice).map(move |cut| with(at, cut)));
        let plainer = datasets().flat_map(move |(at, dice)| plainer(dice).into_iter().map(move |way| with(at, way)));
        cuts(&self.0).map(DiceCase).chain(shorter).chain(plainer)
    }

    fn datasets(&self) -> Vec<DiceCase> {
        self.0.iter().map(|dice| DiceCase(vec![dice.clone()])).collect()
    }

    fn mistakes() -> Vec<UsualMistake> {
        UsualMistake::of_dice()
    }
}
