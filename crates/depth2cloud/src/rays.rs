//! Every pixel's ray, for a camera whose lens bends them.

use crate::{Camera, Lens};
use nalgebra::Vector2;
use std::sync::{Arc, Mutex, PoisonError};

/// Each clip of a data set asks anew, so the tables of this many cameras are kept.
const KEPT: usize = 4;

/// x and y at depth 1, row by row. They are NaN for a pixel that no ray lands on.
pub type Rays = Arc<[[f32; 2]]>;

/// `None` for a pinhole.
pub fn of(camera: &Camera) -> Option<Rays> {
    static TABLES: Mutex<Vec<(Camera, Rays)>> = Mutex::new(Vec::new());
    if camera.lens == Lens::Pinhole {
        return None;
    }
    let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, rays)) = tables.iter().find(|table| table.0 == *camera) {
        return Some(rays.clone());
    }
    let rays = table(camera);
    tables.truncate(KEPT - 1);
    tables.insert(0, (*camera, rays.clone()));
    Some(rays)
}

fn table(camera: &Camera) -> Rays {
    let [width, height] = camera.size;
    let mut rays = Vec::with_capacity(width * height);
    for v in 0..height {
        // The line through the last two rays is so good a guess that one step is enough.
        let mut last: [Option<Vector2<f64>>; 2] = [None; 2];
        for u in 0..width {
            let seen = camera.normalised(u as f32, v as f32).cast();
            let guess = last[0].zip(last[1]).map(|(far, near)| 2.0 * near - far);
            let ray = guess.and_then(|guess| camera.lens.undistort(seen, guess));
            last = [last[1], ray.or_else(|| camera.lens.undistort(seen, seen))];
            rays.push(last[1].map_or([f32::NAN; 2], |ray| ray.cast().into()));
        }
    }
    rays.into()
}
