//! The crate against a plain reference, and on awkward cases.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, BTreeSet};
use voxel::{Cell, Error, Grid, Interval, Occupancy, Point, REACH, downsample};

fn on_x(values: &[f32]) -> Vec<Point> {
    values.iter().map(|&x| [x, 0.0, 0.0]).collect()
}

#[test]
fn cells_are_floored_and_the_far_point_is_kept() {
    let cells = Grid::new([0.0; 3], 0.5).unwrap().cells(&on_x(&[-0.25, 0.25, 1.0])).unwrap();
    assert_eq!(cells, [[-1, 0, 0], [0, 0, 0], [2, 0, 0]]);
}

#[test]
fn far_apart_points_need_no_dense_grid() {
    let points = [[0.0; 3], [0.0, 0.0, 1024.0], [2047.0; 3]];
    let occupancy = Occupancy::of(Grid::from_corner(&points, 1.0).unwrap(), [points]).unwrap();
    assert_eq!(occupancy.cells(), [[0; 3], [0, 0, 1024], [2047; 3]]);
}

#[test]
fn bad_sizes_are_refused() {
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(Grid::new([0.0; 3], size), Err(Error::CellSize(_))));
    }
    assert!(matches!(Grid::with_cell_count(&[], 0), Err(Error::CellCount(0))));
    assert!(matches!(Grid::new([f32::NAN; 3], 1.0), Err(Error::Origin(_))));
}

#[test]
fn a_point_out_of_reach_is_named() {
    let (grid, reach) = (Grid::new([0.0; 3], 1.0).unwrap(), REACH as f32);
    let edges = grid.cells(&[[-reach; 3], [reach - 0.5; 3]]).unwrap();
    assert_eq!(edges, [[-(REACH as i32); 3], [REACH as i32 - 1; 3]]);
    for bad in [reach, -reach - 0.5, -1e7, 3e38, f32::NAN, f32::NEG_INFINITY] {
        let points = on_x(&[vec![1.0; 100], vec![bad; 2]].concat());
        assert!(matches!(grid.cells(&points), Err(Error::OutOfReach { index: 100, .. })), "{bad}");
    }
}

#[test]
fn a_voxel_that_is_left_and_entered_again() {
    let frames = [9.0, 0.0, 9.0, 0.0, 9.0].map(|x| on_x(&[x]));
    let occupancy = Occupancy::of(Grid::new([0.0; 3], 1.0).unwrap(), frames).unwrap();
    assert_eq!(occupancy.intervals()[1].descriptor(), [0.2, 0.8, 2.0 / 3.0]);
    let at = |occupied| Interval { start: 0, end: 64, occupied, frames: 64 }.is_key(30.0 / 64.0);
    assert!(at(30) && !at(29));
}

fn cell(grid: Grid, point: Point) -> Cell {
    [0, 1, 2].map(|axis| ((point[axis] - grid.origin()[axis]) / grid.size()).floor() as i32)
}

/// The frames that occupy each cell.
fn reference(grid: Grid, frames: &[Vec<Point>]) -> BTreeMap<Cell, BTreeSet<u32>> {
    let mut visits = BTreeMap::<_, BTreeSet<_>>::new();
    for (number, frame) in (0..).zip(frames) {
        frame
            .iter()
            .for_each(|&point| _ = visits.entry(cell(grid, point)).or_default().insert(number));
    }
    visits
}

fn by_cell<T>(occupancy: &Occupancy, values: Vec<T>) -> BTreeMap<Cell, T> {
    assert_eq!(values.len(), occupancy.cells().len());
    occupancy.cells().iter().copied().zip(values).collect()
}

/// Half of the coordinates lie on the faces of the quarter-unit grid.
fn cloud(most: usize) -> impl Strategy<Value = Vec<Point>> {
    let value = || prop_oneof![-1f32..1.0, (-4..4).prop_map(|step| step as f32 / 4.0)];
    vec([value(), value(), value()], 0..most)
}

fn grid() -> impl Strategy<Value = Grid> {
    let size = prop_oneof![Just(0.25), 0.03f32..1.5];
    (prop_oneof![Just(0.0), -2f32..2.0], size)
        .prop_map(|(at, size)| Grid::new([at; 3], size).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn intervals_and_ranks_match_the_reference(
        grid in grid(), frames in vec(cloud(400), 0..12), from in 0..6u32, length in 0..14u32
    ) {
        let in_turn = Occupancy::of(Grid::from_corner(&frames.concat(), grid.size())?, &frames)?;
        let on_threads = Occupancy::from_corner(&frames, grid.size())?;
        prop_assert!(on_threads.cells() == in_turn.cells() && on_threads.frames().eq(in_turn.frames()));

        let (occupancy, visits) = (Occupancy::of(grid, &frames)?, reference(grid, &frames));
        let count = frames.len() as u32;
        let interval = |seen: &BTreeSet<u32>| Interval {
            start: *seen.first().unwrap(),
            end: seen.last().unwrap() + 1,
            occupied: seen.len() as u32,
            frames: count,
        };
        let expected = visits.iter().map(|(&cell, seen)| (cell, interval(seen))).collect();
        prop_assert_eq!(by_cell(&occupancy, occupancy.intervals()), expected);

        let n = (from + length).min(count) as f32 - from as f32;
        let weight = |frame: &u32| 2.0 * (frame - from) as f32 - n + 1.0;
        let rank = |seen: &BTreeSet<u32>| seen.range(from..from + length).map(weight).sum::<f32>();
        let expected = visits.iter().map(|(&cell, seen)| (cell, rank(seen))).collect();
        let found = occupancy.rank_pool(from as usize..(from + length) as usize);
        prop_assert_eq!(by_cell(&occupancy, found), expected);
    }

    #[test]
    fn placed_points_fill_the_same_voxels_in_a_box_of_any_size(
        frames in vec(vec([-3..3i8, -4..4i8, -2..2i8], 0..700), 0..8), reach in prop::sample::select(&[2f32, 300.0][..])
    ) {
        let grid = Grid::new([0.25, -0.5, 1.0], 0.25)?;
        let place = |cell: [i8; 3]| grid.centre(cell.map(i32::from));
        let placed = frames.iter().map(|frame| (&frame[..], place));
        let boxed = Occupancy::of_placed(grid, [[-reach; 3], [reach; 3]], placed)?;
        let points: Vec<Vec<_>> = frames.iter().map(|frame| frame.iter().copied().map(place).collect()).collect();
        let plain = Occupancy::of(grid, &points)?;
        prop_assert!(boxed.cells() == plain.cells() && boxed.frames().eq(plain.frames()));
        let asked = [[0.3, -0.4, 1.1], [1.9, 1.9, 1.9], [-50.0, 0.0, 0.0]];
        prop_assert_eq!(boxed.locate(&asked)?, plain.locate(&asked)?);
    }

    #[test]
    fn reversing_a_clip_mirrors_its_times(grid in grid(), frames in vec(cloud(60), 1..12)) {
        let [forward, backward] = [Occupancy::of(grid, &frames)?, Occupancy::of(grid, frames.iter().rev())?];
        let mirror = |i: Interval| Interval { start: i.frames - i.end, end: i.frames - i.start, ..i };
        let mirrored = backward.intervals().into_iter().map(mirror).collect();
        prop_assert_eq!(by_cell(&forward, forward.intervals()), by_cell(&backward, mirrored));
        let negated = backward.rank_pool(0..99).into_iter().map(|rank| -rank).collect();
        prop_assert_eq!(by_cell(&forward, forward.rank_pool(0..99)), by_cell(&backward, negated));
    }

    #[test]
    fn repeating_frames_is_voxelising_them_again(grid in grid(), frames in vec((cloud(30), 1..4usize), 1..8)) {
        let mut repeated = Occupancy::of(grid, frames.iter().map(|frame| &frame.0))?;
        repeated.repeat_frames(frames.iter().map(|frame| frame.1));
        let again = Occupancy::of(grid, frames.iter().flat_map(|(frame, count)| vec![frame; *count]))?;
        prop_assert_eq!(repeated.intervals(), again.intervals());
    }

    #[test]
    fn points_are_located_in_their_own_cell(grid in grid(), seen in cloud(200), asked in cloud(200)) {
        let occupancy = Occupancy::of(grid, [seen])?;
        let place = |&point| occupancy.cells().iter().position(|&c| c == cell(grid, point));
        let expected: Vec<_> = asked.iter().map(|point| place(point).map(|at| at as u32)).collect();
        prop_assert_eq!(occupancy.locate(&asked)?, expected);
    }

    #[test]
    fn downsampling_gives_each_voxels_mean(grid in grid(), points in cloud(300)) {
        let (means, occupancy) = (downsample(grid, &points)?, Occupancy::of(grid, [&points])?);
        for (place, mean) in by_cell(&occupancy, means) {
            let inside: Vec<_> = points.iter().filter(|&&point| cell(grid, point) == place).collect();
            for axis in 0..3 {
                let expected = inside.iter().map(|point| point[axis]).sum::<f32>() / inside.len() as f32;
                prop_assert!((mean[axis] - expected).abs() < 1e-5);
            }
        }
    }

    #[test]
    fn a_cell_count_is_spanned_exactly(points in cloud(40), count in 1..300usize) {
        let cells = Grid::with_cell_count(&points, count)?.cells(&points)?;
        if points.iter().any(|point| *point != points[0]) {
            let all = || cells.as_flattened().iter().copied();
            prop_assert_eq!((all().min(), all().max()), (Some(0), Some(count as i32 - 1)));
        }
    }
}
