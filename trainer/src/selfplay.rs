//! Games that the network plays against chance, and the targets that they yield.

use crate::model::Sample;
use crate::policy::Lesson;
use tumble::tetris::{Board, Piece, Placement};
use tumble::unstable::player::features::{Features, Inputs};
use tumble::unstable::player::network::Network;
use tumble::unstable::player::policy::{Surface, NAT};
use tumble::unstable::player::position::{Position, Step};
use tumble::unstable::Random;

/// What a position's value means at this point of training.
#[derive(Clone, Copy)]
pub struct Objective {
    pub discount: f32,
    pub top_out: f32,
    /// A cost each round for buried holes. While the discount is steep it stops the player
    /// from putting off every burn.
    pub untidiness: f32,
    /// A cost each round for every row above the eighth, until the player has learned to live.
    pub height_cost: f32,
    /// How much of the next position's error is added to a target.
    pub lambda: f32,
    /// Moves within about this share of the best value are sometimes played instead.
    pub temperature: f32,
    /// How far below its favourite, in nats, the policy lets a placement be.
    pub breadth: f32,
}

/// One of the many games that run side by side.
pub struct Table {
    position: Position,
    random: Random,
    /// Pieces are dealt in proportion to their cost to this power. Fair dealing alone would meet
    /// danger too rarely to learn it, and this leads along the very lines that the risk comes from.
    malice: f32,
    /// Each piece's moves and their costs in the present round.
    options: [Vec<(f32, Placement)>; 7],
    /// For the policy, since the trainer last took them.
    pub lessons: Vec<Lesson>,
}

struct Visit {
    sample: Sample,
    value: f32,
    /// How much the next visit's error says about this one's: nothing unless the best move led
    /// there, and less for a piece that was dealt too often.
    bearing: f32,
}

/// The rows that must be cleared to open every hole: those with a cell over one.
fn burial(board: &Board) -> u32 {
    board.columns().iter().fold(0, |rows, &cells| rows | cells & (cells + 1)).count_ones()
}

/// An index drawn in proportion to `weights`, and the chance that it had.
fn draw(random: &mut Random, weights: impl Iterator<Item = f32>) -> (usize, f32) {
    let weights: Vec<_> = weights.collect();
    let total: f32 = weights.iter().sum();
    let mut ticket = random.fraction() * total;
    let passed = weights.iter().take_while(|&weight| {
        ticket -= weight;
        ticket >= 0.0
    });
    let index = passed.count().min(weights.len() - 1);
    (index, weights[index] / total)
}

impl Table {
    pub fn new(random: Random, malice: f32) -> Table {
        Table { position: Position::default(), random, malice, options: Default::default(), lessons: Vec::new() }
    }

    /// Plays `rounds` rounds. Returns a sample for each, with the network's present value of it.
    pub fn play(
        &mut self,
        network: &Network,
        inputs: Inputs,
        objective: Objective,
        rounds: usize,
    ) -> Vec<(Sample, f32)> {
        let mut visits: Vec<_> = (0..rounds).map(|_| self.visit(network, inputs, objective)).collect();
        let mut next_error = 0.0;
        for visit in visits.iter_mut().rev() {
            let own = visit.sample.target;
            visit.sample.target += objective.lambda * visit.bearing * next_error;
            visit.sample.target = visit.sample.target.max(own / 2.0).max(0.25);
            next_error = visit.sample.target - visit.value;
        }
        visits.into_iter().map(|visit| (visit.sample, visit.value)).collect()
    }

    /// The target is the mean over all seven pieces of the best move, so it has no sampling noise.
    fn visit(&mut self, network: &Network, inputs: Inputs, objective: Objective) -> Visit {
        let position = self.position;
        let mut features = Features::default();
        let value = network.value(&position, &mut features);
        features.read(&position, inputs);
        let rows = features.rows().into();

        let surface = Surface::of(&position.board);
        let margin = (NAT as f32 * (objective.breadth + (value / 4.0).ln().max(0.0))) as i32;
        // Now and then every move is weighed, or the policy would never learn what it misses.
        let examined = Piece::ALL.get(self.random.below(7 * 16)).copied();
        for (options, piece) in self.options.iter_mut().zip(Piece::ALL) {
            let shortlist = network.shortlist(&surface, piece, if examined == Some(piece) { i32::MAX } else { margin });
            options.clear();
            options.extend(shortlist.map(|placement| {
                let Step { position, loss, topped_out, .. } = position.step(placement);
                let future = match topped_out {
                    true => objective.top_out,
                    false => objective.discount * network.value(&position, &mut features).min(objective.top_out),
                };
                (loss + future, placement)
            }));
            if examined == Some(piece) {
                self.lessons.push(Lesson::new(&surface, options));
            }
        }
        let costs =
            self.options.each_ref().map(|options| options.iter().fold(f32::MAX, |best, option| option.0.min(best)));
        let upkeep = objective.untidiness * burial(&position.board) as f32
            + objective.height_cost * position.board.height().saturating_sub(8) as f32;
        let target = costs.iter().sum::<f32>() / 7.0 + upkeep - network.drift();

        let (dealt, chance) = draw(&mut self.random, costs.iter().map(|cost| cost.powf(self.malice)));
        let spread = costs[dealt] * objective.temperature * if self.random.below(64) == 0 { 8.0 } else { 1.0 };
        let options = &self.options[dealt];
        let (chosen, _) =
            draw(&mut self.random, options.iter().map(|option| ((costs[dealt] - option.0) / spread).exp()));
        let (cost, placement) = options[chosen];

        let step = position.step(placement);
        let restart = step.topped_out || self.random.below(3000) == 0;
        self.position = if restart { self.opening() } else { step.position };
        let bearing = if restart || cost > costs[dealt] { 0.0 } else { (1.0 / (7.0 * chance)).min(1.25) };
        Visit { sample: Sample { rows, target }, value, bearing }
    }

    /// An empty board with a few pieces thrown on it at random.
    fn opening(&mut self) -> Position {
        (0..self.random.below(5)).fold(Position::default(), |position, _| {
            let placements: Vec<_> = self.random.pick(&Piece::ALL).placements().collect();
            position.step(self.random.pick(&placements)).position
        })
    }
}
