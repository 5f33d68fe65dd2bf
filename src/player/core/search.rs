//! Chooses a move by expectimax search, with the value network at the leaves.
//!
//! Expectimax averages over the seven pieces that may come next, and takes the best move for each.
//! The search deepens iteratively, and goes deeper only while the choice is close and enough is at
//! stake. It never reads a clock, so a game is the same on every machine.
//!
//! This file uses these terms:
//!
//! - The *cost* of a move is the points that it loses now, plus the value of the position after it.
//!   Lower is better.
//! - An *expansion* finds the best moves for all seven pieces on one board.
//! - *Effort* is roughly the number of expansions to spend on a move.
//! - A *pass* is one iteration of the deepening.
//! - The *shortlist* is the placements that the policy finds worth evaluating. The policy's scores are
//!   natural logarithms, so the shortlist's breadth is measured in *nats*.

use super::math::log2;
use super::network::Network;
use super::outlook::{raise, Outlook};
use super::policy::Surface;
use super::position::Position;
use crate::problems::tetris::piece::{Piece, Placement};
use std::cmp::Ordering;

/// Says how much a search may do. Players that share a network differ only in their budgets.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// An expansion must be expected to gain more than this many points, or it is not made.
    pub price: f32,
    /// Limits the average number of moves evaluated in a round, however dangerous the game becomes.
    pub allowance: i64,
    /// A placement is evaluated only if its policy score is within this many nats of the best.
    pub breadth: f32,
    /// Scales the margin within which a piece's second and third moves are searched below the root.
    /// At 0, they are searched only when its first move turns out worse than they look.
    pub margin: f32,
    /// After each pass, this share of the change that it made to a root move's cost is added again.
    /// A piece changes few columns, so a feature that the network misjudges is still there a move
    /// later, and deeper passes would go on changing the cost in the same direction.
    pub extrapolation: f32,
}

impl Budget {
    /// Returns a budget with the whole margin and no extrapolation.
    pub const fn plain(price: f32, allowance: i64, breadth: f32) -> Budget {
        Budget { price, allowance, breadth, margin: 1.0, extrapolation: 0.0 }
    }
}

/// Each pass has this many times the effort of the one before, which is enough to look one piece
/// further ahead.
pub const GROWTH: f32 = 7.0;
/// A good board has about this value.
const GOOD: f32 = 2.0;
/// A board with a value above this counts as dangerous, and the search considers more placements on
/// it.
const DANGEROUS: f32 = 4.0;
/// The first pass is expected to change a move's cost by about this fraction.
const FIRST_UNCERTAINTY: f32 = 0.012;
/// Each later pass is expected to change a cost by this fraction of what the pass before did.
const UNCERTAINTY_DECAY: f32 = 0.5;
/// The network is less accurate on bad boards, so above this cost the relative uncertainty grows in
/// proportion to the cost.
const UNCERTAIN_FROM: f32 = 6.0;
/// A high cost multiplies the relative uncertainty by at most this factor.
const MOST_UNCERTAINTY: f32 = 8.0;
/// Below the root, a piece's second and third moves are searched only if they are close to its best
/// move. The margin is `CLOSE_SHARE * (best - CLOSE_FROM)` points, and at least `CLOSE`, before
/// [`Budget::margin`] scales it.
const CLOSE_SHARE: f32 = 0.1;
const CLOSE_FROM: f32 = 3.0;
const CLOSE: f32 = 0.06;
/// Widens the policy's shortlist by this many nats for the piece that was actually dealt. That is
/// cheap, because the root has one shortlist while every expansion has seven.
pub const ROOT_BREADTH: f32 = 3.0;
/// Widens the shortlists by this many nats for each doubling of the board's value above
/// [`DANGEROUS`].
const DANGER_BREADTH: f32 = 1.5;
/// Widens the shortlists by this many nats for each point of [`Outlook::row_credit`], which the
/// policy was not trained for.
const CREDIT_BREADTH: f32 = 2.0;
/// The search can save up the unspent allowance of at most this many rounds, to spend when the
/// board is dangerous.
const SAVED_ROUNDS: i64 = 2_000;
/// A pass starts only if the savings hold this many move evaluations for each expansion that it
/// will make. That is several times what an expansion uses, so some are left for the next rounds.
const RESERVE: f32 = 300.0;
/// The two transposition tables have `1 << EXPANSION_BITS` and `1 << VALUE_BITS` slots.
const EXPANSION_BITS: u32 = 12;
const VALUE_BITS: u32 = 14;

/// Pairs a move with its cost, the points that it is expected to lose now and later.
#[derive(Clone, Copy)]
pub struct Choice {
    pub placement: Placement,
    pub cost: f32,
}

/// Holds the three best moves for each piece on one board, best first. If a piece has fewer than
/// three, the spare entries cost `f32::MAX`.
pub type Expansion = [[Choice; 3]; 7];

/// Searches for moves, and keeps its savings and its transposition tables from one round to the
/// next.
pub struct Search<'a> {
    pub network: &'a Network,
    pub budget: Budget,
    /// Counts the move evaluations that the search can still afford. Each round adds the budget's
    /// allowance, and each evaluation takes one, as in a token bucket.
    pub savings: i64,
    /// These two transposition tables cache recent expansions and values. The same positions come
    /// up again in deeper passes, after other orders of moves, and in the next round.
    expansion_table: Vec<Option<(u64, Expansion)>>,
    value_table: Vec<(u32, f32)>,
    /// Counts the moves evaluated so far. Tests use the count to notice any change in the search,
    /// and as a measure of time that is the same on every machine.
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

    /// Returns the best move found for `piece`. Each pass searches deeper than the last, and keeps
    /// only the moves that might still turn out best.
    pub fn best(&mut self, position: &Position, piece: Piece, outlook: Outlook) -> Placement {
        let raised = outlook.virtual_rows(position.board.height());
        let position = &Position { board: raise(&position.board, raised), ..*position };
        let Budget { price, allowance, extrapolation, .. } = self.budget;
        self.savings = (self.savings + outlook.income(allowance)).min(allowance * SAVED_ROUNDS);
        // Each pass adds one more round's credit for rows, so with a credit the change in a cost
        // says little about the network's error.
        let extrapolation = if outlook.row_credit() > 0.0 { 0.0 } else { extrapolation };
        // Each choice is paired with its cost before extrapolation.
        let choices = self.choices(position, piece, outlook, ROOT_BREADTH);
        let mut choices: Vec<_> = choices.iter().map(|&choice| (choice, choice.cost)).collect();
        let mut effort = 1.0;
        let mut uncertainty = FIRST_UNCERTAINTY;
        loop {
            choices.sort_by(|a, b| a.0.cost.partial_cmp(&b.0.cost).unwrap_or(Ordering::Equal));
            let best = choices[0].0.cost;
            let spread = uncertainty * best.max(GOOD) * (best / UNCERTAIN_FROM).clamp(1.0, MOST_UNCERTAINTY);
            // A move that is more than `reach` behind the best is so unlikely to overtake it that
            // searching it is not worth the price.
            let reach = spread * log2(spread / (effort * price));
            choices.truncate(choices.iter().take_while(|(choice, _)| choice.cost - best < reach).count().max(1));
            // Stop if one move is left, or if the savings do not cover the pass. Stop too if the
            // stack was raised by several imaginary rows, since the danger is then not real.
            if choices.len() < 2 || raised > 3 || effort * choices.len() as f32 * RESERVE > self.savings as f32 {
                return choices[0].0.placement;
            }
            for (choice, searched) in &mut choices {
                let cost = self.cost(position, choice.placement, outlook, effort);
                // A fall is limited, so that no cost is extrapolated to below zero.
                choice.cost = cost + extrapolation * (cost - *searched).max(-cost);
                *searched = cost;
            }
            uncertainty *= UNCERTAINTY_DECAY;
            effort *= GROWTH;
        }
    }

    /// Returns the policy's shortlist for `piece`, with each move's cost by the network alone. The
    /// shortlist is `broader` nats wider than the one that an expansion uses.
    pub fn choices(&mut self, position: &Position, piece: Piece, outlook: Outlook, broader: f32) -> Vec<Choice> {
        let breadth = self.breadth(position, outlook) + broader;
        let shortlist = self.network.policy.shortlist(&Surface::of(&position.board), piece, breadth);
        shortlist.map(|placement| Choice { placement, cost: self.cost(position, placement, outlook, 0.0) }).collect()
    }

    /// Returns the points that `placement` is expected to lose, now and later. With an `effort`
    /// below 1, the position after the move is judged by the network alone.
    #[inline]
    pub fn cost(&mut self, position: &Position, placement: Placement, outlook: Outlook, effort: f32) -> f32 {
        self.moves_evaluated += 1;
        self.savings -= 1;
        let step = position.step(placement);
        let now = step.loss - outlook.row_credit() * step.cleared as f32;
        let top_out = self.network.top_out(position);
        now + match outlook.next() {
            None => 0.0,
            // A board's value is capped at `top_out`, so this makes topping out worse than any
            // board, however hopeless.
            Some(_) if step.topped_out => 3.0 * top_out,
            Some(next) if effort >= 1.0 => self.deepen(&step.position, next, effort),
            Some(_) => self.value(&step.position).min(top_out),
        }
    }

    /// Returns the cost of the best move for each of the seven pieces, by the network alone.
    pub fn costs(&mut self, position: &Position, outlook: Outlook) -> [f32; 7] {
        self.expand(position, outlook).map(|moves| moves[0].cost)
    }

    /// Returns the value of `position` by looking ahead: the mean cost of the best move over the
    /// pieces that may come, less the drift. The pieces share `effort` in proportion to their
    /// costs, so the dangerous ones are searched deepest.
    pub fn deepen(&mut self, position: &Position, outlook: Outlook, effort: f32) -> f32 {
        let expansion = self.expand(position, outlook);
        let pieces = &expansion[outlook.first_piece()..];
        let top_out = self.network.top_out(position);
        let weight = |cost: f32| cost.min(top_out).max(GOOD);
        let all_weights: f32 = pieces.iter().map(|moves| weight(moves[0].cost)).sum();
        let mut total = 0.0;
        for moves in pieces {
            let first = moves[0].cost;
            // No piece gets more than half of the effort, so the recursion always ends.
            let share = (effort * weight(first) / all_weights).min(effort / 2.0).max(1.0);
            let mut cost = first;
            if effort >= GROWTH {
                cost = self.cost(position, moves[0].placement, outlook, share);
                let slack = self.budget.margin * (CLOSE_SHARE * (weight(first) - CLOSE_FROM)).max(CLOSE);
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

    /// Returns the best moves for every piece by the network alone, from the transposition table if
    /// they are there.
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
        // The tag is made odd so that it never matches an empty slot, whose tag is 0.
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

/// Hashes a position for the transposition tables. `context` stands for whatever else the cached
/// result depends on.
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
