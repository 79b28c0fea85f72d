//! OpenEXR frames, whose depth is in metres.

use super::frame::not_depth;
use super::limits::{MAX_BYTES, check_claim, checked_count};
use super::{Capture, Frame, Visit};
use crate::Problem;
use exr::meta::header::Header;
use exr::prelude::{FlatSamples, MetaData, ReadChannels, ReadLayers};
use ndarray::ArrayView2;
use std::io::Cursor;

/// Of a file's channels, the first of these is its depth.
const NAMES: [&str; 5] = ["z", "depth", "y", "v", "r"];
/// Renderers give the sky the largest 16-bit float, or more.
const SKY: f32 = 65504.0;

pub fn read(bytes: &[u8], visit: Visit) -> Result<(), Problem> {
    let headers = MetaData::read_from_buffered(bytes, false).map_err(unreadable)?.headers;
    headers.iter().try_for_each(|header| check_size(header, bytes.len()))?;
    let image = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = image.first_valid_layer().all_attributes().non_parallel();
    let layer = image.from_buffered(Cursor::new(bytes)).map_err(unreadable)?.layer_data;
    let channels = &layer.channel_data.list;
    let named = |name: &str| {
        let is_it =
            |own: String| own.rsplit('.').next().is_some_and(|own| own.eq_ignore_ascii_case(name));
        channels
            .iter()
            .find(|channel| is_it(channel.name.to_string()))
            .map(|channel| &channel.sample_data)
    };
    let only = channels.first().filter(|_| channels.len() == 1).map(|only| &only.sample_data);
    let depth = only.or_else(|| NAMES.into_iter().find_map(named));
    let depth = depth.ok_or_else(|| Problem::invalid("it has no channel Z, depth, Y, V or R"))?;
    let pixels = floats(depth);
    // Depth that is kept as a picture has the same in each colour, or nothing in the others.
    if let (Some(red), Some(green)) = (named("r"), named("g").map(floats))
        && std::ptr::eq(red, depth)
        && green != pixels
        && green.iter().any(|&value| value != 0.0)
    {
        return Err(not_depth(32, "colour"));
    }
    let frame = ArrayView2::from_shape((layer.size.height(), layer.size.width()), &pixels);
    visit(Capture { unit: Some(1.0), ..Frame::F32(frame.map_err(Problem::invalid)?).into() })
}

fn floats(samples: &FlatSamples) -> Vec<f32> {
    let reading = |value: f32| if value < SKY { value } else { 0.0 };
    match samples {
        FlatSamples::F32(values) => values.iter().copied().map(reading).collect(),
        other => other.values_as_f32().map(reading).collect(),
    }
}

fn check_size(header: &Header, file: usize) -> Result<(), Problem> {
    let block = header.max_block_pixel_size();
    let pixels = checked_count(<(_, _)>::from(header.layer_size).into())?
        .max(checked_count(<(_, _)>::from(block).into())?);
    let bytes = pixels.saturating_mul(header.channels.bytes_per_pixel);
    if bytes > MAX_BYTES / 2 {
        return Err(Problem::invalid(format!(
            "its channels are past the limit of {} bytes",
            MAX_BYTES / 2
        )));
    }
    check_claim(bytes as u64, file as u64)?;
    // Each block has an offset in the file.
    if header.chunk_count > file / 8 { Err(Problem::Truncated) } else { Ok(()) }
}

fn unreadable(error: exr::error::Error) -> Problem {
    Problem::invalid(format!(
        "cut short, or not a readable EXR: {}",
        printable::name(error.to_string())
    ))
}
