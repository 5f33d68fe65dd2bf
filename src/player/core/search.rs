//! Expectimax over the seven next pieces, deeper where more is at stake and the choice is close.
//!
//! An *expansion* finds the best moves for all seven pieces on one board, and *effort* is roughly a
//! number of expansions. Nothing here reads a clock, so a game is the same on every machine.

use super::math::log2;
use super::network::Network;
use super::outlook::{raise, Outlook};
use super::policy::Surface;
use super::position::Position;
use crate::problems::tetris::piece::{Piece, Placement};
use std::cmp::Ordering;

/// All that differs between the searches of two players.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// An expansion is made when it is expected to gain more points than this.
    pub price: f32,
    /// The most moves weighed in a round, on average, however dangerous the game.
    pub allowance: i64,
    /// How far below its favourite, in nats, the policy lets a placement be.
    pub breadth: f32,
}

/// The effort of each pass against the one before: one ply more.
pub const GROWTH: f32 = 7.0;
/// The value of a good board, and the value from which a board counts as dangerous.
const GOOD: f32 = 2.0;
const DANGEROUS: f32 = 4.0;
/// What the first pass may change in a cost, as a share of it, and each later pass against the last.
const FIRST_UNCERTAINTY: f32 = 0.012;
const UNCERTAINTY_DECAY: f32 = 0.5;
/// The network's relative error grows with the cost from this one on, up to this many times.
const UNCERTAIN_FROM: f32 = 6.0;
const MOST_UNCERTAINTY: f32 = 8.0;
/// Below the root, a rival gets a look if it is within this share of the best cost's excess over
/// `CLOSE_FROM`, or else within `CLOSE` points.
const CLOSE_SHARE: f32 = 0.1;
const CLOSE_FROM: f32 = 3.0;
const CLOSE: f32 = 0.06;
/// Nats added to the breadth: for the move in hand, which is one shortlist against an expansion's
/// seven; for each doubling of the danger; and for each point of a row's credit, which the policy
/// was not taught.
pub const ROOT_BREADTH: f32 = 3.0;
const DANGER_BREADTH: f32 = 1.5;
const CREDIT_BREADTH: f32 = 2.0;
/// An unspent allowance is kept for this many rounds, to be spent in an emergency.
const SAVED_ROUNDS: i64 = 2_000;
/// A pass needs savings of this many moves for each expansion: those of one, for several rounds.
const RESERVE: f32 = 300.0;
/// The sizes of the two memories, as powers of two.
const EXPANSION_BITS: u32 = 12;
const VALUE_BITS: u32 = 14;

/// A move and the points that it stands to lose, now and later.
#[derive(Clone, Copy)]
pub struct Choice {
    pub placement: Placement,
    pub cost: f32,
}

/// The three best moves for each piece on one board. A place that no move fills costs `f32::MAX`.
pub type Expansion = [[Choice; 3]; 7];

pub struct Search<'a> {
    pub network: &'a Network,
    pub budget: Budget,
    /// The moves that it may yet weigh.
    pub savings: i64,
    /// Recent results by their keys. Deeper passes, other move orders and the next round meet them again.
    expansion_table: Vec<Option<(u64, Expansion)>>,
    value_table: Vec<(u32, f32)>,
    /// The moves weighed so far: a signature of the search, and a measure of its time.
    pub moves_evaluated: u64,
}

impl<'a> Search<'a> {
    pub fn new(network: &'a Network, budget: Budget) -> Self {
        Search {
            network,
            budget,
            savings: budget.allowance * SAVED_ROUNDS,
            expansion_table: vec![None; 1 << EXPANSION_BITS],
            value_table: vec![(0, 0.0); 1 << VALUE_BITS],
            moves_evaluated: 0,
        }
    }

    /// The best move found. Each pass looks deeper, at only the moves that might still be best.
    pub fn best(&mut self, position: &Position, piece: Piece, outlook: Outlook) -> Placement {
        let raised = outlook.virtual_rows(position.board.height());
        let position = &Position { board: raise(&position.board, raised), ..*position };
        let Budget { price, allowance, .. } = self.budget;
        self.savings = (self.savings + outlook.income(allowance)).min(allowance * SAVED_ROUNDS);
        let mut choices = self.choices(position, piece, outlook, ROOT_BREADTH);
        let mut effort = 1.0;
        let mut uncertainty = FIRST_UNCERTAINTY;
        loop {
            choices.sort_by(|a, b| a.cost.partial_cmp(&b.cost).unwrap_or(Ordering::Equal));
            let best = choices[0].cost;
            let spread = uncertainty * best.max(GOOD) * (best / UNCERTAIN_FROM).clamp(1.0, MOST_UNCERTAINTY);
            // A move this far behind is too unlikely to overtake to pay for the pass.
            let reach = spread * log2(spread / (effort * price));
            choices.truncate(choices.iter().take_while(|choice| choice.cost - best < reach).count().max(1));
            // A danger that is only pretended is not worth a search.
            if choices.len() < 2 || raised > 3 || effort * choices.len() as f32 * RESERVE > self.savings as f32 {
                return choices[0].placement;
            }
            for choice in &mut choices {
                choice.cost = self.cost(position, choice.placement, outlook, effort);
            }
            uncertainty *= UNCERTAINTY_DECAY;
            effort *= GROWTH;
        }
    }

    /// The shortlist for one piece, `broader` by some nats than an expansion's, at the network's own costs.
    pub fn choices(&mut self, position: &Position, piece: Piece, outlook: Outlook, broader: f32) -> Vec<Choice> {
        let breadth = self.breadth(position, outlook) + broader;
        let shortlist = self.network.policy.shortlist(&Surface::of(&position.board), piece, breadth);
        shortlist.map(|placement| Choice { placement, cost: self.cost(position, placement, outlook, 0.0) }).collect()
    }

    /// What a move stands to lose. With an effort below 1, that is the network's own estimate.
    #[inline]
    pub fn cost(&mut self, position: &Position, placement: Placement, outlook: Outlook, effort: f32) -> f32 {
        self.moves_evaluated += 1;
        self.savings -= 1;
        let step = position.step(placement);
        let now = step.loss - outlook.row_credit() * step.cleared as f32;
        let top_out = self.network.top_out(position);
        now + match outlook.next() {
            None => 0.0,
            // Worse than any board, however hopeless.
            Some(_) if step.topped_out => 3.0 * top_out,
            Some(next) if effort >= 1.0 => self.deepen(&step.position, next, effort),
            Some(_) => self.value(&step.position).min(top_out),
        }
    }

    /// The cost of each piece's best move, by the network alone.
    pub fn costs(&mut self, position: &Position, outlook: Outlook) -> [f32; 7] {
        self.expand(position, outlook).map(|moves| moves[0].cost)
    }

    /// A position's value as the mean of its next moves, which share the effort by their costs.
    pub fn deepen(&mut self, position: &Position, outlook: Outlook, effort: f32) -> f32 {
        let expansion = self.expand(position, outlook);
        let pieces = &expansion[outlook.first_piece()..];
        let top_out = self.network.top_out(position);
        let weight = |cost: f32| cost.min(top_out).max(GOOD);
        let all_weights: f32 = pieces.iter().map(|moves| weight(moves[0].cost)).sum();
        let mut total = 0.0;
        for moves in pieces {
            let first = moves[0].cost;
            // A piece never takes it all, so that a line always ends.
            let share = (effort * weight(first) / all_weights).min(effort / 2.0).max(1.0);
            let mut cost = first;
            if effort >= GROWTH {
                cost = self.cost(position, moves[0].placement, outlook, share);
                let slack = (CLOSE_SHARE * (weight(first) - CLOSE_FROM)).max(CLOSE);
                for rival in &moves[1..] {
                    if rival.cost < first.max(cost) + slack {
                        cost = cost.min(self.cost(position, rival.placement, outlook, share));
                    }
                }
            }
            total += cost.min(top_out);
        }
        total / pieces.len() as f32 - self.network.drift(position)
    }

    pub fn expand(&mut self, position: &Position, outlook: Outlook) -> Expansion {
        let key = key(position, outlook.key());
        let slot = (key >> (64 - EXPANSION_BITS)) as usize;
        if let Some((_, known)) = self.expansion_table[slot].filter(|known| known.0 == key) {
            return known;
        }
        let surface = Surface::of(&position.board);
        let breadth = self.breadth(position, outlook);
        let mut expansion = [[Choice { placement: Placement::trusted(Piece::I, 0, 0), cost: f32::MAX }; 3]; 7];
        for (best, &piece) in expansion.iter_mut().zip(&Piece::ALL) {
            for placement in self.network.policy.shortlist(&surface, piece, breadth) {
                let choice = Choice { placement, cost: self.cost(position, placement, outlook, 0.0) };
                if choice.cost < best[0].cost {
                    *best = [choice, best[0], best[1]];
                } else if choice.cost < best[1].cost {
                    *best = [best[0], choice, best[1]];
                } else if choice.cost < best[2].cost {
                    best[2] = choice;
                }
            }
        }
        self.expansion_table[slot] = Some((key, expansion));
        expansion
    }

    fn value(&mut self, position: &Position) -> f32 {
        let key = key(position, 0);
        let known = &mut self.value_table[(key >> (64 - VALUE_BITS)) as usize];
        // The tag is odd, so that it matches no empty slot.
        let tag = key as u32 | 1;
        if known.0 != tag {
            *known = (tag, self.network.value(position));
        }
        known.1
    }

    fn breadth(&mut self, position: &Position, outlook: Outlook) -> f32 {
        let danger = log2(self.value(position) / DANGEROUS).max(0.0);
        self.budget.breadth + DANGER_BREADTH * danger + CREDIT_BREADTH * outlook.row_credit()
    }
}

/// A hash of a position, and of what else decides its costs.
#[inline(always)]
fn key(position: &Position, context: u32) -> u64 {
    let mut key = u64::from(context << 3 | u32::from(position.stage) << 1 | u32::from(position.after_tetris)) << 32;
    for three in position.board.columns().chunks_exact(3) {
        let cells = u64::from(three[0]) | u64::from(three[1]) << 20 | u64::from(three[2]) << 40;
        key = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        key ^= key >> 29 ^ cells;
    }
    let wide = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
    wide as u64 ^ (wide >> 64) as u64
}
