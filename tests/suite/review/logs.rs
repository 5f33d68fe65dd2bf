//! Tests the reading of logs in the many ways that authors write them.

use super::log;
use crate::support::{data, feed, Ran};
use tumble::tetris::{Game, Piece, Placement};
use tumble::unstable::Random;

const EXPLAIN: &str = "tumble tetris explain";
const DEAL: &str = "tumble tetris play --player dellacherie --pieces - --record -";
const REMEDY: &str = "as in \"piece 6 rot 0 col 3\"";

/// Writes a round in the form of `template`: N is its number, and P, R and C its move.
fn spell(template: &str, index: usize, placement: Placement) -> String {
    let piece = placement.piece();
    let numbers = [index + 1, index, piece.number().into(), placement.rotation(), placement.column()];
    let mut text = template.replace("{letter}", &format!("{piece:?}"));
    for (field, number) in ["{N}", "{index}", "{P}", "{R}", "{C}"].into_iter().zip(numbers) {
        text = text.replace(field, &number.to_string());
    }
    text
}

/// Returns the statement's example, with each round spelled by `round`.
fn example(start: &str, round: &str, end: &str) -> String {
    let numbers: Vec<u8> =
        data("tetris-example.txt").split_whitespace().map(|word| word.parse::<u8>().unwrap()).collect();
    let placement = |row: &[u8]| Placement::new(Piece::from_number(row[0]).unwrap(), row[1].into(), row[2].into());
    // The whole example takes a search for a rescue, so its first rounds stand for it.
    let rounds =
        numbers.chunks_exact(3).take(8).enumerate().map(|(index, row)| spell(round, index, placement(row).unwrap()));
    format!("{start}{}{end}", String::from_iter(rounds))
}

/// Runs a takeover in the last of a log's `rounds`. It records all the moves before that, and needs no network.
fn take_over(text: &str, rounds: usize) -> Ran {
    feed(&format!("tumble tetris play --player dellacherie --from - --round {rounds} --record -"), text)
}

#[test]
fn every_spelling_gives_the_same_review() {
    let expected = feed(EXPLAIN, example("", "{P}\n{R} {C}\n", "0\n")).ok();
    assert!(expected.contains("in 8 rounds"));
    for (start, round, end) in [
        ("", "{P} {R} {C}\n", "0"),
        ("", "{P} -> {R} {C}\n", "0\n"),
        ("", "{P}-->{R},{C}\n", "0\n"),
        ("", "{P} \u{2192} ({R}, {C})\n", "0\n"),
        ("", "{P}  # dealt\n{R} {C}  # a guess, 3 4\n", "0 // done\n"),
        ("# tumble-game 1\n", "{P}\n{R} {C} # my note\n", "0\n"),
        ("Kept from Monday\n# tumble-game 1\n", "{P}\n{R} {C}\n", "0\n"),
        ("# piece, rotation, column\n", "{P}\n{R} {C}\n", "0\n"),
        ("# each line: piece rotation column\n", "{P} -> {R} {C}\n", "0\n"),
        ("# piece rotation column (0-based)\n", "{P} {R} {C}\n", "0\n"),
        ("# piece rotation column (0-based)\n", "{P} -> {R} {C}\n", "0\n"),
        ("# piece rotation column counted from zero\n", "{P}\n{R} {C}\n", "0\n"),
        ("# piece (1-7), rotation (0-3), column (0-11)\n", "{P},{R},{C}\n", "0\n"),
        ("# (piece, rotation, column)\n", "({P}, {R}, {C})\n", "0\n"),
        ("# piece rot col score\n", "{P} {R} {C} 0\n", "0\n"),
        ("#,piece,rot,col\n", "{N},{P},{R},{C}\n", "0"),
        ("#\tpiece\trot\tcol\n", "{index}\t{P}\t{R}\t{C}\n", "0"),
        ("id,piece,rot,col\n", "\"#{N}\",{P},{R},{C}\n# a comment, with, three, commas\n", "0"),
        ("| id | piece | R | C |\n", "| #{N} | {letter} | {R} | {C} |\n", "0"),
        ("round,note,piece,rot,col\n", "{index},#best,{P},{R},{C}\n", "0"),
        ("", "<{P}\n>{R} {C}\n", "<0\n"),
        ("", "{P}\n{R},{C}\n", "0\n"),
        ("", "{P}\n{R} {C}\n", "Game over\n0\nTook 12 ms, for 8 of 8\n"),
        ("", "\u{1b}[1;32m{P} {R} {C}\u{1b}[0m\n", "0"),
        ("", "{P}.000000000000000000e+00 {R}.0 {C}.0\n", "0"),
        ("[\n", "  [{P}, {R}, {C}],\n", "  [0]\n]\n"),
        ("piece,rotation,column\n", "{P},{R},{C},\n", "0,,\n"),
        ("My bot\nResults of 2025\n\"Piece\";\"Column\";\"Rotation\"\n", "\"{P}\";\"{C}\";\"{R}\"\n", "0"),
        ("# piece column rotation\n", "{P} {C} {R} # fine\n# 1 2 3\n", "0"),
        ("note,round,piece,R,C,score\n", ",{N},{P},{R},{C}\n,,,,,\n", "0"),
        (",piece,col,rot\n", "{index},{P},{C}.0,{R}.0\n", "0"),
        ("#,piece,col,rot,column height\n", "{N},{P},{C},{R},2\n", "0"),
        ("| # | piece | R | C |\n|---|---|---|---|\n", "| {N} | {letter} | {R} | {C} |\n", "0"),
        ("Note,Piece,Column,Rotation\n", "\"good, for 2 rows\",{P},{C},{R}\n", "0\nTotal,,12,\n"),
        ("bot,mood,note,piece,col,rot\n", "my bot,calm,very good indeed,{P},{C},{R}\n", "0"),
        ("seed 1\nseed 2\nstep 5\n", "game=3 turn={index} piece={P} rot={R} col={C}\n", "piece=0\nseed 9\n"),
        ("", "turn {N}: piece {letter}\nturn {N}: rot {R} col {C}\n", "0"),
        ("", "piece {P} col {C} rot {R} cost -17 time 3ms bot=mine\n", "0"),
        ("", "{'piece': '{letter}', 'rot': {R}, 'col': {C}, 'cost': 1e-05}\n", "0"),
        ("[\n", "{\"col\": {C}, \"piece\": \"{letter}\", \"rot\": {R}, \"note\": \"my #1\", \"x2\": [1, 2]},\n", "0]"),
    ] {
        assert_eq!(feed(EXPLAIN, example(start, round, end)).ok(), expected, "{round}");
    }
}

#[test]
fn the_sample_logs_hold_the_same_game() {
    let expected = take_over(&data("tetris-example.txt"), 19).ok();
    for name in ["arrows.txt", "commented.txt", "kattis.interaction", "one-line.txt", "table.csv", "with-score.txt"] {
        assert_eq!(take_over(&data(&format!("logs/{name}")), 19).ok(), expected, "{name}");
    }
}

#[test]
fn a_line_may_hold_very_many_pairs_or_cells() {
    let words: String = (0..100_000).map(|number| format!(" n{number}=ab")).collect();
    let pairs = format!("piece=7 rot=0 col=0{words}\n");
    let table = format!("piece,rot,col{}\n7,0,0\n", ",note".repeat(100_000));
    for game in [pairs, table] {
        feed(EXPLAIN, game).exits(0).notes(&["read 1 move"]);
    }
}

#[test]
fn it_says_which_lines_of_a_log_it_read() {
    let read = feed(EXPLAIN, "piece,col,rot\nT,5,1\nO,0,0\nTook 3 s\n").exits(0);
    assert_eq!(read.err, "standard input: read 2 moves from lines 2 to 3.\n");
    assert_eq!(feed(EXPLAIN, data("format-1/game.txt")).exits(0).err, "");
}

fn random_moves(random: &mut Random) -> Vec<Placement> {
    let mut game = Game::new();
    let mut moves = Vec::new();
    for _ in 0..6 + random.below(30) {
        let placements: Vec<_> = random.pick(&Piece::ALL).placements().collect();
        let placement = random.pick(&placements);
        moves.extend(game.play(placement).map(|_| placement));
    }
    moves
}

/// One way to write a game.
struct Spelling {
    header: String,
    round: String,
}

impl Spelling {
    fn without_names(random: &mut Random) -> Spelling {
        let piece = random.pick(&["{P}", "{letter}", "<{P}"]);
        let reply = random.pick(&["\n{R} {C}", "\n>{R} {C}", " {R} {C}", " -> ({R}, {C})", ";{R};{C}", "\t{R}\t{C}"]);
        Spelling { header: String::new(), round: format!("{piece}{reply}") }
    }

    /// Picks a spelling as pairs, as JSON or as a table, with a counter.
    fn with_names(random: &mut Random) -> Spelling {
        let mut cells = vec![
            (random.pick(&["piece", "P", "Tile"]), random.pick(&["{P}", "\"{letter}\""])),
            (random.pick(&["rot", "ROTATION", "r"]), "{R}"),
            (random.pick(&["col", "Column", "x"]), "{C}"),
            (random.pick(&["round", "Turn", "step", "move"]), random.pick(&["{N}", "{index}"])),
        ];
        let others = [("score", "{index}"), ("time", "0.{N}"), ("y", "2"), ("seed", "7")];
        cells.extend(others.into_iter().filter(|_| random.below(3) == 0));
        random.shuffle(&mut cells);
        let gap = random.pick(&[",", "; ", "\t", " | ", " "]);
        let joined = |cell: &str, gap: &str| {
            let spelled = cells.iter().map(|(name, value)| cell.replace("NAME", name).replace("VALUE", value));
            Vec::from_iter(spelled).join(gap)
        };
        let (header, round) = match random.below(3) {
            0 => (String::new(), joined(random.pick(&["NAME VALUE", "NAME=VALUE", "NAME: VALUE"]), gap)),
            1 => (String::new(), format!("{{ {} }}", joined("\"NAME\": VALUE", ", "))),
            _ => (format!("{}{}\n", random.pick(&["", "# "]), joined("NAME", gap)), joined("VALUE", gap)),
        };
        Spelling { header, round }
    }

    fn rounds(&self, moves: &[Placement]) -> Vec<String> {
        moves.iter().enumerate().map(|(index, &placement)| spell(&self.round, index, placement) + "\n").collect()
    }

    /// Returns the whole file, as someone's tools might save it.
    fn file(&self, rounds: &[String], random: &mut Random) -> String {
        let mark = random.pick(&["", "\u{feff}"]);
        let title = random.pick(&["", "Run 2, depth 1, beam 4\n", "I try each column and rotation\n", "# 1 0 3\n\n"]);
        let rounds = rounds.join(random.pick(&["", "\n", ",,\n"]));
        let remark = random.pick(&["", "Finished in 3 seconds\n", "Game over\n", "0\nScore = 4\n"]);
        format!("{mark}{title}{}{rounds}{remark}", self.header).replace('\n', random.pick(&["\n", "\r\n", "\r"]))
    }
}

#[test]
fn a_game_in_any_form_reads_back_the_same() {
    let random = &mut Random::new(0);
    for _ in 0..200 {
        let moves = random_moves(random);
        let spelling =
            if random.below(3) == 0 { Spelling::without_names(random) } else { Spelling::with_names(random) };
        let text = spelling.file(&spelling.rounds(&moves), random);
        let last = moves.len();
        let taken = take_over(&text, last);
        assert!(taken.out.contains(&format!("AC\n{}", log(&moves[..last - 1]))), "{text:?}\n{}", taken.err);
        taken.exits(0).notes(&[&format!("read {last} moves")]);
    }
}

#[test]
fn a_move_dropped_or_doubled_under_a_counter_is_refused() {
    let random = &mut Random::new(1);
    for _ in 0..100 {
        let spelling = Spelling::with_names(random);
        let mut rounds = spelling.rounds(&random_moves(random));
        // Without its last move a game is only shorter, and without its first it may seem to count from 1.
        let at = 1 + random.below(rounds.len() - 2);
        if random.below(2) == 0 {
            rounds.remove(at);
        } else {
            rounds.insert(at, rounds[at].clone());
        }
        take_over(&spelling.file(&rounds, random), 1).exits(2).notes(&["read whole and in order", REMEDY]);
    }
}

#[test]
fn a_game_that_ends_badly_opens_and_says_so() {
    for (game, ending) in [
        ("# mine\n1\n0 0\n", "cut short after round 1"),
        ("# tumble-game 1\n", "The game has no moves."),
        ("1\n0 0\n0\n", "pieces ran out after round 1"),
        ("1\n0 0\n2\n", "cut short: in round 2, piece 2 got no reply"),
        ("1 0 0\n2\n", "cut short: in round 2, piece 2 got no reply"),
        ("1\n0 0\n2\n7 0\n3\n", "bad reply on line 4: in round 2"),
        ("1\n0 0\n2\noops\n3\n0 0\n", "The rest of the file, 2 lines, was not read"),
        ("1\n0 11\n", "bad reply on line 2: in round 1"),
        ("p 1 r 0 c 0\np 2 r -1 c 0\n", "R is -1"),
        ("piece 7 rot 0 col 11\npiece 1 rot 0 col 0\n", "bad reply on line 1"),
        ("piece,rot,col\n7,0,11\n", "bad reply on line 2"),
        ("<1\n>0 0\n<2\nSegmentation fault\n", "in round 2, piece 2 got no reply"),
    ] {
        feed(EXPLAIN, game).exits(0).says(&[ending]);
    }
}

#[test]
fn what_the_judge_refused_stays_a_bad_reply() {
    for reply in ["0,1", ">0 1", "R 0 C 1", "0 1 2", "3", "score 5", "0.0 1"] {
        feed(EXPLAIN, format!("1\n0 0\n2\n{reply}\n")).exits(0).says(&["bad reply on line 4", reply]);
    }
    for reply in ["0,1", "0 1 # a guess", "// thinking", "2"] {
        feed(EXPLAIN, format!("# tumble-game 1\n1\n{reply}\n")).exits(0).says(&["bad reply on line 3", reply]);
    }
}

#[test]
fn what_is_no_game_is_refused_with_its_place() {
    for (game, line, cause) in [
        ("", 1, "a piece and its reply"),
        ("0\n", 2, "a piece and its reply"),
        ("some notes\n", 2, "a piece and its reply"),
        ("1\n", 2, "a piece and its reply"),
        ("1\n2\n3\n", 2, "this looks like a list of pieces"),
        ("1 2 3 4 5 6\n", 1, "and nothing else"),
        ("1\n  hello\n2\n0 0\n", 2, "and nothing else"),
        ("got 6, I play col 3 rot 0\n", 1, "and nothing else"),
        ("judge: 6\nbot: 0 3\n", 2, "and nothing else"),
        ("7 0 0 (the first call took 0.5 s)\n6 2 2\n", 1, "and nothing else"),
        ("loading my weights...7 0 0\n6 2 2\n", 1, "and nothing else"),
        ("6 2 2\n7 0 5 (out of time, so a fallback)\n", 2, "and nothing else"),
        ("1 null 3\n2 0 1\n", 1, "and nothing else"),
        ("1 0 0\ntwo zero one\n3 0 0\n", 2, "and nothing else"),
        ("1 0 0\n2 \u{2212}1 0\n", 2, "and nothing else"),
        ("1 0 0\n2 0\n3 0 0\n", 2, "a piece before its rotation and column"),
        ("1 0 0\n2\n3 0 0\n", 3, "a rotation and a column for the piece on line 2"),
        ("1 0 0\n2 0.5 1\n", 2, "a whole number for the rotation"),
        ("1 3 0\n2 7 1\n", 2, "a legal move in the order piece, rotation, column (R is 7"),
        ("<1\n>0 0\n<2\n>0 11\n", 4, "a legal move"),
        ("1\n0 0\n9\n0 0\n", 3, "a piece, from 1 to 7"),
        ("1\n0 0\n0\n1\n0 0\n", 4, "no more moves after the closing 0"),
        (&"1\n1 0\n".repeat(7), 13, "the game topped out in round 6"),
        ("p=1 r=0\np=2 r=0 c=4\n", 1, "a whole number for the column"),
        ("p=1 r=0 c=0\np=3 r=0 c=null\n", 2, "a whole number for the column"),
        ("p=1 r=0 c=0 x=3\n", 1, "one column, not both \"c\" and \"x\""),
        ("piece 7 rot 0 at 7 (my well col 9)\n", 1, "and nothing else"),
        ("piece 7 rot 0 col 7\n7 0 0\n", 2, "pairs of a name and a value"),
        ("seed 4\n7 0 7\n6 2 4\nseed 5\n1 0 0\n", 4, "and nothing else"),
        ("No.,piece,col,rot\n1,T,,2\n2,I,5,0\n", 2, "a whole number for the column"),
        ("piece,R,C\n#REF!,0,0\n1,0,0\n", 2, "a row or a comment"),
        ("piece,R,C\n1,0,0\n#N/A,#N/A,#N/A\n1,0,4\n", 3, "a row or a comment"),
        ("id,piece,rot,col\n#1,1,0,0\n2,1,0,4\n", 2, "a row or a comment"),
        ("note,piece,rot,col\n,1,0,0\n# best,1,0,4\n,1,0,8\n", 3, "a row or a comment"),
        ("note;piece;rot;col\n;1;0;0\n//x;1;0;4\n", 3, "a row or a comment"),
        ("id piece rot col\n1 1 0 0\n#2 1 0 4\n", 3, "a row or a comment"),
        ("#,piece,rot,col\n#1,1,0,0\n2,1,0,4\n", 2, "a row or a comment"),
        ("#,piece,rot,col\n1,2,0,\n", 2, "a whole number for the column"),
        ("# piece column rotation (0-based)\n1 3 0\n", 2, "one cell under each heading of line 1"),
        ("# piece,rotation,column height\n1,0,3\n", 1, "a header with the cells"),
        (&format!("1 0 0\n#{}\n", "x".repeat(1 << 20)), 2, "a line of at most 1 MiB"),
        ("time,piece,R,C\n0,5,1,0,0\n", 2, "one cell under each heading of line 1"),
        ("round piece R C\n1 0 3\n", 2, "one cell under each heading of line 1"),
        ("piece,R,C\n1,0,0\npiece,R,C\n1,0,0\n", 3, "a piece, from 1 to 7"),
        ("piece,column,spin\n1,3,0\n2,0,1\n", 1, "a header with the cells"),
        ("# piece:col:rot\n1:3:0\n", 1, "a header with the cells"),
        ("Piece number,Column (left),Rotation\n1,3,0\n", 1, "a header with the cells"),
        ("# tumble-game 2\n1\n0 0\n", 1, "the only version that this release reads"),
    ] {
        feed(EXPLAIN, game).exits(2).notes(&[&format!("line {line}, column"), cause]);
    }
}

#[test]
fn a_log_that_could_pass_for_another_game_is_refused_with_the_remedy() {
    for (name, line, cause) in [
        ("no-rotation.log", 1, "a whole number for the rotation"),
        ("every-third.log", 1, "and nothing else"),
        ("pair.log", 1, "and nothing else"),
        ("well.log", 1, "and nothing else"),
        ("column-height.csv", 1, "a header with the cells"),
        ("tail.log", 1, "expected turn 1"),
        ("twice.log", 2, "expected turn 2"),
        ("two-games.log", 3, "expected game 1 again"),
    ] {
        let game = data(&format!("misread-logs/{name}"));
        for command in [EXPLAIN, DEAL] {
            feed(command, &game).exits(2).notes(&[&format!("line {line}, column 1"), cause, REMEDY]);
        }
    }
}

#[test]
fn a_game_deals_its_pieces_again() {
    let play = |pieces: &str| feed(DEAL, pieces);
    let record = play(&example("", "{P}\n", "")).ok();
    for game in [record.clone(), example("", "{P}\n{R} {C}\n", "0\n"), example("piece,R,C\n", "{letter},{R},{C}\n", "")]
    {
        assert_eq!(play(&game).ok(), record, "{game}");
    }
    assert_eq!(play("# tumble-game 1\n1\n1 1\n2\noops\n").ok(), play("1\n2\n").ok());
    for (pieces, cause) in [
        ("1 2 3\n4 1 6\n", "line 1, column 3: found \"2\", expected the end of the line"),
        ("piece,col,rot\nT,,2\nI,5,0\n", "line 2, column 1: found \"T,,2\", expected a whole number for the column"),
        ("1\n2 3\n4\n", "line 2, column 3"),
        ("1\n2\n9\n", "line 3, column 1: found \"9\", expected a piece's number"),
        ("1\n0 0\n9\n0 0\n", "line 3, column 1: found \"9\""),
        ("1\n0 0\n2\noops\n3\n0 0\n", "line 4, column 1: found \"oops\", expected a legal reply"),
        ("# tumble-game 1\n", "line 2, column 1: found the end of the input, expected at least one piece"),
    ] {
        play(pieces).exits(2).says(&[cause]);
    }
}
