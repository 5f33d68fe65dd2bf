//! Says what to play in any position, and what the other moves would lose.

use super::builtin_player::BuiltinPlayer;
use super::core::learned::Learned;
use super::core::position::{Position, ROW_WORTH};
use super::core::search::Choice;
use super::luck::DANGER_COST;
use super::roster::Builtin;
use super::weights::BadWeights;
use crate::problems::tetris::board::Board;
use crate::problems::tetris::game::{Game, Player, BONUS_POINTS, ROUNDS};
use crate::problems::tetris::piece::{Piece, Placement, COLUMNS};
use std::fmt;

/// The player behind reviews, rankings and takeovers, which use the same one so that they agree. It is the quick one,
/// since a review asks it about every round of many games.
pub(crate) const ADVISER: Builtin = Builtin::Fast;
/// The adviser's mean score in a whole game of uniform pieces, as `docs/players.md` gives it.
pub(crate) const ADVISERS_SCORE: f64 = 6_733.0;
/// The search effort for each move in a ranking. It follows the move for about two more pieces.
const RANKING_EFFORT: f32 = 49.0;

/// Ranks the moves in any position, as [`Builtin::Fast`] sees them.
///
/// ```
/// use tumble::tetris::{Adviser, Board, Game, Piece};
///
/// let board = Board::from_rows(["###########."; 4])?;
/// let game = Game::resumed(board, 11, false);
/// let moves = Adviser::new().rank(&game, Piece::I);
/// assert_eq!((moves.len(), moves[0].loses), (21, 0.0));
/// for ranked in &moves[..3] {
///     println!("{} loses {:.2} points", ranked.placement, ranked.loses);
/// }
/// # Ok::<(), tumble::tetris::BadBoard>(())
/// ```
pub struct Adviser(BuiltinPlayer);

/// A move, with what it loses against the best one. See [`Adviser::rank`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RankedMove {
    /// The move.
    pub placement: Placement,
    /// The points that the move is expected to lose against the best move, over the rest of the game. This is an
    /// estimate, and a release with a better player gives another.
    pub loses: f64,
}

impl Adviser {
    /// Makes an adviser with the built-in network.
    pub fn new() -> Adviser {
        Adviser(BuiltinPlayer::new(ADVISER))
    }

    /// Makes an adviser from the bytes of a weights file.
    pub fn with_weights(file: &[u8]) -> Result<Adviser, BadWeights> {
        BuiltinPlayer::with_weights(ADVISER, file).map(Adviser)
    }

    /// Ranks each of `piece`'s [placements](Piece::placements), the best first. The list is empty if the game is over.
    /// A call takes some tens of milliseconds.
    pub fn rank(&self, game: &Game, piece: Piece) -> Vec<RankedMove> {
        rank(self.0.learned().expect("it is a learned player"), game, piece)
    }

    /// Returns a player for one game, with the same network.
    pub fn player(&self) -> Box<dyn Player + Send + '_> {
        self.0.player()
    }
}

impl Default for Adviser {
    fn default() -> Adviser {
        Adviser::new()
    }
}

impl fmt::Debug for Adviser {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Adviser").finish_non_exhaustive()
    }
}

/// Returns [`ADVISER`] as it is at the start of a game.
pub(crate) fn adviser() -> Learned<'static> {
    Learned::new(ADVISER.network(), ADVISER.budget().expect("it is a learned player"))
}

/// Returns the points that [`ADVISER`] loses against the ceiling in an average round.
fn usual_loss() -> f64 {
    let drift = |eighth: u32| {
        ADVISER.network().drift(&Position::of(&Game::resumed(Board::default(), eighth * ROUNDS / 8, false)))
    };
    f64::from((0..8).map(drift).sum::<f32>()) / 8.0
}

/// Ranks every move for `piece`. The first is the one that `player` would play.
pub(crate) fn rank(mut player: Learned, game: &Game, piece: Piece) -> Vec<RankedMove> {
    if game.is_over() {
        return Vec::new();
    }
    let position = Position::of(game);
    let outlook = player.observe(game, piece);
    let chosen = player.search.best(&position, piece, outlook);
    let mut choices = Vec::new();
    for placement in piece.placements() {
        choices.push(Choice { placement, cost: player.search.cost(&position, placement, outlook, RANKING_EFFORT) });
    }
    choices.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    choices.sort_by_key(|choice| choice.placement != chosen);

    // A large cost stands for a risk of topping out, which the search prices only roughly. So it is converted to a
    // share of the points that are still to be won.
    let at_risk = left_to_win(game, ROUNDS) - usual_loss() * f64::from(ROUNDS - game.rounds());
    let top_out = player.search.network.top_out(&position);
    let points = |cost: f32| {
        let risk = ((cost - DANGER_COST) / (top_out - DANGER_COST)).clamp(0.0, 1.0);
        f64::from(cost.min(DANGER_COST)) + f64::from(risk) * at_risk
    };
    let least = points(choices[0].cost);
    let loses = |cost: f32| (points(cost) - least).min(at_risk).max(0.0);
    choices.into_iter().map(|Choice { placement, cost }| RankedMove { placement, loses: loses(cost) }).collect()
}

/// Returns the most that a number of cells can be expected to score.
fn worth_of_cells(cells: u32) -> f64 {
    f64::from(cells) * f64::from(ROW_WORTH) / COLUMNS as f64
}

/// Returns the most that the pieces of a number of rounds can be expected to score.
pub(crate) fn worth_of_rounds(rounds: u32) -> f64 {
    worth_of_cells(4 * rounds)
}

fn filled_cells(board: &Board) -> u32 {
    board.columns().iter().map(|column| column.count_ones()).sum()
}

/// Returns the most that a game of `length` rounds can still expect to score.
pub(crate) fn left_to_win(game: &Game, length: u32) -> f64 {
    let bonus = if game.after_tetris() { BONUS_POINTS } else { 0 };
    worth_of_cells(filled_cells(game.board())) + worth_of_rounds(length - game.rounds()) + f64::from(bonus)
}
