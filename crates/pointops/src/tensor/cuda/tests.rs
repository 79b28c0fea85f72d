//! Holds the kernels to the reference: emulated everywhere, and for real where there is a GPU.

use super::launch::PROGRAM;
use super::{launcher_for, sample, search};
use crate::search::Rule;
use crate::tensor::Clouds;
use crate::{Point, reference, strategies};
use kernel_emulator::emulate;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use tch::{Device, Tensor};
use torch_kernels::Launcher;

/// Two clouds: all the points, and only the later ones followed by NaNs.
fn ragged(points: &[Point], device: Device) -> (Tensor, [&[Point]; 2], [usize; 2]) {
    let clouds = [points, &points[points.len() / 3..]];
    let mut padded = clouds.concat();
    padded.resize(2 * points.len(), [f32::NAN; 3]);
    let tensor = Tensor::from_slice(padded.as_flattened()).view([2, -1, 3]).to(device);
    (tensor, clouds, clouds.map(<[Point]>::len))
}

fn values<T: tch::kind::Element + Copy>(tensor: Tensor) -> Vec<T> {
    tensor.reshape(-1).try_into().unwrap()
}

/// `work` bounds the picks times the points, since an emulated thread is slow.
fn sampling_matches(launcher: &dyn Launcher, device: Device, cases: u32, work: usize) {
    let inputs = (strategies::cloud(), 0..400usize, any::<prop::sample::Index>());
    let outcome =
        TestRunner::new(strategies::config(cases)).run(&inputs, |(points, count, start)| {
            let (tensor, clouds, lengths) = ragged(&points, device);
            let count = count.min(lengths[1]).min(work / points.len());
            let starts = [0, start.index(lengths[1])];
            let picks = sample(
                launcher,
                &Clouds::ragged(&tensor, &lengths).checked("clouds")?,
                count,
                &starts,
            )?;
            for cloud in 0..2 {
                let expected =
                    reference::farthest_point_sample(clouds[cloud], count, starts[cloud]);
                prop_assert!(
                    values::<i64>(picks.get(cloud as i64))
                        .into_iter()
                        .eq(expected.into_iter().map(i64::from))
                );
            }
            Ok(())
        });
    outcome.unwrap();
}

fn search_matches(launcher: &dyn Launcher, device: Device, cases: u32, most_queries: usize) {
    let mut runner = TestRunner::new(strategies::config(cases));
    let outcome = runner.run(&strategies::search(), |(points, mut queries, radius, k)| {
        queries.truncate(most_queries);
        let ((points, clouds, lengths), (asked, queries, counts)) =
            (ragged(&points, device), ragged(&queries, device));
        let points = Clouds::ragged(&points, &lengths).checked("clouds")?;
        let asked = Clouds::ragged(&asked, &counts).checked("queries")?;
        for rule in [Rule::NEAREST, Rule::within(radius)?, Rule::ball(radius)?] {
            let found = search(launcher, &points, &asked, rule, k)?;
            let mut expected = (Vec::<i64>::new(), Vec::new(), Vec::new());
            for cloud in 0..2 {
                let rows = reference::search(clouds[cloud], queries[cloud], rule, k);
                for query in 0..counts[0] {
                    let (mut indices, mut distances) = (vec![0; k], vec![0.0; k]);
                    expected.2.push(rows.pad_into(query, &mut indices, &mut distances) as i64);
                    expected.0.extend(indices);
                    expected.1.extend(distances);
                }
            }
            let found =
                (values(found.indices), values(found.squared_distances), values(found.counts));
            prop_assert_eq!(found, expected, "{:?}", rule);
        }
        Ok(())
    });
    outcome.unwrap();
}

fn non_finite_points_are_named_or_harmless(launcher: &dyn Launcher, device: Device) {
    let mut points = [[0.5; 3]; 40];
    (points[7][1], points[9][0]) = (-f32::NAN, f32::INFINITY);
    let tensor = Tensor::from_slice(points.as_flattened()).view([1, -1, 3]).to(device);
    let checked = Clouds::from(&tensor).checked("clouds").unwrap();
    let error = sample(launcher, &checked, 2, &[0]).unwrap_err().to_string();
    assert!(error.starts_with("cloud 0: point 7 is not finite"), "{error}");

    let trusted = Clouds::from(&tensor).known_finite().checked("clouds").unwrap();
    let mut picks = values::<i64>(sample(launcher, &trusted, 40, &[7]).unwrap());
    picks.sort();
    assert!(picks.into_iter().eq(0..40));
    for rule in [Rule::NEAREST, Rule::FirstInside(1.0)] {
        let indices =
            values::<i64>(search(launcher, &trusted, &trusted, rule, 70).unwrap().indices);
        assert!(indices.iter().all(|index| (0..40).contains(index)));
    }
}

#[test]
fn emulated_sampling_matches_the_reference() {
    // sm_80 brought warp-wide reductions, so the source differs on either side of it.
    sampling_matches(emulate(&PROGRAM, 750), Device::Cpu, 24, 30_000);
    sampling_matches(emulate(&PROGRAM, 900), Device::Cpu, 64, 60_000);
}

#[test]
fn emulated_search_matches_the_reference() {
    let emulator = emulate(&PROGRAM, 900);
    search_matches(emulator, Device::Cpu, 64, 3);
    non_finite_points_are_named_or_harmless(emulator, Device::Cpu);
}

#[test]
#[ignore = "needs NVRTC"]
fn nvrtc_compiles_every_kernel() {
    for architecture in [75, 80, 90] {
        let (code, name) = (PROGRAM.compile(architecture).unwrap(), b".text.nearest");
        assert!(code.windows(name.len()).any(|bytes| bytes == name));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_kernels_match_the_reference() {
    let device = Device::Cuda(0);
    let gpu = launcher_for(&Tensor::from(0f32).to(device)).unwrap().unwrap();
    sampling_matches(gpu, device, 96, usize::MAX);
    search_matches(gpu, device, 96, 130);
    non_finite_points_are_named_or_harmless(gpu, device);
}
