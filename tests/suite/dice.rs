//! Tests Biased Dice against a slow simulation of whole dice in three dimensions.

use crate::support::{data, feed, run, seeded, Desk};
use proptest::prelude::*;
use std::collections::{HashMap, HashSet};
use tumble::dice::{Die, Pile};

/// Holds the direction in which each face points, from face 1 to face 6. x is right, y is back and
/// z is up.
type Cube = [[i32; 3]; 6];

fn rolled(cube: Cube, [dx, dy, _]: [i32; 3]) -> Cube {
    cube.map(|[x, y, z]| if dx != 0 { [z * dx, y, -x * dx] } else { [x, z * dy, -y * dy] })
}

fn face(cube: Cube, way: [i32; 3]) -> u8 {
    cube.iter().position(|&points| points == way).unwrap() as u8 + 1
}

/// Returns every orientation, keyed by its top and front faces. They are found by rolling the
/// statement's die in all directions.
fn cubes() -> HashMap<(u8, u8), Cube> {
    let mut pending = vec![[[0, 0, 1], [0, -1, 0], [1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, 0, -1]]];
    let mut found = HashMap::new();
    while let Some(cube) = pending.pop() {
        if found.insert((face(cube, [0, 0, 1]), face(cube, [0, -1, 0])), cube).is_none() {
            pending.extend([rolled(cube, [1, 0, 0]), rolled(cube, [0, 1, 0])]);
        }
    }
    found
}

/// Returns the directions of the sides that show 6, 5 and 4, in that order.
fn leanings(cube: Cube) -> impl Iterator<Item = [i32; 3]> {
    [cube[5], cube[4], cube[3]].into_iter().filter(|way| way[2] == 0)
}

fn naive_counts(dice: &[Cube]) -> [u32; 6] {
    let mut space = HashMap::new();
    for &(mut cube) in dice {
        let mut x = 0;
        let mut y = 0;
        let mut z = dice.len();
        loop {
            while z > 0 && !space.contains_key(&(x, y, z - 1)) {
                z -= 1;
            }
            let can_fall = |way: &[i32; 3]| z > 0 && !space.contains_key(&(x + way[0], y + way[1], z - 1));
            let Some(way) = leanings(cube).find(can_fall) else { break };
            cube = rolled(cube, way);
            x += way[0];
            y += way[1];
        }
        space.insert((x, y, z), cube);
    }
    let seen = space.iter().filter(|((x, y, z), _)| !space.contains_key(&(*x, *y, z + 1)));
    seen.fold([0; 6], |mut counts, (_, &cube)| {
        counts[usize::from(face(cube, [0, 0, 1])) - 1] += 1;
        counts
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_pile_agrees_with_whole_dice(variety in 1..=24usize, first in 0..24usize, picks in prop::collection::vec(0..24usize, 1..200)) {
        let mut kinds: Vec<_> = cubes().into_iter().collect();
        kinds.sort_unstable();
        let mut pile = Pile::new();
        let mut dice = Vec::new();
        for pick in picks {
            let ((top, front), cube) = kinds[(first + pick % variety * 7) % 24];
            pile.drop_die(Die::new(top, front).unwrap());
            dice.push(cube);
        }
        prop_assert_eq!(pile.counts(), naive_counts(&dice));
    }
}

#[test]
fn only_the_24_orientations_are_dice() {
    let cubes = cubes();
    assert_eq!((cubes.len(), Die::all().count()), (24, 24));
    for (top, front) in (0..=8).flat_map(|top| (0..=8).map(move |front| (top, front))) {
        assert_eq!(Die::new(top, front).is_some(), cubes.contains_key(&(top, front)));
    }
}

/// `Pile` relies on this bound to store only 5 by 5 cells. The test follows every possible roll,
/// whatever the heights.
#[test]
fn no_die_can_get_further_than_two_cells() {
    let mut pending: Vec<_> = cubes().into_values().map(|cube| (cube, 0, 0)).collect();
    let mut seen = HashSet::new();
    let mut furthest = 0;
    while let Some((cube, x, y)) = pending.pop() {
        furthest = furthest.max(i32::abs(x)).max(i32::abs(y));
        assert!(furthest <= 2);
        if seen.insert((cube, x, y)) {
            pending.extend(leanings(cube).map(|way| (rolled(cube, way), x + way[0], y + way[1])));
        }
    }
    assert_eq!(furthest, 2);
}

/// `Pile` relies on this bound to try only four rolls for each die. Every roll goes down, so a die
/// never visits a cell twice.
#[test]
fn no_die_can_roll_more_than_four_times() {
    fn longest(cube: Cube, path: &[(i32, i32)]) -> usize {
        let (x, y) = path[path.len() - 1];
        let onward = leanings(cube).map(|way| (rolled(cube, way), (x + way[0], y + way[1])));
        let onward = onward.filter(|(_, cell)| !path.contains(cell) && path.len() < 9);
        onward.map(|(cube, cell)| 1 + longest(cube, &[path, &[cell]].concat())).max().unwrap_or(0)
    }
    assert_eq!(cubes().into_values().map(|cube| longest(cube, &[(0, 0)])).max(), Some(4));
}

#[test]
fn it_agrees_with_the_posted_solutions() {
    assert_eq!(feed("tumble dice solve", data("dice.in")).ok(), data("dice.ans"));
}

#[test]
fn solve_goes_past_the_statements_limit() {
    let counts = naive_counts(&[cubes()[&(6, 4)]; 1000]).map(|count| count.to_string());
    assert_eq!(feed("tumble dice solve", format!("1000\n{}0\n", "6 4\n".repeat(1000))).ok(), counts.join(" ") + "\n");
}

#[test]
fn gen_is_valid_and_the_same_for_ever() {
    feed("tumble dice validate", run("tumble dice gen --datasets 300").ok()).exits(0);
    assert_eq!(run("tumble dice gen --datasets 7 --dice 100").ok().lines().count(), 7 * 101 + 1);
    insta::assert_snapshot!(run("tumble dice gen --seed 2 --datasets 3").ok().replace('\n', ","));
}

#[test]
fn explain_tells_each_roll_and_draws_the_pile() {
    let desk = Desk::new();
    desk.write("in.txt", "1\n1 2\n4\n6 4\n6 4\n6 4\n6 4\n0\n");
    insta::assert_snapshot!(desk.run("tumble dice explain in.txt --dataset 2 --svg pile.svg").ok());
    assert!(desk.read("pile.svg").starts_with("<svg") && desk.read("pile.svg").trim_end().ends_with("</svg>"));
    let piped = desk.run("tumble dice explain in.txt --dataset 2 --svg -").notes(&["Dataset 2"]);
    assert_eq!(piped.ok(), desk.read("pile.svg"));
    desk.run("tumble dice explain in.txt --dataset 3").exits(2).says(&["no dataset 3: it has 2 datasets"]);
    desk.run("tumble dice explain in.txt --svg ./in.txt").exits(2).says(&["is the input too"]);
}
