//! Gathers all that is known about one recorded game.

use super::analysis::{analyse, Evaluation};
use super::attribution::{attribute, expected_score, Lost};
use super::points::rounded;
use super::rotation::turns_the_wrong_way;
use super::round::{piece_number, Round};
use super::top_out::TopOut;
use crate::problems::tetris::game::Game;
use crate::problems::tetris::judge::Fault;
use crate::problems::tetris::piece::Piece;
use crate::records::transcript::Transcript;
use crate::text::typed_path;
use serde::{Serialize, Serializer};
use std::path::Path;

/// The most moves that a report lists as a game's worst.
pub const WORST_MOVES: usize = 10;

/// The review of one game. Its serialised fields are a stable format, which `docs/review.md` describes.
#[derive(Serialize)]
pub struct Review {
    pub file: String,
    /// The file as it is typed in a command.
    #[serde(skip)]
    pub argument: String,
    notes: Vec<String>,
    pub ending: Ending,
    complaint: Option<String>,
    #[serde(flatten)]
    totals: Totals,
    /// The mean score of our player in as many rounds as the bot was offered.
    #[serde(serialize_with = "rounded")]
    pub our_score: f64,
    pub lost: Lost,
    pub top_out: Option<TopOut>,
    #[serde(skip)]
    pub turns_the_wrong_way: bool,
    #[serde(rename = "mistakes", serialize_with = "only_mistakes")]
    pub rounds: Vec<Round>,
    #[serde(skip)]
    pub transcript: Transcript,
}

/// How much of a game a report will show.
#[derive(Clone, Copy)]
pub enum Scope {
    /// The game is averaged with others, so only the examples of each kind of mistake are shown.
    Summary,
    /// The game's worst moves and top-out are shown too, and any `round` that the reader asked for.
    OneGame { round: Option<usize> },
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Complete,
    ToppedOut,
    OutOfPieces,
    CutShort,
    BadReply,
    NoReply,
}

#[derive(Serialize)]
struct Totals {
    score: u32,
    rounds: u32,
    tetrises: u32,
    bonuses: u32,
    burned: u32,
}

/// A round whose piece was dealt, whether or not it was played.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Turn<'a> {
    Played(&'a Round),
    /// The piece got a bad reply, or none.
    Failed {
        round: usize,
        #[serde(serialize_with = "piece_number")]
        piece: Piece,
        grade: &'static str,
        complaint: &'a str,
    },
}

impl Review {
    /// Reviews the game that was read from `path`, and is called `file`. The moves that `scope` will show get the full
    /// search.
    pub fn new(file: String, path: &Path, transcript: Transcript, scope: Scope) -> Review {
        let game = transcript.record.game;
        let mut evaluations = analyse(&transcript.record.moves);
        let top_out = game.topped_out().then(|| TopOut::of(&transcript.record.moves, &mut evaluations));
        if let Scope::OneGame { round } = scope {
            search_shown_moves(&transcript, &mut evaluations, top_out, round);
        }
        let (lost, prices) = attribute(&transcript, &evaluations, top_out);
        let priced = evaluations.into_iter().zip(prices);
        Review {
            file,
            argument: file_argument(path),
            notes: transcript.notes.lines(),
            ending: Ending::of(&transcript),
            complaint: transcript.record.complaint(),
            totals: Totals::of(&game),
            our_score: expected_score(transcript.length()),
            lost,
            top_out,
            turns_the_wrong_way: turns_the_wrong_way(&transcript.record),
            rounds: priced.map(|(evaluation, points)| Round::new(evaluation, points, top_out)).collect(),
            transcript,
        }
    }

    pub fn game(&self) -> &Game {
        &self.transcript.record.game
    }

    /// Returns the rounds that are mistakes, the costliest first.
    pub fn mistakes(&self) -> Vec<&Round> {
        mistakes(&self.rounds)
    }

    /// Returns the round with this number, if its piece was dealt.
    pub fn turn(&self, number: usize) -> Option<Turn<'_>> {
        if number == self.rounds.len() + 1 {
            let piece = self.transcript.unplaced()?;
            return Some(Turn::Failed { round: number, piece, grade: "fault", complaint: self.complaint.as_ref()? });
        }
        self.rounds.get(number.checked_sub(1)?).map(Turn::Played)
    }
}

/// Returns a game's file or folder as it is typed in a command, where `-` is standard input.
pub fn file_argument(path: &Path) -> String {
    if path == Path::new("-") {
        return "-".into();
    }
    typed_path(path)
}

/// Gives the full search to the `round` that was asked for, to those that tell of a top-out, and to the worst moves.
fn search_shown_moves(
    transcript: &Transcript,
    evaluations: &mut [Evaluation],
    top_out: Option<TopOut>,
    round: Option<usize>,
) {
    let moves = &transcript.record.moves;
    let mut shown = top_out.map_or(Vec::new(), |top_out| top_out.named_rounds(moves.len()));
    // The round of a bad reply has no move to evaluate.
    shown.extend(round.filter(|&number| number <= moves.len()));
    // The search can change which moves are the worst, so it is repeated until it has seen all of those.
    loop {
        for number in shown {
            evaluations[number - 1] = evaluations[number - 1].with_full_search(moves);
        }
        let (_, prices) = attribute(transcript, evaluations, top_out);
        shown = costliest_rounds(&prices);
        shown.retain(|number| !evaluations[number - 1].is_final());
        if shown.is_empty() {
            return;
        }
    }
}

/// Returns the numbers of the `WORST_MOVES` rounds that lost the most points. A round that lost none is left out.
fn costliest_rounds(prices: &[f64]) -> Vec<usize> {
    let mut rounds: Vec<_> = (1..).zip(prices).filter(|(_, &price)| price > 0.0).collect();
    rounds.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    rounds.into_iter().take(WORST_MOVES).map(|(number, _)| number).collect()
}

fn mistakes(rounds: &[Round]) -> Vec<&Round> {
    let mut mistakes: Vec<_> = rounds.iter().filter(|round| round.grade.kind().is_some()).collect();
    mistakes.sort_by(|a, b| b.points.total_cmp(&a.points));
    mistakes
}

fn only_mistakes<S: Serializer>(rounds: &[Round], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(mistakes(rounds))
}

impl Ending {
    fn of(transcript: &Transcript) -> Ending {
        let game = &transcript.record.game;
        match transcript.record.fault {
            Some(Fault::BadReply { .. }) => Ending::BadReply,
            Some(_) => Ending::NoReply,
            None if game.topped_out() => Ending::ToppedOut,
            None if game.is_over() => Ending::Complete,
            None if transcript.is_closed => Ending::OutOfPieces,
            None => Ending::CutShort,
        }
    }

    pub fn is_fault(self) -> bool {
        matches!(self, Ending::BadReply | Ending::NoReply)
    }
}

impl Totals {
    fn of(game: &Game) -> Totals {
        Totals {
            score: game.score(),
            rounds: game.rounds(),
            tetrises: game.tetrises(),
            bonuses: game.bonuses(),
            burned: game.burned(),
        }
    }
}
