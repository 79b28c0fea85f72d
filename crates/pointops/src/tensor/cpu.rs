//! Tensors through the slice operations. One on a device with no kernels of ours is copied here.
#![allow(unsafe_code, reason = "borrows tensors' memory")]

use super::Neighbours;
use super::clouds::Checked;
use super::threads::parallel_map;
use crate::search::{Rule, once};
use crate::{Point, Result, ragged};
use std::slice;
use tch::kind::Element;
use tch::{Device, Tensor};

pub fn sample(clouds: &Checked, count: usize, starts: &[usize]) -> Result<Tensor> {
    let host = clouds.points.f_to_device(Device::Cpu)?;
    let tasks = slices(&host, clouds).into_iter().zip(starts).collect();
    let sample = |(points, &start)| crate::farthest_point_sample_from(points, count, start);
    let picks = ragged::first_error(parallel_map(tasks, sample))?;
    let picks: Vec<_> = picks.into_iter().flatten().map(i64::from).collect();
    let picks = Tensor::f_from_slice(&picks)?.f_view([starts.len() as i64, count as i64])?;
    Ok(picks.f_to_device(clouds.points.device())?)
}

pub fn search(clouds: &Checked, queries: &Checked, rule: Rule, k: usize) -> Result<Neighbours> {
    let [cloud_host, query_host] = [clouds, queries].map(|c| c.points.f_to_device(Device::Cpu));
    let (cloud_host, query_host) = (cloud_host?, query_host?);
    let (points, asked) = (slices(&cloud_host, clouds), slices(&query_host, queries));

    let (shape, row) = ([asked.len(), queries.capacity, k], queries.capacity * k);
    let mut indices = Output::<i64>::new(&shape)?;
    let mut distances = Output::<f32>::new(&shape)?;
    let mut counts = Output::<i64>::new(&shape[..2])?;
    let hits = indices.parts(row).into_iter().zip(distances.parts(row));
    let tasks = points.iter().zip(&asked).zip(hits).zip(counts.parts(queries.capacity)).collect();
    // Each cloud is padded while its hits are still in cache.
    let results = parallel_map(tasks, |(((points, asked), (indices, distances)), counts)| {
        let found = once(points, asked, rule, k)?;
        for (query, count) in counts.iter_mut().enumerate() {
            let row = query * k..(query + 1) * k;
            *count = found.pad_into(query, &mut indices[row.clone()], &mut distances[row]) as i64;
        }
        Ok(())
    });
    ragged::first_error(results)?;

    let device = clouds.points.device();
    Ok(Neighbours {
        indices: indices.tensor.f_to_device(device)?,
        squared_distances: distances.tensor.f_to_device(device)?,
        counts: counts.tensor.f_to_device(device)?,
    })
}

/// `host` is the points of `clouds`, on the CPU.
pub fn slices<'a>(host: &'a Tensor, clouds: &Checked) -> Vec<&'a [Point]> {
    let all: &[Point] = match host.numel() / 3 {
        0 => &[],
        // SAFETY: `Checked` holds contiguous f32 triples, and `host` outlives the slice.
        points => unsafe { slice::from_raw_parts(host.data_ptr().cast(), points) },
    };
    let lengths = clouds.lengths.iter().enumerate();
    lengths.map(|(cloud, &length)| &all[cloud * clouds.capacity..][..length]).collect()
}

/// A new CPU tensor that is written in place.
struct Output<T> {
    tensor: Tensor,
    clouds: usize,
    element: std::marker::PhantomData<T>,
}

impl<T: Element> Output<T> {
    fn new(shape: &[usize]) -> Result<Self> {
        let size: Vec<_> = shape.iter().map(|&size| size as i64).collect();
        let tensor = Tensor::f_empty(size, (T::KIND, Device::Cpu))?;
        Ok(Self { tensor, clouds: shape[0], element: std::marker::PhantomData })
    }

    /// Each cloud's `length` values.
    fn parts(&mut self, length: usize) -> Vec<&mut [T]> {
        if self.tensor.numel() == 0 {
            return (0..self.clouds).map(|_| Default::default()).collect();
        }
        // SAFETY: the tensor is contiguous, of this element, and not yet shared. Its numbers are
        // written before they are read.
        let all = unsafe {
            slice::from_raw_parts_mut(self.tensor.data_ptr().cast(), self.tensor.numel())
        };
        all.chunks_exact_mut(length).collect()
    }
}
