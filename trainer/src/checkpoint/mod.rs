//! Encodes and decodes checkpoints, which hold all that is needed to resume a training run.
//! `docs/weights.md` describes the file's header.

mod format_1;

use crate::model::Model;
use crate::policy::PolicyFit;
use crate::recipe::Recipe;
use crate::run::{LearnedState, Training};
use anyhow::{bail, ensure, Context, Result};
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tumble::unstable::checksum;
use tumble::unstable::player::core::position::STAGES;
use tumble::unstable::player::weights::Weights;

const MAGIC: &[u8] = b"TUMBLRUN";
const VERSION: u8 = 2;
const DRIFTS: &str = "drifts";

pub struct Checkpoint {
    pub recipe: Recipe,
    pub positions: u64,
    pub state: LearnedState,
    pub teacher: Option<Weights>,
    /// Lists the checksums of the weights files that this run may have written beside the
    /// checkpoint. A checkpoint of format 1 has no such list.
    pub written: Option<Vec<u64>>,
}

/// Holds the body of a checkpoint of format 2, which is encoded with postcard. That encoding stores
/// no field names, so anything that may gain entries is nested as JSON or as a map.
#[derive(Serialize, Deserialize)]
struct Body {
    /// Holds the [`Recipe`] as JSON.
    recipe: String,
    positions: u64,
    steps: i32,
    /// Holds the drift of the game's first stage. It is used for all stages if `tensors` has no
    /// drifts.
    drift: f32,
    /// Holds the run's weights file, from which the model's shape is restored.
    weights: Vec<u8>,
    /// Holds the teacher's weights file, so that the run can resume even if that file has gone.
    teacher: Option<Vec<u8>>,
    written: Vec<u64>,
    /// Maps the name of each matrix to its numbers, in row-major order.
    tensors: BTreeMap<String, Vec<f32>>,
}

impl Checkpoint {
    pub fn decode(file: &[u8]) -> Result<Checkpoint> {
        let (content, sum) = file.split_at(file.len().saturating_sub(8));
        match content.strip_prefix(MAGIC) {
            Some([1 | VERSION, ..]) if sum != checksum(content).to_le_bytes() => {
                bail!("it is damaged or cut short: its checksum is wrong")
            }
            Some([1, body @ ..]) => format_1::decode(body),
            Some([VERSION, body @ ..]) => postcard::from_bytes::<Body>(body)?.open(),
            Some([version, ..]) => bail!("it has format {version}, but this release reads 1 and {VERSION}"),
            _ => bail!("it is not a checkpoint"),
        }
    }
}

impl Body {
    fn open(mut self) -> Result<Checkpoint> {
        let mut state = LearnedState::of(&Weights::decode(&self.weights)?);
        for (name, matrix) in matrices(&mut state.model, &mut state.policy) {
            // A table that was added after the checkpoint was written is missing here, and starts
            // from zeros.
            if let Some(numbers) = self.tensors.remove(&name) {
                *matrix =
                    Array2::from_shape_vec(matrix.dim(), numbers).with_context(|| format!("{name:?} is misshapen"))?;
            }
        }
        state.drifts = match self.tensors.remove(DRIFTS) {
            Some(drifts) => drifts.try_into().ok().context("its drifts are misshapen")?,
            None => [self.drift; STAGES],
        };
        ensure!(self.tensors.is_empty(), "it holds tensors that this release does not know");
        state.model.steps = self.steps;
        let teacher = self.teacher.as_deref().map(Weights::decode).transpose()?;
        let recipe = serde_json::from_str(&self.recipe)?;
        let written = Some(self.written);
        Ok(Checkpoint { recipe, positions: self.positions, state, teacher, written })
    }
}

fn matrices<'a>(model: &'a mut Model, policy: &'a mut PolicyFit) -> Vec<(String, &'a mut Array2<f32>)> {
    let states = model.parameters().flat_map(|parameter| {
        let name = parameter.name.clone();
        parameter.state().map(|(ending, matrix)| (name.clone() + ending, matrix))
    });
    states.chain([("policy".into(), &mut policy.0)]).collect()
}

/// Encodes the checkpoint of `run`. `weights` is the run's weights file, and `written` becomes
/// [`Checkpoint::written`].
pub fn encode(run: &mut Training, weights: &[u8], written: &[u64]) -> Result<Vec<u8>> {
    let LearnedState { model, policy, drifts } = &mut run.state;
    let steps = model.steps;
    let drift = drifts[0];
    let tensors = matrices(model, policy).into_iter().map(|(name, matrix)| (name, matrix.iter().copied().collect()));
    let body = Body {
        recipe: serde_json::to_string(&run.recipe)?,
        positions: run.positions,
        steps,
        drift,
        weights: weights.to_vec(),
        teacher: run.teacher.as_ref().map(|teacher| teacher.weights.encode()),
        written: written.to_vec(),
        tensors: tensors.chain([(DRIFTS.into(), drifts.to_vec())]).collect(),
    };
    let mut file = postcard::to_extend(&body, [MAGIC, &[VERSION]].concat())?;
    file.extend(checksum(&file).to_le_bytes());
    Ok(file)
}
