use crate::archive::{self, Archive, Header, Tensors};
use crate::pointmapnet::PointMapNet;
use crate::{Error, ModelConfig, NetworkConfig, Result};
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
    network: PointMapNet,
}

/// What a model was trained on, so that it is not scored on the same by mistake.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Provenance {
    /// The data set's name.
    pub dataset: String,
    /// The split's name.
    pub split: String,
    /// The training subjects, where they are known.
    pub subjects: Vec<String>,
    /// The training clips' [fingerprints](clips::PreparedClip::fingerprint).
    pub clips: Vec<u64>,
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
        let network = {
            let _only_user = GENERATOR.lock().unwrap_or_else(PoisonError::into_inner);
            tch::manual_seed(seed as i64);
            let NetworkConfig::PointMapNet(network) = &config.network;
            network.init(&variables.root(), &config.input, classes.len())?
        };
        // `set_device` panics on a device that is not there, so that is tried first.
        let _ = Tensor::f_zeros([1], (tch::Kind::Float, device))?;
        tch::no_grad(|| variables.set_device(device));
        Ok(Self {
            description: Description { config, classes, trained_on: None },
            variables,
            network,
        })
    }

    /// Opens a model file, or the one in a run folder.
    pub fn load(path: impl AsRef<Path>, device: Device) -> Result<Self> {
        let path = path.as_ref();
        let path = if path.is_dir() { &path.join(MODEL_FILE) } else { path };
        let (archive, Description { config, classes, trained_on }) = Archive::open(path)?;
        let mut model =
            Self::new(config, classes, 0, device).map_err(|error| archive::problem(path, error))?;
        archive.restore(&model.tensors())?;
        model.description.trained_on = trained_on;
        Ok(model)
    }

    /// Writes one safetensors file that holds all that prediction needs.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        archive::save(path.as_ref(), &self.description, &self.tensors())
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

    /// Records what it is trained on.
    pub fn set_trained_on(&mut self, provenance: Provenance) {
        self.description.trained_on = Some(provenance);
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
        let recipe = &self.config().input;
        let shape = [recipe.frames, recipe.points, 3];
        let mut values = Vec::with_capacity(inputs.iter().map(Array3::len).sum());
        for input in inputs {
            if input.shape() != shape {
                let found = input.shape().iter().map(|&size| size as i64).collect();
                return Err(Error::Shape { expected: format!("{shape:?}"), found });
            }
            values.extend_from_slice(input.as_standard_layout().as_slice().unwrap_or_default());
        }
        let batch = [inputs.len(), shape[0], shape[1], shape[2]].map(|size| size as i64);
        let batch = Tensor::f_from_slice(&values)?.f_view(batch)?;
        self.network.forward(&batch.f_to_device(self.variables.device())?, mode)
    }
}
