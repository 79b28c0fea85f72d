//! The first step of PointNet++, with no libtorch: sample centroids and find their neighbours.
//!
//! `.ci/run` also builds this file as a crate of its own, outside the workspace.
#![allow(clippy::print_stdout, reason = "this is a program")]

fn main() -> pointops::Result<()> {
    let spiral = |step: u16| {
        let turn = f32::from(step) / 50.0;
        [turn.cos(), turn.sin(), turn / 20.0]
    };
    let cloud: Vec<[f32; 3]> = (0..4096).map(spiral).collect();

    let picks = pointops::farthest_point_sample(&cloud, 128)?;
    let centroids: Vec<_> = picks.iter().map(|&pick| cloud[pick as usize]).collect();
    let groups = pointops::knn_within(&cloud, &centroids, 0.25, 16)?;

    assert!(groups.rows().zip(&picks).all(|(group, pick)| group[0] == *pick));
    println!("Centroid 1 is point {}, and its group is {:?}", picks[1], groups.row(1));
    Ok(())
}
