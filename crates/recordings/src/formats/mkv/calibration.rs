//! The factory calibration that Azure Kinect's recorder attaches, and Orbbec's after it.

use crate::Problem;
use depth2cloud::{Camera, Lens};
use serde_json::Value;

/// For each depth mode's size, the side of the whole sensor at its binning, and its crop's corner.
const MODES: [([usize; 2], f32, [f32; 2]); 4] = [
    ([640, 576], 1024.0, [192.0, 180.0]),
    ([320, 288], 512.0, [96.0, 90.0]),
    ([1024, 1024], 1024.0, [0.0; 2]),
    ([512, 512], 512.0, [0.0; 2]),
];

/// `None` if it describes no depth camera of this size.
pub fn camera(json: &[u8], size: [usize; 2]) -> Result<Option<Camera>, Problem> {
    let parameters = || {
        // The recorder ends it with a zero byte.
        let file: Value = serde_json::Deserializer::from_slice(json).into_iter().next()?.ok()?;
        let mut cameras = file["CalibrationInformation"]["Cameras"].as_array()?.iter();
        let depth = cameras.find(|camera| camera["Purpose"] == "CALIBRATION_CameraPurposeDepth")?;
        serde_json::from_value::<[f32; 14]>(depth["Intrinsics"]["ModelParameters"].clone()).ok()
    };
    let mode = MODES.iter().find(|mode| mode.0 == size);
    let Some((parameters, &(_, side, [left, top]))) = parameters().zip(mode) else {
        return Ok(None);
    };
    let [cx, cy, fx, fy, k1, k2, k3, k4, k5, k6, _, _, p2, p1] = parameters;
    // Its shares of the sensor start from a pixel's corner, not its middle.
    let centre = [cx * side - left - 0.5, cy * side - top - 0.5];
    let lens = Lens::named("", &[k1, k2, p1, p2, k3, k4, k5, k6])?;
    Ok(Some(Camera::calibrated(size, [fx * side, fy * side], centre, lens)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_modes_camera_is_a_crop_of_the_whole_sensors() {
        let json = br#"{"CalibrationInformation": {"Cameras": [
            {"Purpose": "CALIBRATION_CameraPurposePhotoVideo"},
            {"Purpose": "CALIBRATION_CameraPurposeDepth", "Intrinsics": {"ModelParameters":
                [0.5, 0.25, 0.5, 0.75, 1, 2, 3, 4, 5, 6, 0, 0, 7, 8]}}]}}"#;
        let lens = Lens::Brown([1.0, 2.0, 8.0, 7.0, 3.0, 4.0, 5.0, 6.0]);
        let expected = Camera::calibrated([320, 288], [256.0, 384.0], [159.5, 37.5], lens).unwrap();
        assert_eq!(camera(&[&json[..], b"\0"].concat(), [320, 288]).unwrap(), Some(expected));
        assert_eq!(camera(json, [20, 18]).unwrap(), None);
    }
}
