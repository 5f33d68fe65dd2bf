//! Tests the prices that `tetris explain` gives, and what it says of any game. No test here pins our player's moves.

mod advice;
mod logs;
mod positions;
mod top_outs;
#[cfg(unix)]
mod tutorial;

use crate::support::{data, feed, play, run, Desk};
use serde_json::Value;
use tumble::tetris::{Adviser, Board, Builtin, Deal, Game, Piece, Placement, Player};

/// Returns a game in which sixteen rows are full but for the last column, and the last reply is `reply` to an I.
fn tetris_ready(reply: &str) -> String {
    (0..11).map(|column| format!("1\n1 {column}\n").repeat(4)).collect::<String>() + &format!("1\n{reply}\n0\n")
}

fn log(moves: &[Placement]) -> String {
    moves.iter().map(|placement| format!("{}\n{placement}\n", placement.piece().number())).collect()
}

fn moves_by(player: Builtin, seed: u64, rounds: usize) -> Vec<Placement> {
    play(&mut *player.player(), Deal::Uniform.pieces(seed).take(rounds)).1
}

/// A bot like the tutorial's first ones, which takes the move whose board costs least.
#[derive(Clone, Copy)]
struct PlainBot {
    holes: u32,
    bumps: u32,
    gaps: u32,
}

impl Player for PlainBot {
    fn choose(&mut self, game: &Game, piece: Piece) -> Placement {
        let cost = |&placement: &Placement| {
            let board = board_after(game, placement);
            let heights = board.heights().map(u32::from);
            let squares: u32 = heights.iter().map(|height| height * height).sum();
            let bumps: u32 = heights.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum();
            squares / 8 + self.holes * board.holes() + self.bumps * bumps + self.gaps * cells_in_deep_gaps(&board)
        };
        piece.placements().min_by_key(cost).unwrap()
    }
}

/// These bots both top out within some hundreds of rounds.
const WEAK_BOTS: [PlainBot; 2] = [PlainBot { holes: 2, bumps: 2, gaps: 0 }, PlainBot { holes: 0, bumps: 0, gaps: 0 }];

fn board_after(game: &Game, placement: Placement) -> Board {
    let mut after = *game;
    after.play(placement).unwrap();
    *after.board()
}

fn cells_in_deep_gaps(board: &Board) -> u32 {
    let walled = [&[24], &board.heights()[..], &[24]].concat();
    let depths = walled.windows(3).map(|three| u32::from(three[0].min(three[2]).saturating_sub(three[1])));
    depths.filter(|&depth| depth >= 3).sum()
}

fn game_after(moves: &[Placement]) -> Game {
    let mut game = Game::new();
    for &placement in moves {
        game.play(placement).unwrap();
    }
    game
}

/// Returns a sound opening of 300 rounds, after which the pieces are dropped carelessly until the game tops out.
fn thrown_away() -> Vec<Placement> {
    let mut player = Builtin::Fast.player();
    let (mut game, mut moves) = play(&mut *player, Deal::Uniform.pieces(1).take(300));
    let careless = Deal::Uniform.pieces(2).filter(|&piece| piece != Piece::I);
    let careless = careless.zip([2, 5, 8].into_iter().cycle()).map(|(piece, x)| Placement::new(piece, 0, x).unwrap());
    moves.extend(careless.take_while(|&placement| game.play(placement).is_ok()));
    moves
}

fn findings(game: impl AsRef<[u8]>) -> Value {
    feed("tumble tetris explain --json", game).exits(0).json_lines().remove(0)
}

fn review(game: impl AsRef<[u8]>) -> Value {
    findings(game)["games"][0].clone()
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().expect("a number")
}

#[track_caller]
fn round_number(value: &Value) -> usize {
    number(value) as usize
}

fn sum_of_points(list: &Value) -> f64 {
    list.as_array().unwrap().iter().map(|item| number(&item["points"])).sum()
}

#[test]
fn a_recorded_game_replays_to_the_same_board_and_score() {
    let desk = Desk::new();
    desk.write("pieces.txt", run("tumble tetris gen --rounds 500").ok());
    let played = desk.run("tumble tetris play --player dellacherie --pieces pieces.txt --record game.txt").ok();
    assert!(desk.read("game.txt").starts_with("# tumble-game 1\n"));
    let review = desk.run("tumble tetris explain game.txt").ok();
    assert!(review.starts_with(played.split("Played by").next().unwrap()), "{review}");
    assert!(review.contains("Its worst moves") && !review.contains("Why it ended early"), "{review}");
}

#[test]
fn the_prices_account_for_the_points_lost() {
    let burner = log(&moves_by(Builtin::Dellacherie, 3, 1_500));
    for game in [burner, log(&thrown_away()), data("tetris-example.txt")] {
        let all = findings(game);
        let (summary, review) = (&all["summary"], &all["games"][0]);
        let lost = &review["lost"];
        assert_eq!(&summary["lost"], lost);
        let shortfall = number(&review["our_score"]) - number(&review["score"]);
        let total: f64 = lost.as_object().unwrap().values().map(number).sum();
        assert!((total - shortfall).abs() < 0.01, "{total} of {shortfall}");

        let [ordinary, top_out] = ["ordinary_play", "top_out_by_mistakes"].map(|part| number(&lost[part]));
        assert!((sum_of_points(&summary["habits"]) - ordinary).abs() < 0.01);
        assert!((sum_of_points(&summary["top_out_habits"]) - top_out).abs() < 0.01);
        assert!((sum_of_points(&review["mistakes"]) - ordinary - top_out).abs() < 0.1);
        // These bots lose nearly everything by their own moves.
        assert!((0.9..1.1).contains(&((ordinary + top_out) / shortfall)), "{lost}");
    }
}

#[test]
fn no_price_exceeds_what_was_left_to_win() {
    for length in [19, 25, 10_000] {
        let review = review(format!("# deal: {length} rounds\n{}", data("tetris-example.txt")));
        // The example clears no row, so all that it was offered is at stake: 5/7 of a point a round.
        let offered = f64::from(length) * 5.0 / 7.0;
        assert!((0.1 * offered..offered).contains(&sum_of_points(&review["mistakes"])), "{}", review["lost"]);
    }
}

#[test]
fn rounds_never_dealt_are_no_loss_but_a_fault_forfeits_the_rest() {
    let opening = log(&moves_by(Builtin::Dellacherie, 0, 70));
    let short = review(format!("{opening}0\n"));
    assert_eq!((number(&short["our_score"]).round(), number(&short["lost"]["forfeit"])), (37.0, 0.0));
    let failed = format!("{opening}1\n0 11\n");
    assert_eq!(number(&review(&failed)["lost"]["forfeit"]).round(), 6_696.0);
    feed("tumble tetris explain", failed).exits(0).prints(&["6,696  to ending early, by a bad or missing reply"]);

    // A record keeps the length of a list that the bot did not play to its end.
    #[cfg(unix)]
    {
        let failed = feed("tumble tetris play --pieces - --record - -- echo 0 11", "7\n".repeat(1_400)).exits(1).out;
        assert_eq!(number(&review(failed)["our_score"]).round(), 934.0);
    }
}

#[test]
fn our_own_game_has_no_mistake_and_scores_what_a_review_expects() {
    let mut errors = Vec::new();
    for seed in 0..3 {
        let moves = moves_by(Builtin::Fast, seed, 400);
        let review = review(log(&moves));
        assert_eq!((&review["mistakes"], number(&review["lost"]["ordinary_play"])), (&serde_json::json!([]), 0.0));
        let luck = tumble::unstable::player::luck::Luck::default().of_game(&moves);
        errors.push((number(&review["lost"]["rest"]) + luck).abs());
    }
    // Luck is nearly all of the rest, unless it met a danger.
    assert!(errors.iter().filter(|&&error| error < 20.0).count() >= 2, "{errors:?}");

    let game = log(&moves_by(Builtin::Fast, 0, 200));
    let text = feed("tumble tetris explain", game).exits(0).prints(&["would score about 125"]).out;
    assert!(text.contains("finds no mistake") && !text.contains("mistakes"), "{text}");
}

#[test]
fn the_preferred_move_is_the_one_that_a_takeover_plays() {
    let desk = Desk::new();
    let opening = moves_by(Builtin::Fast, 5, 40);
    for piece in Piece::ALL {
        let game = game_after(&opening);
        let slip = piece.placements().max_by_key(|&placement| board_after(&game, placement).holes()).unwrap();
        desk.write("game.txt", log(&opening) + &log(&[slip]));
        let round = &desk.run("tumble tetris explain game.txt --round 41 --json").exits(0).json_lines()[0];
        let preferred = &round["preferred"];
        let ending = format!("{}\n{} {}\n0\n", piece.number(), preferred["rotation"], preferred["column"]);
        let taken = desk.run("tumble tetris play --from game.txt --round 41 --record -").ok();
        assert!(round["grade"] == "mistake" && taken.ends_with(&(log(&opening) + &ending)), "{round}\n{taken}");
    }
}

#[test]
fn every_move_that_is_singled_out_is_the_one_that_best_ranks_first() {
    let moves = play(&mut { WEAK_BOTS[0] }, Deal::Uniform.pieces(4)).1;
    let record = log(&moves);
    let assert_best = |round: &Value| {
        let index = round_number(&round["round"]) - 1;
        let game = game_after(&moves[..index]);
        let best = Adviser::new().rank(&game, moves[index].piece())[0].placement;
        let [rotation, column] = ["rotation", "column"].map(|part| round["preferred"][part].as_i64().unwrap());
        let preferred = Placement::new(best.piece(), rotation, column).unwrap();
        assert_eq!(board_after(&game, preferred), board_after(&game, best), "{round}");
    };

    let all = findings(&record);
    let mistakes = all["games"][0]["mistakes"].as_array().unwrap();
    mistakes[..10].iter().for_each(assert_best);
    for list in ["habits", "top_out_habits"] {
        for habit in all["summary"][list].as_array().unwrap() {
            for example in habit["examples"].as_array().unwrap() {
                assert_best(mistakes.iter().find(|mistake| mistake["round"] == example["round"]).unwrap());
            }
        }
    }
    for number in [moves.len() - 30, moves.len() - 20] {
        let explain = format!("tumble tetris explain --round {number}");
        assert_best(&feed(&format!("{explain} --json"), &record).exits(0).json_lines()[0]);
        assert!(!feed(&explain, &record).ok().contains("Without looking ahead"));
    }
}

/// Returns the data of a page that `explain --html` wrote.
fn page_data(page: &str) -> Value {
    serde_json::from_str(page.split("id=\"data\">").nth(1).unwrap().split("</script>").next().unwrap()).unwrap()
}

#[test]
fn the_page_says_of_each_round_what_the_full_search_does_or_that_it_did_not_search() {
    let record = log(&moves_by(Builtin::Dellacherie, 0, 60));
    let page = page_data(&feed("tumble tetris explain --html -", &record).ok());
    let mut unsearched = 0;
    for (round, frame) in (1..).zip(page["frames"].as_array().unwrap()) {
        // A search of one more round can change the prices, so only the sentence before them is compared.
        let verdict = frame["text"].as_str().unwrap().split(". ").nth(1).unwrap();
        if frame["isFinal"] == true {
            feed(&format!("tumble tetris explain --round {round}"), &record).exits(0).prints(&[verdict]);
        } else {
            assert!(verdict.starts_with("Without looking ahead") || verdict.starts_with("With a limited search"));
            unsearched += 1;
        }
    }
    assert!((1..50).contains(&unsearched), "{unsearched}");
}

/// Returns the rows of the table of points.
fn points_lost(text: &str) -> Vec<(f64, &str)> {
    let rows = text.lines().skip_while(|line| !line.starts_with("Points lost")).skip(1);
    let rows = rows.map_while(|row| row.trim().split_once("  "));
    rows.map(|(points, cause)| (points.replace(',', "").parse().unwrap(), cause)).collect()
}

#[test]
fn the_table_of_points_adds_up_and_is_the_jsons() {
    let scoreless = "1 0 0\n7 0 4\n".to_string() + &"1 1 0\n".repeat(5);
    for game in [scoreless, data("tetris-example.txt"), log(&moves_by(Builtin::Dellacherie, 0, 300))] {
        let text = feed("tumble tetris explain", &game).ok();
        let summary = &findings(&game)["summary"];
        let rows = points_lost(&text);
        let total: f64 = rows.iter().map(|(points, _)| points).sum();
        assert_eq!(total, number(&summary["our_score"]).round() - number(&summary["score"]), "{text}");
        for (field, cause) in [
            ("ordinary_play", "to mistakes in ordinary play"),
            ("top_out_by_mistakes", "to topping out by mistakes"),
            ("top_out_by_luck", "to topping out by bad luck"),
        ] {
            let shown = rows.iter().find(|row| row.1 == cause).map_or(0.0, |row| row.0);
            assert_eq!(shown, number(&summary["lost"][field]).round(), "{text}");
        }
    }
}

#[test]
fn a_folder_stands_for_the_games_recorded_in_it() {
    let desk = Desk::new();
    let judge = "tumble tetris judge --games 2 --rounds 30 --player dellacherie";
    desk.run(&format!("{judge} --record-dir games")).exits(0);
    assert_eq!(
        desk.run("tumble tetris explain games").ok(),
        desk.run("tumble tetris explain games/seed-0.txt games/seed-1.txt").ok()
    );
    desk.write("logs/seed-0.log", "");
    desk.run("tumble tetris explain logs").exits(2).notes(&["logs holds no .txt file"]);
}

#[test]
fn a_folder_of_several_bots_gets_a_command_for_each() {
    let desk = Desk::new();
    let judge = "tumble tetris judge --games 2 --rounds 30 --player dellacherie --player fast";
    desk.run(&format!("{judge} --record-dir='-my rivals'")).exits(0);
    let refused = desk.run("tumble tetris explain -- '-my rivals'").exits(2).notes(&["different bots"]);
    let commands: Vec<_> = refused.err.lines().skip(1).map(str::trim).collect();
    assert_eq!(commands, ["dellacherie", "fast"].map(|bot| format!("tumble tetris explain './-my rivals/{bot}'")));
    assert_eq!(refused.out, "");
    desk.run(commands[0]).exits(0).prints(&["2 games"]);
}

#[test]
fn a_page_on_standard_output_stands_alone() {
    for options in ["", "--json", "--round 1"] {
        let page = feed(&format!("tumble tetris explain --html - {options}"), "7 0 0\n").ok();
        assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"), "{options}");
    }
}

#[test]
fn games_of_different_bots_are_not_averaged_in_silence() {
    let desk = Desk::new();
    for (file, bot) in [("a", "old.py"), ("b", "old.py"), ("c", "new.py")] {
        desk.write(file, format!("# tumble-game 1\n# bot: {bot}\n1\n0 0\n0\n"));
    }
    assert_eq!(desk.run("tumble tetris explain a b").exits(0).err, "");
    desk.run("tumble tetris explain --json a b c").exits(0).notes(&[
        "different bots",
        "explain --json a b\n",
        "explain --json c\n",
    ]);
}

#[test]
fn a_blunder_is_shown_beside_a_better_move() {
    let blunder = ["played 0 8", "preferred 1 11", "passes up a tetris (rows cleared: 0, against 4)", "height 17"];
    feed("tumble tetris explain --round 45", tetris_ready("0 8")).exits(0).says(&blunder);
    feed("tumble tetris explain --round 45", tetris_ready("3 11")).exits(0).says(&["no better move", "Score 8"]);
    let round = &feed("tumble tetris explain --round 45 --json", tetris_ready("3 11")).exits(0).json_lines()[0];
    assert_eq!((round["grade"].as_str(), number(&round["points"])), (Some("same"), 0.0));
    for round in [0, 46] {
        feed(&format!("tumble tetris explain --round {round}"), tetris_ready("0 8"))
            .exits(2)
            .says(&["it has 45 rounds"]);
    }
}

#[test]
fn several_games_are_summarised_together() {
    let desk = Desk::new();
    for seed in [0, 1] {
        desk.write(&format!("game {seed}.txt"), log(&moves_by(Builtin::Dellacherie, seed, 400)));
    }
    let both = "tumble tetris explain 'game 0.txt' 'game 1.txt'";
    desk.run(both).exits(0).prints(&[
        "2 games, mean score",
        ".txt' --round ",
        "rows cleared outside a tetris: 1, against 0",
    ]);
    let all = &desk.run(&format!("{both} --json")).exits(0).json_lines()[0];
    let habits = all["summary"]["habits"].as_array().unwrap();
    assert_eq!(habits[0]["kind"], "needless_burn");
    assert!(habits.is_sorted_by(|a, b| number(&a["points"]) >= number(&b["points"])));
    let games = all["games"].as_array().unwrap();
    let mean = games.iter().map(|game| number(&game["lost"]["ordinary_play"])).sum::<f64>() / 2.0;
    assert!((sum_of_points(&all["summary"]["habits"]) - mean).abs() < 0.01);

    let examples = habits[0]["examples"].as_array().unwrap();
    assert_eq!(examples.len(), 3);
    for example in examples {
        let shown = desk.run(&format!("tumble tetris explain {} --round {}", example["file"], example["round"]));
        let shown =
            shown.exits(0).prints(&["The move played burns needlessly", habits[0]["remedy"].as_str().unwrap()]).out;
        let height: usize = shown.split("; height ").nth(1).unwrap().lines().next().unwrap().parse().unwrap();
        assert!(height <= 8, "{shown}");
    }
    desk.run(&format!("{both} --html page.html")).exits(2).says(&["--html is for one game"]);
    desk.run(&format!("{both} missing.txt")).exits(2).says(&["missing.txt"]);
}

/// Returns an object's keys, in order.
fn keys(object: &Value) -> String {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys.join(" ")
}

#[test]
fn the_json_keeps_its_fields() {
    let json = |options: &str, game: &str| {
        feed(&format!("tumble tetris explain --json {options}"), game).exits(0).json_lines().remove(0)
    };
    let all = json("", &data("tetris-example.txt"));
    let summary = &all["summary"];
    let game = &all["games"][0];
    let round = "grade kind luck measure piece played points preferred round";
    for (object, fields) in [
        (&all, "games summary"),
        (summary, "advice games habits lost our_score score top_out_habits top_outs"),
        (&summary["lost"], "forfeit ordinary_play rest top_out_by_luck top_out_by_mistakes"),
        (&summary["habits"][0], "examples kind moves points remedy"),
        (&summary["habits"][0]["examples"][0], "file measure round"),
        (game, "bonuses burned complaint ending file lost mistakes notes our_score rounds score tetrises top_out"),
        (&game["mistakes"][0]["measure"], "holes name played preferred"),
        (&game["top_out"], "cause drought last_rescue trouble_began"),
        (&game["mistakes"][0], round),
        (&game["mistakes"][0]["played"], "column rotation"),
        (&json("--round 1", "7 0 0\n"), round),
        (&json("--round 2", "7\n0 0\n2\n"), "complaint grade piece round"),
    ] {
        assert_eq!(keys(object), fields);
    }
}

#[test]
fn a_fault_has_a_round_and_is_told_once() {
    let complaint = "in round 2, piece 2 got the reply \"7 0\": R is 7, but must be from 0 to 3";
    let desk = Desk::new();
    let record = format!("# tumble-game 1\n# verdict: WA, {complaint}\n1\n0 0\n2\n7 0\n");
    for options in ["--html page.html", "--round 2"] {
        let text = desk.feed(&format!("tumble tetris explain {options}"), &record).ok();
        assert_eq!(text.matches("must be from 0 to 3").count(), 1, "{text}");
    }
    assert_eq!(desk.read("page.html").matches("must be from 0 to 3").count(), 1);
    feed("tumble tetris play --from - --round 2", &record).exits(0).says(&["in 2 rounds"]);
    let edited = feed("tumble tetris explain", "# tumble-game 1\n# verdict: AC\n1\n0 0\n2\n7 0\n").ok();
    assert!(edited.contains(complaint) && !edited.contains("AC"), "{edited}");
    let silent = "# verdict: TLE, in round 2, piece 2 got no reply; it ran out of time\n1\n0 0\n2\n";
    feed("tumble tetris explain", silent)
        .exits(0)
        .says(&["cut short: TLE, in round 2, piece 2 got no reply; it ran out of time"]);
}

#[test]
fn text_from_the_file_stays_text_in_the_page() {
    let desk = Desk::new();
    let trick = "</script><img src=x onerror=alert(1)> /*DATA*/";
    desk.feed("tumble tetris explain --html page.html", format!("# bot: {trick}\n1\n0 0\n2\n{trick}\n")).exits(0);
    let page = desk.read("page.html");
    assert!(!page.contains("<img") && !page.contains("http://") && !page.contains("https://"));
    assert_eq!(page_data(&page)["notes"][0], format!("bot: {trick}"));
}
