use crate::error::check_setting;
use crate::take::Take;
use crate::track::Track;
use crate::{
    Augmentation, Centre, Clip, Error, Form, FrameForm, PreparedClip, Result, Scale, Sensing,
    Storage, Thinning, USUAL_HEIGHT,
};
use ndarray::Array3;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

/// How a clip becomes a model's input. It belongs to the model, and travels in its file.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// The clip is cut into this many equal segments, and each gives one frame.
    pub frames: usize,
    /// Points a cloud of the input. A cloud with fewer repeats them.
    pub points: usize,
    /// A prediction is the mean over this many inputs, each of other frames and points.
    pub draws: usize,
    /// What the coordinates are divided by. A [body](Form::Body) has its own scale and origin.
    pub scale: Scale,
    /// What becomes the origin.
    pub centre: Centre,
    /// What the clouds of the input are.
    pub form: Form,
    /// What it takes from the sensor.
    #[serde(default)]
    pub sensing: Sensing,
}

impl Recipe {
    /// PointMapNet's kind of input: `frames` clouds of random points, in body heights.
    pub fn of_frames(frames: usize, points: usize) -> Self {
        let form = Form::Frames(FrameForm {
            stored_points: points.max(512),
            thinning: Thinning::Random,
            focus: 0.0,
            stillness: false,
            duration: false,
            density: false,
        });
        let sensing = Sensing { level: true, ..Sensing::default() };
        Self { frames, points, draws: 1, scale: Scale::Height, centre: Centre::Box, form, sensing }
    }

    /// Refuses sizes that are zero, absurd or at odds with each other.
    pub fn validate(&self) -> Result<()> {
        check_setting("frames", self.frames, 1..=1024)?;
        check_setting("points", self.points, 1..=65_536)?;
        check_setting("draws", self.draws, 1..=64)?;
        self.form.validate(self.points)?;
        check_setting("clouds x points", self.shape()[0] * self.points, 1..=1 << 24)
    }

    /// An input's `[clouds, points, channels]`. The channels are x, y and z, those of the form,
    /// and then the sensor's.
    pub fn shape(&self) -> [usize; 3] {
        let (clouds, channels) = self.form.clouds_and_channels(self.frames);
        [clouds, self.points, channels + self.sensing.channels.len()]
    }

    /// What its prepared clips hold.
    pub fn storage(&self) -> Storage {
        Storage { kept: self.form.kept(), sensing: self.sensing }
    }

    /// The metres that a unit of a clip's inputs stands for.
    pub fn unit(&self, clip: &PreparedClip) -> f32 {
        match self.form {
            Form::Body(_) if !clip.joints.is_empty() => USUAL_HEIGHT * Track::of(clip).size,
            _ => clip.extent.unit(self.scale),
        }
    }

    /// Whether a clip's unit makes no difference to its input, as for frames in body heights.
    pub fn fits_any_unit(&self) -> bool {
        self.scale == Scale::Height && matches!(self.form, Form::Frames(_))
    }

    /// Refuses a clip whose [longest side](crate::Measures::metres) is tens of times the `usual`
    /// one, as it is in centimetres, or under a hundredth of it, as metres are when they are taken
    /// for millimetres. A single point fits any unit.
    pub fn check_unit(&self, metres: f32, usual: f32) -> Result<()> {
        let plausible = usual.min(USUAL_HEIGHT) / 100.0..=30.0 * usual.max(USUAL_HEIGHT / 2.0);
        let fits = self.fits_any_unit() || metres == 0.0 || plausible.contains(&metres);
        if fits { Ok(()) } else { Err(Error::OtherUnit { metres, usual }) }
    }

    /// Refuses a clip with too few [points](crate::Measures::points) to have joints, if it needs them.
    pub fn check_density(&self, points: usize) -> Result<()> {
        let fits = !self.storage().has_joints() || points >= joints::FEWEST_POINTS;
        if fits { Ok(()) } else { Err(Error::NoBody(points)) }
    }

    /// Thins a clip in metres.
    pub fn prepare(&self, clip: &Clip) -> Result<PreparedClip> {
        self.validate()?;
        let storage = self.storage();
        let frames: Vec<_> = clip.frames.iter().map(|f| storage.thin(f)).collect::<Result<_>>()?;
        storage.assemble(&frames, clip.fps)
    }

    /// Input number `draw` for prediction. It depends on nothing but the clip's content. With one
    /// draw it shows each segment's middle frame; several spread evenly over the segment.
    pub fn input(&self, clip: &PreparedClip, draw: usize) -> Result<Array3<f32>> {
        self.form.input(&mut self.fixed_take(clip, draw)?, &Augmentation::default())
    }

    /// All of its [`input`](Self::input)s.
    pub fn inputs(&self, clip: &PreparedClip) -> Result<Vec<Array3<f32>>> {
        (0..self.draws).map(|draw| self.input(clip, draw)).collect()
    }

    /// An input for training: a random frame of each segment, random points, and augmentation.
    pub fn training_input(
        &self,
        clip: &PreparedClip,
        augmentation: &Augmentation,
        rng: ChaCha8Rng,
    ) -> Result<Array3<f32>> {
        self.check(clip)?;
        augmentation.validate()?;
        self.form.input(&mut Take::new(self, clip, augmentation, None, rng), augmentation)
    }

    /// Whether this is SFCNet's recipe and no voxel of the clip passes its threshold, so that the
    /// fine stream sees all voxels.
    pub fn lacks_key_voxels(&self, clip: &PreparedClip) -> Result<bool> {
        let Form::Streams(form) = &self.form else { return Ok(false) };
        form.lacks_key_voxels(&mut self.fixed_take(clip, 0)?)
    }

    fn fixed_take<'a>(&'a self, clip: &'a PreparedClip, draw: usize) -> Result<Take<'a>> {
        self.check(clip)?;
        let mut rng = ChaCha8Rng::seed_from_u64(clip.fingerprint);
        rng.set_stream(draw as u64);
        let within = ((draw % self.draws) as f64 + 0.5) / self.draws as f64;
        Ok(Take::new(self, clip, &Augmentation::default(), Some(within), rng))
    }

    fn check(&self, clip: &PreparedClip) -> Result<()> {
        self.validate()?;
        clip.check_storage(self.storage())
    }
}
