//! Chooses a kernel and its grid, and lets torch allocate what it writes.

use crate::search::Rule;
use crate::tensor::Neighbours;
use crate::tensor::clouds::Checked;
use crate::tensor::cpu::slices;
use crate::{Result, check};
use std::ffi::c_void;
use std::ptr;
use tch::{Device, Kind, Tensor};
use torch_kernels::{Launcher, Program};

const WARP: usize = 32;
const MAX_BLOCK: usize = 1024;
const QUERIES_A_BLOCK: usize = 4;

pub static PROGRAM: Program = Program::new(&[include_str!("kernels.cu")], &["--fmad=false"]);

/// The kernels of the GPU that a tensor is on, if it is on one that they run on.
pub fn launcher_for(tensor: &Tensor) -> Result<Option<&'static dyn Launcher>> {
    match tensor.device() {
        Device::Cuda(gpu) if torch_kernels::SUPPORTED => Ok(Some(PROGRAM.on(gpu)?)),
        _ => Ok(None),
    }
}

#[repr(C)]
struct Clouds {
    points: *mut c_void,
    lengths: *mut c_void,
    capacity: usize,
}

#[repr(C)]
struct Sampling {
    clouds: Clouds,
    starts: *mut c_void,
    count: usize,
    picks: *mut c_void,
    gaps: *mut c_void,
}

#[repr(C)]
struct Search {
    clouds: Clouds,
    queries: Clouds,
    rows: usize,
    k: usize,
    indices: *mut c_void,
    distances: *mut c_void,
    counts: *mut c_void,
    reach: f32,
}

pub fn sample(
    launcher: &dyn Launcher,
    clouds: &Checked,
    count: usize,
    starts: &[usize],
) -> Result<Tensor> {
    let (device, batch, capacity) = (clouds.points.device(), starts.len(), clouds.capacity);
    let (lengths, starts) = (lengths_of(clouds, "point")?, upload(starts, 0, device)?);
    let picks = empty(&[batch, count], Kind::Int64, device)?;
    if batch * count == 0 {
        return Ok(picks);
    }
    let (kernel, threads, gaps) = match capacity {
        ..=MAX_BLOCK => (c"sample_4_a_thread", capacity.div_ceil(4), 0),
        _ if capacity <= 8 * MAX_BLOCK => (c"sample_8_a_thread", capacity.div_ceil(8), 0),
        _ => (c"sample_from_memory", MAX_BLOCK, capacity),
    };
    let gaps = empty(&[batch, gaps], Kind::Int, device)?;
    let job = Sampling {
        clouds: Clouds::new(clouds, &lengths),
        starts: address(&starts),
        count,
        picks: picks.data_ptr(),
        gaps: gaps.data_ptr(),
    };
    // SAFETY: the caller checked counts and starts against the lengths. Torch reuses freed memory
    // only for later work on the same stream.
    unsafe { launcher.launch(kernel, batch, threads.next_multiple_of(WARP), &job)? };
    Ok(picks)
}

pub fn search(
    launcher: &dyn Launcher,
    clouds: &Checked,
    queries: &Checked,
    rule: Rule,
    k: usize,
) -> Result<Neighbours> {
    let (lengths, query_lengths) = (lengths_of(clouds, "point")?, lengths_of(queries, "query")?);
    let (device, shape) = (clouds.points.device(), [queries.lengths.len(), queries.capacity, k]);
    let found = Neighbours {
        indices: empty(&shape, Kind::Int64, device)?,
        squared_distances: empty(&shape, Kind::Float, device)?,
        counts: empty(&shape[..2], Kind::Int64, device)?,
    };
    let (kernel, reach) = match rule {
        Rule::Nearest(reach) => (c"nearest", reach),
        Rule::FirstInside(reach) => (c"first_inside", reach),
    };
    let job = Search {
        clouds: Clouds::new(clouds, &lengths),
        queries: Clouds::new(queries, &query_lengths),
        rows: shape[0] * shape[1],
        k,
        indices: found.indices.data_ptr(),
        distances: found.squared_distances.data_ptr(),
        counts: found.counts.data_ptr(),
        reach,
    };
    if job.rows > 0 {
        let blocks = job.rows.div_ceil(QUERIES_A_BLOCK);
        // SAFETY: as in `sample`; the outputs have a row for every query.
        unsafe { launcher.launch(kernel, blocks, QUERIES_A_BLOCK * WARP, &job)? };
    }
    Ok(found)
}

impl Clouds {
    fn new(clouds: &Checked, lengths: &Option<Tensor>) -> Self {
        Self {
            points: clouds.points.data_ptr(),
            lengths: address(lengths),
            capacity: clouds.capacity,
        }
    }
}

/// The lengths on the device, once the points within them are known to be finite.
fn lengths_of(clouds: &Checked, role: &'static str) -> Result<Option<Tensor>> {
    let device = clouds.points.device();
    let lengths = upload(&clouds.lengths, clouds.capacity, device)?;
    if clouds.known_finite {
        return Ok(lengths);
    }
    let mut counted = clouds.points.shallow_clone();
    if let Some(lengths) = &lengths {
        let places = Tensor::f_arange(clouds.capacity as i64, (Kind::Int64, device))?;
        let beyond = places.f_ge_tensor(&lengths.f_unsqueeze(1)?)?.f_unsqueeze(2)?;
        counted = counted.f_masked_fill(&beyond, 0.0)?;
    }
    // One number comes back. Only if it is suspect do the points, so that the error can name one.
    if !counted.f_sum(Kind::Float)?.f_double_value(&[])?.is_finite() {
        let host = clouds.points.f_to_device(Device::Cpu)?;
        let points = slices(&host, clouds);
        clouds.each(|cloud, _| check::finite(role, points[cloud]))?;
    }
    Ok(lengths)
}

/// `None` if all the values are the usual one, which the kernels assume for a null pointer.
fn upload(values: &[usize], usual: usize, device: Device) -> Result<Option<Tensor>> {
    if values.iter().all(|&value| value == usual) {
        return Ok(None);
    }
    let values: Vec<_> = values.iter().map(|&value| value as i64).collect();
    Ok(Some(Tensor::f_from_slice(&values)?.f_to_device(device)?))
}

fn address(tensor: &Option<Tensor>) -> *mut c_void {
    tensor.as_ref().map_or(ptr::null_mut(), Tensor::data_ptr)
}

fn empty(shape: &[usize], kind: Kind, device: Device) -> Result<Tensor> {
    Ok(Tensor::f_empty(shape.iter().map(|&size| size as i64).collect::<Vec<_>>(), (kind, device))?)
}
