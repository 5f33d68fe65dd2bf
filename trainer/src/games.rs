//! Plays games with the library's search to produce training samples.
//!
//! A sample is a position and the value that the network should give it, called its *target*. In
//! self-play the targets come from the network's own search, which is temporal-difference learning.
//! In distillation they come from a teacher network.

use crate::model::loss::{cheapest, Group, Sample};
use crate::objective::Objective;
use crate::policy::PolicyExample;
use crate::recipe::Recipe;
use crate::sampling::draw;
use crate::untidy;
use tumble::tetris::{Piece, Placement};
use tumble::unstable::player::core::outlook::Outlook;
use tumble::unstable::player::core::position::Position;
use tumble::unstable::player::core::search::{Choice, Search, ROOT_BREADTH};
use tumble::unstable::Random;

/// In self-play, a move is a candidate if its cost exceeds the best move's by at most this
/// fraction.
const CANDIDATE_MARGIN: f32 = 0.08;
/// A piece whose best move costs more than this is dangerous. Moves of up to twice that cost then
/// count as candidates, and their targets are searched with the recipe's `effort`.
const DANGER: f32 = 20.0;
/// In distillation, a move that costs this many times the best one is hopeless, and teaches the
/// student little.
const HOPELESS: f32 = 1.35;
/// In each round, a game restarts with a probability of one in this many.
const LIFETIME: usize = 3000;

/// Plays one of the many endless games that run side by side during training.
pub struct Actor {
    position: Position,
    random: Random,
    /// Pieces are dealt with a probability in proportion to their cost raised to this power, so 0
    /// is a fair deal. A fair deal meets danger too rarely to learn from, and the bias leads into
    /// exactly the sequences that cause top-outs.
    piece_bias: f32,
    /// Collects training examples for the policy until the trainer takes them.
    pub policy_examples: Vec<PolicyExample>,
}

/// Records one round of self-play.
struct Decision {
    /// Holds a sample for each candidate move. It is empty if every candidate topped out.
    group: Group,
    /// Holds the cost of the dealt piece's best move, by the network alone.
    expected: f32,
    /// Indexes the candidate in `group` that was best after looking one piece ahead.
    best: usize,
    played: usize,
    /// Weights this round's error when it corrects the previous round's targets. This is a clipped
    /// importance-sampling weight, which undoes the bias in dealing.
    weight: f32,
    /// Is true if the next round continues from this one, and false if the game restarted.
    goes_on: bool,
}

impl Actor {
    /// Creates an actor whose games all stay in the given `stage` of the game.
    pub fn new(random: Random, piece_bias: f32, stage: u8) -> Actor {
        Actor { position: Position { stage, ..Position::default() }, random, piece_bias, policy_examples: Vec::new() }
    }

    /// Plays until it has at least `samples` samples, and returns them grouped by round.
    ///
    /// A target starts as the network's own value after looking one piece ahead. It is then
    /// corrected by the errors found in the following rounds, as in TD(λ).
    pub fn self_play(
        &mut self,
        search: &mut Search,
        recipe: &Recipe,
        objective: Objective,
        samples: usize,
    ) -> Vec<Group> {
        let mut rounds = Vec::new();
        let mut count = 0;
        while count < samples {
            let round = self.play_round(search, recipe, objective);
            count += round.group.len();
            rounds.push(round);
        }
        let mut next_error = 0.0;
        for Decision { group, expected, best, played, weight, goes_on } in rounds.iter_mut().rev() {
            let Some(own) = group.get(*played).map(|sample| sample.target) else {
                next_error = 0.0;
                continue;
            };
            // The candidates of one round have much the same future, so all get the same
            // correction, which keeps their targets in order.
            let correction = if *goes_on { (1.0 + recipe.lambda * next_error / own).max(0.5) } else { 1.0 };
            for sample in group.iter_mut() {
                sample.target = (sample.target * correction).max(0.25);
            }
            next_error = *weight * (group[*best].loss + group[*best].target - *expected);
        }
        rounds.into_iter().map(|round| round.group).filter(|group| !group.is_empty()).collect()
    }

    /// Plays one round of self-play. Each target averages over all seven next pieces, so it has no
    /// sampling noise. The move is chosen by the targets, so the games resemble those of a player
    /// that searches.
    fn play_round(&mut self, search: &mut Search, recipe: &Recipe, objective: Objective) -> Decision {
        let position = self.position;
        let outlook = Outlook::endless();
        // In one round out of eight, every placement of a random piece is evaluated, or the policy
        // would never learn about the moves that it overlooks. A single draw decides both whether
        // to do this and for which piece.
        if let Some(&piece) = Piece::ALL.get(self.random.below(8 * Piece::ALL.len())) {
            self.policy_examples
                .push(PolicyExample::new(&position, &search.choices(&position, piece, outlook, f32::MAX)));
        }
        let expansion = search.expand(&position, outlook);
        let top_out = search.network.top_out(&position);
        let costs = expansion.map(|moves| moves[0].cost.min(top_out));
        let (dealt, chance) = draw(&mut self.random, costs.map(|cost| cost.powf(self.piece_bias)));
        let expected = costs[dealt];
        let (effort, slack) = if expected > DANGER { (recipe.effort.into(), 1.0) } else { (1.0, CANDIDATE_MARGIN) };
        let mut group = Vec::new();
        let mut placements = Vec::new();
        for candidate in expansion[dealt].iter().filter(|candidate| candidate.cost <= expected * (1.0 + slack)) {
            let step = position.step(candidate.placement);
            if !step.topped_out {
                let future =
                    search.deepen(&step.position, outlook, effort) + objective.board_penalty(&step.position.board);
                group.push(Sample::new(&step.position, step.loss, (objective.discount * future).max(0.25)));
                placements.push(candidate.placement);
            }
        }
        let deeper: Vec<_> = group.iter().map(|sample| sample.loss + sample.target).collect();
        let best = cheapest(&deeper);
        let played = self.sample_move(&deeper, recipe.temperature);
        let goes_on = self.play(placements.get(played).copied(), recipe);
        Decision { group, expected, best, played, weight: (1.0 / (7.0 * chance)).min(1.25), goes_on }
    }

    /// Plays until it has at least `samples` samples whose targets are the teacher's values.
    ///
    /// If a `student` is given, it chooses the moves, so that it trains on the boards that its own
    /// mistakes lead to, as in DAgger. Otherwise the teacher chooses.
    pub fn distil(
        &mut self,
        teacher: &mut Search,
        mut student: Option<&mut Search>,
        recipe: &Recipe,
        samples: usize,
    ) -> Vec<Group> {
        let mut groups = Vec::new();
        let mut count = 0;
        let outlook = Outlook::endless();
        while count < samples {
            let position = self.position;
            let top_out = teacher.network.top_out(&self.position);
            let mut lists = Piece::ALL.map(|piece| teacher.choices(&position, piece, outlook, 0.0));
            let cheapest = |list: &Vec<Choice>| list.iter().fold(top_out, |least, choice| choice.cost.min(least));
            let costs = lists.each_ref().map(cheapest);
            let (dealt, _) = draw(&mut self.random, costs.map(|cost| cost.powf(self.piece_bias)));
            lists[dealt] = teacher.choices(&position, Piece::ALL[dealt], outlook, ROOT_BREADTH);
            let mut cost = |choice: &Choice| match &mut student {
                Some(student) => student.cost(&position, choice.placement, outlook, 0.0),
                None => choice.cost,
            };
            let guesses: Vec<_> = lists[dealt].iter().map(&mut cost).collect();
            let played = self.sample_move(&guesses, recipe.temperature);
            for (piece, list) in lists.iter().enumerate() {
                let mut group = Group::new();
                for (n, choice) in list.iter().enumerate() {
                    // A hopeless move is kept if the student thinks it is good, and otherwise one
                    // time in six.
                    let tempts = piece == dealt && guesses[n] < HOPELESS * guesses[played];
                    if choice.cost < HOPELESS * costs[piece] || tempts || self.random.below(6) == 0 {
                        let step = position.step(choice.placement);
                        if !step.topped_out {
                            group.push(Sample::new(&step.position, step.loss, choice.cost - step.loss));
                        }
                    }
                }
                // A group of one move teaches nothing about ranking, but its value must still be
                // learned, so a third of such groups are kept.
                let fewest = if self.random.below(3) == 0 { 1 } else { 2 };
                if group.len() >= fewest {
                    count += group.len();
                    groups.push(group);
                }
            }
            self.play(Some(lists[dealt][played].placement), recipe);
        }
        groups
    }

    /// Samples the index of a move from a softmax over `costs`, which usually picks the cheapest.
    /// One draw in 64 uses a much higher temperature, to explore.
    fn sample_move(&mut self, costs: &[f32], temperature: f32) -> usize {
        let Some(least) = costs.iter().copied().reduce(f32::min) else { return 0 };
        let spread = least * temperature * if self.random.below(64) == 0 { 8.0 } else { 1.0 };
        let odds: Vec<_> = costs.iter().map(|cost| ((least - cost) / spread).exp()).collect();
        let (index, _) = draw(&mut self.random, odds);
        index
    }

    /// Plays `placement` and returns `true`, or restarts the game and returns `false`. The game
    /// restarts if there is no move, if the move tops out, or occasionally at random.
    fn play(&mut self, placement: Option<Placement>, recipe: &Recipe) -> bool {
        if let Some(placement) = placement {
            let step = self.position.step(placement);
            if !step.topped_out && self.random.below(LIFETIME) > 0 {
                self.position = step.position;
                return true;
            }
        }
        self.start_afresh(recipe.untidy_starts);
        false
    }

    /// Restarts the game, on an untidy board with probability `untidy_share`, and otherwise on an
    /// empty board with up to four pieces dropped at random.
    fn start_afresh(&mut self, untidy_share: f32) {
        self.position = Position { stage: self.position.stage, ..Position::default() };
        if untidy_share > 0.0 && self.random.fraction() < untidy_share {
            self.position.board = untidy::board(&mut self.random);
            return;
        }
        for _ in 0..self.random.below(5) {
            let placements: Vec<_> = self.random.pick(&Piece::ALL).placements().collect();
            self.position = self.position.step(self.random.pick(&placements)).position;
        }
    }
}
