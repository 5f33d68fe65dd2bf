//! Games against chance, played with the library's search, and the samples that they yield.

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

/// A move is a rival if its cost is within this share of the best one's.
const CANDIDATE_MARGIN: f32 = 0.08;
/// From this cost on, targets get the recipe's effort, and every move in an expansion is a rival.
const DANGER: f32 = 20.0;
/// A move that costs this many times the best one teaches a student little.
const HOPELESS: f32 = 1.35;
/// A game starts afresh once in this many rounds.
const LIFETIME: usize = 3000;

/// One of the many endless games that run side by side.
pub struct Actor {
    position: Position,
    random: Random,
    /// Pieces are dealt in proportion to their cost to this power. Fair dealing alone would meet
    /// danger too rarely to learn it, and this leads along the very lines that the risk comes from.
    piece_bias: f32,
    /// For the policy, since the trainer last took them.
    pub policy_examples: Vec<PolicyExample>,
}

/// One round of self-play.
struct Decision {
    /// Empty if every move topped out.
    group: Group,
    /// The dealt piece's best cost by the network, and the rival that was best a ply deeper.
    expected: f32,
    best: usize,
    played: usize,
    /// How much this round's error says about the last one's: less for a piece that was dealt too often.
    weight: f32,
    /// Whether the next round follows from this one.
    goes_on: bool,
}

impl Actor {
    /// It stays in one `stage` for ever.
    pub fn new(random: Random, piece_bias: f32, stage: u8) -> Actor {
        Actor { position: Position { stage, ..Position::default() }, random, piece_bias, policy_examples: Vec::new() }
    }

    /// At least `samples` samples whose targets are the network's own values a ply deeper, corrected
    /// by the errors that the rounds after them showed.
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
            // Rivals share most of their future, so they share the correction, and their order stays.
            let correction = if *goes_on { (1.0 + recipe.lambda * next_error / own).max(0.5) } else { 1.0 };
            for sample in group.iter_mut() {
                sample.target = (sample.target * correction).max(0.25);
            }
            next_error = *weight * (group[*best].loss + group[*best].target - *expected);
        }
        rounds.into_iter().map(|round| round.group).filter(|group| !group.is_empty()).collect()
    }

    /// A target is a mean over all seven pieces, so it has no sampling noise. The move is chosen by
    /// the targets, so the games are those of a player that searches.
    fn play_round(&mut self, search: &mut Search, recipe: &Recipe, objective: Objective) -> Decision {
        let position = self.position;
        let outlook = Outlook::endless();
        // Now and then every move is weighed, or the policy would never learn what it misses.
        // One draw decides both whether, one round in eight, and for which piece.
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

    /// At least `samples` samples whose targets are the teacher's values. A `student` makes the
    /// moves, if there is one, so that it meets the boards that its own mistakes make.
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
                    // A hopeless move is worth the time if it tempts the student, and otherwise now and then.
                    let tempts = piece == dealt && guesses[n] < HOPELESS * guesses[played];
                    if choice.cost < HOPELESS * costs[piece] || tempts || self.random.below(6) == 0 {
                        let step = position.step(choice.placement);
                        if !step.topped_out {
                            group.push(Sample::new(&step.position, step.loss, choice.cost - step.loss));
                        }
                    }
                }
                // A lone move teaches no order, but values must be right for it too.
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

    /// The index of the least cost, or sometimes of one near it.
    fn sample_move(&mut self, costs: &[f32], temperature: f32) -> usize {
        let Some(least) = costs.iter().copied().reduce(f32::min) else { return 0 };
        let spread = least * temperature * if self.random.below(64) == 0 { 8.0 } else { 1.0 };
        let odds: Vec<_> = costs.iter().map(|cost| ((least - cost) / spread).exp()).collect();
        let (index, _) = draw(&mut self.random, odds);
        index
    }

    /// False if the game started afresh instead.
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

    /// On an untidy board, or else on an empty one with a few pieces thrown on it.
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
