//! Finds clips whose depth unit is not that of the others.
//!
//! A wrong unit scales a clip's size and its distance from the sensor alike. A child, or somebody
//! who lies down, changes only the size.

use clips::Measures;
use datasets::Entry;
use std::fmt;

/// The least factor between two units. It leaves room for people's sizes around a factor of two.
const LEAST_FACTOR: f32 = 1.6;
/// A clip's distance may differ from what its size suggests by this factor, as people stand apart.
const DISTANCES: f32 = 1.4;
/// Sparse clouds vary in size by themselves, so a factor must also be this many deviations.
const DEVIATIONS: f32 = 4.0;

/// Clips whose size and distance differ from most clips' by about the same factor.
#[derive(Clone, Debug, PartialEq)]
pub struct MixedUnits {
    /// Each one's [name](datasets::Source::name), and that factor.
    pub clips: Vec<(String, f32)>,
}

impl MixedUnits {
    /// `None` if all clips seem to have one unit.
    pub fn among<'a>(clips: impl IntoIterator<Item = (&'a Entry, Measures)>) -> Option<Self> {
        let logs = |(entry, clip): (_, Measures)| (entry, clip.metres.ln(), clip.distance.ln());
        let mut clips: Vec<_> = clips.into_iter().map(logs).collect();
        // Clouds that have been centred have no distance to tell by.
        clips.retain(|&(_, size, distance)| size.is_finite() && distance > size - 2.0);

        // The usual size is that of the half of the clips which are most alike.
        let mut by_size: Vec<_> = clips.iter().map(|clip| [clip.1, clip.2]).collect();
        by_size.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let range = |half: &[[f32; 2]]| half[half.len() - 1][0] - half[0][0];
        let halves = by_size.windows(by_size.len().div_ceil(2).max(2));
        let usual = halves.min_by(|a, b| range(a).total_cmp(&range(b)))?;
        let mut distances: Vec<_> = usual.iter().map(|clip| clip[1]).collect();
        distances.sort_by(f32::total_cmp);
        let [usual_size, usual_distance] = [usual[usual.len() / 2][0], distances[usual.len() / 2]];
        // Half of a normal distribution spans 1.35 deviations.
        let least = LEAST_FACTOR.ln().max(DEVIATIONS * range(usual) / 1.35);

        let odd = |&(entry, size, distance): &(&Entry, f32, f32)| {
            let (larger, farther) = (size - usual_size, distance - usual_distance);
            let alike = (larger - farther).abs() < DISTANCES.ln() && farther.abs() > DISTANCES.ln();
            (larger.abs() > least && alike).then(|| (entry.source.name(), larger.exp()))
        };
        let clips: Vec<_> = clips.iter().filter_map(odd).collect();
        (!clips.is_empty()).then_some(Self { clips })
    }
}

impl fmt::Display for MixedUnits {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let count = self.clips.len();
        write!(
            formatter,
            "{count} of the clips seem to be in another unit than the rest, by both size and distance:"
        )?;
        let line = |(name, factor): &(String, f32)| {
            write!(formatter, "\n  {name}: {factor:.2} times the usual size")
        };
        self.clips.iter().try_for_each(line)
    }
}
