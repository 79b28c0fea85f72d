//! The contract, written plainly. Tests hold every fast path to it.

use crate::search::Rule;
use crate::{Neighbours, Point};

pub fn squared_distance(a: Point, b: Point) -> f32 {
    let [dx, dy, dz] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    dx * dx + dy * dy + dz * dz
}

pub fn farthest_point_sample(points: &[Point], count: usize, start: usize) -> Vec<u32> {
    let mut gaps = vec![f32::INFINITY; points.len()];
    let mut picks = Vec::new();
    let mut next = start;
    while picks.len() < count {
        picks.push(next as u32);
        gaps[next] = -1.0;
        for (gap, &point) in gaps.iter_mut().zip(points) {
            *gap = gap.min(squared_distance(point, points[next]));
        }
        next = (0..points.len()).fold(0, |best, i| if gaps[i] > gaps[best] { i } else { best });
    }
    picks
}

pub fn search(points: &[Point], queries: &[Point], rule: Rule, k: usize) -> Neighbours {
    let mut found = Neighbours::default();
    for &query in queries {
        let mut hits: Vec<(u32, f32)> =
            (0..).zip(points.iter().map(|&point| squared_distance(point, query))).collect();
        match rule {
            Rule::FirstInside(reach) => hits.retain(|hit| hit.1 < reach),
            Rule::Nearest(reach) => {
                hits.retain(|hit| hit.1 <= reach);
                hits.sort_by(|a, b| a.1.total_cmp(&b.1));
            }
        }
        for &(index, distance) in hits.iter().take(k) {
            found.indices.push(index);
            found.squared_distances.push(distance);
        }
        found.ends.push(found.indices.len());
    }
    found
}
