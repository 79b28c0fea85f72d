//! Points that are stored as records of named fields, as PCD and PLY files store them.

use super::element::Element;
use crate::Problem;
use depth2cloud::Point;

/// Points that are decoded together, so that their records stay in cache for all three axes.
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
    /// The places of x, y and z among the fields.
    axes: [usize; 3],
    points: usize,
}

impl<'a> Records<'a> {
    pub fn new(fields: Vec<Field<'a>>, points: usize) -> Result<Self, Problem> {
        let place = |axis| fields.iter().position(|field| field.name == axis && field.count > 0);
        match ["x", "y", "z"].map(place) {
            [Some(x), Some(y), Some(z)] => Ok(Self { fields, axes: [x, y, z], points }),
            _ => Err(Problem::invalid("it has no fields x, y and z")),
        }
    }

    /// A record a line.
    pub fn of_text(&self, body: &[u8]) -> Result<Vec<Point>, Problem> {
        let columns: [usize; 3] =
            self.axes.map(|axis| self.fields[..axis].iter().map(|field| field.count).sum());
        let last = columns.into_iter().fold(0, usize::max);
        let lines = str::from_utf8(body).map_err(Problem::invalid)?.lines();
        let point = |(row, line): (usize, &str)| {
            let mut point = [None; 3];
            for (column, word) in (0..=last).zip(line.split_ascii_whitespace()) {
                if let Some(axis) = columns.iter().position(|&own| own == column) {
                    point[axis] = word.parse().ok();
                }
            }
            match point {
                [Some(x), Some(y), Some(z)] => Ok([x, y, z]),
                _ => Err(Problem::invalid(format!("point {} is not x, y and z", row + 1))),
            }
        };
        let lines = lines.filter(|line| !line.trim_ascii_start().is_empty()).take(self.points);
        let cloud: Vec<_> = lines.enumerate().map(point).collect::<Result<_, _>>()?;
        if cloud.len() == self.points { Ok(cloud) } else { Err(Problem::Truncated) }
    }

    /// Whole records, one after another.
    pub fn of_rows(&self, body: &[u8]) -> Result<Vec<Point>, Problem> {
        let record = self.bytes_before(self.fields.len());
        self.decode(body, |axis| (self.bytes_before(axis), record))
    }

    /// Each field's values together.
    pub fn of_columns(&self, body: &[u8]) -> Result<Vec<Point>, Problem> {
        self.decode(body, |axis| (self.bytes_before(axis) * self.points, self.fields[axis].bytes()))
    }

    fn bytes_before(&self, field: usize) -> usize {
        self.fields[..field].iter().map(Field::bytes).sum()
    }

    /// `place` gives the offset of a field's first value, and the step to its next.
    fn decode(
        &self,
        body: &[u8],
        place: impl Fn(usize) -> (usize, usize),
    ) -> Result<Vec<Point>, Problem> {
        if body.len() < self.bytes_before(self.fields.len()).saturating_mul(self.points) {
            return Err(Problem::Truncated);
        }
        let (mut cloud, mut values) = (vec![[0.0; 3]; self.points], Vec::new());
        let places = self.axes.map(|field| (self.fields[field].element, place(field)));
        for (block, points) in cloud.chunks_mut(BLOCK).enumerate() {
            for (axis, &(element, (first, step))) in places.iter().enumerate() {
                let bytes = &body[first + block * BLOCK * step..];
                element.decode(
                    &bytes[..bytes.len().min(points.len() * step)],
                    step,
                    &mut values,
                )?;
                points.iter_mut().zip(&values).for_each(|(point, &value)| point[axis] = value);
            }
        }
        Ok(cloud)
    }
}
