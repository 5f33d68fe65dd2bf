//! Tests the network's inputs against a slow version that reads the board cell by cell.

use super::positions;
use tumble::tetris::{Piece, Placement};
use tumble::unstable::player::core::inputs::{Inputs, TABLES, TABLE_NAMES};
use tumble::unstable::player::core::position::Position;

/// Returns the table's name and the indices of each row that `position` selects.
fn plain_inputs(position: &Position) -> Vec<(&'static str, Vec<i32>)> {
    let board = &position.board;
    let height_of = |column: usize| (0..24).rfind(|&row| board.is_filled(column, row)).map_or(0, |row| row as i32 + 1);
    let mut well = (0..12).rev().min_by_key(|&column| height_of(column)).unwrap();
    let mirrored = well < 6;
    let real = |column: usize| if mirrored { 11 - column } else { column };
    well = real(well);
    let heights: Vec<_> = (0..12).map(|column| height_of(real(column))).collect();
    let filled = |column: usize, row: i32| board.is_filled(real(column), row as usize);
    let is_hole = |column: usize, row: i32| (0..heights[column]).contains(&row) && !filled(column, row);
    let floor = heights[well];
    let base = (0..12).filter(|&column| column != well).map(|column| heights[column]).min().unwrap();
    let step = |column: usize| heights[column + 1] - heights[column];

    let mut rows = Vec::new();
    for (column, &height) in heights.iter().enumerate() {
        let x = column as i32;
        rows.push(("height", vec![x, height]));
        if column < 9 {
            rows.push((
                "three_steps",
                [x].into_iter().chain((0..3).map(|n| step(column + n).clamp(-3, 3) + 3)).collect(),
            ));
        }
        if column < 11 && step(column).abs() >= 3 {
            rows.push(("cliff", vec![x, (step(column) > 0).into(), step(column).abs() - 3]));
        }
        if let Some(top) = (0..20).rfind(|&row| is_hole(column, row)) {
            let cover = height - top - 2;
            let depth = (0..top).rev().take_while(|&row| is_hole(column, row)).count() as i32;
            rows.push(("cover", vec![cover, (base + 3 - top).max(0)]));
            rows.push(("hole_shape", vec![x, cover, depth]));
            rows.push(("hole_level", vec![top + 1, depth]));
        }
    }

    let rests_flat = |placement: &Placement| {
        let under = |(x, y): (usize, usize)| {
            (!placement.cells().any(|cell| cell.0 == x && cell.1 < y)).then(|| heights[x] - y as i32)
        };
        let rests: Vec<_> = placement.cells().filter_map(under).collect();
        rests.iter().all(|&rest| rest == rests[0])
    };
    let places = |piece: Piece| piece.placements().filter(rests_flat).count() as i32;
    rows.push(("tight_fits", [Piece::S, Piece::Z, Piece::O].map(places).into()));
    rows.push(("loose_fits", [Piece::J, Piece::L, Piece::T].map(|piece| places(piece) / 2).into()));
    let colour = |column: usize, row: i32| if (column as i32 + row) % 2 == 0 { 1 } else { -1 };
    let parity: i32 = (0..12).flat_map(|column| (floor..heights[column]).map(move |row| colour(column, row))).sum();
    rows.push(("parity", vec![parity.abs()]));

    let has_hole = |row: &i32| (0..12).any(|column| is_hole(column, *row));
    let covers =
        |row: &i32| (0..12).any(|column| filled(column, *row) && (0..*row).any(|below| is_hole(column, below)));
    let top_hole = (0..20).rfind(has_hole);
    if top_hole.is_some() {
        rows.push((
            "dirt",
            vec![(0..20).filter(has_hole).count() as i32 - 1, (0..20).filter(covers).count() as i32 - 1],
        ));
    }
    let ready = (floor..base).take_while(|row| !has_hole(row)).count() as i32;
    rows.push(("ready", vec![position.after_tetris.into(), ready]));
    rows.push(("spread", vec![base, heights.iter().max().unwrap() - base]));
    let above_base = |column: usize| heights.get(column).map_or(0, |height| height - base);
    rows.push(("well", vec![11 - well as i32, above_base(well - 1), above_base(well + 1)]));
    rows.push(("stage", vec![position.stage.into(), heights.iter().max().unwrap() / 2]));
    rows.push(("depth", vec![floor, base - floor]));
    let next_rows = top_hole.map_or(vec![(0, base)], |top| (1..4).map(|n| (n, floor.max(top + 1) + n - 1)).collect());
    for (which, row) in next_rows {
        let open: Vec<_> = (0..12).filter(|&column| heights[column] <= row).collect();
        let gaps = 1 + open.windows(2).filter(|pair| pair[1] > pair[0] + 1).count() as i32;
        rows.push(("next_row", vec![which, open.len() as i32 - 1, gaps - 1, covers(&row).into()]));
    }
    for tetris in 0..2 {
        let others = (0..12).filter(|&column| column != well);
        let lacking: i32 = others.map(|column| (floor + 4 * (tetris + 1) - heights[column]).max(0)).sum();
        rows.push(("lacking", vec![tetris, lacking.min(8 + lacking / 3)]));
    }
    rows
}

#[test]
fn the_inputs_agree_with_a_plain_reading() {
    let table_of = |row: usize| TABLES.iter().position(|table| row < table.end()).unwrap();
    let mut met = [false; TABLES.len()];
    for position in positions(3_000) {
        let mut inputs = Inputs::new();
        inputs.read(&position);
        let named = |&row: &u16| {
            let table = table_of(row.into());
            met[table] = true;
            (TABLE_NAMES[table], TABLES[table].indices(usize::from(row) - TABLES[table].first_row))
        };
        let clipped = |(name, index): (&'static str, Vec<i32>)| {
            let sizes = TABLES[TABLE_NAMES.iter().position(|&table| table == name).unwrap()].sizes;
            (name, std::array::from_fn(|axis| index.get(axis).map_or(0, |&at| (at as usize).min(sizes[axis] - 1))))
        };
        let mut fast: Vec<_> = inputs.rows().iter().map(named).collect();
        let mut plain: Vec<_> = plain_inputs(&position).into_iter().map(clipped).collect();
        fast.sort();
        plain.sort();
        assert_eq!(fast, plain, "{position:?}");
    }
    assert_eq!(met, [true; TABLES.len()]);
}
