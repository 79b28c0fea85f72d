use ndarray::{Array2, ArrayView1, Axis};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// With its squared length, so that a distance is one dot product.
type Row<'a> = (ArrayView1<'a, f32>, f32);

/// A place in the plane for each row, with alike rows near each other.
pub fn tsne(rows: &Array2<f32>) -> Vec<[f32; 2]> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut places: Vec<f32> =
        (0..2 * rows.nrows()).map(|_| rng.random_range(-1e-4..1e-4)).collect();
    // Each row needs three times as many neighbours as the perplexity.
    let perplexity = (rows.nrows().saturating_sub(1) / 3).min(20);
    if perplexity > 0 {
        // As the classifier's norm does, or the map with the larger numbers would hide the other.
        let mean = rows.sum_axis(Axis(0)) / rows.nrows() as f32;
        let rows = (rows - &mean) / &(rows.std_axis(Axis(0), 0.0) + 1e-3);
        let rows: Vec<Row> = rows.outer_iter().map(|row| (row, row.dot(&row))).collect();
        let distance = |&(a, aa): &Row, &(b, bb): &Row| (aa + bb - 2.0 * a.dot(&b)).max(0.0).sqrt();
        places = bhtsne::tSNE::<f32, _>::new(&rows)
            .initial_embedding(places)
            .perplexity(perplexity as f32)
            .epochs(500)
            .barnes_hut(0.5, distance)
            .embedding();
    }
    places.as_chunks().0.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_stay_apart_and_any_rows_get_finite_places() {
        let places = tsne(&Array2::from_shape_fn((60, 5), |(r, c)| {
            (r % 2 * 50) as f32 + ((r * c) as f32).sin()
        }));
        let gap =
            |a: usize, b: usize| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
        assert!((2..60).all(|row| gap(row, row % 2) < gap(row, 1 - row % 2)));
        for rows in [0, 1, 3, 4, 30] {
            let places = tsne(&Array2::ones((rows, 3)));
            assert!(
                places.len() == rows && places.as_flattened().iter().all(|value| value.is_finite())
            );
        }
    }
}
