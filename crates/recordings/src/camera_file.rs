//! A camera by its preset's name, or from a file of Open3D or ROS.

use crate::error::At;
use crate::files::{extension, read_text};
use crate::{Problem, Result};
use depth2cloud::Calibration;
use std::path::Path;

/// A file's path starts from `folder`.
pub fn calibration(camera: &Path, folder: &Path) -> Result<Calibration> {
    if let Some(preset) = camera.to_str().and_then(Calibration::preset) {
        return Ok(preset);
    }
    let path = folder.join(camera);
    if !path.exists() {
        let presets = Calibration::preset_names().collect::<Vec<_>>().join(", ");
        let help = format!("the presets are {presets}");
        return Err(Problem::fixable("no such camera preset or file", help).at(&path));
    }
    let text = read_text(&path)?;
    if !matches!(&*extension(&path), "yaml" | "yml") {
        return Calibration::from_open3d_json(&text).at(&path);
    }
    cfg_select! {
        feature = "sensors" => ros::calibration(&text).at(&path),
        _ => Err(Problem::needs_sensors().at(&path)),
    }
}

#[cfg(feature = "sensors")]
mod ros {
    use crate::Problem;
    use depth2cloud::{Calibration, Camera, Lens};
    use serde::Deserialize;

    /// As the calibrator saves it, or as `rostopic echo` prints its message.
    #[derive(Deserialize)]
    struct CameraInfo {
        #[serde(alias = "width")]
        image_width: usize,
        #[serde(alias = "height")]
        image_height: usize,
        #[serde(alias = "K", alias = "k")]
        camera_matrix: Matrix,
        #[serde(default)]
        distortion_model: String,
        #[serde(alias = "D", alias = "d")]
        distortion_coefficients: Option<Matrix>,
    }

    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a list of numbers, or one as `data`")]
    enum Matrix {
        Shaped { data: Vec<f32> },
        Plain(Vec<f32>),
    }

    impl Matrix {
        fn values(&self) -> &[f32] {
            let (Self::Shaped { data } | Self::Plain(data)) = self;
            data
        }
    }

    pub fn calibration(text: &str) -> Result<Calibration, Problem> {
        let unusable = |why: &str| {
            Problem::invalid(format!("not a ROS camera_info file: {}", printable::name(why)))
        };
        // OpenCV's first line and tags are not YAML's, and an echo ends each message with dashes.
        let text = text.trim_start_matches("%YAML:1.0").replace("!!opencv-matrix", "");
        let first = text.split("\n---").find(|part| part.contains(':')).unwrap_or_default();
        let info: CameraInfo = serde_saphyr::from_str(first)
            .map_err(|error| unusable(error.to_string().lines().next().unwrap_or_default()))?;
        let &[fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0] = info.camera_matrix.values() else {
            return Err(unusable("its matrix is not [fx, 0, cx, 0, fy, cy, 0, 0, 1]"));
        };
        let distortion = info.distortion_coefficients.as_ref().map_or(&[][..], Matrix::values);
        let (size, lens) = (
            [info.image_width, info.image_height],
            Lens::named(&info.distortion_model, distortion)?,
        );
        Ok(Calibration {
            camera: Camera::calibrated(size, [fx, fy], [cx, cy], lens)?,
            unit: None,
            fps: None,
        })
    }
}
