/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a camera or a frame was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("not a usable camera: {0}")]
    Camera(String),
    #[error("not a camera in Open3D's JSON format: {0}")]
    Json(serde_json::Error),
    #[error("the depth unit must be a positive number of metres, but is {0}")]
    Unit(f32),
    #[error("the depth range from {near} to {far} m is empty")]
    Range { near: f32, far: f32 },
    #[error(
        "a direction is x, y, z, -x, -y, -z or three numbers that are not all zero, but not {0}"
    )]
    Direction(String),
    #[error("not a usable {0}")]
    Room(&'static str),
    #[error("no floor is in view")]
    NoFloor,
    #[error(
        "a background needs depth frames, not point clouds\n  help: cut clouds with `range`, `box` or `floor`; still clutter in sparse ones goes by itself"
    )]
    BackgroundOfClouds,
    #[error("the image is {}x{} but its camera is {}x{}", image[0], image[1], camera[0], camera[1])]
    Size { image: [usize; 2], camera: [usize; 2] },
}
