//! A run on disk: its checkpoint and its weights, each written whole or not at all.

use crate::checkpoint::{self, Checkpoint};
use crate::model::Model;
use crate::objective::Objective;
use crate::policy::PolicyFit;
use crate::recipe::{Flags, Recipe};
use crate::run::{Learning, Teacher, Training};
use anyhow::{ensure, Context, Result};
use atomic_write_file::AtomicWriteFile;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use tumble::unstable::player::weights::{Weights, OBJECTIVE};
use tumble::unstable::{checksum, Random};

const CHECKPOINT: &str = "checkpoint";
const WEIGHTS: &str = "weights.net";

pub struct Directory {
    path: PathBuf,
    /// The checksums of the weights files that this run may have left there.
    written: Vec<u64>,
}

impl Directory {
    /// The run in `path`, resumed if it has a checkpoint.
    pub fn open(path: PathBuf, flags: &Flags) -> Result<(Directory, Training)> {
        let mut directory = Directory { path, written: Vec::new() };
        let checkpoint = directory.path.join(CHECKPOINT);
        let weights = directory.path.join(WEIGHTS);
        let run = if checkpoint.exists() {
            let own = load(&checkpoint, Checkpoint::decode)?;
            let others = flags.against(&own.recipe)?.join(", ");
            ensure!(
                others.is_empty(),
                "{} holds a run with other settings ({others}); give no flags to resume it, or name another directory",
                directory.path.display()
            );
            let mut run = Training::new(own.recipe, own.learning, own.teacher.map(Teacher::new), own.positions);
            // Format 1 did not keep its teacher.
            if let Some(path) = run.recipe.teacher.as_ref().filter(|_| run.teacher.is_none() && run.warmth() < 1.0) {
                run.teacher = Some(Teacher::new(load_weights(path)?));
            }
            directory.written = own.written.unwrap_or_else(|| Vec::from_iter(checksum_if_own(&weights, &run)));
            run
        } else {
            start(flags)?
        };
        directory.own_weights()?;
        fs::create_dir_all(&directory.path).with_context(|| format!("cannot create {}", directory.path.display()))?;
        Ok((directory, run))
    }

    /// The checkpoint goes first and names both the old weights and the new, so a crash between the two does no harm.
    pub fn save(&mut self, run: &mut Training) -> Result<()> {
        let weights = run.weights().encode();
        let old = self.own_weights();
        self.written = old.iter().flatten().copied().chain([checksum(&weights)]).collect();
        write(&self.path.join(CHECKPOINT), &checkpoint::encode(run, &weights, &self.written)?)?;
        old?;
        write(&self.path.join(WEIGHTS), &weights)
    }

    /// The checksum of the weights file, if there is one. It is an error if that is not the run's own.
    fn own_weights(&self) -> Result<Option<u64>> {
        let path = self.path.join(WEIGHTS);
        let found = path.exists().then(|| load(&path, |file| Ok(checksum(file)))).transpose()?;
        let foreign = found.is_some_and(|found| !self.written.contains(&found));
        ensure!(!foreign, "{} was not written by this run; move it, or name another directory", path.display());
        Ok(found)
    }
}

/// Format 1 kept no checksums, so there a weights file is the run's own if it holds the run's network.
fn checksum_if_own(path: &Path, run: &Training) -> Option<u64> {
    let file = fs::read(path).ok()?;
    let found = Weights::decode(&file).ok()?;
    let own = run.weights();
    ["second", "output", "policy"]
        .iter()
        .all(|&name| found.tensors()[name] == own.tensors()[name])
        .then(|| checksum(&file))
}

/// A new run. What the flags leave open comes from the network that it starts from, or else from its teacher.
fn start(flags: &Flags) -> Result<Training> {
    let asked = flags.over(&Recipe::default())?;
    let teacher = asked.teacher.as_deref().map(load_weights).transpose()?;
    let source = asked.from.as_deref().map(load_source).transpose()?;

    let is_generated = source.as_ref().is_some_and(|(learning, _)| learning.model.is_generated());
    let mut base = if asked.mini || is_generated { Recipe::mini() } else { Recipe::default() };
    if let Some(teacher) = &teacher {
        base = Objective::read(teacher).given_to(base);
        base.warm_up = flags.over(&base)?.millions;
    }
    if let Some((learning, objective)) = &source {
        base = objective.given_to(base);
        base.width = learning.model.width();
    }
    let recipe = flags.over(&base)?;

    let mut learning = source.map(|(learning, _)| learning).unwrap_or_else(|| {
        let new = if recipe.mini { Model::generated } else { Model::stored };
        let model = new(recipe.width, &mut Random::stream(recipe.seed, 1));
        Learning { model, policy: PolicyFit::new(), drifts: Default::default() }
    });
    let width = learning.model.width();
    ensure!(width == recipe.width, "--from names another shape of network: its --width is {width}");
    for parameter in learning.model.parameters() {
        parameter.grains.fill(0.0);
    }
    if let Some(Learning { policy, drifts, .. }) = teacher.as_ref().map(Learning::of) {
        learning.policy = policy;
        learning.drifts = drifts;
    }
    Ok(Training::new(recipe, learning, teacher.map(Teacher::new), 0))
}

/// What a run or a weights file has learned, and what it was trained for.
fn load_source(path: &Path) -> Result<(Learning, Objective)> {
    if path.is_dir() {
        let Checkpoint { learning, recipe, .. } = load(&path.join(CHECKPOINT), Checkpoint::decode)?;
        return Ok((learning, Objective::of(&recipe)));
    }
    let weights = load_weights(path)?;
    if !weights.tensors().contains_key(OBJECTIVE) {
        let path = path.display();
        eprintln!("note: {path} is from release 0.1, which did not record --discount and --untidiness; they have today's defaults unless given");
    }
    Ok((Learning::of(&weights), Objective::read(&weights)))
}

/// A weights file, or the one in a run's directory.
pub fn load_weights(path: &Path) -> Result<Weights> {
    let file = if path.is_dir() { path.join(WEIGHTS) } else { path.into() };
    load(&file, |bytes| Ok(Weights::decode(bytes)?))
}

fn load<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    fs::read(path)
        .map_err(Into::into)
        .and_then(|file| decode(&file))
        .with_context(|| format!("cannot load {}", path.display()))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = AtomicWriteFile::open(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()));
    written.with_context(|| format!("cannot write {}", path.display()))
}
