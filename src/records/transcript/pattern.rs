//! Which lines of a log are moves, and what their values mean: decided once for the file.

use super::line::{is_value, role_named, uncommented, words, Field, Line, Role, MOVE};
use crate::problems::input::error::Error;
use crate::problems::tetris::piece::COLUMNS;
use crate::typed::piece_lettered;
use std::collections::HashMap;

pub const NAME_THEM: &str = "name the values, in a header such as piece,rotation,column or as in rot=0 col=3";

/// How a log writes its replies.
pub struct Pattern<'a> {
    labels: Vec<&'a str>,
    /// The places of the values among a line's fields. Without a piece, that is on the line before.
    pub piece: Option<usize>,
    pub rotation: usize,
    pub column: usize,
    /// Whether a name says which value is the rotation or the column.
    pub is_named: bool,
    /// The words of the first round.
    wording: Vec<&'a str>,
}

/// The values on a line that are not plainly a time or a weight.
fn width(line: &Line) -> usize {
    line.fields.iter().filter(|field| !field.is_fraction()).count()
}

/// The first of the lines that hold the replies: those whose labels are the commonest.
pub fn first_reply(lines: &[Line]) -> Result<Option<usize>, Error> {
    let mut kinds = HashMap::<_, (usize, usize)>::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| width(line) >= 2) {
        kinds.entry(line.labels()).or_insert((0, index)).0 += 1;
    }
    let mut kinds: Vec<_> = kinds.into_values().collect();
    kinds.sort_by_key(|&(count, first)| (std::cmp::Reverse(count), first));
    match kinds[..] {
        [(most, first), (count, rival), ..] if most == count && width(&lines[first]).min(width(&lines[rival])) > 2 => {
            let other = lines[first].number;
            Err(lines[rival]
                .reject(&format!("a move written like line {other}; if either is no move, put # before it")))
        }
        _ => Ok(kinds.first().map(|&(_, first)| first)),
    }
}

impl<'a> Pattern<'a> {
    /// The judge's own: a piece on one line, and `R C` on the next.
    pub fn protocol() -> Pattern<'a> {
        Pattern { labels: vec![""; 2], piece: None, rotation: 0, column: 1, is_named: false, wording: Vec::new() }
    }

    /// The pattern of `lines[first]`, and of the others like it in `text`.
    pub fn of(text: &str, lines: &[Line<'a>], first: usize) -> Result<Pattern<'a>, Error> {
        let (model, labels) = (&lines[first], lines[first].labels());
        let rows: Vec<_> = lines.iter().filter(|line| line.labels() == labels).collect();
        let values = |place: usize| rows.iter().map(move |row| row.fields[place]);
        let unclear =
            |cause: String| model.reject(&format!("a move that can be read only one way, but {cause}; {NAME_THEM}"));

        let wanted = if width(model) == 2 { &MOVE[1..] } else { &MOVE[..] };
        let mut places: Vec<_> = (0..labels.len()).collect();
        if places.len() > wanted.len() {
            places.retain(|&place| model.fields[place].role().is_some() || !is_spare(place, values(place).collect()));
        }
        let role =
            |place: usize| model.fields[place].role().or(piece_lettered(model.fields[place].text).map(|_| Role::Piece));
        let (named, unnamed): (Vec<_>, Vec<_>) = places.iter().partition(|&&place| role(place).is_some());
        let mut roles: Vec<_> = named.iter().filter_map(|&place| Some((role(place)?, place))).collect();

        // The other values take the roles that are left, in the protocol's order unless a title gives another.
        let (order, is_order_sure) = stated_order(text, model.number);
        let mut left: Vec<_> = wanted.iter().copied().filter(|&role| roles.iter().all(|has| has.0 != role)).collect();
        left.sort_by_key(|role| order.iter().position(|stated| stated == role));
        if roles.len() + left.len() != wanted.len() || !left.is_empty() && left.len() != unnamed.len() {
            return Err(unclear(format!("it is not clear which of these {} values are the move", labels.len())));
        }
        roles.extend(left.iter().copied().zip(unnamed));
        let place = |role| roles.iter().find(|has| has.0 == role).map(|has| has.1);
        let (Some(mut rotation), Some(mut column)) = (place(Role::Rotation), place(Role::Column)) else {
            unreachable!("each role was named or left")
        };

        // Where the words leave a doubt the numbers may settle it, since only a column can be above 3.
        let names = [labels[rotation], labels[column]];
        let unknown = names.into_iter().find(|name| role_named(name).is_none()).filter(|_| !names.contains(&""));
        let is_named = names.into_iter().any(|name| role_named(name).is_some());
        if unknown.is_some() || !is_named && !is_order_sure {
            let passes_3 = |place| values(place).any(|field: Field| field.integer() > Some(3));
            match (passes_3(rotation), passes_3(column), unknown) {
                (false, true, _) => {}
                (true, false, _) if !is_named => (rotation, column) = (column, rotation),
                (_, _, Some(name)) => return Err(unclear(format!("the name {name:?} is unknown"))),
                (_, _, None) => return Err(unclear("a title names the column before the rotation".into())),
            }
        }
        let piece = place(Role::Piece);
        let round =
            lines[..=first].iter().rev().filter(|line| !line.fields.is_empty()).take(1 + usize::from(piece.is_none()));
        Ok(Pattern { wording: round.flat_map(wording).collect(), labels, piece, rotation, column, is_named })
    }

    pub fn fits(&self, line: &Line) -> bool {
        line.labels() == self.labels
    }

    /// Whether a line has words that the moves do not.
    pub fn has_other_words(&self, line: &Line) -> bool {
        wording(line).iter().any(|word| !self.wording.contains(word))
    }

    /// Whether a line is a title or a remark, and not a damaged move: most of it is unlike a move.
    pub fn is_remark(&self, line: &Line) -> bool {
        let (shared, other): (Vec<_>, Vec<_>) = wording(line).into_iter().partition(|word| self.wording.contains(word));
        let is_small =
            |field: &&Field| !field.may_be_word() && field.piece_number().is_some_and(|number| number < COLUMNS as i64);
        let lacks_names = self.is_named && line.fields.iter().all(|field| field.role().is_none()) && other.len() > 1;
        lacks_names || !other.is_empty() && other.len() >= shared.len() + line.fields.iter().filter(is_small).count()
    }
}

/// A line's words and its header's, without its values.
fn wording<'a>(line: &Line<'a>) -> Vec<&'a str> {
    let mut wording = words(uncommented(line.text));
    wording.retain(|word| !is_value(word));
    wording.extend(line.labels().into_iter().filter(|label| !label.is_empty()));
    wording.sort_unstable();
    wording.dedup();
    wording
}

/// Whether the values at one place are no part of the moves: measurements, the lines' own numbers, or a word
/// that only looks like a piece.
fn is_spare(place: usize, values: Vec<Field>) -> bool {
    let counts_from = |first: i64| (first..).zip(&values).all(|(number, field)| field.integer() == Some(number));
    values.iter().any(|field| field.is_fraction())
        || place == 0 && (counts_from(0) || counts_from(1))
        || values[0].may_be_word() && values.iter().all(|field| field.text == values[0].text)
}

/// The order of a move's values, by the lines above line `first`, and whether it is sure.
///
/// A line of nothing but names gives it. A sentence that has all three in another order only raises a doubt.
fn stated_order(text: &str, first: u64) -> (Vec<Role>, bool) {
    let mut stated = (MOVE.to_vec(), true);
    for line in text.lines().take(first as usize - 1) {
        let words = words(line);
        let names: Vec<_> = words.iter().filter_map(|word| role_named(word)).collect();
        let [piece, rotation, column] = MOVE.map(|role| names.iter().position(|&name| name == role));
        if rotation.is_some() && column.is_some() && names.len() == words.len() {
            stated = (names, true);
        } else if piece.is_some() && column.is_some() && column < rotation {
            stated = (MOVE.to_vec(), false);
        }
    }
    stated
}
