//! The joints of a body. Left and right are the person's own.

/// How many there are.
pub const JOINTS: usize = 20;

/// The pelvis lies between the hips, the neck between the shoulders, and the head is its middle.
pub const NAMES: [&str; JOINTS] = [
    "pelvis",
    "chest",
    "neck",
    "head",
    "right_shoulder",
    "right_elbow",
    "right_wrist",
    "right_hand",
    "left_shoulder",
    "left_elbow",
    "left_wrist",
    "left_hand",
    "right_hip",
    "right_knee",
    "right_ankle",
    "right_toe",
    "left_hip",
    "left_knee",
    "left_ankle",
    "left_toe",
];

/// The joint that each one's bone starts from. The pelvis is its own.
pub const PARENTS: [usize; JOINTS] =
    [0, 0, 1, 2, 2, 4, 5, 6, 2, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18];

/// Each one's twin on the other side.
pub const TWINS: [usize; JOINTS] =
    [0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7, 16, 17, 18, 19, 12, 13, 14, 15];

/// Its place among the joints.
pub const PELVIS: usize = 0;
/// Its place.
pub const CHEST: usize = 1;
/// Its place.
pub const NECK: usize = 2;
/// Its place.
pub const HEAD: usize = 3;
/// The first of each arm's four joints: right, then left.
pub const SHOULDERS: [usize; 2] = [4, 8];
/// The first of each leg's.
pub const HIPS: [usize; 2] = [12, 16];
