//! Azure Kinect's and Orbbec's Matroska files, whose depth track is not compressed.

mod calibration;
mod ebml;

use super::limits::MAX_LISTED;
use super::pixels::Pixels;
use super::spans::Spans;
use super::{Capture, Request, Visit, element};
use crate::{Problem, Step};
use depth2cloud::Camera;
use ebml::Element;
use std::ops::Range;
use std::path::Path;

const MAGIC: [u8; 4] = [0x1a, 0x45, 0xdf, 0xa3];
/// Segment, info, tracks, video, attachments, attached file, cluster and block group.
const PARENTS: [u32; 8] =
    [0x1853_8067, 0x1549_a966, 0x1654_ae6b, 0xe0, 0x1941_a469, 0x61a7, 0x1f43_b675, 0xa0];
const TIMESTAMP_SCALE: u32 = 0x2a_d7b1;
const TRACK: u32 = 0xae;
const TRACK_NUMBER: u32 = 0xd7;
const NAME: u32 = 0x536e;
const CODEC_PRIVATE: u32 = 0x63a2;
const WIDTH: u32 = 0xb0;
const HEIGHT: u32 = 0xba;
const FILE_DATA: u32 = 0x465c;
const CLUSTER_TIMESTAMP: u32 = 0xe7;
const BLOCK: u32 = 0xa1;
const SIMPLE_BLOCK: u32 = 0xa3;

/// Where a file's depth frames lie.
#[derive(Debug)]
pub struct Mkv {
    track: Track,
    camera: Option<Camera>,
    /// Each one's seconds and bytes.
    frames: Vec<(f64, Range<u64>)>,
}

#[derive(Clone, Debug, Default)]
struct Track {
    number: u64,
    name: String,
    size: [usize; 2],
    /// Whether its pixels are big-endian, if they are plain 16-bit grey.
    grey: Option<bool>,
}

impl Mkv {
    pub fn open(path: &Path, topic: Option<&str>) -> Result<Self, Problem> {
        let file = &mut Spans::open(path)?;
        if file.array(0)? != MAGIC {
            return Err(Problem::invalid("it is no Matroska file"));
        }
        let (mut tracks, mut attachments, mut blocks) =
            (Vec::<Track>::new(), Vec::new(), Vec::new());
        let (mut next, mut scale, mut cluster) = (0, 1e-3, 0.0);
        // A parent's body is nothing but its children, so one pass meets them all in order.
        while next < file.length {
            let element = Element::at(file, next)?;
            file.end(element.body.end, 0)?;
            let is_parent = element.id == TRACK || PARENTS.contains(&element.id);
            next = if is_parent || element.is_open { element.body.start } else { element.body.end };
            match (element.id, tracks.last_mut()) {
                (TRACK, _) => tracks.push(Track::default()),
                (TRACK_NUMBER, Some(track)) => track.number = element.whole(file)?,
                (NAME, Some(track)) => {
                    track.name = String::from_utf8_lossy(&element.bytes(file)?).into()
                }
                (WIDTH, Some(track)) => track.size[0] = element.whole(file)? as usize,
                (HEIGHT, Some(track)) => track.size[1] = element.whole(file)? as usize,
                // A BITMAPINFOHEADER's compression.
                (CODEC_PRIVATE, Some(track)) => {
                    track.grey = match element.bytes(file)?.get(16..20) {
                        Some(b"b16g") => Some(true),
                        Some(b"Y16 ") => Some(false),
                        _ => None,
                    }
                }
                (TIMESTAMP_SCALE, _) => scale = element.whole(file)? as f64 * 1e-9,
                (CLUSTER_TIMESTAMP, _) => cluster = element.whole(file)? as f64,
                (FILE_DATA, _) => attachments.push(element),
                (BLOCK | SIMPLE_BLOCK, _) => {
                    let (track, length) = ebml::number(file, element.body.start)?;
                    let [high, low, _] = file.array(element.body.start + length)?;
                    let seconds = (cluster + f64::from(i16::from_be_bytes([high, low]))) * scale;
                    blocks.push((
                        track,
                        (seconds, element.body.start + length + 3..element.body.end),
                    ));
                }
                _ => {}
            }
            if blocks.len() > MAX_LISTED || tracks.len() + attachments.len() > 256 {
                return Err(Problem::invalid("it has too many blocks, tracks or attachments"));
            }
        }
        let track = depth_track(&tracks, topic)?.clone();
        let mut camera = None;
        for attachment in attachments.iter().filter(|a| a.body.end - a.body.start < 1 << 20) {
            camera = camera.or(calibration::camera(&attachment.bytes(file)?, track.size)?);
        }
        let frames = blocks
            .into_iter()
            .filter(|block| block.0 == track.number)
            .map(|block| block.1)
            .collect();
        Ok(Self { track, camera, frames })
    }

    pub fn read(&self, path: &Path, request: Request, visit: Visit) -> Result<(), Problem> {
        let Self { track: Track { size, grey, .. }, camera, frames } = self;
        let element = element::Element { kind: 'u', bytes: 2, big_endian: *grey == Some(true) };
        let (mut file, mut bytes, mut pixels) = (Spans::open(path)?, Vec::new(), Pixels::default());
        for number in request.frames(frames.len())? {
            let (seconds, span) = &frames[number];
            file.read(span.start, span.end.saturating_sub(span.start), &mut bytes)?;
            let frame = pixels.frame(&bytes, *size, size[0].saturating_mul(2), element)?;
            let step = Step::Seconds(seconds - frames[number.saturating_sub(1)].0);
            visit(Capture { step, camera: *camera, unit: Some(0.001), ..frame.into() })?;
        }
        Ok(())
    }
}

fn depth_track<'a>(tracks: &'a [Track], topic: Option<&str>) -> Result<&'a Track, Problem> {
    let grey: Vec<_> = tracks.iter().filter(|track| track.grey.is_some()).collect();
    let named = |name: &str| grey.iter().find(|track| track.name.eq_ignore_ascii_case(name));
    let only = grey.first().filter(|only| grey.len() == 1 && only.name != "IR");
    topic.and_then(named).or(named("DEPTH")).or(only).copied().ok_or_else(|| {
        let help = "pipe other video through ffmpeg, as docs/recordings.md shows";
        Problem::fixable("it has no track of uncompressed 16-bit depth", help)
    })
}
