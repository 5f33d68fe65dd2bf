//! Expectimax over the seven next pieces, deeper where more is at stake and the choice is close.
//!
//! *Effort* is roughly a number of expansions, and an *expansion* finds the best moves for all
//! seven pieces on one board. Nothing here reads a clock, so a game is the same on every machine.

use super::super::piece::{Piece, Placement};
use super::features::Features;
use super::network::{log2, Network};
use super::outlook::Outlook;
use super::policy::{Surface, NAT};
use super::position::{Position, TOP_OUT_LOSS};

pub const fn knob(n: usize) -> f32 {
    [0.012, 0.25, 7.0, 4.5, 2.0, 0.02, 1.0, 12.0, 1.0, 1.0, 0.0, 8.0][n]
}

/// How much a player thinks.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// An expansion is made when it is expected to gain more points than this.
    pub price: f32,
    /// The most expansions a round, on average, however dangerous the game.
    pub allowance: i64,
}

/// A move and the points that it stands to lose, now and later.
#[derive(Clone, Copy)]
struct Choice {
    placement: Placement,
    cost: f32,
}

/// The two best moves for each piece on one board.
#[derive(Clone, Copy)]
struct Expansion {
    key: u64,
    best: [[Choice; 2]; 7],
}

const REMEMBERED: usize = 1 << 13;
/// An unspent allowance is kept for this many rounds, to be spent in an emergency.
const SAVED_ROUNDS: i64 = 200;

pub struct Search<'a> {
    network: &'a Network,
    budget: Budget,
    savings: i64,
    features: Features,
    /// Recent expansions, which deeper passes, other move orders and the next round meet again.
    memory: Vec<Option<Expansion>>,
    choices: Vec<Choice>,
    expansions: u64,
}

impl<'a> Search<'a> {
    pub fn new(network: &'a Network, budget: Budget) -> Search<'a> {
        Search {
            network,
            budget,
            savings: budget.allowance * SAVED_ROUNDS,
            features: Features::default(),
            memory: vec![None; REMEMBERED],
            choices: Vec::new(),
            expansions: 0,
        }
    }

    /// The number of expansions so far: a signature of the search.
    pub fn expansions(&self) -> u64 {
        self.expansions
    }

    /// The best move found. Each pass looks deeper, at only the moves that might still be best.
    pub fn best(&mut self, position: &Position, piece: Piece, outlook: Outlook) -> Placement {
        let raised = outlook.pretended_rows(position.board.height());
        let position = &Position { board: position.board.raised(raised), ..*position };
        let Budget { price, allowance } = self.budget;
        self.savings = (self.savings + allowance).min(allowance * SAVED_ROUNDS);
        let mut choices = std::mem::take(&mut self.choices);
        choices.clear();
        let margin = self.margin(position, knob(3), outlook);
        for placement in self.network.shortlist(&Surface::of(&position.board), piece, margin) {
            choices.push(Choice { placement, cost: self.cost(position, placement, outlook, 0.0) });
        }
        let mut effort = 1.0;
        // What the next pass may change in a cost, as a share of that cost.
        let mut doubt = knob(0);
        loop {
            choices.sort_by(|a, b| a.cost.partial_cmp(&b.cost).unwrap_or(std::cmp::Ordering::Equal));
            let best = choices[0].cost;
            let spread = doubt * best.max(2.0) * (best / 3.0).max(1.0).powf(knob(8) - 1.0).min(3.0);
            let reach = spread * log2(spread / (effort * price));
            let contenders = choices.iter().take_while(|choice| choice.cost - best < reach).count();
            // A danger that is only pretended is not worth a search.
            if contenders < 2 || raised > 3 || (effort as i64) * (contenders as i64) > self.savings {
                break;
            }
            choices.truncate(contenders);
            for choice in &mut choices {
                choice.cost = self.cost(position, choice.placement, outlook, effort);
            }
            doubt *= knob(2).powf(-knob(1));
            effort *= knob(2);
        }
        let best = choices[0].placement;
        self.choices = choices;
        best
    }

    /// What a move stands to lose. With an effort below 1, that is the network's own estimate.
    pub fn cost(&mut self, position: &Position, placement: Placement, outlook: Outlook, effort: f32) -> f32 {
        let step = position.step(placement);
        let now = step.loss - outlook.row_credit() * step.cleared as f32;
        now + match outlook.next() {
            None => 0.0,
            Some(_) if step.topped_out => 3.0 * TOP_OUT_LOSS,
            Some(next) if effort >= 1.0 => self.deepen(&step.position, next, effort),
            Some(_) => {
                let v = self.network.value(&step.position, &mut self.features);

                (v + knob(10) * (v - knob(11)).max(0.0)).min(TOP_OUT_LOSS)
            }
        }
    }

    /// A position's value as the mean of its next moves, which share the effort by their stakes.
    fn deepen(&mut self, position: &Position, outlook: Outlook, effort: f32) -> f32 {
        let expansion = self.expand(position, outlook);
        let pieces = &expansion.best[outlook.first_piece()..];
        let stakes = |cost: f32| cost.clamp(2.0, TOP_OUT_LOSS);
        let all_stakes: f32 = pieces.iter().map(|[first, _]| stakes(first.cost)).sum();
        let mut total = 0.0;
        for [first, second] in pieces {
            let share = effort * stakes(first.cost) / all_stakes * knob(9);
            // A piece never takes it all, so that a line always ends.
            let share = share.min(effort / 2.0);
            let mut cost = first.cost;
            if share >= 1.0 || (effort >= 7.0 && knob(6) > 0.0) {
                cost = self.cost(position, first.placement, outlook, share.max(1.0));
                if second.cost < first.cost.max(cost) + knob(5) * stakes(first.cost) {
                    cost = cost.min(self.cost(position, second.placement, outlook, share.max(1.0)));
                }
            }
            total += cost.min(TOP_OUT_LOSS);
        }
        total / pieces.len() as f32 - self.network.drift()
    }

    fn expand(&mut self, position: &Position, outlook: Outlook) -> Expansion {
        let mix = |key: u64, &word: &u32| (key.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let situation = outlook.key() << 1 | u32::from(position.after_tetris);
        let key = position.board.columns().iter().fold(mix(1, &situation), mix);
        let slot = (key >> 40) as usize % REMEMBERED;
        if let Some(known) = self.memory[slot].filter(|known| known.key == key) {
            return known;
        }
        self.expansions += 1;
        self.savings -= 1;
        let surface = Surface::of(&position.board);
        let margin = self.margin(position, knob(4), outlook);
        let mut best = [[Choice { placement: Placement::trusted(Piece::I, 0, 0), cost: f32::MAX }; 2]; 7];
        for (best, &piece) in best.iter_mut().zip(&Piece::ALL) {
            for placement in self.network.shortlist(&surface, piece, margin) {
                let choice = Choice { placement, cost: self.cost(position, placement, outlook, 0.0) };
                if choice.cost < best[0].cost {
                    *best = [choice, best[0]];
                } else if choice.cost < best[1].cost {
                    best[1] = choice;
                }
            }
        }
        let expansion = Expansion { key, best };
        self.memory[slot] = Some(expansion);
        expansion
    }

    /// The policy is trusted less near the top, and where rows are worth more than it was taught.
    fn margin(&self, position: &Position, nats: f32, outlook: Outlook) -> i32 {
        let danger = position.board.height().saturating_sub(14) as f32 * 0.6;
        ((nats + danger + 2.0 * outlook.row_credit()) * NAT as f32) as i32
    }
}
