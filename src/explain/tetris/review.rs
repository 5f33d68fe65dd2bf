//! A recorded game, move by move, against our own player's judgement.

use super::account::{settle, Account};
use super::critic::{opinions, Opinion};
use super::kind::Kind;
use super::top_out::{Culprit, TopOut};
use crate::player::core::position::Position;
use crate::problems::tetris::game::Game;
use crate::problems::tetris::piece::Placement;
use crate::records::transcript::{BadLine, Transcript};
use crate::text::{count, figure};
use crate::typed::move_name;
use crate::verdict::Verdict;

/// One round, as our player sees it.
#[derive(Clone, Copy)]
pub struct Round {
    /// From 1.
    pub number: usize,
    /// The stack's height, before the move.
    pub height: usize,
    pub after_tetris: bool,
    pub phase: Phase,
    pub played: Placement,
    /// The move that our player would make.
    pub preferred: Placement,
    pub grade: Grade,
    /// A mistake's share of what the game lost.
    pub points: f64,
    /// How many kinds of mistake fit the move. With one, it is a plain example of that kind.
    pub kinds: usize,
    /// The points that the piece gave, against the six that might have come.
    pub luck: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Calm,
    /// A danger that the game survived.
    Danger,
    /// The trouble that ended the game.
    Trouble,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grade {
    /// Our player's move.
    Same,
    /// Another move that is about as good.
    Tie,
    /// Another move, when not even our player could have saved the game.
    TooLate,
    Mistake(Kind),
}

impl Round {
    /// The kind of mistake, if it is one.
    pub fn kind(&self) -> Option<Kind> {
        match self.grade {
            Grade::Mistake(kind) => Some(kind),
            _ => None,
        }
    }
}

/// Points, to about the precision that they have.
pub fn price(points: f64) -> String {
    let decimals = match points.abs() {
        ..1.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    figure(points, decimals)
}

/// A part of a whole, such as `18%`.
pub fn percent(part: f64, whole: f64) -> String {
    match 100.0 * part / whole {
        ..1.0 => "under 1%".into(),
        share => format!("{:.0}%", share.min(100.0)),
    }
}

pub struct Review {
    /// The file's name.
    pub name: String,
    pub transcript: Transcript,
    pub rounds: Vec<Round>,
    pub account: Account,
    pub top_out: Option<TopOut>,
}

impl Review {
    pub fn new(name: String, transcript: Transcript) -> Review {
        let (moves, topped_out) = (&transcript.record.moves, transcript.record.game.topped_out());
        let (mut game, mut games) = (Game::new(), Vec::new());
        for &placement in moves {
            games.push(game);
            let _ = game.play(placement);
        }
        let opinions = opinions(moves, topped_out);
        let top_out = topped_out.then(|| TopOut::of(&games, moves, &opinions));
        let (account, prices) = settle(&transcript, &games, &opinions, top_out);
        let in_time = top_out.map_or(moves.len()..moves.len(), TopOut::in_time);
        let round = |index: usize| {
            let (game, played, points) = (&games[index], moves[index], prices[index]);
            let Opinion { preferred, luck, is_calm, .. } = opinions[index];
            let kinds = if points > 0.0 { Kind::all_of(&Position::of(game), played, preferred) } else { Vec::new() };
            let grade = match () {
                () if played == preferred => Grade::Same,
                () if index >= in_time.end => Grade::TooLate,
                () if points == 0.0 => Grade::Tie,
                () => Grade::Mistake(kinds.first().copied().unwrap_or(Kind::Other)),
            };
            let phase = match () {
                () if index >= in_time.start => Phase::Trouble,
                () if is_calm => Phase::Calm,
                () => Phase::Danger,
            };
            let (number, height, after_tetris) = (index + 1, game.board().height(), game.after_tetris());
            Round { number, height, after_tetris, phase, played, preferred, grade, points, kinds: kinds.len(), luck }
        };
        let rounds = (0..moves.len()).map(round).collect();
        Review { name, transcript, rounds, account, top_out }
    }

    pub fn game(&self) -> &Game {
        &self.transcript.record.game
    }

    /// The worst first.
    pub fn mistakes(&self) -> Vec<&Round> {
        let mut mistakes: Vec<_> = self.rounds.iter().filter(|round| round.kind().is_some()).collect();
        mistakes.sort_by(|a, b| b.points.total_cmp(&a.points));
        mistakes
    }

    /// A round's grade, in a sentence or two.
    pub fn comment(&self, round: &Round) -> String {
        let preferred = move_name(round.preferred);
        match round.grade {
            Grade::Same => "Our player finds no better move.".into(),
            Grade::Tie => format!("Our player would play {preferred}, but finds no better move: they tie."),
            Grade::TooLate => format!("Our player would play {preferred}, but it is too late to save the game."),
            Grade::Mistake(kind) => {
                let cost = match round.phase {
                    Phase::Trouble => format!("has {} of the blame for the top-out", self.blame(round.points)),
                    _ => format!("loses {} points", price(round.points)),
                };
                format!("Our player prefers {preferred}. The mistake, {}, {cost}.", kind.name())
            }
        }
    }

    /// Some points of the top-out, as a share of it.
    pub fn blame(&self, points: f64) -> String {
        percent(points, self.account.topping_out)
    }

    /// The judge's account of a bad or missing reply, which may give a reason that the moves cannot show.
    fn failure(&self) -> Option<&String> {
        let Transcript { notes, record, .. } = &self.transcript;
        notes.verdict.as_ref().filter(|&verdict| record.fault.is_some() && *verdict != Verdict::Accepted.to_string())
    }

    /// The record's notes, less the verdict if `ending` gives it.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.transcript.notes.clone();
        notes.verdict.take_if(|_| self.failure().is_some());
        notes.lines()
    }

    /// How the record ends, in a sentence.
    pub fn ending(&self) -> String {
        let Transcript { record, bad_line, is_closed, .. } = &self.transcript;
        let rounds = figure(record.game.rounds(), 0);
        match (self.failure().cloned().or(record.complaint()), *bad_line) {
            (Some(complaint), Some(BadLine { number, unread })) => {
                let rest = format!(" The rest of the file, {}, was not read.", count(unread, "line", "lines"));
                format!("The game ends in a bad reply on line {number}: {complaint}.")
                    + if unread > 0 { &rest } else { "" }
            }
            (Some(complaint), None) => format!("The game is cut short: {complaint}."),
            _ if record.game.topped_out() => format!("The game topped out in round {rounds}."),
            _ if record.game.is_over() => "The game is complete.".to_string(),
            _ if *is_closed => format!("The judge's pieces ran out after round {rounds}."),
            _ => format!("The game is cut short after round {rounds}."),
        }
    }

    /// Why the game topped out: sentences, each with a round to look at. The first names the cause.
    pub fn findings(&self) -> Vec<(usize, String)> {
        let Some(TopOut { trouble_began, last_rescue, cause, drought, .. }) = self.top_out else { return Vec::new() };
        let shown = |round: usize| figure(round as f64, 0);
        let worst = self.mistakes().into_iter().find(|round| round.phase == Phase::Trouble);
        let cause = match (worst.filter(|_| cause == Culprit::Mistakes), drought) {
            (Some(worst), _) => {
                let text =
                    format!("Mistakes ended the game, not luck. The worst was in round {}.", shown(worst.number));
                (worst.number, text)
            }
            (None, Some(drought)) => {
                let (pieces, from, to) = (drought.pieces, shown(drought.from), shown(drought.to));
                (drought.from, format!("Bad luck ended the game: no I in {pieces} pieces, from round {from} to {to}."))
            }
            (None, None) if last_rescue.is_none() => (
                trouble_began,
                "Bad luck ended the game: our player would not have got clear of these pieces either.".into(),
            ),
            (None, None) => (trouble_began, "Bad luck ended the game: its moves added little to the risk.".into()),
        };
        let began = format!("The trouble began in round {}, the last on a calm board.", shown(trouble_began));
        let rescue = last_rescue.map(|round| {
            (round, format!("Round {} is the last from which our player gets back to a calm board.", shown(round)))
        });
        [cause, (trouble_began, began)].into_iter().chain(rescue).collect()
    }
}
