use crate::{EncoderConfig, Error, Result};
use graph::{Graph, Value};

impl EncoderConfig {
    /// Adds an encoder to a graph, with its parameters under `name`.
    ///
    /// # Shapes
    /// `clouds` is `[.., points, channels]`, with x, y and z first; the result is `[.., last width]`.
    pub fn build(&self, graph: &mut Graph, name: &str, clouds: Value) -> Result<Value> {
        let shape = graph.shape(clouds);
        let [.., count, channels @ (3..)] = *shape else { return Err(Error::Shape(shape.into())) };
        self.validate(count)?;
        let (of_points, of_channels) = (shape.len() - 2, shape.len() - 1);
        let (mut points, mut features) = (clouds, None);
        if channels > 3 {
            points = graph.slice(clouds, of_channels, 0..3)?;
            features = Some(graph.slice(clouds, of_channels, 3..channels as i32)?);
        }

        for (number, level) in self.levels.iter().enumerate() {
            let centres = if number == 0 {
                let picks = graph.sample(points, level.centroids)?;
                graph.gather(points, picks)?
            } else {
                // Sampling points that are already in farthest-first order picks their start.
                graph.slice(points, of_points, 0..level.centroids as i32)?
            };
            let groups =
                graph.group(points, centres, self.grouping, level.radius, level.neighbours)?;
            let name = format!("{name}.levels.{number}");
            features = Some(graph.pool_groups(&name, groups, features, &level.widths)?);
            points = centres;
        }
        Ok(graph.pool_all(&format!("{name}.pointnet"), points, features, &self.widths)?)
    }

    /// An encoder alone, for a cloud of `[points, channels]`.
    pub fn graph(&self, points: usize, channels: usize) -> Result<Graph> {
        let mut graph = Graph::new(&[points, channels])?;
        let cloud = graph.input();
        let features = self.build(&mut graph, "encoder", cloud)?;
        graph.set_output("features", features)?;
        Ok(graph)
    }
}
