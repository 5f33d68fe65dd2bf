//! Draws a pile of dice.

use super::dice::Story;
use super::scene::{Colour, Point, Scene, INK};
use crate::problems::dice::die::Direction;
use crate::problems::dice::pile::{Cell, Stance, REACH};
use std::f32::consts::TAU;

/// The length of a die's edge, and of a cell's, in pixels.
const EDGE: f32 = 44.0;
const SQUARE: [Point; 4] = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];

const TOP: Colour = [0xff, 0xfd, 0xf6];
const FRONT: Colour = [0xe9, 0xe2, 0xd0];
const RIGHT: Colour = [0xcf, 0xc6, 0xb0];
const PLANE: Colour = [0xee, 0xf2, 0xf7];
const DROP_POINT: Colour = [0xc9, 0xdc, 0xf5];
const RULING: Colour = [0xb8, 0xc2, 0xd0];

/// Projects a point in space onto the picture, as seen from above, the front and the right.
fn isometric(x: f32, y: f32, z: f32) -> Point {
    (EDGE * 0.866 * (x + y), EDGE * (0.5 * (x - y) - z))
}

/// Draws a face with its pips. `at` maps the unit square into the picture.
fn face(scene: &mut Scene, number: u8, shade: Colour, at: impl Fn(f32, f32) -> Point) {
    scene.polygon(SQUARE.map(|(u, v)| at(u, v)), shade, Some(INK));
    // These are the places for pips: the centre, and then pairs of opposite spots.
    let spots = [(0, 0), (-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)];
    let has_centre = number % 2 == 1;
    let spots = if has_centre { &spots[..] } else { &spots[1..] };
    for &(across, up) in &spots[..number.into()] {
        let rim = (0..14).map(|step| (step as f32 * TAU / 14.0).sin_cos());
        let (u, v) = (0.5 + 0.25 * across as f32, 0.5 + 0.25 * up as f32);
        scene.polygon(rim.map(|(sin, cos)| at(u + 0.09 * cos, v + 0.09 * sin)), INK, None);
    }
}

/// Draws the dice from the farthest to the nearest, leaving out the faces that touch another die.
fn dice(scene: &mut Scene, rests: &[Stance]) {
    let mut rests = rests.to_vec();
    rests.sort_by_key(|rest| i64::from(rest.cell.x - rest.cell.y) + rest.level as i64);
    let open = |cell: Cell, level: u64| !rests.iter().any(|other| other.cell == cell && other.level == level);
    for &Stance { die, cell, level } in &rests {
        let (x, y, z) = (f32::from(cell.x), f32::from(cell.y), level as f32);
        if open(cell.toward(Direction::Front), level) {
            face(scene, die.side(Direction::Front), FRONT, |u, v| isometric(x + u, y, z + v));
        }
        if open(cell.toward(Direction::Right), level) {
            face(scene, die.side(Direction::Right), RIGHT, |u, v| isometric(x + 1.0, y + u, z + v));
        }
        if open(cell, level + 1) {
            face(scene, die.top(), TOP, |u, v| isometric(x + u, y + v, z + 1.0));
        }
    }
}

/// Draws the pile on its plane, beside the view from above. The drop point is tinted.
pub fn svg(story: &Story) -> String {
    let mut scene = Scene::default();
    let reach = f32::from(REACH);
    let above = |x: f32, y: f32| (EDGE * (x + 4.0 * reach + 0.5), -EDGE * (y - 0.5));
    for cell in (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| Cell { x, y })) {
        let (x, y) = (f32::from(cell.x), f32::from(cell.y));
        let [ground, top] = if cell == Cell::default() { [DROP_POINT; 2] } else { [PLANE, TOP] };
        scene.polygon(SQUARE.map(|(u, v)| isometric(x + u, y + v, 0.0)), ground, Some(RULING));
        match story.top_of(cell) {
            Some(rest) => face(&mut scene, rest.die.top(), top, |u, v| above(x + u, y + v)),
            None => scene.polygon(SQUARE.map(|(u, v)| above(x + u, y + v)), ground, Some(RULING)),
        }
    }
    dice(&mut scene, &story.rests);
    scene.label(isometric(0.5, -reach - 0.9, 0.0), "front");
    scene.label(isometric(reach + 1.9, 0.5, 0.0), "right");
    scene.label(above(0.5, reach + 1.25), "from above");
    scene.label(above(0.5, -reach - 0.45), "front");
    scene.label(above(0.5, -reach - 1.1), &format!("faces 1 to 6: {}", story.answer()));
    scene.svg()
}
