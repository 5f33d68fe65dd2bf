//! `tetris explain`.

use crate::support::{feed, run, Desk};

/// Sixteen rows are ready but for the last column, and the last reply is `reply` to an I.
fn tetris_ready(reply: &str) -> String {
    (0..11).map(|column| format!("1\n1 {column}\n").repeat(4)).collect::<String>() + &format!("1\n{reply}\n0\n")
}

#[test]
fn a_recorded_game_replays_to_the_same_board_and_score() {
    let desk = Desk::new();
    desk.write("pieces.txt", run("tumble tetris gen --rounds 500").ok());
    let played = desk.run("tumble tetris play --player dellacherie --pieces pieces.txt --record game.txt").ok();
    assert!(desk.read("game.txt").starts_with("# tumble-game 1\n"));
    let review = desk.run("tumble tetris explain game.txt").ok();
    assert!(review.starts_with(played.split("Played by").next().unwrap()), "{review}");
    assert_eq!(review.split("points lost\n").nth(1).unwrap().lines().count(), 10);
}

#[test]
fn a_blunder_is_shown_beside_a_better_move() {
    feed("tumble tetris explain --round 45", tetris_ready("0 8")).exits(0).says(&["played 0 8", "preferred 1 11"]);
    feed("tumble tetris explain --round 45", tetris_ready("3 11")).exits(0).says(&["no better move", "Score 8"]);
    for round in [0, 46] {
        feed(&format!("tumble tetris explain --round {round}"), tetris_ready("0 8"))
            .exits(2)
            .says(&["it has 45 rounds"]);
    }
}

#[test]
fn a_game_that_ends_badly_opens_and_says_so() {
    for (game, ending) in [
        ("# mine\n1\n0 0\n", "cut short after round 1"),
        ("# tumble-game 1\n", "cut short after round 0"),
        ("1\n0 0\n0\n", "pieces ran out after round 1"),
        ("1\n0 0\n2\n", "cut short: in round 2, piece 2 got no reply"),
        ("1\n0 0\n2\n7 0\n3\n", "bad reply on line 4: in round 2"),
    ] {
        feed("tumble tetris explain", game).exits(0).says(&[ending]);
    }
    for (game, cause) in [
        ("", "line 1, column 1"),
        ("1\n0 0\n9\n0 0\n", "line 3, column 1: found \"9\""),
        ("# tumble-game 2\n1\n0 0\n", "the only version that this release reads"),
        (&"1\n1 0\n".repeat(7), "the game topped out in round 6"),
    ] {
        feed("tumble tetris explain", game).exits(2).says(&[cause]);
    }
}

#[test]
fn text_from_the_file_stays_text_in_the_page() {
    let (desk, trick) = (Desk::new(), "</script><img src=x onerror=alert(1)> /*DATA*/");
    desk.feed("tumble tetris explain --html page.html", format!("# bot: {trick}\n1\n0 0\n2\n{trick}\n")).exits(0);
    let page = desk.read("page.html");
    assert!(!page.contains("<img") && !page.contains("http://") && !page.contains("https://"));
    let data = page.split("id=\"data\">").nth(1).unwrap().split("</script>").next().unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(data).unwrap()["notes"][0], format!("bot: {trick}"));
}
