//! What the judge needs to know of a problem that has one right answer.

use super::mistakes::UsualMistake;
use crate::problems::input::error::Error;
use crate::random::Random;
use std::hash::Hash;
use std::io::BufRead;

/// One valid input, within the statement's limits.
pub trait Case: Clone + Eq + Hash + Send + Sync {
    /// The problem's name on the command line.
    const PROBLEM: &'static str;

    /// Inputs aimed at the usual mistakes, each with a name fit for a file. The first is the sample.
    fn edge_cases() -> Vec<(&'static str, Self)>;
    /// The `number`th random case of a suite.
    fn random(random: &mut Random, number: u64) -> Self;
    /// Reads a file as people type it.
    fn read(input: impl BufRead) -> Result<Self, Error>;
    /// The input in the statement's exact format.
    fn input(&self) -> String;
    /// The right output, to the byte.
    fn answer(&self) -> String;
    /// Inputs that are strictly simpler, the boldest cuts first.
    fn simpler(&self) -> impl Iterator<Item = Self>;
    /// The usual ways to get it wrong.
    fn mistakes() -> Vec<UsualMistake>;
}

/// The edge cases, and then `count` random ones, each with its name.
pub fn suite<C: Case>(seed: u64, count: u64) -> Vec<(String, C)> {
    let edges = C::edge_cases().into_iter().map(|(name, case)| (name.to_string(), case));
    let mut random = Random::new(seed);
    edges.chain((1..=count).map(|number| (format!("random-{number}"), C::random(&mut random, number)))).collect()
}
