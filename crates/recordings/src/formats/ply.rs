//! The vertices of a PLY file.

use super::element::Element;
use super::limits::checked_count;
use super::records::{Field, Records};
use super::{Frame, Visit};
use crate::{Problem, Scene};
use depth2cloud::Point;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{
    ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType,
};

pub fn read(bytes: &[u8], scene: &Scene, visit: Visit) -> Result<(), Problem> {
    let unreadable = |error| Problem::invalid(format!("cut short, or not a PLY file ({error})"));
    let (parser, mut reader) = (Parser::<Vertex>::new(), Reader::new(bytes));
    let header = parser.read_header(&mut reader).map_err(unreadable)?;
    // Items with no properties take no bytes, so the parser would make any number of them.
    for (name, element) in header.elements.iter().filter(|(_, e)| !e.properties.is_empty()) {
        let (count, body) = (checked_count([element.count, 1])?, *reader.get_ref());
        let has = |axis| element.properties.contains_key(axis);
        let is_cloud = name == "vertex" && ["x", "y", "z"].into_iter().all(has);
        if is_cloud && let Some(fields) = fixed_fields(element, header.encoding) {
            let records = Records::new(fields, count, scene)?;
            let is_text = header.encoding == Encoding::Ascii;
            return if is_text {
                records.of_text(body, visit)
            } else {
                records.of_rows(body, visit)
            };
        }
        let items =
            parser.read_payload_for_element(&mut reader, element, &header).map_err(unreadable)?;
        if is_cloud {
            return visit(
                Frame::Points(&items.into_iter().map(|vertex| vertex.0).collect::<Vec<_>>()).into(),
            );
        }
    }
    Err(Problem::invalid("it has no vertices with x, y and z"))
}

/// `None` if a vertex holds a list, and so has to be parsed a value at a time.
fn fixed_fields(element: &ElementDef, encoding: Encoding) -> Option<Vec<Field<'_>>> {
    let big_endian = encoding == Encoding::BinaryBigEndian;
    let fields = element.properties.iter().map(|(name, property)| {
        let (kind, bytes) = match property.data_type {
            PropertyType::Scalar(ScalarType::Char) => ('i', 1),
            PropertyType::Scalar(ScalarType::UChar) => ('u', 1),
            PropertyType::Scalar(ScalarType::Short) => ('i', 2),
            PropertyType::Scalar(ScalarType::UShort) => ('u', 2),
            PropertyType::Scalar(ScalarType::Int) => ('i', 4),
            PropertyType::Scalar(ScalarType::UInt) => ('u', 4),
            PropertyType::Scalar(ScalarType::Float) => ('f', 4),
            PropertyType::Scalar(ScalarType::Double) => ('f', 8),
            PropertyType::List(..) => return None,
        };
        Some(Field { name, element: Element { kind, bytes, big_endian }, count: 1 })
    });
    fields.collect()
}

struct Vertex(Point);

impl PropertyAccess for Vertex {
    fn new() -> Self {
        Self([f32::NAN; 3])
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let Some(axis) = ["x", "y", "z"].iter().position(|axis| *axis == name) else {
            return PropertyAccessResult::Ignored;
        };
        self.0[axis] = match property {
            Property::Float(value) => value,
            Property::Double(value) => value as f32,
            Property::Short(value) => value.into(),
            Property::UShort(value) => value.into(),
            Property::Int(value) => value as f32,
            Property::UInt(value) => value as f32,
            _ => return PropertyAccessResult::UnsupportedType,
        };
        PropertyAccessResult::Set
    }
}
