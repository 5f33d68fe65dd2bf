//! Starts, saves and resumes a training run in its directory. The checkpoint and the weights file
//! are each replaced atomically.

use crate::checkpoint::{self, Checkpoint};
use crate::model::Model;
use crate::objective::Objective;
use crate::policy::PolicyFit;
use crate::recipe::{Flags, Recipe};
use crate::run::{LearnedState, Teacher, Training};
use anyhow::{ensure, Context, Result};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use tumble::unstable::player::weights::{Weights, OBJECTIVE};
use tumble::unstable::{checksum, Random};

const CHECKPOINT: &str = "checkpoint";
const WEIGHTS: &str = "weights.net";
/// A file is written under this name and then renamed. The name is fixed so that a later run can
/// remove a leftover.
const UNFINISHED: &str = ".saving";

pub struct Directory {
    path: PathBuf,
    /// Lists the checksums of the weights files that this run may have left in the directory. Any
    /// other weights file is someone else's, and is never overwritten.
    written: Vec<u64>,
}

impl Directory {
    /// Resumes the run in `path` if it has a checkpoint, and otherwise starts a new run there.
    pub fn open(path: PathBuf, flags: &Flags) -> Result<(Directory, Training)> {
        let mut directory = Directory { path, written: Vec::new() };
        let run = if directory.path.join(CHECKPOINT).exists() { directory.resume(flags)? } else { start(flags)? };
        directory.own_weights()?;
        fs::create_dir_all(&directory.path).with_context(|| format!("cannot create {}", directory.path.display()))?;
        // A run that was killed while saving leaves this file behind.
        let _ = fs::remove_file(directory.path.join(UNFINISHED));
        Ok((directory, run))
    }

    fn resume(&mut self, flags: &Flags) -> Result<Training> {
        let own = load(&self.path.join(CHECKPOINT), Checkpoint::decode)?;
        let others = flags.against(&own.recipe)?.join(", ");
        ensure!(
            others.is_empty(),
            "{} holds a run with other settings ({others}); give no flags to resume it, or name another directory",
            self.path.display()
        );
        let mut run = Training::new(own.recipe, own.state, own.teacher.map(Teacher::new), own.positions);
        // A checkpoint of format 1 does not include the teacher, so it is loaded from its original
        // path.
        if run.teacher.is_none() && run.warm_up_progress() < 1.0 {
            if let Some(path) = &run.recipe.teacher {
                run.teacher = Some(Teacher::new(load_weights(path)?));
            }
        }
        self.written = match own.written {
            Some(written) => written,
            None => Vec::from_iter(checksum_if_own(&self.path.join(WEIGHTS), &run)),
        };
        Ok(run)
    }

    /// Saves the checkpoint and then the weights. The checkpoint lists the checksums of both the
    /// old weights and the new, so the run can resume after a crash between the two writes.
    pub fn save(&mut self, run: &mut Training) -> Result<()> {
        let weights = run.weights().encode();
        // A weights file that this run did not write is an error, but the error is returned only
        // after the checkpoint is saved.
        let old = self.own_weights();
        self.written = vec![checksum(&weights)];
        if let Ok(Some(old)) = old {
            self.written.push(old);
        }
        self.write(CHECKPOINT, &checkpoint::encode(run, &weights, &self.written)?)?;
        old?;
        self.write(WEIGHTS, &weights)
    }

    /// Returns the checksum of the directory's weights file, or `None` if there is no such file.
    /// Fails if this run did not write the file.
    fn own_weights(&self) -> Result<Option<u64>> {
        let path = self.path.join(WEIGHTS);
        if !path.exists() {
            return Ok(None);
        }
        let found = load(&path, |file| Ok(checksum(file)))?;
        let is_own = self.written.contains(&found);
        ensure!(is_own, "{} was not written by this run; move it, or name another directory", path.display());
        Ok(Some(found))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let unfinished = self.path.join(UNFINISHED);
        let path = self.path.join(name);
        let write_and_rename = || {
            let mut file = File::create_new(&unfinished)?;
            file.write_all(bytes)?;
            file.sync_all()?;
            fs::rename(&unfinished, &path)
        };
        write_and_rename().with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Returns the checksum of the weights file at `path` if it holds the network of `run`. This
/// identifies a run's own file when its checkpoint is of format 1, which lists no checksums.
fn checksum_if_own(path: &Path, run: &Training) -> Option<u64> {
    let file = fs::read(path).ok()?;
    let found = Weights::decode(&file).ok()?;
    let own = run.weights();
    for name in ["second", "output", "policy"] {
        if found.tensors()[name] != own.tensors()[name] {
            return None;
        }
    }
    Some(checksum(&file))
}

/// Starts a new run. Where the flags do not set the objective, it is inherited from the `--from`
/// network, or else from the teacher.
fn start(flags: &Flags) -> Result<Training> {
    let asked = flags.over(&Recipe::default())?;
    let teacher = asked.teacher.as_deref().map(load_weights).transpose()?;
    let source = asked.from.as_deref().map(load_source).transpose()?;

    let is_generated = source.as_ref().is_some_and(|(state, _)| state.model.is_generated());
    let mut base = if asked.mini || is_generated { Recipe::mini() } else { Recipe::default() };
    if let Some(teacher) = &teacher {
        base = base.with_objective(objective_of(teacher));
        base.warm_up = flags.over(&base)?.millions;
    }
    if let Some((state, objective)) = &source {
        base = base.with_objective(*objective);
        base.width = state.model.width();
    }
    let recipe = flags.over(&base)?;

    let mut state = match source {
        Some((state, _)) => state,
        None => {
            let new = if recipe.mini { Model::generated } else { Model::stored };
            let model = new(recipe.width, &mut Random::stream(recipe.seed, 1));
            LearnedState { model, policy: PolicyFit::new(), drifts: Default::default() }
        }
    };
    let width = state.model.width();
    ensure!(width == recipe.width, "--from names another shape of network: its --width is {width}");
    for parameter in state.model.parameters() {
        parameter.quantisation_steps.fill(0.0);
    }
    if let Some(LearnedState { policy, drifts, .. }) = teacher.as_ref().map(LearnedState::of) {
        state.policy = policy;
        state.drifts = drifts;
    }
    Ok(Training::new(recipe, state, teacher.map(Teacher::new), 0))
}

/// Loads the network that `--from` names, and the objective that it was trained for. `path` is a
/// run's directory or a weights file.
fn load_source(path: &Path) -> Result<(LearnedState, Objective)> {
    if path.is_dir() {
        let Checkpoint { state, recipe, .. } = load(&path.join(CHECKPOINT), Checkpoint::decode)?;
        return Ok((state, recipe.objective()));
    }
    let weights = load_weights(path)?;
    if !weights.tensors().contains_key(OBJECTIVE) {
        let path = path.display();
        eprintln!("note: {path} does not record --discount and --untidiness; they have their defaults unless given");
    }
    Ok((LearnedState::of(&weights), objective_of(&weights)))
}

/// Returns the objective that `weights` were trained for, with the defaults for any setting that they do not record.
fn objective_of(weights: &Weights) -> Objective {
    Objective::read(weights, Recipe::default().objective())
}

/// Loads the weights at `path`, which is a weights file or a run's directory.
pub fn load_weights(path: &Path) -> Result<Weights> {
    let file = if path.is_dir() { path.join(WEIGHTS) } else { path.into() };
    load(&file, |bytes| Ok(Weights::decode(bytes)?))
}

fn load<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let cannot_load = || format!("cannot load {}", path.display());
    let file = fs::read(path).with_context(cannot_load)?;
    decode(&file).with_context(cannot_load)
}
