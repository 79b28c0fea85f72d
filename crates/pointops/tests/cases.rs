//! Awkward inputs with their right answers, through every interface and on every device at hand.

use approx::assert_abs_diff_eq;
use pointops::ndarray::{Array3, ArrayView3, array, s};
use pointops::{Error, Index, Neighbours, Point, Result, batch, ragged};

fn line(xs: &[f32]) -> Vec<Point> {
    xs.iter().map(|&x| [x, 0.0, 0.0]).collect()
}

fn counting(points: usize) -> Vec<Point> {
    (0..points).map(|x| [x as f32, 0.0, 0.0]).collect()
}

/// The points, second in a batch behind as many at the origin, in a strided array.
fn stacked(points: &[Point]) -> Array3<f32> {
    let value = |(axis, point, cloud): (usize, usize, usize)| [0.0, points[point][axis]][cloud];
    Array3::from_shape_fn((3, points.len(), 2), value).reversed_axes()
}

#[cfg(feature = "tch")]
fn tensors(batch: ArrayView3<f32>) -> Vec<tch::Tensor> {
    let shape: Vec<_> = batch.shape().iter().map(|&size| size as i64).collect();
    let tensor =
        tch::Tensor::from_slice(&batch.iter().copied().collect::<Vec<_>>()).view(&shape[..]);
    let strided = tensor.transpose(0, 2).contiguous().transpose(0, 2);
    vec![tensor.to(tch::Device::cuda_if_available()), strided]
}

#[cfg(feature = "tch")]
fn indices(tensor: tch::Tensor) -> Vec<u32> {
    Vec::<i64>::try_from(tensor).unwrap().into_iter().map(|index| index as u32).collect()
}

fn sampled(points: &[Point], count: usize) -> Vec<Result<Vec<u32>>> {
    let stack = stacked(points);
    #[allow(unused_mut)]
    let mut results = vec![
        pointops::farthest_point_sample(points, count),
        ragged::farthest_point_sample(&[&counting(9)[..], points], count).map(|all| all[1].clone()),
        batch::farthest_point_sample(stack.view(), count).map(|all| all.row(1).to_vec()),
    ];
    #[cfg(feature = "tch")]
    results.extend(tensors(stack.view()).iter().map(|clouds| {
        pointops::tensor::farthest_point_sample(clouds, count).map(|all| indices(all.get(1)))
    }));
    results
}

#[derive(Clone, Copy)]
enum Search {
    Knn,
    Within(f32),
    Ball(f32),
}
use Search::*;

fn found(points: &[Point], query: Point, search: Search, k: usize) -> Vec<Result<Vec<u32>>> {
    macro_rules! through {
        ($($module:ident)::+, $($before:expr),*) => {
            match search {
                Knn => $($module)::+::knn($($before),*, k),
                Within(radius) => $($module)::+::knn_within($($before),*, radius, k),
                Ball(radius) => $($module)::+::ball_query($($before),*, radius, k),
            }
        };
    }
    let (stack, queries) = (stacked(points), stacked(&[query]));
    let row = |found: Neighbours| found.row(0).to_vec();
    let last_row = |all: Vec<Neighbours>| all[all.len() - 1].row(0).to_vec();
    #[allow(unused_mut)]
    let mut results = vec![
        through!(pointops, points, &[query]).map(row),
        Index::new(points).and_then(|index| through!(Index, &index, &[query])).map(row),
        through!(ragged, &[points], &[[query]]).map(last_row),
        through!(batch, stack.view(), queries.view()).map(last_row),
    ];
    #[cfg(feature = "tch")]
    for (clouds, queries) in tensors(stack.view()).iter().zip(&tensors(queries.view())) {
        results.push(through!(pointops::tensor, clouds, queries).map(|near| {
            indices(near.indices.get(1).get(0).narrow(0, 0, near.counts.int64_value(&[1, 0])))
        }));
    }
    results
}

#[track_caller]
fn all_give(results: Vec<Result<Vec<u32>>>, expected: &[u32]) {
    for result in results {
        assert_eq!(result.unwrap(), expected);
    }
}

#[track_caller]
fn all_refuse(results: Vec<Result<Vec<u32>>>, expected: &str) {
    for message in results.into_iter().map(|result| result.unwrap_err().to_string()) {
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn sampling_counts_the_origin_and_never_repeats() {
    all_give(sampled(&line(&[1.0, 0.0, 0.9]), 2), &[0, 1]);
    all_give(sampled(&line(&[0.0, 0.0, 1.0, 1.0]), 4), &[0, 2, 1, 3]);
    all_give(sampled(&line(&[0.0, 1.0, 2.0, 10.0]), 3), &[0, 3, 2]);
}

#[test]
fn sampling_too_many_or_none() {
    all_refuse(sampled(&line(&[0.0, 1.0, 3.0]), 5), "5 points from a cloud of 3");
    all_give(sampled(&line(&[0.0, 1.0, 3.0]), 0), &[]);
    all_give(sampled(&[], 0), &[]);
}

#[test]
fn sampling_four_million_points() {
    all_give(sampled(&counting(4_000_000), 2), &[0, 3_999_999]);
}

#[test]
fn sampling_from_a_chosen_start() {
    let clouds = stacked(&counting(4));
    let picks = batch::farthest_point_sample_from(clouds.view(), 2, &[3, 1]).unwrap();
    assert_eq!(picks, array![[3, 0], [1, 3]]);
    let outside = pointops::farthest_point_sample_from(&counting(4), 2, 4);
    assert!(matches!(outside, Err(Error::OutOfRange { index: 4, points: 4 })));
}

#[test]
fn an_empty_ball_has_no_hits_and_pads_safely() {
    let (points, query) = (line(&[0.0, 1.0]), [5.0, 0.0, 0.0]);
    all_give(found(&points, query, Ball(0.5), 2), &[]);
    let near = pointops::ball_query(&points, &[query, points[1]], 0.5, 2).unwrap();
    assert_eq!(near.padded(3).unwrap(), array![[0, 0, 0], [1, 1, 1]]);
}

#[test]
fn a_ball_goes_by_index_and_knn_by_distance() {
    let points = line(&[0.9, 0.8, 0.1, 0.2]);
    all_give(found(&points, [0.0; 3], Ball(1.0), 2), &[0, 1]);
    all_give(found(&points, [0.0; 3], Within(1.0), 2), &[2, 3]);
}

#[test]
fn only_knn_within_includes_the_radius_itself() {
    let points = line(&[1.5, 2.0, 3.0]);
    all_give(found(&points, [0.0; 3], Ball(2.0), 3), &[0]);
    all_give(found(&points, [0.0; 3], Within(2.0), 3), &[0, 1]);
}

#[test]
fn far_from_the_origin_nothing_is_lost() {
    for search in [Ball(0.5), Within(0.5)] {
        all_give(found(&line(&[4500.0, 4501.0]), [4500.0, 0.0, 0.0], search, 2), &[0]);
    }
}

#[test]
fn k_has_no_cap_and_may_pass_the_cloud() {
    all_give(found(&counting(2), [0.0; 3], Knn, 4), &[0, 1]);
    all_give(found(&counting(200), [0.0; 3], Knn, 101), &(0..=100).collect::<Vec<_>>());
    all_give(found(&counting(2), [0.0; 3], Knn, 0), &[]);
    assert_eq!(
        pointops::ball_query(&counting(9), &[[0.0; 3]], 2.5, usize::MAX).unwrap().row(0),
        [0, 1, 2]
    );
}

#[test]
fn copies_of_one_point_go_by_index() {
    all_give(found(&[[1.0; 3]; 1000], [1.0; 3], Knn, 2), &[0, 1]);
}

#[test]
fn what_is_not_finite_is_named() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        all_refuse(sampled(&line(&[0.0, 1.0, bad]), 1), "point 2 is not finite");
        all_refuse(found(&line(&[0.0, bad]), [0.0; 3], Knn, 1), "point 1 is not finite");
        all_refuse(found(&counting(2), [0.0, 0.0, bad], Ball(1.0), 1), "query 0 is not finite");
        all_refuse(found(&counting(2), [0.0; 3], Within(bad), 1), "radius");
        all_refuse(found(&counting(2), [0.0; 3], Ball(bad), 1), "radius");
    }
    all_refuse(found(&counting(2), [0.0; 3], Ball(-1.0), 1), "radius");
}

#[test]
fn an_empty_cloud_cannot_be_searched() {
    all_refuse(found(&[], [0.0; 3], Knn, 1), "empty cloud");
    assert!(pointops::knn(&[], &[], 1).unwrap().is_empty());
}

#[test]
fn an_output_beyond_two_billion_values_is_refused() {
    let points = counting(50_000);
    assert!(matches!(pointops::knn(&points, &points, 50_000), Err(Error::TooLarge { .. })));
}

#[test]
fn batches_of_the_wrong_shape_are_refused() {
    let clouds = stacked(&counting(4));
    let flat: ArrayView3<f32> = clouds.slice(s![.., .., ..2]);
    assert!(matches!(batch::farthest_point_sample(flat, 1), Err(Error::Shape { .. })));
    let fewer = batch::knn(clouds.view(), clouds.slice(s![..1, .., ..]), 1);
    assert!(matches!(fewer, Err(Error::BatchSize { clouds: 2, others: 1, .. })));
}

#[test]
fn interpolation_weighs_three_points_by_inverse_distance() {
    let (points, features) = (line(&[1.0, -2.0, 4.0, 9.0]), array![[7.0], [14.0], [28.0], [63.0]]);
    let blended = pointops::interpolate(&points, features.view(), &line(&[0.0, 4.0])).unwrap();
    assert_abs_diff_eq!(blended.as_slice().unwrap(), &[12.0, 28.0][..], epsilon = 1e-4);
    let outside = pointops::gather(features.view(), array![4].view());
    assert!(matches!(outside, Err(Error::OutOfRange { index: 4, points: 4 })));
}

#[cfg(feature = "tch")]
mod on_tensors {
    use super::*;
    use pointops::tensor::{self, Clouds};
    use tch::{Device, Kind, Tensor};

    fn cloud(xs: &[f32]) -> Tensor {
        Tensor::from_slice(line(xs).as_flattened()).view([1, -1, 3]).to(Device::cuda_if_available())
    }

    fn assert_values(tensor: &Tensor, expected: &[f32]) {
        assert_abs_diff_eq!(
            Vec::<f32>::try_from(tensor.detach().reshape(-1)).unwrap()[..],
            expected,
            epsilon = 1e-4
        );
    }

    #[test]
    fn other_kinds_shapes_and_sizes_are_typed_refusals() {
        let points = cloud(&[0.0, 1.0]);
        for kind in [Kind::Double, Kind::Half, Kind::Int64] {
            let other = points.to_kind(kind);
            assert!(matches!(tensor::farthest_point_sample(&other, 1), Err(Error::Kind { .. })));
            assert!(matches!(tensor::knn(&points, &other, 1), Err(Error::Kind { .. })));
        }
        assert!(matches!(tensor::knn(&points.get(0), &points, 1), Err(Error::Shape { .. })));
        assert!(matches!(tensor::knn(&points, &points, 1 << 31), Err(Error::TooLarge { .. })));
        assert!(tensor::farthest_point_sample(Clouds::ragged(&points, &[3]), 1).is_err());
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn gpu_and_cpu_tensors_do_not_mix() {
        let points = cloud(&[0.0, 1.0]);
        assert!(matches!(
            tensor::knn(&points, &points.to(Device::Cpu), 1),
            Err(Error::Devices(..))
        ));
    }

    #[test]
    fn a_ragged_batch_ignores_its_padding() {
        let clouds = Tensor::cat(&[cloud(&[0.0, 1.0, 5.0]), cloud(&[0.0, 1.0, f32::NAN])], 0);
        let clouds = Clouds::ragged(&clouds, &[3, 2]);
        assert_eq!(
            indices(tensor::farthest_point_sample(clouds, 2).unwrap().view(-1)),
            [0, 2, 0, 1]
        );
        let near = tensor::knn(clouds, clouds, 3).unwrap();
        assert_eq!(indices(near.counts.view(-1)), [3, 3, 3, 2, 2, 0]);
        assert_eq!(indices(near.indices.get(1).view(-1)), [0, 1, 0, 1, 0, 1, 0, 0, 0]);
    }

    #[test]
    fn gradients_flow_through_gathering_and_interpolation() {
        let (points, queries) = (cloud(&[1.0, -2.0, 4.0, 9.0]), cloud(&[0.0]));
        let features = || (&points.narrow(2, 0, 1).abs() * 7.0).detach().set_requires_grad(true);
        let (blended_from, gathered_from) = (features(), features());

        let blended = tensor::interpolate(&points, &blended_from, &queries).unwrap();
        assert_values(&blended, &[12.0]);
        blended.sum(Kind::Float).backward();
        assert_values(&blended_from.grad(), &[4.0 / 7.0, 2.0 / 7.0, 1.0 / 7.0, 0.0]);

        let near = tensor::knn_within(&points, &queries, 2.0, 4).unwrap();
        let groups = tensor::gather(&gathered_from, &near.indices).unwrap();
        assert_values(&groups, &[7.0, 14.0, 7.0, 7.0]);
        groups.sum(Kind::Float).backward();
        assert_values(&gathered_from.grad(), &[3.0, 1.0, 0.0, 0.0]);

        // With two points, the padding must not count as a third.
        let two = tensor::interpolate(Clouds::ragged(&points, &[2]), &features(), &queries);
        assert_values(&two.unwrap(), &[28.0 / 3.0]);
    }
}
