//! Defines what the judge needs to know of a problem that has one right answer.

use super::mistakes::UsualMistake;
use crate::problems::input::error::Error;
use crate::random::Random;
use std::hash::Hash;
use std::io::BufRead;

/// One valid input, within the statement's limits.
pub trait Case: Clone + Eq + Hash + Send + Sync {
    /// The problem's name on the command line.
    const PROBLEM: &'static str;

    /// Returns inputs that are aimed at the usual mistakes, each with a name that suits a file. The first is the
    /// sample.
    fn edge_cases() -> Vec<(&'static str, Self)>;
    /// Draws the `number`th random case of a suite.
    fn random(random: &mut Random, number: u64) -> Self;
    /// Reads an input, and forgives the spacing of one that was typed by hand.
    fn read(input: impl BufRead) -> Result<Self, Error>;
    /// Returns the input in the statement's exact format.
    fn input(&self) -> String;
    /// Returns the right output, with its exact spacing.
    fn answer(&self) -> String;
    /// Returns inputs that are strictly simpler, for shrinking. Those that remove the most come first.
    fn simpler(&self) -> impl Iterator<Item = Self>;
    /// Returns an input for each of this one's datasets, if the problem has such.
    fn datasets(&self) -> Vec<Self> {
        Vec::new()
    }
    /// Returns the mistakes that solutions usually make.
    fn mistakes() -> Vec<UsualMistake>;
}

/// Returns the edge cases and then `count` random cases, each with its name.
pub fn suite<C: Case>(seed: u64, count: u64) -> Vec<(String, C)> {
    let edges = C::edge_cases().into_iter().map(|(name, case)| (name.to_string(), case));
    let mut random = Random::new(seed);
    edges.chain((1..=count).map(|number| (format!("random-{number}"), C::random(&mut random, number)))).collect()
}
