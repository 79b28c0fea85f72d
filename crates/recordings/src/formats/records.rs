//! Points that are stored as records of named fields: in PCD, PLY and ROS's PointCloud2.

use super::element::Element;
use super::{Capture, Visit};
use crate::columns::Places;
use crate::{Problem, Scene};
use clips::OwnedCloud;

/// Points that are decoded together, so that their records stay in cache for all their fields.
const BLOCK: usize = 1024;

pub struct Field<'a> {
    pub name: &'a str,
    pub element: Element,
    pub count: usize,
}

impl Field<'_> {
    fn bytes(&self) -> usize {
        self.element.bytes * self.count
    }
}

pub struct Records<'a> {
    fields: Vec<Field<'a>>,
    places: Places,
    points: usize,
}

impl<'a> Records<'a> {
    pub fn new(mut fields: Vec<Field<'a>>, points: usize, scene: &Scene) -> Result<Self, Problem> {
        fields.retain(|field| field.count > 0);
        let places =
            Places::by_name(&fields.iter().map(|field| field.name).collect::<Vec<_>>(), scene)?;
        Ok(Self { fields, places, points })
    }

    /// A record a line.
    pub fn of_text(&self, body: &[u8], visit: Visit) -> Result<(), Problem> {
        let column = |&field: &usize| self.fields[..field].iter().map(|field| field.count).sum();
        let columns: Vec<usize> = self.places.values.iter().map(column).collect();
        let last = columns.iter().fold(0, |last, &column| column.max(last));
        let lines = str::from_utf8(body).map_err(Problem::invalid)?.lines();
        let (mut cloud, mut words) = (OwnedCloud::default(), Vec::new());
        for line in lines.filter(|line| !line.trim_ascii_start().is_empty()).take(self.points) {
            words.clear();
            words.extend(line.split_ascii_whitespace().take(last + 1));
            let number = cloud.points.len() + 1;
            let value = |&column: &usize| {
                let value = words.get(column).and_then(|word| word.parse().ok());
                value.ok_or_else(|| Problem::invalid(format!("point {number} is not x, y and z")))
            };
            cloud.points.push([value(&columns[0])?, value(&columns[1])?, value(&columns[2])?]);
            columns[3..]
                .iter()
                .try_for_each(|column| value(column).map(|v| cloud.values.push(v)))?;
        }
        if cloud.points.len() < self.points {
            return Err(Problem::Truncated);
        }
        visit(Capture::of_cloud(cloud.view(), &self.places))
    }

    /// Whole records, one after another.
    pub fn of_rows(&self, body: &[u8], visit: Visit) -> Result<(), Problem> {
        let record = self.bytes_before(self.fields.len());
        self.decode(body, record, |field| (self.bytes_before(field), record), visit)
    }

    /// Each field's values together.
    pub fn of_columns(&self, body: &[u8], visit: Visit) -> Result<(), Problem> {
        let place = |field| (self.bytes_before(field) * self.points, self.fields[field].bytes());
        self.decode(body, self.bytes_before(self.fields.len()), place, visit)
    }

    fn bytes_before(&self, field: usize) -> usize {
        self.fields[..field].iter().map(Field::bytes).sum()
    }

    /// `place` gives the offset of a field's first value, and the step to its next.
    pub fn decode(
        &self,
        body: &[u8],
        record: usize,
        place: impl Fn(usize) -> (usize, usize),
        visit: Visit,
    ) -> Result<(), Problem> {
        if body.len() < record.saturating_mul(self.points) {
            return Err(Problem::Truncated);
        }
        let each = self.places.values.len() - 3;
        let (points, values) = (vec![[0.0; 3]; self.points], vec![0.0; each * self.points]);
        let (mut cloud, mut decoded) = (OwnedCloud { points, values }, Vec::new());
        for (block, points) in cloud.points.chunks_mut(BLOCK).enumerate() {
            for (at, &field) in self.places.values.iter().enumerate() {
                let (first, step) = place(field);
                let bytes = &body[first + block * BLOCK * step..];
                let bytes = &bytes[..bytes.len().min(points.len() * step)];
                self.fields[field].element.decode(bytes, step, &mut decoded)?;
                if at < 3 {
                    points.iter_mut().zip(&decoded).for_each(|(point, &value)| point[at] = value);
                } else {
                    let own =
                        cloud.values[block * BLOCK * each + at - 3..].iter_mut().step_by(each);
                    own.zip(&decoded).for_each(|(own, &value)| *own = value);
                }
            }
        }
        visit(Capture::of_cloud(cloud.view(), &self.places))
    }
}
