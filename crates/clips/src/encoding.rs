//! A prepared clip as little-endian bytes: a header, since version 2 an extension and the frames'
//! times, then each frame, since version 3 any joints, and a checksum of all that.

use crate::extent::Extent;
use crate::packed::PackedFrame;
use crate::timing::Spacing;
use crate::{
    Channels, Error, Kept, Origin, Point, PreparedClip, Recorded, Result, Sensing, Storage,
    Thinning,
};
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned};
use joints::skeleton::JOINTS;
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: [u8; 8] = *b"pointact";
const VERSION: u32 = 3;
const KINDS: [Recorded; 4] =
    [Recorded::Depth, Recorded::UprightClouds, Recorded::TurnedClouds, Recorded::UnstatedClouds];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    frames: u32,
    fingerprint: u64,
    /// Its kind, its count or size, and 1 for stillness plus 2 for joints.
    storage: [u32; 3],
    seconds: f32,
    corner: Point,
    extent: Extent,
}

/// All zeros stand for what version 1 could hold.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Extension {
    channels: [u8; 96],
    level: u8,
    declutter: u8,
    /// A place among [`KINDS`].
    kind: u8,
    levelled: u8,
    /// Zero if the frames are evenly spaced, and then no times follow.
    step: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FrameHeader {
    points: u32,
    low: Point,
    step: Point,
}

impl PreparedClip {
    /// Its stored form, which later versions will still read.
    pub fn to_bytes(&self) -> Vec<u8> {
        const { assert!(cfg!(target_endian = "little")) };
        let storage = match self.storage.kept {
            Kept::Points { count, thinning, stillness, joints } => [
                (thinning == Thinning::Farthest).into(),
                count as u32,
                u32::from(stillness) | u32::from(joints) << 1,
            ],
            Kept::Cubes { size } => [2, size.to_bits(), 0],
        };
        let Self { fingerprint, seconds, corner, extent, .. } = *self;
        let (magic, version, frames) = (MAGIC, VERSION, self.frames.len() as u32);
        let header =
            Header { magic, version, frames, fingerprint, storage, seconds, corner, extent };
        let mut bytes = bytes_of(&header).to_vec();
        let Sensing { channels, level, declutter } = self.storage.sensing;
        bytes.extend(bytes_of(&Extension {
            channels: channels.0,
            level: level.into(),
            declutter: declutter.into(),
            kind: KINDS.iter().take_while(|kind| **kind != self.origin.kind).count() as u8,
            levelled: self.origin.levelled.into(),
            step: self.spacing.step,
        }));
        bytes.extend_from_slice(cast_slice(&self.spacing.middles));
        for PackedFrame { low, step, codes, stillness, values } in &self.frames {
            bytes.extend(bytes_of(&FrameHeader {
                points: codes.len() as u32,
                low: *low,
                step: *step,
            }));
            bytes.extend_from_slice(cast_slice(codes));
            bytes.extend_from_slice(stillness);
            bytes.extend_from_slice(cast_slice(values));
        }
        bytes.extend_from_slice(cast_slice(self.joints.as_flattened()));
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (mut rest, checksum) = bytes.split_last_chunk().ok_or(Error::Damaged)?;
        let sound = xxh3_64(rest) == u64::from_le_bytes(*checksum);
        match take::<Header>(&mut rest) {
            Some(Header { magic: MAGIC, version, .. }) if sound && version > VERSION => {
                Err(Error::Newer(version))
            }
            Some(header @ Header { magic: MAGIC, .. }) if sound => {
                decode(header, rest).ok_or(Error::Damaged)
            }
            _ => Err(Error::Damaged),
        }
    }
}

fn decode(header: Header, mut rest: &[u8]) -> Option<PreparedClip> {
    let Header { fingerprint, seconds, corner, extent, storage: [kind, amount, extras], .. } =
        header;
    let [stillness, joints] = [1, 2].map(|bit| extras & bit != 0);
    let points = |thinning| Kept::Points { count: amount as usize, thinning, stillness, joints };
    let kept = match kind {
        0 => points(Thinning::Random),
        1 => points(Thinning::Farthest),
        _ => Kept::Cubes { size: f32::from_bits(amount) },
    };
    let extension = if header.version > 1 { take(&mut rest)? } else { Extension::zeroed() };
    let channels = Channels::new(Channels(extension.channels).names()).ok()?;
    let sensing =
        Sensing { channels, level: extension.level != 0, declutter: extension.declutter != 0 };
    let origin = Origin {
        kind: *KINDS.get(usize::from(extension.kind))?,
        levelled: extension.levelled != 0,
    };
    let timed = if extension.step == 0.0 { 0 } else { header.frames as usize };
    let spacing = Spacing { middles: floats(&mut rest, timed)?, step: extension.step };
    let (storage, each, mut frames) = (Storage { kept, sensing }, channels.len(), Vec::new());
    for _ in 0..header.frames {
        let FrameHeader { points, low, step } = take(&mut rest)?;
        let codes = pod_collect_to_vec(rest.split_off(..points as usize * size_of::<u32>())?);
        let stillness = rest.split_off(..if stillness { codes.len() } else { 0 })?.into();
        let values = floats(&mut rest, codes.len() * each)?;
        frames.push((points > 0).then_some(PackedFrame { low, step, codes, stillness, values })?);
    }
    let jointed = if storage.has_joints() { frames.len() } else { 0 };
    let joints = floats(&mut rest, jointed * 3 * JOINTS)?.as_chunks().0.as_chunks().0.to_vec();
    let sizes = bytemuck::cast::<_, [f32; 9]>(extent).into_iter().chain(corner).chain([seconds]);
    let whole =
        rest.is_empty() && !frames.is_empty() && sizes.map(f32::abs).all(|size| size < 1e12);
    whole.then_some(PreparedClip {
        storage,
        frames,
        joints,
        spacing,
        extent,
        corner,
        seconds,
        fingerprint,
        origin,
    })
}

fn floats(rest: &mut &[u8], count: usize) -> Option<Vec<f32>> {
    let values: Vec<f32> = pod_collect_to_vec(rest.split_off(..count * size_of::<f32>())?);
    values.iter().all(|value| value.is_finite()).then_some(values)
}

fn take<T: Pod>(rest: &mut &[u8]) -> Option<T> {
    rest.split_off(..size_of::<T>()).map(pod_read_unaligned)
}
