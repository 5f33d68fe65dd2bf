//! Tests that the gradients match finite differences, that fitted values settle at the mean of
//! their targets, and that the trainer's network agrees with the player's.

use super::loss::{FitMetrics, Group, Loss, Sample};
use super::pass::Activations;
use super::{Model, Rates};
use crate::policy::PolicyFit;
use crate::recipe::Recipe;
use crate::run::{LearnedState, Training};
use tumble::tetris::{Builtin, Deal, Game};
use tumble::unstable::player::core::position::Position;
use tumble::unstable::Random;

/// Returns the positions of a short game. Every fourth piece is dropped at the left wall, to make
/// holes.
fn positions() -> Vec<Position> {
    let mut game = Game::new();
    let mut player = Builtin::Dellacherie.player();
    let round = |(n, piece): (usize, tumble::tetris::Piece)| {
        let placement = if n % 4 == 0 { piece.placements().next().unwrap() } else { player.choose(&game, piece) };
        game.play(placement).unwrap();
        Position::of(&game)
    };
    Deal::Uniform.pieces(0).take(24).enumerate().map(round).collect()
}

fn models() -> [Model; 2] {
    [Model::stored, Model::generated].map(|new| new(32, &mut Random::new(1)))
}

fn outputs(model: &mut Model, group: &Group) -> Vec<f32> {
    model.assemble(&[group]);
    Activations::forward(&Vec::from_iter(group), &model.first, &model.dense).outputs.to_vec()
}

/// Each parameter is moved in two directions. Moving along the signs of its gradient tests every
/// non-zero entry, and moving in a random direction catches an entry that is wrongly zero.
#[test]
fn the_gradient_agrees_with_finite_differences() {
    let group: Group =
        positions().iter().enumerate().map(|(n, position)| Sample::new(position, 0.0, 1.0 + n as f32 / 8.0)).collect();
    let objective = |model: &mut Model| -> f64 {
        outputs(model, &group).iter().zip(&group).map(|(output, sample)| f64::from(output * sample.target)).sum()
    };
    let mut random = Random::new(2);
    for mut model in models() {
        model.differentiate(&[&group], |group, _, gradients| {
            for (gradient, sample) in gradients.iter_mut().zip(group) {
                *gradient = sample.target;
            }
            FitMetrics::default()
        });
        for n in 0..model.parameters().count() {
            let parameter = model.parameters().nth(n).unwrap();
            let name = parameter.name.clone();
            let values = parameter.values.clone();
            let gradients = parameter.gradients.clone();
            let size = f64::from(gradients.mapv(f32::abs).sum());
            assert!(size > 0.0, "{name}");
            for direction in [gradients.mapv(f32::signum), gradients.mapv(|_| random.pick(&[-1.0, 1.0]))] {
                const STEP: f32 = 2e-4;
                let [up, down, _] = [STEP, -STEP, 0.0].map(|step| {
                    model.parameters().nth(n).unwrap().values = &values + &direction * step;
                    objective(&mut model)
                });
                let measured = (up - down) / f64::from(2.0 * STEP);
                let claimed = f64::from((&gradients * &direction).sum());
                assert!((measured - claimed).abs() < 0.03 * size, "{name}: {measured} against {claimed}");
            }
        }
    }
}

#[test]
fn the_ranking_term_is_the_gradient_of_a_cross_entropy() {
    let group =
        [(0.0, 4.0), (1.1, 3.0), (0.0, 4.3)].map(|(loss, target)| Sample::new(&Position::default(), loss, target));
    let values = [4.2f32, 2.9, 4.1];
    let gradients = |ranking| {
        let mut gradients = [0.0; 3];
        Loss { calm: 1e9, skew: 0.4, ranking }.gradients(&group, &values, &mut gradients);
        gradients
    };
    let temperature = 0.05 * 4.0;
    let softmax = |values: [f64; 3]| {
        let odds = [0, 1, 2].map(|n| (-(f64::from(group[n].loss) + values[n]) / temperature).exp());
        odds.map(|own| own / odds.iter().sum::<f64>())
    };
    let truth = softmax(group.each_ref().map(|sample| sample.target.into()));
    for n in 0..3 {
        let [up, down] = [1e-6f64, -1e-6].map(|step| {
            let mut moved = values.map(f64::from);
            moved[n] *= step.exp();
            -softmax(moved).iter().zip(truth).map(|(own, truth)| truth * own.ln()).sum::<f64>()
        });
        let measured = 0.05 * 0.05 * (up - down) / 2e-6;
        let claimed = gradients(1.0)[n] - gradients(0.0)[n];
        assert!((measured / f64::from(claimed) - 1.0).abs() < 1e-2, "{measured} against {claimed}");
    }
}

/// Trains a model on two candidate moves, with each pair of `targets` equally often, and returns
/// the two values that it learns.
fn fitted(targets: &[[f32; 2]], ranking: f32) -> Vec<f32> {
    let positions = positions();
    let Recipe { calm, skew, .. } = Recipe::default();
    let candidates = |targets: &[f32; 2]| -> Group {
        [&positions[3], &positions[20]]
            .into_iter()
            .zip(targets)
            .map(|(at, &target)| Sample::new(at, 0.0, target))
            .collect()
    };
    let groups: Vec<_> = targets.iter().map(candidates).collect();
    let mut model = Model::stored(32, &mut Random::new(1));
    for left in (0..300).rev() {
        let rate = 0.01 * left as f32 / 300.0;
        model.fit(&Vec::from_iter(&groups), Loss { calm, skew, ranking }, Rates { rate, first_rate: rate, decay: 0.0 });
    }
    outputs(&mut model, &groups[0]).into_iter().map(f32::exp2).collect()
}

/// Danger shows up as rare, high targets, so a value that settled below the mean would make the
/// player reckless.
#[test]
fn a_value_settles_at_the_mean_of_noisy_targets() {
    let is_near = |values: &[f32], means: [f32; 2]| values.iter().zip(means).all(|(a, b)| (a / b - 1.0).abs() < 0.03);
    // Both candidates get a high target one time in four.
    let values = fitted(&[[3.0, 3.3], [3.0, 3.3], [3.0, 3.3], [15.0, 16.5]], Recipe::default().ranking);
    assert!(is_near(&values, [6.0, 6.6]), "{values:?}");
    // Only the second candidate gets a high target, and otherwise it is as good as the first.
    let values = fitted(&[[3.0, 3.0], [3.0, 3.0], [3.0, 3.0], [3.0, 9.0]], 0.0);
    assert!(is_near(&values, [3.0, 4.5]), "{values:?}");
}

#[test]
fn the_engine_gives_a_models_values() {
    let group: Group = positions().iter().map(|position| Sample::new(position, 0.0, 1.0)).collect();
    for mut model in models() {
        let outputs = outputs(&mut model, &group);
        let state = LearnedState { model, policy: PolicyFit::new(), drifts: Default::default() };
        let weights = Training::new(Recipe { grain: 1, ..Recipe::default() }, state, None, 0).weights();
        let network = weights.network();
        let again = self::outputs(&mut Model::of(&weights), &group);
        for ((position, output), again) in positions().iter().zip(outputs).zip(again) {
            assert!((network.value(position).log2() - output).abs() < 0.02 && (again - output).abs() < 0.02);
        }
    }
}
