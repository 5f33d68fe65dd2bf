//! The verdict on one round of a game: its grade, its kind of mistake and its price.

use super::analysis::Evaluation;
use super::kind::{Kind, Measure};
use super::points::rounded;
use super::top_out::TopOut;
use crate::player::core::position::Position;
use crate::problems::tetris::piece::{Piece, Placement};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct Round {
    /// The round's number, counted from 1.
    #[serde(rename = "round")]
    pub number: usize,
    #[serde(serialize_with = "piece_number")]
    piece: Piece,
    #[serde(serialize_with = "reply")]
    pub played: Placement,
    /// The move that our player would make.
    #[serde(serialize_with = "reply")]
    pub preferred: Placement,
    #[serde(flatten)]
    pub grade: Grade,
    /// The counts that show a mistake to be of its kind.
    pub measure: Option<Measure>,
    /// The move's price, which is its share of the points that the game lost.
    #[serde(serialize_with = "rounded")]
    pub points: f64,
    /// The points that the piece gave, against an average piece, if that was computed.
    #[serde(serialize_with = "rounded_or_zero")]
    pub luck: Option<f64>,
    /// The position before the move.
    #[serde(skip)]
    pub position: Position,
    #[serde(skip)]
    pub phase: Phase,
    #[serde(skip)]
    pub evaluation: Evaluation,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Ordinary,
    /// The round is in the final stretch that led to a top-out, and the game could still have been saved then.
    Trouble,
    TooLate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grade {
    /// The move is the one that our player would make.
    Same,
    /// The move differs from our player's, but is about as good.
    Tie,
    /// The move differs from our player's, but comes after the last fair chance.
    TooLate,
    Mistake(Kind),
}

impl Round {
    pub fn new(evaluation: Evaluation, points: f64, top_out: Option<TopOut>) -> Round {
        let Evaluation { game, played, preferred, regret, luck, .. } = evaluation;
        let index = game.rounds() as usize;
        let phase = match top_out.map(TopOut::in_time) {
            Some(in_time) if index >= in_time.end => Phase::TooLate,
            Some(in_time) if index >= in_time.start => Phase::Trouble,
            _ => Phase::Ordinary,
        };
        let position = Position::of(&game);
        let (kind, measure) = Kind::of(&position, played, preferred);
        let grade = if played == preferred {
            Grade::Same
        } else if kind == Kind::NeedlessTopOut {
            // Topping out while another move was safe is a mistake, however poor the chances were.
            Grade::Mistake(kind)
        } else if phase == Phase::TooLate {
            Grade::TooLate
        } else if regret == 0.0 {
            Grade::Tie
        } else {
            Grade::Mistake(kind)
        };
        let measure = grade.kind().and(measure);
        let piece = played.piece();
        Round { number: index + 1, piece, played, preferred, grade, measure, points, luck, position, phase, evaluation }
    }
}

impl Grade {
    /// Returns the kind of mistake, if the move is one.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Grade::Mistake(kind) => Some(kind),
            _ => None,
        }
    }
}

impl Serialize for Grade {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = match self {
            Grade::Same => "same",
            Grade::Tie => "tie",
            Grade::TooLate => "too_late",
            Grade::Mistake(_) => "mistake",
        };
        let mut fields = serializer.serialize_struct("Grade", 2)?;
        fields.serialize_field("grade", name)?;
        fields.serialize_field("kind", &self.kind())?;
        fields.end()
    }
}

fn rounded_or_zero<S: Serializer>(points: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    rounded(&points.unwrap_or(0.0), serializer)
}

/// Serialises a move as its rotation and column.
pub fn reply<S: Serializer>(placement: &Placement, serializer: S) -> Result<S::Ok, S::Error> {
    let mut fields = serializer.serialize_struct("Reply", 2)?;
    fields.serialize_field("rotation", &placement.rotation())?;
    fields.serialize_field("column", &placement.column())?;
    fields.end()
}

pub fn piece_number<S: Serializer>(piece: &Piece, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u8(piece.number())
}
