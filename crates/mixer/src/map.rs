use crate::{Error, MapKind, MixerConfig, Result, block};
use graph::{Graph, Value};

impl MixerConfig {
    /// Adds a map to a graph, with its parameters under `name`.
    ///
    /// # Shapes
    /// `sequence` is `[frames, channels]`; the result is `[channels]`.
    pub fn build(
        &self,
        graph: &mut Graph,
        name: &str,
        kind: MapKind,
        sequence: Value,
    ) -> Result<Value> {
        let shape = graph.shape(sequence);
        let [frames, _] = *shape else { return Err(Error::Shape(shape.into())) };
        self.validate(kind, frames)?;
        let mix = |graph: &mut Graph, sequence| {
            (0..self.blocks).try_fold(sequence, |sequence, number| {
                block::build(graph, &format!("{name}.blocks.{number}"), self, number, sequence)
            })
        };
        Ok(match kind {
            MapKind::Appearance => {
                let mixed = mix(graph, sequence)?;
                graph.max(mixed, 0)?
            }
            MapKind::Motion => {
                let later = graph.slice(sequence, 0, 1..frames as i32)?;
                let earlier = graph.slice(sequence, 0, 0..frames as i32 - 1)?;
                let changes = graph.subtract(later, earlier)?;
                let energy = graph.abs(changes)?;
                let mixed = mix(graph, energy)?;
                graph.sum(mixed, 0)?
            }
        })
    }

    /// A map alone, for a sequence of `[frames, channels]`.
    pub fn graph(&self, kind: MapKind, frames: usize, channels: usize) -> Result<Graph> {
        let mut graph = Graph::new(&[frames, channels])?;
        let sequence = graph.input();
        let map = self.build(&mut graph, "map", kind, sequence)?;
        graph.set_output("map", map)?;
        Ok(graph)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::InterFrame;
    use graph::{Backend, Device};

    #[test]
    fn without_a_mixer_the_maps_are_equations_1_and_6() {
        let config = MixerConfig {
            blocks: 0,
            inter_frame: InterFrame::Mlp,
            inter_frame_width: 1,
            intra_frame_width: 1,
        };
        let map = |kind| {
            let graph = config.graph(kind, 3, 2).unwrap();
            let map = Device::Cpu.load(&graph, &graph.first_weights(0)).unwrap();
            map.run(&[1.0, -5.0, 4.0, -2.0, 2.0, -3.0]).unwrap()
        };
        assert_eq!(map(MapKind::Appearance), [4.0, -2.0]);
        assert_eq!(map(MapKind::Motion), [5.0, 4.0]);
        assert!(matches!(config.validate(MapKind::Motion, 1), Err(Error::TooFewFrames)));
    }
}
