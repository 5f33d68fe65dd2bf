//! Which lines of a log are moves, and what their values mean: decided once for the file.

use super::field::{is_value, words, Field, Role, MOVE};
use super::line::Line;
use crate::problems::input::error::Error;
use crate::problems::tetris::judge::two_numbers;
use crate::problems::tetris::piece::COLUMNS;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

/// How a log writes its replies.
pub struct Pattern<'a> {
    labels: Vec<&'a str>,
    /// The places of the values among a line's fields. Without a piece, that is on the line before.
    pub piece: Option<usize>,
    pub rotation: usize,
    pub column: usize,
    /// Whether a name says which value is the rotation or the column.
    pub is_named: bool,
    /// Whether replies stand as the bot sent them, so that any other text in a reply's place is a bad reply.
    pub is_verbatim: bool,
    /// The words of the first round.
    wording: Vec<&'a str>,
}

/// The index of the first of the lines that hold the replies: those whose labels are the commonest.
pub fn first_reply(lines: &[Line]) -> Result<Option<usize>, Error> {
    // The bot's own output stays that, whatever it prints later.
    let mut valued = (0..lines.len()).filter(|&index| !lines[index].fields.is_empty());
    if let (Some(piece), Some(reply)) = (valued.next(), valued.next()) {
        if lines[piece].lone_piece().is_some() && is_bare(&lines[reply]) {
            return Ok(Some(reply));
        }
    }

    let mut alike = HashMap::<_, Vec<usize>>::new();
    for (index, line) in lines.iter().enumerate() {
        if width(line) >= 2 {
            alike.entry(line.labels()).or_default().push(index);
        }
    }
    let mut forms: Vec<_> = alike.into_values().collect();
    forms.sort_by_key(|form| (Reverse(form.len()), form[0]));
    if let [commonest, runner_up, ..] = &forms[..] {
        let model = &lines[commonest[0]];
        let rival = &lines[runner_up[0]];
        if commonest.len() == runner_up.len() && width(model) > 2 && width(rival) > 2 {
            let expected = format!("a move written like line {}; if either is no move, put # before it", model.number);
            return Err(rival.reject(&expected));
        }
    }
    Ok(forms.first().map(|form| form[0]))
}

impl<'a> Pattern<'a> {
    /// The judge's own: a piece on one line, and `R C` on the next.
    pub fn protocol() -> Pattern<'a> {
        Pattern {
            labels: vec![""; 2],
            piece: None,
            rotation: 0,
            column: 1,
            is_named: false,
            is_verbatim: true,
            wording: Vec::new(),
        }
    }

    /// The pattern of `lines[first]`, and of the others like it in `text`.
    pub fn of(text: &str, lines: &[Line<'a>], first: usize) -> Result<Pattern<'a>, Error> {
        let model = &lines[first];
        let labels = model.labels();
        let replies: Vec<_> = lines.iter().filter(|line| line.labels() == labels).collect();
        let unclear = |cause: &str| model.doubt(&format!("a move that can be read only one way, but {cause}"));

        let order = Order::stated_above(text, model.number);
        let Some(places) = places(&replies, &order) else {
            return Err(unclear(&format!("it is not clear which of these {} values are the move", labels.len())));
        };
        let piece = places.get(&Role::Piece).copied();
        let mut rotation = places[&Role::Rotation];
        let mut column = places[&Role::Column];

        // Where the words leave a doubt the numbers may settle it, since only a column can be above 3.
        let names = [labels[rotation], labels[column]];
        let is_named = names.iter().any(|name| Role::named(name).is_some());
        let doubt = match names.iter().find(|name| Role::named(name).is_none()) {
            Some(name) if !names.contains(&"") => Some(format!("the name {name:?} is unknown")),
            _ if !is_named && !order.is_sure => Some("a title names the column before the rotation".into()),
            _ => None,
        };
        if let Some(doubt) = doubt {
            let passes_3 = |place: usize| replies.iter().any(|line| line.fields[place].integer() > Some(3));
            match (passes_3(rotation), passes_3(column)) {
                (false, true) => {}
                (true, false) if !is_named => std::mem::swap(&mut rotation, &mut column),
                _ => return Err(unclear(&doubt)),
            }
        }

        let is_verbatim = is_bare(model) && rotation < column;
        let mut pattern = Pattern { labels, piece, rotation, column, is_named, is_verbatim, wording: wording(model) };
        pattern.wording.extend(wording(&lines[pattern.start(lines, first)]));
        Ok(pattern)
    }

    /// The index of the line with the piece whose reply is `lines[reply]`.
    pub fn start(&self, lines: &[Line], reply: usize) -> usize {
        match self.piece {
            Some(_) => reply,
            None => lines[..reply].iter().rposition(|line| !line.fields.is_empty()).unwrap_or(reply),
        }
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
        let words = wording(line);
        let shared = words.iter().filter(|word| self.wording.contains(word)).count();
        let foreign = words.len() - shared;
        let lacks_the_names = self.is_named && line.fields.iter().all(|field| field.role().is_none());
        if lacks_the_names && foreign > 1 {
            return true;
        }
        let numbers = line.fields.iter().filter(|field| !field.may_be_word()).filter_map(|field| field.piece_number());
        let small_numbers = numbers.filter(|&number| number < COLUMNS as i64).count();
        foreign > 0 && foreign >= shared + small_numbers
    }
}

/// Whether a line is `R C` and nothing else.
fn is_bare(line: &Line) -> bool {
    two_numbers(line.content().as_bytes()).is_some()
}

/// The values on a line that are not plainly a time or a weight.
fn width(line: &Line) -> usize {
    line.fields.iter().filter(|field| !field.is_fraction()).count()
}

/// A line's words and its header's, without its values.
fn wording<'a>(line: &Line<'a>) -> Vec<&'a str> {
    let mut wording = words(line.content());
    wording.retain(|word| !is_value(word));
    wording.extend(line.labels().into_iter().filter(|label| !label.is_empty()));
    wording.sort_unstable();
    wording.dedup();
    wording
}

/// Where the rotation, the column and perhaps the piece stand in `replies`. None if that is not clear.
fn places(replies: &[&Line], order: &Order) -> Option<BTreeMap<Role, usize>> {
    let model = replies[0];
    let wanted = if width(model) == 2 { &MOVE[1..] } else { &MOVE[..] };
    let has_spares = model.fields.len() > wanted.len();

    let mut places = BTreeMap::new();
    let mut unnamed = Vec::new();
    for (place, field) in model.fields.iter().enumerate() {
        let role = match field.role() {
            Some(role) => role,
            None if has_spares && is_spare(replies, place) => continue,
            None if field.is_letter() => Role::Piece,
            None => {
                unnamed.push(place);
                continue;
            }
        };
        if !wanted.contains(&role) || places.insert(role, place).is_some() {
            return None;
        }
    }

    // The other values take the roles that are left.
    let mut left: Vec<_> = wanted.iter().copied().filter(|role| !places.contains_key(role)).collect();
    if !left.is_empty() && left.len() != unnamed.len() {
        return None;
    }
    left.sort_by_key(|role| order.roles.iter().position(|stated| stated == role));
    places.extend(left.into_iter().zip(unnamed));
    Some(places)
}

/// Whether the values at one place are no part of the moves: measurements, the lines' own numbers, or a word
/// that only looks like a piece.
fn is_spare(replies: &[&Line], place: usize) -> bool {
    let values: Vec<Field> = replies.iter().map(|line| line.fields[place]).collect();
    let counts_from = |first: i64| (first..).zip(&values).all(|(number, field)| field.integer() == Some(number));
    let are_measurements = values.iter().any(|field| field.is_fraction());
    let are_line_numbers = place == 0 && (counts_from(0) || counts_from(1));
    let are_one_word = values[0].may_be_word() && values.iter().all(|field| field.text == values[0].text);
    are_measurements || are_line_numbers || are_one_word
}

/// The order of the values that have no names.
struct Order {
    roles: Vec<Role>,
    is_sure: bool,
}

impl Order {
    /// The protocol's, unless a line of nothing but names stands above line `first`. A sentence there that has all
    /// three in another order only raises a doubt.
    fn stated_above(text: &str, first: u64) -> Order {
        let mut order = Order { roles: MOVE.to_vec(), is_sure: true };
        for line in text.lines().take(first as usize - 1) {
            let words = words(line);
            let roles: Vec<_> = words.iter().filter_map(|word| Role::named(word)).collect();
            let [piece, rotation, column] = MOVE.map(|role| roles.iter().position(|&named| named == role));
            if rotation.is_some() && column.is_some() && roles.len() == words.len() {
                order = Order { roles, is_sure: true };
            } else if piece.is_some() && column.is_some() && column < rotation {
                order = Order { roles: MOVE.to_vec(), is_sure: false };
            }
        }
        order
    }
}
