use crate::Point;

/// A frame's points, and the values of their [channels](crate::Channels).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cloud<'a> {
    /// In metres.
    pub points: &'a [Point],
    /// As many for each point, one point's after another's.
    pub values: &'a [f32],
}

impl<'a> Cloud<'a> {
    /// With no channels.
    pub fn of_points(points: &'a [Point]) -> Self {
        Self { points, values: &[] }
    }
}

/// A [`Cloud`] that owns its numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnedCloud {
    /// See [`Cloud::points`].
    pub points: Vec<Point>,
    /// See [`Cloud::values`].
    pub values: Vec<f32>,
}

impl OwnedCloud {
    /// Lends it out.
    pub fn view(&self) -> Cloud<'_> {
        Cloud { points: &self.points, values: &self.values }
    }

    pub(crate) fn picked(cloud: Cloud, picks: impl Iterator<Item = usize> + Clone) -> Self {
        let each = cloud.values.len().checked_div(cloud.points.len()).unwrap_or(0);
        let values = picks
            .clone()
            .take_while(|_| each > 0)
            .flat_map(|at| &cloud.values[at * each..][..each]);
        Self {
            values: values.copied().collect(),
            points: picks.map(|at| cloud.points[at]).collect(),
        }
    }

    /// The points that are marked as kept.
    pub(crate) fn kept(cloud: Cloud, marks: &[bool]) -> Self {
        Self::picked(cloud, (0..marks.len()).filter(|&at| marks[at]))
    }
}

impl From<Cloud<'_>> for OwnedCloud {
    fn from(cloud: Cloud) -> Self {
        Self { points: cloud.points.into(), values: cloud.values.into() }
    }
}
