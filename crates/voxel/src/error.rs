use crate::{Point, REACH};

/// The result of an operation of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a grid or a point was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("the cell size must be a positive number, but is {0}")]
    CellSize(f32),
    #[error("the cell count must be from 1 to {REACH}, but is {0}")]
    CellCount(usize),
    #[error("the grid's origin {0:?} is not finite")]
    Origin(Point),
    #[error("point {index} is not finite, or over {REACH} cells from the grid's origin: {point:?}")]
    OutOfReach { index: usize, point: Point },
}
