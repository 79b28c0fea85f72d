//! Readers of depth video and point clouds. Each hands on its frames one at a time.

mod bin;
mod element;
mod frame;
mod hdf5;
pub mod limits;
mod mat;
mod npy;
mod pcd;
mod pickle;
mod ply;
pub mod png;
mod records;
mod stack;
mod tiff;
mod values;
mod video;
mod zip;

pub use frame::{Frame, Visit};
pub use video::{Frames, Video};
pub use zip::{Member, Zip, ZippedFrames};
