//! Builds the problem package for Interactive Tetris.

use super::parts::{Grading, Judging, Package, Solution, Test};
use super::statement::{pictures, Statement};
use crate::deal::Deal;
use crate::export::edit::edit;
use crate::export::example::{example, ExampleLanguage};
use crate::export::{submission, Problem};
use crate::player::builtin_player::BuiltinPlayer;
use crate::player::roster::Builtin;
use crate::problems::tetris::game::{Game, ROUNDS};
use crate::problems::tetris::judge::Record;
use crate::problems::tetris::piece::Piece;
use crate::problems::tetris::protocol::piece_list;
use crate::random::Random;
use crate::referee::run::program::Limits;
use crate::text::{count, figure};
use anyhow::{ensure, Result};

/// This is the default pass mark. A bot that only clears single rows reaches it by surviving nine
/// tenths of a game, which the starter bot often fails to do.
pub const USUAL_PASS_MARK: u32 = 3_000;

const SAMPLE: [Piece; 5] = [Piece::I, Piece::L, Piece::O, Piece::J, Piece::T];
/// This built-in player is the package's reference solution.
const JURY_PLAYER: Builtin = Builtin::Mini;

impl Grading {
    /// Returns the paragraph of the statement that explains the scoring.
    fn wording(self, games: u64) -> String {
        let games = count(games, "secret game", "secret games");
        match self {
            Grading::Sum => format!(
                "Your score is the sum of your points in {games}. \
                 A game with a wrong answer, a crash or a time-out scores nothing."
            ),
            Grading::PassMark(mark) => format!(
                "Your program plays {games}. To be accepted it must score at least **{} points** in every game. \
                 Games in which the jury's own program falls short of that were left out.",
                figure(mark, 0)
            ),
        }
    }

    /// Returns the C source of the interactor. A pass mark is written into the source, because
    /// DOMjudge's releases pass no flags to an interactor, and BAPCtools expects the answer files
    /// to be empty.
    pub(super) fn interactor(self) -> Result<String> {
        let source = include_str!("../../../assets/interactor.c");
        match self {
            Grading::Sum => Ok(source.to_string()),
            Grading::PassMark(mark) => edit(source, "PASS_MARK = NO_MARK", &format!("PASS_MARK = {mark}")),
        }
    }

    /// Returns whether `builtin` reaches the pass mark on `pieces`. Without a pass mark, every game
    /// passes.
    fn is_passed_by(self, builtin: Builtin, pieces: &[Piece]) -> bool {
        let Grading::PassMark(mark) = self else { return true };
        let mut game = Game::new();
        let mut player = builtin.player();
        let mut pieces = pieces.iter();
        while game.score() < mark && !game.is_over() {
            let Some(&piece) = pieces.next() else { break };
            game.play(player.choose(&game, piece)).expect("the game is not over");
        }
        game.score() >= mark
    }
}

impl Package {
    pub fn tetris(seed: u64, games: u64, grading: Grading) -> Result<Package> {
        let text = edit(include_str!("../../../assets/statements/tetris.md"), "SCORING", &grading.wording(games))?;
        let starter = |language: ExampleLanguage| {
            (format!("starter.{}", language.extension()), example(Problem::Tetris, language))
        };
        let starters = ExampleLanguage::ALL.map(starter);
        let [first, second, third] = starters.each_ref().map(|(name, _)| name);
        let text = edit(&text, "STARTERS", &format!("`{first}`, `{second}` and `{third}`"))?;
        let pieces =
            pictures!("piece1.png" "piece2.png" "piece3.png" "piece4.png" "piece5.png" "piece6.png" "piece7.png");
        let statement = Statement::new("Interactive Tetris", &text, pieces);

        let sequences = secret_sequences(seed, games, grading)?;
        let secret = (1..).zip(&sequences).map(|(number, pieces)| Test {
            name: format!("game-{number:03}"),
            input: piece_list(pieces.iter().copied()),
            answer: String::new(),
        });
        let mut solutions = vec![
            Solution::accepted("mini.rs", submission::tetris(&BuiltinPlayer::new(JURY_PLAYER))?),
            // This script makes the same moves as the built-in `dellacherie`, so that player shows
            // whether it passes.
            Solution {
                file: "survivor.py".into(),
                source: include_str!("../../../assets/solutions/survivor.py").into(),
                is_accepted: sequences.iter().all(|pieces| grading.is_passed_by(Builtin::Dellacherie, pieces)),
            },
            Solution::wrong("ignores_the_wall.py", include_str!("../../../assets/solutions/ignores_the_wall.py")),
        ];
        if grading == Grading::Sum {
            solutions.push(Solution::accepted("starter.py", example(Problem::Tetris, ExampleLanguage::Python)));
        }
        Ok(Package {
            problem: Problem::Tetris,
            seed,
            source: "JFP12 (SPOJ TETRISIN)",
            statement,
            time_limit: Limits::GAME.time,
            judging: Judging::Interactive { grading, dialogue: sample_dialogue() },
            sample: Test { name: "1".into(), input: piece_list(SAMPLE), answer: String::new() },
            secret: secret.collect(),
            solutions,
            attachments: starters.into(),
        })
    }
}

/// Draws the piece sequences of the secret games. A sequence on which the reference solution misses
/// the pass mark is replaced, so that the problem is known to be solvable.
fn secret_sequences(seed: u64, games: u64, grading: Grading) -> Result<Vec<Vec<Piece>>> {
    const SPARE_SEQUENCES: u64 = 8;
    // Each game's seed is drawn at random. With consecutive seeds, packages made from nearby seeds
    // would share games.
    let mut random = Random::new(seed);
    let mut sequences = Vec::new();
    let mut failed = 0;
    while (sequences.len() as u64) < games {
        let pieces: Vec<_> = Deal::Uniform.pieces(random.seed()).take(ROUNDS as usize).collect();
        if grading.is_passed_by(JURY_PLAYER, &pieces) {
            sequences.push(pieces);
        } else {
            failed += 1;
        }
        let passed = sequences.len() as u64;
        ensure!(
            failed < passed + SPARE_SEQUENCES,
            "our own solution missed that pass mark in {failed} of {} games; choose a lower --pass-mark",
            passed + failed
        );
    }
    Ok(sequences)
}

fn sample_dialogue() -> Vec<(String, Option<String>)> {
    let mut player = Builtin::Dellacherie.player();
    let moves = Record::play(&SAMPLE, |game, piece| Ok(player.choose(game, piece))).moves;
    let rounds = moves.iter().map(|placement| (placement.piece().number().to_string(), Some(placement.to_string())));
    rounds.chain([("0".into(), None)]).collect()
}
