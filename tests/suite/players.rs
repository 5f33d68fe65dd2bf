//! Tests the built-in players.

mod plain_inputs;
mod plain_search;
mod submission;
mod weights;

use crate::support::play;
use statrs::statistics::Statistics;
use tumble::tetris::{Builtin, Deal, Game, Piece, Placement, Player, ROUNDS};
use tumble::unstable::player::core::learned::Learned;
use tumble::unstable::player::core::outlook::Outlook;
use tumble::unstable::player::core::position::{Position, STAGES};
use tumble::unstable::player::core::search::{Budget, Search};
use tumble::unstable::player::luck::Luck;
use tumble::unstable::{checksum, Random};

/// Returns positions from games that start tidy and grow more random, so that every height and
/// every kind of hole occurs.
fn positions(count: usize) -> impl Iterator<Item = Position> {
    let mut game = Game::new();
    let mut random = Random::new(0);
    (0..count).map(move |n| {
        let position = Position::of(&game);
        let piece = random.pick(&Piece::ALL);
        let wild = random.pick(&piece.placements().collect::<Vec<_>>());
        let is_wild = random.below(150) < game.rounds() as usize;
        game.play(if is_wild { wild } else { Builtin::Dellacherie.player().choose(&game, piece) }).unwrap();
        game = if game.is_over() { Game::new() } else { game };
        Position { after_tetris: n % 3 == 0, stage: (n / 7 % STAGES) as u8, ..position }
    })
}

fn learned(builtin: Builtin) -> Option<Learned<'static>> {
    Some(Learned::new(builtin.network(), builtin.budget()?))
}

fn uniform_among(kinds: &[Piece], seed: u64) -> impl Iterator<Item = Piece> + '_ {
    Deal::Uniform.pieces(seed).filter(|piece| kinds.contains(piece))
}

/// An optimisation must not change this snapshot. Only new weights or a deliberate change to the
/// search may.
#[test]
fn each_player_makes_its_pinned_moves() {
    let signature = |&builtin: &Builtin| {
        let mut learned = learned(builtin);
        let mut baseline = builtin.player();
        let player = learned.as_mut().map_or(&mut *baseline as &mut dyn Player, |learned| learned);
        let (game, moves) = play(player, Deal::Uniform.pieces(0).take(400));
        let replies: String = moves.iter().map(|placement| format!("{placement}\n")).collect();
        let name = builtin.name();
        let moves = checksum(replies.as_bytes());
        let weighed = learned.map_or(0, |learned| learned.search.moves_evaluated);
        format!("{name:<12} score {}, moves {moves:016x}, weighed {weighed}\n", game.score())
    };
    insta::assert_snapshot!(Builtin::ALL.iter().map(signature).collect::<String>());
}

#[test]
fn fast_stays_above_its_floor() {
    let games = [0, 1, 2, 3, 4].map(|seed| play(&mut *Builtin::Fast.player(), Deal::Uniform.pieces(seed)).0);
    assert!(games.iter().map(Game::score).sum::<u32>() >= 5 * 6_670, "{:?}", games.map(|game| game.score()));
}

/// The search is turned off, so this tests the network alone. The baseline is Dellacherie's player,
/// which plays only to survive.
#[test]
fn the_full_network_digs_out_of_untidy_boards() {
    let untidy = positions(20_000).filter(|position| position.board.height() == 12);
    let boards: Vec<_> = untidy.step_by(3).take(200).map(|position| position.board).collect();
    let top_outs = |new_player: &dyn Fn() -> Box<dyn Player>| {
        let mut top_outs = 0;
        for (seed, &board) in (0..).zip(&boards) {
            let mut game = Game::resumed(board, 0, false);
            let mut player = new_player();
            for piece in Deal::Uniform.pieces(seed).take(150) {
                if game.play(player.choose(&game, piece)).is_err() {
                    top_outs += 1;
                    break;
                }
            }
        }
        top_outs
    };
    let no_search = Budget::plain(1.0, 0, 3.0);
    let network = top_outs(&|| Box::new(Learned::new(Builtin::Fast.network(), no_search)));
    let baseline = top_outs(&|| Builtin::Dellacherie.player());
    assert!(network < baseline, "{network} against {baseline}");
}

#[test]
fn knowing_that_the_end_is_near_is_worth_points() {
    let network = Builtin::Fast.network();
    let budget = Builtin::Fast.budget().unwrap();
    // This totals the points of forty short games, in which the search is told that a game lasts
    // `length` rounds.
    let points = |length: u32| -> u32 {
        let score = |seed| {
            let mut game = Game::new();
            let mut search = Search::new(network, budget);
            for piece in Deal::Uniform.pieces(seed).take(100) {
                let outlook = Outlook::new(length - 1 - game.rounds(), 0);
                game.play(search.best(&Position::of(&game), piece, outlook)).unwrap();
            }
            game.score()
        };
        (0..40).map(score).sum()
    };
    assert!(points(100) > points(ROUNDS) + 40 * 3, "{} against {}", points(100), points(ROUNDS));
}

#[test]
fn the_baseline_survives() {
    let (game, _) = play(&mut *Builtin::Dellacherie.player(), Deal::Uniform.pieces(0));
    assert_eq!((game.rounds(), game.score()), (ROUNDS, 3_330));
}

/// On any board, the luck of the seven pieces sums to zero, so subtracting luck does not bias any
/// bot's mean score.
#[test]
fn luck_is_fair_and_explains_most_of_a_games_spread() {
    let mut luck = Luck::default();
    for position in positions(300) {
        let game = Game::resumed(position.board, 500, position.after_tetris);
        assert!(Piece::ALL.map(|piece| luck.of_round(&game, piece)).iter().sum::<f32>().abs() < 1e-3);
    }
    let play_one = |seed| {
        let (game, moves) = play(&mut *Builtin::Fast.player(), Deal::Uniform.pieces(seed).take(4_000));
        [f64::from(game.score()), f64::from(game.score()) - luck.of_game(&moves)]
    };
    let games: Vec<_> = (0..24).map(play_one).collect();
    let [plain, tempered] = [0, 1].map(|n| games.iter().map(|game| game[n]).std_dev());
    assert!(tempered < 0.7 * plain, "{games:?}");
}

#[test]
fn without_any_i_the_players_survive() {
    for builtin in [Builtin::default(), Builtin::MiniFast, Builtin::Mini, Builtin::MiniMax] {
        for seed in 0..2 {
            let (game, _) = play(&mut *builtin.player(), uniform_among(&Piece::ALL[1..], seed));
            assert_eq!((game.rounds(), game.topped_out()), (ROUNDS, false), "{builtin:?}");
        }
    }
}

/// The test counts the moves evaluated, which measures time in the same way on every machine.
#[test]
fn hostile_pieces_get_legal_moves_within_the_allowance() {
    for builtin in [Builtin::Fast, Builtin::MiniFast] {
        let with_i = |kinds, every: u32| {
            uniform_among(kinds, 0).zip(1..).map(move |(piece, n)| if n % every == 0 { Piece::I } else { piece })
        };
        let weighed = |pieces: &mut dyn Iterator<Item = Piece>| {
            let mut player = learned(builtin).unwrap();
            play(&mut player, pieces);
            player.search.moves_evaluated
        };
        let usual = weighed(&mut Deal::Uniform.pieces(0));
        let lists: [&mut dyn Iterator<Item = Piece>; 6] = [
            &mut uniform_among(&[Piece::S, Piece::Z], 0),
            &mut std::iter::repeat(Piece::O),
            &mut std::iter::repeat(Piece::I),
            &mut with_i(&Piece::ALL[1..], 61),
            &mut with_i(&[Piece::S, Piece::Z], 4),
            &mut with_i(&[Piece::S, Piece::Z], 7),
        ];
        let hostile = lists.map(weighed);
        assert!(hostile.iter().all(|&count| count < 10 * usual), "{hostile:?} against {usual}");
    }
}

#[test]
fn a_player_replies_even_when_every_move_tops_out() {
    let mut game = Game::new();
    for column in [0, 2, 4, 6, 8, 10].repeat(5) {
        game.play(Placement::new(Piece::I, 1, column).unwrap()).unwrap();
    }
    for builtin in Builtin::ALL {
        let mut doomed = game;
        doomed.play(builtin.player().choose(&game, Piece::O)).unwrap();
        assert!(doomed.topped_out());
        assert_eq!(builtin.player().choose(&doomed, Piece::T).piece(), Piece::T);
    }
}
