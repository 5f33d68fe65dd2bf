//! Whether the game that was read from a log is the one that was played. A doubt refuses the log.

use super::field::{is_number, Field, Role};
use super::line::Line;
use super::replay::{dealt, numbered_piece, Replay};
use crate::problems::input::error::Error;
use crate::problems::tetris::game::Game;
use crate::problems::tetris::judge::Fault;
use crate::problems::tetris::piece::Placement;
use std::collections::HashMap;

/// `titles` are the lines before the game.
pub fn check(titles: &[Line], replay: &Replay) -> Result<(), Error> {
    let lines = &replay.lines[..replay.lines.partition_point(|line| line.number <= replay.last)];
    is_one_game(titles, lines)?;
    counters_count(lines, &replay.replies)?;
    if replay.pattern.is_verbatim {
        return Ok(());
    }
    let table = Table::of(replay);
    unnamed_counters_count(&table)?;
    ends_at_an_illegal_move(replay, &table)?;
    has_no_rival_reading(&table)
}

/// A game's number or seed does not change once it has begun.
fn is_one_game(titles: &[Line], lines: &[Line]) -> Result<(), Error> {
    let mut stated = HashMap::new();
    for (index, line) in titles.iter().chain(lines).enumerate() {
        for field in line.others.iter().filter(|field| field.role() == Some(Role::Game) && is_number(field.text)) {
            let name = field.label.word.to_ascii_lowercase();
            match stated.insert(name.clone(), field.text) {
                Some(earlier) if earlier != field.text && index >= titles.len() => {
                    return Err(line.doubt(&format!("{name} {earlier} again, since a file holds one game")));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// A round's number keeps step with the moves, from the start.
fn counters_count(lines: &[Line], replies: &[&Line]) -> Result<(), Error> {
    // It may count from 0 or 1, and stand before its move or after it. So each kind of line has its own lead.
    let mut leads = HashMap::new();
    for line in lines {
        let moves_before = replies.partition_point(|reply| reply.number < line.number) as i64;
        let labels: Vec<_> = line.fields.iter().chain(&line.others).map(|field| field.label.word).collect();
        for (place, field) in line.others.iter().enumerate() {
            let (Some(Role::Counter), Some(stated)) = (field.role(), field.integer()) else { continue };
            let lead = stated.saturating_sub(moves_before).clamp(-1, 1);
            let expected = moves_before + *leads.entry((labels.clone(), place)).or_insert(lead);
            if stated != expected {
                return Err(miscounted(line, field.label.word, expected));
            }
        }
    }
    Ok(())
}

/// So does a value that plainly numbers the moves, whatever it is called.
fn unnamed_counters_count(table: &Table) -> Result<(), Error> {
    for series in table.spares().iter().filter(|series| series.counts(&table.lines)) {
        let first = if series.values[0] == Some(0) { 0 } else { 1 };
        for ((expected, &stated), line) in (first..).zip(&series.values).zip(&table.lines) {
            if stated != Some(expected) {
                return Err(miscounted(line, "move", expected));
            }
        }
    }
    Ok(())
}

fn miscounted(line: &Line, name: &str, expected: i64) -> Error {
    line.doubt(&format!("{name} {expected}, since a game is read whole and in order"))
}

/// A judge stops at an illegal move. If the log goes on, only whole names can show that the move was read rightly.
fn ends_at_an_illegal_move(replay: &Replay, table: &Table) -> Result<(), Error> {
    let (Some(line), Some(Fault::BadReply { cause, .. })) = (replay.bad_reply(), &replay.record.fault) else {
        return Ok(());
    };
    let is_sure = table.series[ROTATION].naming == Naming::Whole && table.series[COLUMN].naming == Naming::Whole;
    if line.number < replay.last_reply && !is_sure {
        return Err(line.doubt(&format!("a legal move, since more follow, but as it was read {cause}")));
    }
    Ok(())
}

/// No value that lacks a whole name can be exchanged for another to make a longer game. One that has only a part
/// of a name, as in "column height", must make a longer or a tidier game than any other.
fn has_no_rival_reading(table: &Table) -> Result<(), Error> {
    let game = table.play([PIECE, ROTATION, COLUMN]);
    for (part, name) in [(PIECE, "piece"), (ROTATION, "rotation"), (COLUMN, "column")] {
        let chosen = &table.series[part];
        for (place, rival) in table.series.iter().enumerate().skip(part + 1) {
            let is_named = chosen.naming == Naming::Whole || rival.naming == Naming::Whole;
            let is_no_move = place > COLUMN && (rival.is_constant() || rival.counts(&table.lines));
            if is_named || is_no_move {
                continue;
            }
            let mut places: Vec<_> = (0..table.series.len()).collect();
            places.swap(part, place);
            let rival_game = table.play([places[PIECE], places[ROTATION], places[COLUMN]]);
            let is_half_named = chosen.naming == Naming::Partial || rival.naming == Naming::Partial;
            let is_as_good = rival_game.rounds() == game.rounds() && rival_game.board().holes() <= game.board().holes();
            if rival_game.rounds() > game.rounds() || (is_half_named && is_as_good && rival_game != game) {
                let line = table.lines.get(game.rounds() as usize).unwrap_or(&table.lines[0]);
                let cause = format!("another of its values could be the {name}");
                return Err(line.doubt(&format!("a move that can be read only one way, but {cause}")));
            }
        }
    }
    Ok(())
}

const PIECE: usize = 0;
const ROTATION: usize = 1;
const COLUMN: usize = 2;

/// The values on the lines of the replies.
struct Table<'a> {
    lines: Vec<&'a Line<'a>>,
    /// Those taken for the piece, the rotation and the column, and then the ones without a known name.
    series: Vec<Series>,
}

/// The values at one place in each line.
struct Series {
    naming: Naming,
    values: Vec<Option<i64>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Whole,
    /// The name is one word of several.
    Partial,
    Unknown,
}

impl<'a> Table<'a> {
    fn of(replay: &Replay<'a>) -> Table<'a> {
        let pattern = &replay.pattern;
        let lines: Vec<_> = replay.replies.iter().copied().filter(|line| pattern.fits(line)).collect();
        let series_at = |place: usize| Series::of(lines.iter().map(|line| line.fields[place]).collect());
        let pieces = match pattern.piece {
            Some(place) => series_at(place),
            None => {
                let numbers = dealt(&replay.record).into_iter().map(|piece| Some(piece.number().into()));
                Series { naming: Naming::Whole, values: numbers.collect() }
            }
        };
        let mut series = vec![pieces, series_at(pattern.rotation), series_at(pattern.column)];

        let taken = [pattern.piece, Some(pattern.rotation), Some(pattern.column)];
        let spares_of = |line: &&Line<'a>| -> Vec<Field> {
            let left = line.fields.iter().enumerate().filter(|&(place, _)| !taken.contains(&Some(place)));
            let all = left.map(|(_, field)| field).chain(&line.others);
            all.copied().filter(|field| field.role().is_none() && !field.is_letter()).collect()
        };
        let spares: Vec<_> = lines.iter().map(spares_of).collect();
        for place in 0..spares.iter().map(Vec::len).min().unwrap_or(0) {
            series.push(Series::of(spares.iter().map(|row| row[place]).collect()));
        }
        Table { lines, series }
    }

    fn spares(&self) -> &[Series] {
        &self.series[COLUMN + 1..]
    }

    /// The game as far as it is legal, with the piece, the rotation and the column taken from these places.
    fn play(&self, places: [usize; 3]) -> Game {
        let placement = |index: usize| {
            let [piece, rotation, column] = places.map(|place| self.series[place].values[index]);
            Placement::new(numbered_piece(piece?)?, rotation?, column?).ok()
        };
        let mut game = Game::new();
        for placement in (0..self.lines.len()).map_while(placement) {
            let _ = game.play(placement);
        }
        game
    }
}

impl Series {
    fn of(fields: Vec<Field>) -> Series {
        let naming = match fields.first() {
            Some(field) if field.role().is_none() && !field.is_letter() => Naming::Unknown,
            Some(field) if field.label.is_in_phrase && !field.is_letter() => Naming::Partial,
            _ => Naming::Whole,
        };
        Series { naming, values: fields.into_iter().map(Field::piece_number).collect() }
    }

    fn is_constant(&self) -> bool {
        self.values.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// Whether it goes up by one from nearly every line to the next. A line that is printed again does not count.
    fn counts(&self, lines: &[&Line]) -> bool {
        let mut rises = 0;
        let mut breaks = 0;
        for index in 1..lines.len() {
            match (self.values[index - 1], self.values[index]) {
                (Some(before), Some(after)) if before.checked_add(1) == Some(after) => rises += 1,
                _ if lines[index - 1].text == lines[index].text => {}
                _ => breaks += 1,
            }
        }
        rises >= 2 && breaks <= 1 + rises / 10
    }
}
