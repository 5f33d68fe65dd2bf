//! Measures the speed of the rules, the players and the solvers. `docs/benchmarks.md` has the
//! results.

use criterion::{criterion_group, criterion_main, Criterion, Throughput};
use std::hint::black_box;
use tumble::dice::{Die, Direction};
use tumble::schedule::Week;
use tumble::tetris::{Builtin, Deal, Game, Piece, Placement};
use tumble::unstable::input::reader::{Layout, Reader};
use tumble::unstable::player::core::network::Network;
use tumble::unstable::player::core::position::Position;
use tumble::unstable::player::simd::passes;
use tumble::unstable::{dice, Random};

const ROUNDS: usize = 2_000;

/// Plays a game with `builtin`, and returns the state before each round.
fn play(builtin: Builtin) -> Vec<Game> {
    let mut game = Game::new();
    let mut player = builtin.player();
    let round = |piece| {
        let before = game;
        game.play(player.choose(&game, piece)).expect("the player survives");
        before
    };
    Deal::Uniform.pieces(0).take(ROUNDS).map(round).collect()
}

fn time<T>(criterion: &mut Criterion, name: &str, elements: usize, mut work: impl FnMut() -> T) {
    let (group, name) = name.split_once('/').expect("a name has a group");
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(elements as u64)).bench_function(name, |bencher| bencher.iter(&mut work));
    group.finish();
}

fn tetris(criterion: &mut Criterion) {
    let games = play(Builtin::Fast);
    let placements: Vec<Placement> = Piece::ALL.into_iter().flat_map(Piece::placements).collect();
    time(criterion, "rules/placements", games.len() * placements.len(), || {
        for game in &games {
            for &placement in &placements {
                let mut next = *game;
                black_box((next.play(placement).is_ok(), &next));
            }
        }
    });
    for builtin in [Builtin::Dellacherie, Builtin::Fast] {
        time(criterion, &format!("moves/{}", builtin.name()), ROUNDS, || play(builtin));
    }

    let positions: Vec<_> = games.iter().map(Position::of).collect();
    let files = [("full", &include_bytes!("../weights/full.net")[..]), ("mini", include_bytes!("../weights/mini.net"))];
    for (name, file) in files {
        let mut network = Network::from_bytes(file).expect("the weights are sound");
        for (path, pass) in passes() {
            network.pass = pass;
            time(criterion, &format!("evaluations/{name}-{path}"), positions.len(), || {
                positions.iter().map(|position| network.value(position)).sum::<f32>()
            });
        }
    }
}

fn exact_problems(criterion: &mut Criterion) {
    let mut random = Random::new(0);
    let kinds = Die::all().collect::<Vec<_>>();
    let mut input = String::new();
    for _ in 0..20_000 {
        input += "100\n";
        input.extend(
            (0..100).map(|_| random.pick(&kinds)).map(|die| format!("{} {}\n", die.top(), die.side(Direction::Front))),
        );
    }
    time(criterion, "dice/20000-datasets", 20_000 * 100, || {
        dice::solve(Reader::new(input.as_bytes(), Layout::Typed), std::io::sink()).expect("the input is valid")
    });
    let week = Week::new([[true; 9]; 5]);
    time(criterion, "schedule/largest-k", 1, || black_box(week).oversleeps(black_box(1_000_000_000_000)));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = tetris, exact_problems
}
criterion_main!(benches);
