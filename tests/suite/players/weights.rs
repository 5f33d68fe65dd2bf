//! Tests the forward passes, the weights files and the submission's encoding, on networks of every
//! shape.

use super::positions;
use crate::support::{run, Desk};
use std::collections::BTreeMap;
use tumble::unstable::player::core::generator::embedding_count;
use tumble::unstable::player::core::inputs::{TABLES, TABLE_NAMES};
use tumble::unstable::player::core::network::{Network, HIDDEN};
use tumble::unstable::player::core::policy::POLICY_ROWS;
use tumble::unstable::player::core::unpack::unpack;
use tumble::unstable::player::pack::pack;
use tumble::unstable::player::simd::passes;
use tumble::unstable::player::weights::{Tensor, Weights, WIDEST};
use tumble::unstable::{checksum, Random};

const FULL: &[u8] = include_bytes!("../../../weights/full.net");
const MINI: &[u8] = include_bytes!("../../../weights/mini.net");

/// Returns the tensors of a random generated network, whose numbers are at most `size` in
/// magnitude.
pub fn random_tensors(width: usize, size: i32) -> BTreeMap<String, Tensor> {
    let mut random = Random::new(width as u64);
    let mut tensor = |rows: usize, columns: usize| {
        let numbers = (0..rows * columns).map(|_| (random.below(2 * size as usize + 1) as i32 - size) as i16).collect();
        Tensor { columns, numbers }
    };
    let shapes = [
        ("second", HIDDEN, width / 2),
        ("biases", 1, HIDDEN),
        ("output", 1, HIDDEN + 1),
        ("drift", 1, 1),
        ("policy", 1, POLICY_ROWS),
        ("/basis", 5, width),
    ];
    let mut tensors = BTreeMap::from(shapes.map(|(name, rows, columns)| (name.to_string(), tensor(rows, columns))));
    tensors.insert("top_out".into(), Tensor::row(vec![3_000]));
    for (name, table) in TABLE_NAMES.iter().zip(&TABLES) {
        tensors.insert(format!("{name}/basis"), tensor(embedding_count(table), 5));
    }
    tensors
}

fn values(network: &Network) -> Vec<f32> {
    positions(200).map(|position| network.value(&position)).collect()
}

/// The largest numbers overflow every sum, and all the passes must overflow in the same way. A
/// processor may have only one pass, so the snapshot holds it to the values of the others.
#[test]
fn every_pass_gives_the_pinned_values_at_every_width() {
    let mut bytes = Vec::new();
    for (width, size) in (32..=WIDEST).step_by(32).flat_map(|width| [(width, 500), (width, 32_767)]) {
        let mut network = Weights::new(random_tensors(width, size)).unwrap().network();
        let usual = values(&network);
        assert!(usual.iter().any(|&value| value != usual[0]));
        for (name, pass) in passes() {
            network.pass = pass;
            assert!(values(&network) == usual, "{name} at {width}");
        }
        bytes.extend(usual.iter().flat_map(|value| value.to_le_bytes()));
    }
    insta::assert_snapshot!(format!("{:016x}", checksum(&bytes)));
}

#[test]
fn a_file_and_a_submissions_text_hold_the_same_network() {
    let others =
        [(32, 1), (96, 700), (32, 32_767)].map(|(width, size)| Weights::new(random_tensors(width, size)).unwrap());
    for weights in others.iter().chain([&Weights::decode(MINI).unwrap()]) {
        assert!(Weights::decode(&weights.encode()).unwrap() == *weights);
        let text = pack(weights).unwrap();
        let pasted = format!("\r\n{}\r\n{}", &text[..99], &text[99..]);
        assert!(values(&unpack(&pasted)) == values(&weights.network()));
    }
    assert!(pack(&Weights::decode(FULL).unwrap()).is_none());
}

#[test]
fn a_table_that_a_file_lacks_is_zeros() {
    let mut without = random_tensors(32, 500);
    let mut zeroed = random_tensors(32, 500);
    without.remove("well/basis");
    zeroed.get_mut("well/basis").unwrap().numbers.fill(0);
    let [without, zeroed, whole] =
        [without, zeroed, random_tensors(32, 500)].map(|tensors| values(&Weights::new(tensors).unwrap().network()));
    assert!(without == zeroed && without != whole);
}

#[test]
fn tensors_that_make_no_network_are_named() {
    for (name, tensor, cause) in [
        ("output", None, "lack \"output\""),
        ("/basis", None, "lack \"/basis\""),
        ("roofs", Some(Tensor::row(vec![0; 32])), "\"roofs\", which this release does not know"),
        ("parity", Some(Tensor { columns: 32, numbers: vec![0; 5 * 32] }), "\"parity\" twice"),
        ("biases", Some(Tensor::row(vec![0; 31])), "\"biases\" is (1, 31)"),
        ("second", Some(Tensor { columns: 8, numbers: vec![0; 8 * HIDDEN] }), "16 wide"),
        ("top_out", Some(Tensor::row(vec![0])), "no cost"),
    ] {
        let mut tensors = random_tensors(32, 9);
        tensors.remove(name);
        tensors.extend(tensor.map(|tensor| (name.to_string(), tensor)));
        let error = Weights::new(tensors).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn other_weights_load_and_bad_ones_are_refused() {
    assert!(FULL.len() <= 1_000_000);
    let desk = Desk::new();
    let pieces = run("tumble tetris gen --rounds 200").ok();
    let solve = |options: &str| desk.feed(&format!("tumble tetris solve {options}"), &pieces);
    desk.write("own.net", MINI);
    assert_eq!(solve("--player mini --weights own.net").ok(), solve("--player mini").ok());
    assert_ne!(solve("--player fast --weights own.net").ok(), solve("--player fast").ok());
    solve("--player dellacherie --weights own.net").exits(2).says(&["has no network"]);
    // A network of random numbers plays badly, but its moves must still be legal.
    desk.write("wild.net", Weights::new(random_tensors(32, 32_767)).unwrap().encode());
    desk.run("tumble tetris play --player strong --weights wild.net").exits(0);

    let old = &include_bytes!("../../data/format-1/mini.net")[..];
    let with = |file: &[u8], at: usize, byte: u8| [&file[..at], &[byte], &file[at + 1..]].concat();
    let sealed = |content: &[u8]| [content, &checksum(content).to_le_bytes()].concat();
    let resealed = |file: Vec<u8>| sealed(&file[..file.len() - 8]);
    for (file, cause) in [
        (Vec::new(), "not a weights file"),
        (MINI[..5_000].to_vec(), "damaged or cut short"),
        (with(MINI, 5_000, !MINI[5_000]), "damaged or cut short"),
        (with(MINI, 8, 3), "weights format 3, but this release reads 1 and 2"),
        (sealed(b"TUMBLNET\x02\x01a\0\xff\xff\xff\xff"), "\"a\" is 65535 by 65535"),
        (resealed(with(old, 10, 3)), "a shape of network that this release lacks"),
        (resealed(with(old, 9, 1)), "does not match the network's shape"),
    ] {
        desk.write("bad.net", file);
        solve("--weights bad.net").exits(2).says(&["bad.net", cause]);
    }
}
