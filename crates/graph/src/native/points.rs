//! Sampling and grouping, a cloud at a time.

use super::threads::Threads;
use crate::{Grouping, Result};
use pointops::Point;

/// What a distance costs, in a matrix product's multiplications.
const DISTANCE: usize = 32;

/// `clouds` have `points` each.
pub fn sample(points: usize, clouds: &[Point], picks: &mut [u32], threads: Threads) -> Result<()> {
    let count = picks.len() / (clouds.len() / points);
    let tasks = clouds.chunks(points).zip(picks.chunks_mut(count));
    threads.for_work(clouds.len() * count * DISTANCE).spread(tasks, |(cloud, picks)| {
        picks.copy_from_slice(&pointops::farthest_point_sample(cloud, count)?);
        Ok(())
    })
}

#[derive(Debug)]
pub struct Group {
    pub grouping: Grouping,
    pub radius: f32,
    /// A cloud.
    pub points: usize,
    pub neighbours: usize,
}

impl Group {
    pub fn run(
        &self,
        [clouds, centres]: [&[Point]; 2],
        members: &mut [u32],
        threads: Threads,
    ) -> Result<()> {
        let Self { grouping, radius, points, neighbours } = *self;
        let groups = centres.len() / (clouds.len() / points);
        let threads = threads.for_work(clouds.len() * groups * DISTANCE);
        let a_task = groups.min(centres.len().div_ceil(threads.count()));
        let clouds = clouds.chunks(points).zip(centres.chunks(groups));
        let tasks = clouds.zip(members.chunks_mut(groups * neighbours)).flat_map(
            |((cloud, centres), members)| {
                let parts = centres.chunks(a_task).zip(members.chunks_mut(a_task * neighbours));
                parts.map(move |(centres, members)| (cloud, centres, members))
            },
        );
        threads.spread(tasks, |(cloud, centres, members)| {
            let found = match grouping {
                Grouping::KnnWithin => pointops::knn_within(cloud, centres, radius, neighbours)?,
                Grouping::BallQuery => pointops::ball_query(cloud, centres, radius, neighbours)?,
            };
            for (hits, members) in found.rows().zip(members.chunks_exact_mut(neighbours)) {
                members[..hits.len()].copy_from_slice(hits);
                members[hits.len()..].fill(hits.first().copied().unwrap_or(0));
            }
            Ok(())
        })
    }
}

/// A group less the copies of its first member that pad it.
pub fn without_padding<T: PartialEq>(members: &[T]) -> &[T] {
    let padding = members.iter().skip(1).rev().take_while(|member| **member == members[0]).count();
    &members[..members.len() - padding]
}
