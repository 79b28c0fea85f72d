//! Sampling and grouping in standard operators, index for index as `pointops` does them.
//!
//! Clouds are `[clouds, points, 3]` here.

use super::proto::{Attribute, BOOL, FLOAT, INT64, ValueInfo};
use super::writer::Writer;
use crate::Grouping;

impl Writer {
    /// The rows of `[clouds, points, channels]` for `count` indices a cloud.
    pub fn gather(&mut self, rows: &str, indices: &str, [clouds, count]: [usize; 2]) -> String {
        let indices = self.reshape(indices, &[clouds, count, 1]);
        self.node_with("GatherND", &[rows, &indices], vec![Attribute::of_int("batch_dims", 1)])
    }

    /// As `[clouds, queries, points]`, added up in the contract's order.
    fn squared_distances(&mut self, points: &str, queries: &str) -> String {
        let by_axis =
            self.node_with("Transpose", &[points], vec![Attribute::of_ints("perm", &[0, 2, 1])]);
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let of_points = self.slice(&by_axis, 1, [axis, axis + 1, 1]);
            let of_queries = self.slice(queries, 2, [axis, axis + 1, 1]);
            let difference = self.node("Sub", &[&of_points, &of_queries]);
            self.node("Mul", &[&difference, &difference])
        });
        let in_plane = self.node("Add", &[&x, &y]);
        self.node("Add", &[&in_plane, &z])
    }

    /// As `[clouds, count]`. Each turn of the loop gives one pick, and finds the next.
    pub fn sample(&mut self, cloud: &str, [clouds, points]: [usize; 2], count: usize) -> String {
        let mut body = Writer::new(&self.fresh_name());
        let [turn, going, gaps, pick] = [(); 4].map(|()| body.fresh_name());
        let place = body.gather(cloud, &pick, [clouds, 1]);
        let distances = body.squared_distances(cloud, &place);
        let narrowed = body.node("Min", &[&gaps, &distances]);
        let (indices, taken) = (body.ints(&[points], 0..points as i64), body.floats(&[], [-1.0]));
        let is_pick = body.node("Equal", &[&indices, &pick]);
        let next_gaps = body.node("Where", &[&is_pick, &taken, &narrowed]);
        let next_pick = body.along("ArgMax", &[&next_gaps], 2);
        let [goes_on, picked] = [&going, &pick].map(|value| body.node("Identity", &[value]));

        let of_gaps = |name| ValueInfo::new(name, FLOAT, &[clouds, 1, points]);
        let of_pick = |name| ValueInfo::new(name, INT64, &[clouds, 1, 1]);
        let flag = |name| ValueInfo::new(name, BOOL, &[]);
        body.graph.input =
            vec![ValueInfo::new(&turn, INT64, &[]), flag(&going), of_gaps(&gaps), of_pick(&pick)];
        body.graph.output =
            vec![flag(&goes_on), of_gaps(&next_gaps), of_pick(&next_pick), of_pick(&picked)];

        let (turns, always) = (self.ints(&[], [count as i64]), self.constant(BOOL, &[], vec![1]));
        let (widest, shape) = (self.floats(&[], [f32::MAX]), self.list(&[clouds, 1, points]));
        let first_gaps = self.node("Expand", &[&widest, &shape]);
        let first_pick = self.ints(&[clouds, 1, 1], vec![0; clouds]);
        let [last_gaps, last_pick, picks] = [(); 3].map(|()| self.fresh_name());
        self.node_into(
            "Loop",
            &[&turns, &always, &first_gaps, &first_pick],
            vec![Attribute::of_graph("body", body.graph)],
            &[&last_gaps, &last_pick, &picks],
        );
        let picks = self.reshape(&picks, &[count, clouds]);
        self.node("Transpose", &[&picks])
    }

    /// As `[clouds, centres, neighbours]`.
    pub fn group(
        &mut self,
        [cloud, centres]: [&str; 2],
        points: usize,
        grouping: Grouping,
        radius: f32,
        neighbours: usize,
    ) -> String {
        let distances = self.squared_distances(cloud, centres);
        // `TopK` gives equal keys in the order of their indices.
        let (keys, highest) = match grouping {
            Grouping::KnnWithin => (distances, radius * radius),
            Grouping::BallQuery => {
                let inside = self.with_number("Less", &distances, radius * radius);
                let order = self.floats(&[points], (0..points).map(|index| index as f32));
                let never = self.floats(&[], [f32::MAX]);
                (self.node("Where", &[&inside, &order, &never]), points as f32)
            }
        };
        let (count, [keys_found, found]) =
            (neighbours.min(points), [(); 2].map(|()| self.fresh_name()));
        let (k, lowest) = (self.list(&[count]), vec![Attribute::of_int("largest", 0)]);
        self.node_into("TopK", &[&keys, &k], lowest, &[&keys_found, &found]);
        let (is_hit, zero) =
            (self.with_number("LessOrEqual", &keys_found, highest), self.ints(&[], [0]));
        let hits = self.node("Where", &[&is_hit, &found, &zero]);
        let first = self.slice(&hits, 2, [0, 1, 1]);
        let members = self.node("Where", &[&is_hit, &found, &first]);
        if count == neighbours {
            return members;
        }
        let places: Vec<_> = (0..neighbours).map(|at| if at < count { at } else { 0 }).collect();
        let places = self.list(&places);
        self.along("Gather", &[&members, &places], 2)
    }
}
