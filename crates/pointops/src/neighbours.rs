use crate::{Result, check};
use ndarray::Array2;

/// The points found for each query: real hits only, so rows may differ in length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Neighbours {
    pub(crate) indices: Vec<u32>,
    pub(crate) squared_distances: Vec<f32>,
    /// Where each query's hits end.
    pub(crate) ends: Vec<usize>,
}

impl Neighbours {
    /// The number of queries.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there were no queries.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The indices of the points found for one query.
    ///
    /// # Panics
    /// Like a slice, if `query` is not below [`len`](Self::len).
    pub fn row(&self, query: usize) -> &[u32] {
        &self.indices[self.span(query)]
    }

    /// The squared distances from one query to the points of its [`row`](Self::row).
    ///
    /// # Panics
    /// Like a slice, if `query` is not below [`len`](Self::len).
    pub fn squared_distances(&self, query: usize) -> &[f32] {
        &self.squared_distances[self.span(query)]
    }

    /// Every row, in the order of the queries.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.len()).map(|query| self.row(query))
    }

    /// The rows as `[queries, width]`, cut or padded so that they are safe to [`gather`](crate::gather).
    ///
    /// A short row repeats its first hit, and a row with no hit holds index 0.
    pub fn padded(&self, width: usize) -> Result<Array2<u32>> {
        check::output_size(self.len().max(1), width)?;
        let mut padded = vec![0; self.len() * width];
        let mut distances = vec![0.0; width];
        for (query, row) in padded.chunks_mut(width.max(1)).enumerate() {
            self.pad_into(query, row, &mut distances);
        }
        Ok(Array2::from_shape_vec((self.len(), width), padded).expect("it has that many values"))
    }

    /// Returns the number of real hits. A query beyond the last has none.
    pub(crate) fn pad_into<T: Copy + From<u32>>(
        &self,
        query: usize,
        indices: &mut [T],
        distances: &mut [f32],
    ) -> usize {
        let span = if query < self.len() { self.span(query) } else { 0..0 };
        let hits = span.len().min(indices.len());
        let (found, squared) = (&self.indices[span.clone()], &self.squared_distances[span]);
        indices.iter_mut().zip(found).for_each(|(slot, &index)| *slot = index.into());
        indices[hits..].fill(found.first().copied().unwrap_or(0).into());
        distances[..hits].copy_from_slice(&squared[..hits]);
        distances[hits..].fill(squared.first().copied().unwrap_or(f32::INFINITY));
        hits
    }

    fn span(&self, query: usize) -> std::ops::Range<usize> {
        query.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[query]
    }

    pub(crate) fn with_capacity(queries: usize, hits: usize) -> Self {
        Self {
            indices: Vec::with_capacity(hits),
            squared_distances: Vec::with_capacity(hits),
            ends: Vec::with_capacity(queries),
        }
    }

    pub(crate) fn concat(parts: Vec<Self>) -> Self {
        let hits = parts.iter().map(|part| part.indices.len()).sum();
        let mut whole = Self::with_capacity(parts.iter().map(Self::len).sum(), hits);
        for part in parts {
            whole.ends.extend(part.ends.iter().map(|end| end + whole.indices.len()));
            whole.indices.extend(part.indices);
            whole.squared_distances.extend(part.squared_distances);
        }
        whole
    }
}
