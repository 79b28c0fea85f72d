//! The synthetic data set that the `everyday` model learns from.

use crate::{Dataset, Entry, Part};
use bodies::{Activity, Everyday, FILM_FPS, Motion};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use recordings::{Frame, MadeFrames, Problem, Scene, Source, Visit};
use std::sync::Arc;

/// A tenth as many clips are for testing.
const TESTED: usize = 10;

/// `each` training clips of every [`Activity`], and more of the two that matter most. The test
/// clips draw on [other takes](crate::held_out). Clips are rendered when they are read.
pub fn everyday(motions: &[Motion], each: usize, seed: u64) -> Dataset {
    let (scene, mut entries) = (Arc::new(Scene::at_rate(FILM_FPS)), Vec::new());
    for (part, each) in [(Part::Train, each), (Part::Test, each.div_ceil(TESTED))] {
        let source = Arc::new(Everyday::of(crate::held_out(motions, part == Part::Test)));
        for (activity, label) in Activity::ALL {
            for _ in 0..if matches!(activity, Activity::Background | Activity::Fall) {
                2 * each
            } else {
                each
            } {
                let mut rng = ChaCha8Rng::seed_from_u64(seed);
                rng.set_stream(entries.len() as u64);
                let name = format!("{label}/{}", entries.len());
                let source = Source::made(name, Drawn(source.clone(), activity, rng), &scene);
                entries.push(Entry {
                    source,
                    label: label.into(),
                    subject: None,
                    part: Some(part),
                });
            }
        }
    }
    Dataset::new("everyday", entries)
}

#[derive(Debug)]
struct Drawn(Arc<Everyday>, Activity, ChaCha8Rng);

impl MadeFrames for Drawn {
    fn for_each(&self, visit: Visit) -> Result<(), Problem> {
        let rng = &mut self.2.clone();
        self.0
            .draw(self.1, rng)
            .film(rng)
            .iter()
            .try_for_each(|points| visit(Frame::Points(points).into()))
    }
}
