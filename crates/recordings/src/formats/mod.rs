//! Readers of depth video and point clouds. Each hands on its frames one at a time.

#[cfg(feature = "sensors")]
mod bag;
mod bin;
mod element;
#[cfg(feature = "sensors")]
mod exr;
mod frame;
mod hdf5;
pub mod kinds;
pub mod limits;
mod mat;
mod mkv;
mod npy;
mod owned;
mod pcd;
mod pickle;
mod pixels;
mod ply;
pub mod png;
mod raw;
mod records;
mod request;
mod rows;
mod spans;
mod stack;
pub mod table;
mod tiff;
mod values;
mod video;
mod zip;

pub use frame::{Capture, Frame, Visit};
pub use owned::OwnedCapture;
pub use request::{Frames, Request};
pub use video::{FrameFiles, Video, read_frame};
pub use zip::{Member, Zip, ZippedFrames};
