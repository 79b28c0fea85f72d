use crate::archive::{self, Archive, Header, Tensors};
use crate::networks::{Head, Network};
use crate::size::Size;
use crate::{Error, Features, ModelConfig, Provenance, Result, shipped, upload};
use ndarray::Array3;
use pointnet2::Mode;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use tch::nn::VarStore;
use tch::{Device, Tensor};

/// The model's file in a run folder.
pub const MODEL_FILE: &str = "model.safetensors";

/// A network with its weights, preprocessing and class names.
#[derive(Debug)]
pub struct Model {
    description: Description,
    variables: VarStore,
    network: Box<dyn Network>,
    head: Head,
}

#[derive(Debug, Deserialize, Serialize)]
struct Description {
    config: ModelConfig,
    classes: Vec<String>,
    trained_on: Option<Provenance>,
}

impl Header for Description {
    const FORMAT: &'static str = "model";
    const VERSION: u32 = 1;
}

impl Model {
    /// An untrained model. One seed gives the same weights on every device.
    pub fn new(
        config: ModelConfig,
        classes: Vec<String>,
        seed: u64,
        device: Device,
    ) -> Result<Self> {
        // The weights come from torch's one generator, which other threads' models must not touch.
        static GENERATOR: Mutex<()> = Mutex::new(());
        config.validate()?;
        if classes.len() < 2 {
            return Err(Error::TooFewClasses(classes));
        }
        let mut variables = VarStore::new(Device::Cpu);
        let (network, head) = {
            let _only_user = GENERATOR.lock().unwrap_or_else(PoisonError::into_inner);
            tch::manual_seed(seed as i64);
            let network = config.network.init(&variables.root(), &config.input)?;
            let (path, width) = (variables.root() / "head", config.network.head_width());
            let head = Head::new(&path, network.width(), width, classes.len())?;
            (network, head)
        };
        // `set_device` panics on a device that is not there, so that is tried first.
        let _ = Tensor::f_zeros([1], (tch::Kind::Float, device))?;
        tch::no_grad(|| variables.set_device(device));
        Ok(Self {
            description: Description { config, classes, trained_on: None },
            variables,
            network,
            head,
        })
    }

    /// Opens a model file, the one in a run folder, or else a [built-in one](crate::shipped_names).
    pub fn load(path: impl AsRef<Path>, device: Device) -> Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() { &path.join(MODEL_FILE) } else { path };
        let (archive, Description { config, classes, trained_on }) = match path
            .to_str()
            .and_then(shipped::bytes)
        {
            Some(bytes) if !path.exists() => Archive::of(path, bytes.into())?,
            None if !path.exists() => {
                let names = shipped::shipped_names().join(" and ");
                let what = format!(
                    "no such model\n  help: name a run folder or a model file; {names} are built in"
                );
                return Err(archive::problem(path, what));
            }
            _ => Archive::open(path)?,
        };
        config.validate().map_err(|error| archive::problem(path, error))?;
        // With some leeway, so that one missing tensor is still named.
        if Size::of(&config, classes.len()).weights > 2 * archive.capacity() {
            return Err(archive::problem(path, "its header claims more weights than it holds"));
        }
        let mut model =
            Self::new(config, classes, 0, device).map_err(|error| archive::problem(path, error))?;
        archive.restore(&model.tensors())?;
        // Last, since the other checks can say what is wrong.
        archive.verify()?;
        model.description.trained_on = trained_on;
        Ok(model)
    }

    /// Writes one safetensors file that holds all that prediction needs.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        archive::save(path.as_ref(), &self.description, &self.tensors())
    }

    /// Takes another model's weights, to be trained further. A class that it does not know by
    /// name keeps its fresh weights.
    pub fn start_from(&mut self, other: &Self) -> Result<()> {
        let (ours, theirs) = (self.tensors(), other.tensors());
        if let Some(name) = theirs.keys().find(|name| !ours.contains_key(*name)) {
            return Err(Error::OtherSizes(name.clone()));
        }
        for (name, tensor) in &ours {
            let by_class = name.starts_with("head.output.");
            let shared_sizes = |tensor: &Tensor| tensor.size().split_off(by_class.into());
            let source =
                theirs.get(name).filter(|source| shared_sizes(source) == shared_sizes(tensor));
            let source = source.ok_or_else(|| Error::OtherSizes(name.clone()))?.f_detach()?;
            if !by_class {
                tensor.f_detach()?.f_copy_(&source)?;
                continue;
            }
            for (row, class) in (0..).zip(self.classes()) {
                if let Some(known) = other.classes().iter().position(|known| known == class) {
                    tensor.f_detach()?.f_get(row)?.f_copy_(&source.f_get(known as i64)?)?;
                }
            }
        }
        self.description.trained_on = other.trained_on().cloned();
        Ok(())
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

    /// Records what it is trained on.
    pub fn set_trained_on(&mut self, provenance: Provenance) {
        self.description.trained_on = Some(provenance);
    }

    /// The width of what [`classify`](Self::classify) hands to its `dropout`.
    pub fn classifier_width(&self) -> usize {
        match self.config().network.head_width() {
            0 => self.network.width(),
            hidden => hidden,
        }
    }

    /// Where its weights are.
    pub fn device(&self) -> Device {
        self.variables.device()
    }

    /// The weights and running statistics. They share memory with the model.
    pub fn tensors(&self) -> Tensors {
        self.variables.variables().into_iter().collect()
    }

    /// The tensors that training changes by their gradients.
    pub fn parameters(&self) -> Tensors {
        self.tensors().into_iter().filter(|(_, tensor)| tensor.requires_grad()).collect()
    }

    /// Class scores before the softmax, as `[inputs.len(), classes]`, for inputs of its recipe.
    pub fn forward(&self, inputs: &[Array3<f32>], mode: Mode) -> Result<Tensor> {
        self.classify(&self.features(inputs, mode)?, mode, Ok)
    }

    /// The first part of [`forward`](Self::forward): all but the classifier.
    pub fn features(&self, inputs: &[Array3<f32>], mode: Mode) -> Result<Features> {
        self.features_of(
            &upload(&self.config().batch(inputs, self.device())?, self.device())?,
            mode,
        )
    }

    /// The same for a [batch](ModelConfig::batch) that is on the model's device.
    pub fn features_of(&self, batch: &Tensor, mode: Mode) -> Result<Features> {
        self.network.forward(batch, mode)
    }

    /// The second part. `dropout` is given what the last linear layer is about to see.
    pub fn classify(
        &self,
        features: &Features,
        mode: Mode,
        dropout: impl FnOnce(Tensor) -> Result<Tensor>,
    ) -> Result<Tensor> {
        self.head.forward(&features.joint, mode, dropout)
    }
}
