use crate::{Camera, Error, Lens, Result};
use serde::{Deserialize, Serialize};
use serde_json::Number;

/// A camera as a preset or a file describes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// The optics.
    pub camera: Camera,
    /// Metres a depth value, if the source says.
    pub unit: Option<f32>,
    /// Frames a second, if the source says.
    pub fps: Option<f32>,
}

const KINECT_1: Camera = Camera::pinhole([320, 240], [285.7; 2], [160.0, 120.0]);
const KINECT_2: Camera = Camera::pinhole([512, 424], [365.481; 2], [257.346, 210.347]);
const PRIMESENSE: Camera = Camera::pinhole([640, 480], [525.0; 2], [319.5, 239.5]);

const PRESETS: [(&str, Camera, f32); 5] = [
    ("msr", KINECT_1, 0.005),
    ("utd", KINECT_1, 0.001),
    ("ntu", KINECT_2, 0.001),
    ("kinect2", KINECT_2, 0.001),
    ("primesense", PRIMESENSE, 0.001),
];

#[derive(Deserialize, Serialize)]
struct Open3dCamera {
    /// Some programs write whole numbers as 640.0.
    width: Number,
    height: Number,
    /// Column-major.
    intrinsic_matrix: [f32; 9],
    /// Depth values a metre. Open3D's RealSense recorder writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    depth_scale: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fps: Option<f32>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    distortion_model: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    distortion_coefficients: Vec<f32>,
}

impl Calibration {
    /// The names that [`preset`](Self::preset) knows.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        PRESETS.iter().map(|preset| preset.0)
    }

    /// A named camera with its unit, in any letter case.
    pub fn preset(name: &str) -> Option<Self> {
        let &(_, camera, unit) = PRESETS.iter().find(|p| p.0.eq_ignore_ascii_case(name))?;
        Some(Self { camera, unit: Some(unit), fps: None })
    }

    /// Reads the JSON of Open3D's `PinholeCameraIntrinsic`, and any `depth_scale`, `fps`,
    /// `distortion_model` and `distortion_coefficients` in it.
    pub fn from_open3d_json(json: &str) -> Result<Self> {
        let file: Open3dCamera = serde_json::from_str(json).map_err(Error::Json)?;
        // A pinhole matrix's zeros tell its columns from its rows, so both orders are safe.
        let ([fx, 0.0, 0.0, 0.0, fy, 0.0, cx, cy, 1.0] | [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]) =
            file.intrinsic_matrix
        else {
            let expected = "intrinsic_matrix is not [fx, 0, 0, 0, fy, 0, cx, cy, 1]";
            return Err(Error::Camera(expected.into()));
        };
        let whole =
            |side: Number| side.as_f64().filter(|side| side.fract() == 0.0).unwrap_or(0.0) as usize;
        let lens = Lens::named(&file.distortion_model, &file.distortion_coefficients)?;
        let camera =
            Camera::calibrated([file.width, file.height].map(whole), [fx, fy], [cx, cy], lens)?;
        Ok(Self { camera, unit: file.depth_scale.map(f32::recip), fps: file.fps })
    }

    /// The inverse of [`from_open3d_json`](Self::from_open3d_json).
    pub fn to_open3d_json(&self) -> Result<String> {
        let Camera { size: [width, height], focal: [fx, fy], centre: [cx, cy], lens } = self.camera;
        let (model, distortion_coefficients) = match lens {
            Lens::Pinhole => ("", Vec::new()),
            Lens::Brown(coefficients) => ("rational_polynomial", coefficients.into()),
            Lens::Fisheye(coefficients) => ("equidistant", coefficients.into()),
        };
        let intrinsic_matrix = [fx, 0.0, 0.0, 0.0, fy, 0.0, cx, cy, 1.0];
        let depth_scale = self.unit.map(f32::recip);
        serde_json::to_string_pretty(&Open3dCamera {
            width: width.into(),
            height: height.into(),
            intrinsic_matrix,
            depth_scale,
            fps: self.fps,
            distortion_model: model.into(),
            distortion_coefficients,
        })
        .map_err(Error::Json)
    }
}
