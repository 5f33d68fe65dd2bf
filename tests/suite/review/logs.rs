//! Logs as authors write them.

use super::log;
use crate::support::{data, feed};
use tumble::tetris::{Game, Piece, Placement};
use tumble::unstable::Random;

const EXPLAIN: &str = "tumble tetris explain";

/// A round in the form of `template`: N is its number, and P, R and C its move.
fn spell(template: &str, index: usize, placement: Placement) -> String {
    let piece = placement.piece();
    let numbers = [index + 1, index, piece.number().into(), placement.rotation(), placement.column()];
    let mut text = template.replace("{letter}", &format!("{piece:?}"));
    for (field, number) in ["{N}", "{index}", "{P}", "{R}", "{C}"].into_iter().zip(numbers) {
        text = text.replace(field, &number.to_string());
    }
    text
}

/// The statement's example, with each round spelled by `round`.
fn example(start: &str, round: &str, end: &str) -> String {
    let numbers: Vec<u8> =
        data("tetris-example.txt").split_whitespace().map(|word| word.parse::<u8>().unwrap()).collect();
    let placement = |row: &[u8]| Placement::new(Piece::from_number(row[0]).unwrap(), row[1].into(), row[2].into());
    // The whole example takes a search for a rescue, so its first rounds stand for it.
    let rounds =
        numbers.chunks_exact(3).take(8).enumerate().map(|(index, row)| spell(round, index, placement(row).unwrap()));
    format!("{start}{}{end}", String::from_iter(rounds))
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
        ("", "<{P}\n>{R} {C}\n", "<0\n"),
        ("", "judge: {P}\nbot: {R} {C}\n", "judge: 0\n"),
        ("", "{P}\n{R},{C}\n", "0\n"),
        ("", "{P}\n{R} {C}\n", "0\nScore = 0\n"),
        ("", "{P}\n{R} {C}\n", "Game over\n0\nTook 12 ms, for 8 of 8\n"),
        ("piece,rotation,column\n", "{P},{R},{C}\n", "0,,\n"),
        ("My bot\nResults of 2025\n\"Piece\";\"Column\";\"Rotation\"\n", "\"{P}\";\"{C}\";\"{R}\"\n", "0"),
        ("# piece column rotation\n", "{P} {C} {R}\n", "0"),
        ("piece, then column and rotation\n", "{P}\n{C} {R}\n", "0"),
        ("note,round,piece,R,C,score\n", ",{N},{P},{R},{C},\n", "0"),
        (",piece,col,rot\n", "{index},{P},{C}.0,{R}.0\n", "0"),
        ("round\tpiece\tR\tC\tscore\tnote\n", "{N}\t{P}\t{R}\t{C}\t0\tfine\n", "0"),
        ("| piece | R | C |\n|---|---|---|\n", "| {letter} | {R} | {C} |\n", "0"),
        ("", "{N}. {P} {R} {C}\n", "0"),
        ("seed 7\n", "Round {N}\npiece {letter}\nplayed {R} {C}\nscore 0\n", "0"),
        ("", "[{index}] piece={P} col={C} rot={R} cost=-17\n", "0"),
        ("", "{\"column\": {C}, \"piece\": \"{letter}\", \"rotation\": {R}}\n", "0"),
        ("[\n", "  [{P}, {R}, {C}],\n", "  [0]\n]\n"),
        ("Piece number,Column (left),Rotation,Note\n", "{P},{C},{R},\"good, for 2 rows\"\n", "0\nTotal,,12,\n"),
        ("#,tetromino,pos,spin\n", "{N},{P},{C},{R}\n", "0"),
        ("", "got {P} at {C} turned {R}\n", "got 0"),
        ("", "{{'piece': '{letter}', 'rot': {R}, 'col': {C}, 'cost': 1e-05}}\n", "0"),
    ] {
        assert_eq!(feed(EXPLAIN, example(start, round, end)).ok(), expected, "{round}");
    }
}

#[test]
fn titles_remarks_and_words_like_pieces_are_no_moves() {
    for (game, moves) in [
        ("1 0 3\n2 1 0\nFinished in 3 seconds\n", "1 0 3, 2 1 0"),
        ("Run 2, depth 1, beam 4\n1 0 3\n2 1 0\n", "1 0 3, 2 1 0"),
        ("Bot that tries each column and rotation\n1 0 3\n2 1 0\n7 0 2\n", "1 0 3, 2 1 0, 7 0 2"),
        ("1 -> rot 0 col 3 (0.002 s)\n7 -> rot 0 col 0 (0.002 s)\n", "1 0 3, 7 0 0"),
        ("got 2, I play rot 0 col 3\ngot 7, I play rot 0 col 0\n", "2 0 3, 7 0 0"),
        ("| # | piece | col | rot |\n|---|---|---|---|\n| 1 | I | 3 | 0 |\n| 2 | J | 0 | 1 |\n", "1 0 3, 2 1 0"),
        ("piece,column,orientation\n1,3,0\n2,0,1\n", "1 0 3, 2 1 0"),
    ] {
        assert_eq!(feed(EXPLAIN, game).ok(), feed(EXPLAIN, moves.replace(", ", "\n")).ok(), "{game}");
    }
    let reading =
        "standard input: read 2 moves from lines 2 to 3, taking \"T,5,1\" as piece 6 (T), rotation 1, column 5";
    feed(EXPLAIN, "piece,col,rot\nT,5,1\nO,0,0\nTook 3 s\n").exits(0).notes(&[reading, "from line 4"]);
    assert_eq!(feed(EXPLAIN, data("format-1/game.txt")).exits(0).err, "");
}

/// A log of `moves` in a spelling drawn at random.
fn spelled(moves: &[Placement], random: &mut Random) -> String {
    let mut names = [
        (random.pick(&["piece", "P", "Tile"]), random.pick(&["{P}", "{letter}"])),
        (random.pick(&["rot", "Rotation", "r"]), "{R}"),
        (random.pick(&["col", "Column", "x"]), "{C}"),
    ]
    .to_vec();
    let (header, round) = if random.below(3) == 0 {
        let piece = random.pick(&["", "{N}. ", "[{index}] ", "Round {N}: ", "got "]).to_string() + names[0].1;
        let reply = random.pick(&[" {R} {C}", " -> ({R}, {C})", ", I play rot {R} col {C}", " {R} {C} (0.{N}1 s)"]);
        let apart = ["{P}\n{R} {C}", "<{letter}\n>{R} {C}", "judge: {P}\nbot: col {C} rot {R}\nscore {N}"];
        (String::new(), if random.below(3) == 0 { random.pick(&apart).into() } else { piece + reply })
    } else {
        let extras = [("No.", "{N}"), ("score", "{index}"), ("time", "0.{N}"), ("depth", "2"), ("note", "fine")];
        names.extend(extras.into_iter().filter(|_| random.below(3) == 0));
        random.shuffle(&mut names);
        let gap = random.pick(&[",", "; ", "\t", " | ", " "]);
        let joined = |cell: fn(&(&str, &str)) -> String| Vec::from_iter(names.iter().map(cell)).join(gap);
        match random.below(2) {
            0 => (joined(|(name, _)| name.to_string()) + "\n", joined(|(_, value)| value.to_string())),
            _ => (String::new(), joined(|(name, value)| format!("{name}={value}"))),
        }
    };
    let title = random.pick(&["", "Run 2, depth 1, beam 4\n", "I try each column and rotation\n", "# 1 0 3\n\n"]);
    let remark = random.pick(&["", "Finished in 3 seconds\n", "Game over\n", "0\nScore = 4\n"]);
    let rounds = moves.iter().enumerate().map(|(index, &placement)| spell(&round, index, placement) + "\n");
    format!("{title}{header}{}{remark}", String::from_iter(rounds)).replace('\n', random.pick(&["\n", "\r\n"]))
}

#[test]
fn random_games_in_random_spellings_read_back() {
    let random = &mut Random::new(0);
    for _ in 0..200 {
        let mut game = Game::new();
        let mut moves = Vec::new();
        for _ in 0..6 + random.below(30) {
            let placements: Vec<_> = random.pick(&Piece::ALL).placements().collect();
            let placement = random.pick(&placements);
            moves.extend(game.play(placement).map(|_| placement));
        }
        // A takeover in the last round records all the moves before it, and needs no network.
        let text = spelled(&moves, random);
        let last = moves.len();
        let taken = feed(&format!("tumble tetris play --player dellacherie --from - --round {last} --record -"), &text);
        assert!(taken.out.contains(&format!("AC\n{}", log(&moves[..last - 1]))), "{text}\n{}", taken.err);
        taken.exits(0).notes(&[&format!("read {last} moves")]);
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
        ("1 0 0\n2 -> -1 0\n", "R is -1"),
        ("<1\n>0 0\n<2\n>oops\n", "bad reply on line 4"),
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
    for (game, cause) in [
        ("", "line 1, column 1"),
        ("0\n", "expected a piece and its reply"),
        ("some notes\n", "expected a piece and its reply"),
        ("1\n", "expected a piece and its reply"),
        ("1\n2\n3\n", "this looks like a list of pieces"),
        ("1 2 3 4 5 6\n", "line 1, column 1"),
        ("1\n  hello\n2\n0 0\n", "line 1, column 1: found \"1\""),
        (
            "No.,piece,col,rot\n1,T,,2\n2,I,5,0\n",
            "line 2, column 1: found \"1,T,,2\", expected a whole number for the column",
        ),
        ("piece,column,spin\n1,3,0\n2,0,1\n", "the name \"spin\" is unknown; print just"),
        ("Tries each piece, column and rotation\n1 3 0\n2 0 1\n", "a title names the column before the rotation"),
        ("got 1, I play rot 0 col 3\ngot 2, I play rot 0 col 0\n", "it is not clear which of these 4 values"),
        ("best 2 0 1\nmove 1 0 3\n", "if either is no move, put # before it"),
        ("1 3 0\n2 7 1\n3 0 0\n", "line 2, column 1: found \"2 7 1\", expected a legal move, since more follow"),
        ("round 1: 1 0 0\nround 3: 2 0 4\n", "line 2, column 1: found \"round 3: 2 0 4\", expected round 2"),
        ("1 x 3\n2 0 1\n3 0 1\n", "line 1, column 1"),
        ("p=1 r=0 c=0\np=2 r=0 c=4\np=3 r=0 c=null\n", "line 3, column 1"),
        ("1\n0 0\n9\n0 0\n", "line 3, column 1: found \"9\""),
        ("1 0 0\n2 0\n3 0 0\n", "line 2, column 1"),
        ("1 0 0\n2\n3 0 0\n", "line 2, column 1: found \"2\", expected a round written like line 1"),
        ("1 0 0\ntwo zero one\n3 0 0\n", "line 2, column 1: found \"two zero one\""),
        ("round,piece,R,C,score\n1,2,,1,0\n", "line 2, column 1"),
        ("piece,R,C\n#REF!,0,0\n1,0,0\n", "line 2, column 1"),
        ("1 0 0\n2 0.5 1\n", "line 2, column 1"),
        ("1\n0 0\n0\n1\n0 0\n", "line 4, column 1: found \"1\", expected no more moves after the closing 0"),
        ("piece 1\nmove 0 0\npiece 0\npiece 1\nmove 0 0\n", "line 4, column 1"),
        ("# tumble-game 2\n1\n0 0\n", "the only version that this release reads"),
        (&"1\n1 0\n".repeat(7), "the game topped out in round 6"),
        (&"piece 1\nmove 1 0\n".repeat(7), "the game topped out in round 6"),
    ] {
        feed(EXPLAIN, game).exits(2).says(&[cause]);
    }
}

#[test]
fn a_log_that_would_open_as_another_game_is_refused_with_the_remedy() {
    let case = |name: &str| data(&format!("misread-logs/{name}"));
    for (game, line, cause) in [
        (case("pair.log"), 1, "a legal move, since more follow"),
        (case("well.log"), 1, "a legal move, since more follow"),
        (case("column-height.csv"), 2, "another of its values could be the column"),
        (case("tail.log"), 1, "expected turn 1"),
        (case("twice.log"), 2, "expected turn 2"),
        (case("two-games.log"), 3, "expected game 1 again"),
        // The same faults in other forms, and where every move that is misread is legal.
        ("piece 6 -> (rot, col) = (2, 3)\npiece 7 -> (rot, col) = (3, 0)\n".into(), 1, "could be the rotation"),
        ("piece 7 rot 0 at 7 (well col 9)\npiece 6 rot 2 at 4 (well col 9)\n".into(), 1, "could be the column"),
        ("got 7, next piece 6, rot 0 col 7\ngot 6, next piece 2, rot 2 col 4\n".into(), 1, "could be the piece"),
        ("1 0 0\n2 7 1\n".into(), 2, "could be the rotation"),
        ("Round 51\n7\n0 6\nRound 52\n6\n3 8\n".into(), 4, "expected Round 2"),
        ("step,piece,rot,col\n1,7,0,6\n2,6,3,8\n4,1,1,3\n".into(), 4, "expected step 3"),
        ("move 8: p=7 r=0 c=6\nmove 9: p=6 r=3 c=8\nmove 10: p=1 r=1 c=3\n".into(), 1, "expected move 1"),
        ("seed 4\n7 0 7\n6 2 4\nseed 5\n1 0 0\n".into(), 4, "expected seed 4 again"),
        (example("", "turn {N}: {P} {R} {C}\n", "").repeat(9), 9, "expected turn 9"),
    ] {
        for command in [EXPLAIN, "tumble tetris play --player dellacherie --pieces -"] {
            let place = format!("line {line}, column 1");
            feed(command, &game).exits(2).notes(&[&place, cause, "piece, rotation and column", "--record-dir"]);
        }
    }
}

#[test]
fn the_checks_let_an_honest_log_through() {
    let expected = feed(EXPLAIN, example("", "{P} {R} {C}\n", "")).ok();
    for (start, round, end) in [
        ("seed 1\nseed 2\nstep 5\n", "game=3 turn={index} piece={P} rot={R} col={C}\n", "best round 2\nseed 9\n"),
        ("", "turn {N}: piece {P}\nturn {N}: rot {R} col {C}\nafter step {index}\n", ""),
        ("", "INFO move {N}: got piece {P}, my rot {R}, best col {C}, depth 2\n", ""),
        ("\u{1b}[1mMy bot\u{1b}[0m\n", "{P} {R} {C} # \u{1b}[32mfine\n", ""),
    ] {
        assert_eq!(feed(EXPLAIN, example(start, round, end)).ok(), expected, "{round}");
    }
    // `cleared` would be legal as the column, but it makes a far worse game.
    let wordy = "put piece 1, with rot 0, at col 0, cleared 0\nput piece 7, with rot 0, at col 4, cleared 0\n\
                 put piece 1, with rot 0, at col 6, cleared 0\nput piece 7, with rot 0, at col 10, cleared 1\n";
    assert_eq!(feed(EXPLAIN, wordy).ok(), feed(EXPLAIN, "1 0 0\n7 0 4\n1 0 6\n7 0 10\n").ok());
    // With whole names, an illegal move is the bot's own.
    feed(EXPLAIN, "piece 7 rot 0 col 11\npiece 1 rot 0 col 0\n").exits(0).prints(&["bad reply on line 1"]);
}

#[test]
fn colour_codes_are_named() {
    for round in ["\u{1b}[32m{P} {R} {C}\u{1b}[0m\n", "{P}\n\u{1b}[1;32m{R} {C}\n", "\u{1b}[31m{P}\u{1b}[0m\n"] {
        for command in [EXPLAIN, "tumble tetris play --pieces -"] {
            feed(command, example("", round, "")).exits(2).notes(&["colour codes", "turn the colours off"]);
        }
    }
}

#[test]
fn a_game_deals_its_pieces_again() {
    let play = |pieces: &str| feed("tumble tetris play --player dellacherie --pieces - --record -", pieces);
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
