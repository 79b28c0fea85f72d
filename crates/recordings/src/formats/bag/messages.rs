//! The messages of ROS's `sensor_msgs` that hold depth, points and cameras.

use super::wire::Wire;
use crate::formats::element::Element;
use crate::formats::limits::checked_count;
use crate::formats::pixels::Pixels;
use crate::formats::records::{Field, Records};
use crate::formats::{Visit, png};
use crate::{Problem, Scene};
use depth2cloud::{Camera, Lens};
use std::borrow::Cow;

/// The bytes before the PNG in a `compressedDepth` image.
const DEPTH_CONFIG: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Image,
    CompressedImage,
    Cloud,
    CameraInfo,
    /// RealSense's depth unit is one.
    Float,
}

impl Kind {
    pub fn of(message_type: &str) -> Option<Self> {
        match &*message_type.replace("/msg/", "/") {
            "sensor_msgs/Image" => Some(Self::Image),
            "sensor_msgs/CompressedImage" => Some(Self::CompressedImage),
            "sensor_msgs/PointCloud2" => Some(Self::Cloud),
            "sensor_msgs/CameraInfo" => Some(Self::CameraInfo),
            "std_msgs/Float32" => Some(Self::Float),
            _ => None,
        }
    }
}

pub struct Header<'a> {
    /// Nanoseconds.
    pub stamp: u64,
    pub frame_id: &'a str,
}

impl<'a> Header<'a> {
    pub fn read(wire: &mut Wire<'a>) -> Result<Self, Problem> {
        if wire.is_ros1() {
            wire.whole()?;
        }
        Ok(Self { stamp: wire.time()?, frame_id: wire.text()? })
    }
}

/// What follows the header of a message that may be a frame.
pub enum Body<'a> {
    Depth {
        size: [usize; 2],
        stride: usize,
        element: Element,
        bytes: &'a [u8],
    },
    Png(&'a [u8]),
    Cloud(Wire<'a>),
    /// An image of this encoding.
    Other(&'a str),
}

impl<'a> Body<'a> {
    pub fn read(kind: Kind, mut wire: Wire<'a>) -> Result<Self, Problem> {
        if kind == Kind::Cloud {
            return Ok(Self::Cloud(wire));
        } else if kind == Kind::CompressedImage {
            let (format, bytes) = (wire.text()?, wire.bytes()?);
            let png = [0, DEPTH_CONFIG]
                .iter()
                .flat_map(|&at| bytes.get(at..))
                .find(|png| png.starts_with(b"\x89PNG"));
            return Ok(png
                .filter(|_| format.starts_with("16UC1"))
                .map_or(Self::Other(format), Self::Png));
        }
        let (height, width, encoding) = (wire.whole()?, wire.whole()?, wire.text()?);
        let (big_endian, stride) = (wire.byte()? != 0, wire.whole()?);
        let (kind, bytes) = match encoding {
            "16UC1" | "mono16" => ('u', 2),
            "32FC1" => ('f', 4),
            other => return Ok(Self::Other(other)),
        };
        let element = Element { kind, bytes, big_endian };
        Ok(Self::Depth { size: [width, height], stride, element, bytes: wire.bytes()? })
    }

    pub fn visit(self, pixels: &mut Pixels, scene: &Scene, visit: Visit) -> Result<(), Problem> {
        match self {
            Self::Depth { size, stride, element, bytes } => {
                visit(pixels.frame(bytes, size, stride, element)?.into())
            }
            Self::Png(bytes) => png::read(bytes, visit),
            Self::Cloud(wire) => cloud(wire, scene, visit),
            Self::Other(encoding) => {
                let encoding = printable::name(encoding);
                Err(Problem::invalid(format!(
                    "its images are {encoding}, not depth in 16UC1 or 32FC1"
                )))
            }
        }
    }
}

fn cloud(mut wire: Wire, scene: &Scene, visit: Visit) -> Result<(), Problem> {
    let (height, width) = (wire.whole()?, wire.whole()?);
    let (mut fields, mut offsets) = (Vec::new(), Vec::new());
    for _ in 0..wire.whole()?.min(4096) {
        let (name, offset, datatype, _count) =
            (wire.text()?, wire.whole()?, wire.byte()?, wire.whole()?);
        let kinds =
            [('i', 1), ('u', 1), ('i', 2), ('u', 2), ('i', 4), ('u', 4), ('f', 4), ('f', 8)];
        if let Some(&(kind, bytes)) = kinds.get(usize::from(datatype).wrapping_sub(1)) {
            fields.push(Field { name, element: Element::little(kind, bytes), count: 1 });
            offsets.push(offset);
        }
    }
    let (big_endian, record, stride, bytes) =
        (wire.byte()? != 0, wire.whole()?, wire.whole()?, wire.bytes()?);
    fields.iter_mut().for_each(|field| field.element.big_endian = big_endian);
    let (points, row) = (checked_count([width, height])?, width.saturating_mul(record));
    if points == 0 {
        return visit(crate::Frame::Points(&[]).into());
    } else if fields
        .iter()
        .zip(&offsets)
        .any(|(field, offset)| offset + field.element.bytes > record)
    {
        return Err(Problem::invalid("a field of a cloud lies outside its point"));
    }
    let bytes: Cow<_> = match height > 1 && stride > row {
        true => bytes.chunks(stride).flat_map(|bytes| bytes.iter().take(row).copied()).collect(),
        false => bytes.into(),
    };
    Records::new(fields, points, scene)?.decode(
        &bytes,
        record,
        |field| (offsets[field], record),
        visit,
    )
}

/// What follows the header of a `CameraInfo`. `None` is a camera that was never calibrated.
pub fn camera(mut wire: Wire, is_rectified: bool) -> Result<Option<Camera>, Problem> {
    let (height, width, model, count) = (wire.whole()?, wire.whole()?, wire.text()?, wire.whole()?);
    let (distortion, matrix, _, projection) =
        (wire.doubles(count)?, wire.doubles(9)?, wire.doubles(9)?, wire.doubles(12)?);
    let (focal, centre) = match is_rectified && projection[0] != 0.0 {
        true => ([projection[0], projection[5]], [projection[2], projection[6]]),
        false => ([matrix[0], matrix[4]], [matrix[2], matrix[5]]),
    };
    if focal[0] == 0.0 {
        return Ok(None);
    }
    let lens = if is_rectified { Lens::Pinhole } else { Lens::named(model, &distortion)? };
    Ok(Some(Camera::calibrated([width, height], focal, centre, lens)?))
}
