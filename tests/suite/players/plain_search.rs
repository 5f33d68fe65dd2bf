//! Tests the search against a plain expectimax, which caches nothing and plays its moves on a
//! `Game`.

use super::positions;
use tumble::tetris::{Builtin, Game, Piece, Placement};
use tumble::unstable::player::core::math::log2;
use tumble::unstable::player::core::network::Network;
use tumble::unstable::player::core::outlook::Outlook;
use tumble::unstable::player::core::policy::Surface;
use tumble::unstable::player::core::position::{Position, BURN_LOSS};
use tumble::unstable::player::core::search::{Budget, Search, ROOT_BREADTH};

const BUDGET: Budget = Budget { price: 0.02, allowance: 1_000_000, breadth: 2.0, margin: 0.5, extrapolation: 0.3 };

fn network() -> &'static Network {
    Builtin::Mini.network()
}

/// Returns the policy's shortlist with each move's cost by the network alone, cheapest first.
fn ranked(position: Position, piece: Piece, outlook: Outlook, broader: f32) -> Vec<(f32, Placement)> {
    let danger = log2(network().value(&position) / 4.0).max(0.0);
    let breadth = BUDGET.breadth + 1.5 * danger + 2.0 * outlook.row_credit() + broader;
    let shortlist = network().policy.shortlist(&Surface::of(&position.board), piece, breadth);
    let mut moves: Vec<_> = shortlist.map(|placement| (cost(position, placement, outlook, 0.0), placement)).collect();
    moves.sort_by(|a, b| a.0.total_cmp(&b.0));
    moves
}

fn cost(position: Position, placement: Placement, outlook: Outlook, effort: f32) -> f32 {
    let mut game = Game::resumed(position.board, 0, position.after_tetris);
    let cleared = game.play(placement).unwrap().cleared();
    let missed_bonus = position.after_tetris && placement.piece() == Piece::I && game.bonuses() == 0;
    let loss = BURN_LOSS * game.burned() as f32 + if missed_bonus { 4.0 } else { 0.0 };
    let now = loss - outlook.row_credit() * cleared as f32;
    let top_out = network().top_out(&position);
    let Some(next) = outlook.next() else { return now };
    if game.topped_out() {
        return now + 3.0 * top_out;
    }
    let position = Position { stage: position.stage, ..Position::of(&game) };
    if effort < 1.0 {
        return now + network().value(&position).min(top_out);
    }
    let lists: Vec<_> =
        Piece::ALL[next.first_piece()..].iter().map(|&piece| ranked(position, piece, next, 0.0)).collect();
    let weight = |moves: &Vec<(f32, Placement)>| moves[0].0.clamp(2.0, top_out);
    let best_cost = |moves: &Vec<(f32, Placement)>| {
        if effort < 7.0 {
            return moves[0].0;
        }
        let share = (effort * weight(moves) / lists.iter().map(weight).sum::<f32>()).clamp(1.0, effort / 2.0);
        let slack = BUDGET.margin * (0.1 * (weight(moves) - 3.0)).max(0.06);
        let look = |least: f32, &(estimate, rival): &(f32, Placement)| {
            let is_close = estimate < moves[0].0.max(least) + slack;
            if is_close {
                least.min(cost(position, rival, next, share))
            } else {
                least
            }
        };
        moves.iter().take(3).skip(1).fold(cost(position, moves[0].1, next, share), look)
    };
    let total: f32 = lists.iter().map(|moves| best_cost(moves).min(top_out)).sum();
    now + (total / lists.len() as f32 - network().drift(&position))
}

/// Returns the best move and the number of passes made. Each pass drops the moves that are too far
/// behind to overtake the best.
fn best(position: Position, piece: Piece, outlook: Outlook) -> (Placement, i32) {
    let mut moves = ranked(position, piece, outlook, ROOT_BREADTH);
    let mut passes = 0;
    let mut effort_before = 0.0;
    loop {
        let least = moves[0].0;
        let effort = 7f32.powi(passes);
        let spread = 0.012 / 2f32.powi(passes) * least.max(2.0) * (least / 6.0).clamp(1.0, 8.0);
        let reach = spread * log2(spread / (effort * BUDGET.price));
        if moves.len() == 1 || moves[1].0 - least >= reach {
            return (moves[0].1, passes);
        }
        moves.retain(|(cost, _)| cost - least < reach);
        for (own, placement) in &mut moves {
            let [before, now] = [effort_before, effort].map(|effort| cost(position, *placement, outlook, effort));
            *own = now;
            if outlook.row_credit() == 0.0 {
                *own += BUDGET.extrapolation * (now - before).max(-now);
            }
        }
        moves.sort_by(|a, b| a.0.total_cmp(&b.0));
        passes += 1;
        effort_before = effort;
    }
}

#[test]
fn the_deepening_agrees_with_a_plain_loop() {
    let mut search = Search::new(network(), BUDGET);
    let mut deepest = 0;
    let mut changes_of_mind = 0;
    for (n, position) in positions(600).enumerate().filter(|(_, position)| network().value(position) < 100.0) {
        let piece = Piece::ALL[n % 7];
        let outlook = if n % 3 == 0 { Outlook::new(20, 0) } else { Outlook::endless() };
        let (placement, passes) = best(position, piece, outlook);
        assert_eq!(search.best(&position, piece, outlook), placement, "{position:?} {piece:?}");
        deepest = deepest.max(passes);
        changes_of_mind += usize::from(placement != ranked(position, piece, outlook, ROOT_BREADTH)[0].1);

        // A search without savings makes no deeper pass.
        let mut poor = Search::new(network(), Budget { allowance: 0, ..BUDGET });
        assert_eq!(poor.best(&position, piece, outlook), ranked(position, piece, outlook, ROOT_BREADTH)[0].1);
    }
    assert!(deepest >= 2 && changes_of_mind >= 3, "{deepest} passes, {changes_of_mind} changes of mind");
}

/// All the cases share one search, so a result cached under the wrong key would cause a failure.
#[test]
fn the_search_agrees_with_a_plain_expectimax() {
    let mut search = Search::new(network(), BUDGET);
    for (n, position) in positions(1_200).enumerate().step_by(20) {
        let piece = Piece::ALL[n % 7];
        for (rounds_left, drought) in [(900, 0), (900, 70), (30, 0), (2, 0), (1, 0), (0, 0)] {
            let outlook = Outlook::new(rounds_left, drought);
            let (_, favourite) = ranked(position, piece, outlook, ROOT_BREADTH)[0];
            for effort in [0.0, 1.0, 7.0, 49.0] {
                let plain = cost(position, favourite, outlook, effort);
                assert_eq!(
                    search.cost(&position, favourite, outlook, effort),
                    plain,
                    "{position:?} {outlook:?} {effort}"
                );
            }
        }
    }
}
