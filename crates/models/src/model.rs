use crate::networks::CLASSIFIER;
use crate::{Error, ModelConfig, Provenance, Result, shipped};
use archive::{Archive, Header};
use clips::{Measures, Origin, Recorded};
use graph::{Backend, Engine, Graph, Weights};
use ndarray::Axis;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// The model's file in a run folder.
pub const MODEL_FILE: &str = "model.safetensors";

/// A network with its weights, preprocessing and class names.
///
/// Threads can share one, and a clone copies nothing.
#[derive(Clone, Debug)]
pub struct Model {
    description: Arc<Description>,
    graph: Arc<Graph>,
    weights: Arc<Weights>,
    backend: Arc<dyn Backend>,
    /// Made at the first prediction, which a model that is only trained or exported never makes.
    engine: Arc<OnceLock<Box<dyn Engine>>>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Description {
    config: ModelConfig,
    classes: Vec<String>,
    trained_on: Option<Provenance>,
}

impl Header for Description {
    const FORMAT: &'static str = "model";
    const VERSION: u32 = 1;
}

impl Description {
    fn graph(&self) -> Result<Graph> {
        match self.classes.len() {
            ..2 => Err(Error::TooFewClasses(self.classes.clone())),
            classes => self.config.graph(classes),
        }
    }
}

impl Model {
    /// An untrained model. One seed gives the same weights everywhere.
    pub fn new(
        config: ModelConfig,
        classes: Vec<String>,
        seed: u64,
        device: impl Backend + 'static,
    ) -> Result<Self> {
        let description = Description { config, classes, trained_on: None };
        let graph = description.graph()?;
        Ok(Self::of(description, graph.first_weights(seed), graph, Arc::new(device)))
    }

    fn of(
        description: Description,
        weights: Weights,
        graph: Graph,
        backend: Arc<dyn Backend>,
    ) -> Self {
        let (description, graph, weights) = (description.into(), graph.into(), weights.into());
        Self { description, graph, weights, backend, engine: Arc::default() }
    }

    /// Opens a model file, the one in a run folder, or else a [built-in one](crate::shipped_names).
    ///
    /// `device` is a [`Device`](crate::Device), or `graph_torch::Torch` for a GPU.
    pub fn load(path: impl AsRef<Path>, device: impl Backend + 'static) -> Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() { &path.join(MODEL_FILE) } else { path };
        let (archive, description): (_, Description) = match path.to_str().and_then(shipped::bytes)
        {
            Some(bytes) if !path.exists() => Archive::of(path, bytes.into())?,
            None if !path.exists() => {
                let names = shipped::shipped_names().join(", ");
                let what = format!(
                    "no such model\n  help: name a run folder or a model file; {names} are built in"
                );
                return Err(archive::problem(path, what).into());
            }
            _ => Archive::open(path)?,
        };
        let graph = description.graph().map_err(|error| archive::problem(path, error))?;
        let weights = archive.tensors()?;
        graph.check_weights(&weights).map_err(|error| archive::problem(path, error))?;
        // Last, since the other checks can say what is wrong.
        archive.verify()?;
        Ok(Self::of(description, weights, graph, Arc::new(device)))
    }

    /// The same model, to run elsewhere.
    pub fn on(&self, device: impl Backend + 'static) -> Self {
        Self { backend: Arc::new(device), engine: Arc::default(), ..self.clone() }
    }

    /// Writes one safetensors file that holds all that prediction needs.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(archive::save(path.as_ref(), &*self.description, &self.weights)?)
    }

    /// Takes another model's weights, to be trained further. A class that it does not know by
    /// name keeps its fresh weights.
    pub fn start_from(&mut self, other: &Self) -> Result<()> {
        let (mut ours, theirs) = (self.weights().clone(), other.weights());
        if let Some(name) = theirs.keys().find(|name| !ours.contains_key(*name)) {
            return Err(Error::OtherSizes(name.clone()));
        }
        for (name, tensor) in &mut ours {
            let by_class = name.strip_prefix(CLASSIFIER).is_some_and(|rest| rest.starts_with('.'));
            let shared_sizes = usize::from(by_class)..;
            let source = theirs.get(name).filter(|source| {
                source.shape().get(shared_sizes.clone()) == tensor.shape().get(shared_sizes)
            });
            let source = source.ok_or_else(|| Error::OtherSizes(name.clone()))?;
            if !by_class {
                tensor.assign(source);
                continue;
            }
            for (mut row, class) in tensor.outer_iter_mut().zip(self.classes()) {
                if let Some(known) = other.classes().iter().position(|known| known == class) {
                    row.assign(&source.index_axis(Axis(0), known));
                }
            }
        }
        Arc::make_mut(&mut self.description).trained_on = other.trained_on().cloned();
        self.set_weights(ours)
    }

    /// Its preprocessing and sizes.
    pub fn config(&self) -> &ModelConfig {
        &self.description.config
    }

    /// The class names, in the order of the scores.
    pub fn classes(&self) -> &[String] {
        &self.description.classes
    }

    /// What it was trained on, if it was.
    pub fn trained_on(&self) -> Option<&Provenance> {
        self.description.trained_on.as_ref()
    }

    /// Refuses a clip whose [longest side](clips::Measures::metres) is so far from those of the
    /// training clips that its unit must be another.
    pub fn check_unit(&self, metres: f32) -> Result<()> {
        let check = |trained: &Provenance| self.config().input.check_unit(metres, trained.metres);
        Ok(self.trained_on().map_or(Ok(()), check)?)
    }

    /// Refuses clouds of which nobody said where up is, if the training clips needed that said.
    pub fn check_up(&self, origin: Origin) -> Result<()> {
        let needs_up = self.trained_on().is_some_and(|trained_on| trained_on.needs_up);
        if needs_up && origin.kind == Recorded::UnstatedClouds {
            Err(clips::Error::NoUp.into())
        } else {
            Ok(())
        }
    }

    /// Refuses a clip whose [up](Self::check_up) or [unit](Self::check_unit) cannot be right, or that
    /// is [too sparse](clips::Recipe::check_density).
    pub fn check_clip(&self, clip: Measures) -> Result<()> {
        self.config().input.check_density(clip.points)?;
        self.check_up(clip.origin).and_then(|()| self.check_unit(clip.metres))
    }

    /// Records what it is trained on.
    pub fn set_trained_on(&mut self, provenance: Provenance) {
        Arc::make_mut(&mut self.description).trained_on = Some(provenance);
    }

    /// Its network.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The weights and running statistics.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// Replaces them all.
    pub fn set_weights(&mut self, weights: Weights) -> Result<()> {
        self.graph.check_weights(&weights)?;
        self.weights = weights.into();
        self.engine = Arc::default();
        Ok(())
    }

    /// How many numbers training changes by their gradients.
    pub fn parameter_count(&self) -> usize {
        let trained = self.graph.parameters().filter(|parameter| parameter.is_trained());
        trained.map(|parameter| self.weights[&parameter.name].len()).sum()
    }

    /// Does now what the first prediction would: packs the weights, or sends them to their device.
    pub fn warm_up(&self) -> Result<()> {
        self.engine().map(drop)
    }

    pub(crate) fn engine(&self) -> Result<&dyn Engine> {
        if let Some(engine) = self.engine.get() {
            return Ok(&**engine);
        }
        let engine = self.backend.load(&self.graph, &self.weights)?;
        Ok(&**self.engine.get_or_init(|| engine))
    }
}
