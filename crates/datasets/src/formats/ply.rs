//! The vertices of a PLY file.

use super::frame::checked_count;
use crate::Problem;
use depth2cloud::Point;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};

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

pub fn read(bytes: &[u8]) -> Result<Vec<Point>, Problem> {
    let unreadable = |error| Problem::invalid(format!("cut short, or not a PLY file ({error})"));
    let (parser, mut reader) = (Parser::<Vertex>::new(), Reader::new(bytes));
    let header = parser.read_header(&mut reader).map_err(unreadable)?;
    for (name, element) in &header.elements {
        if checked_count([element.count, 1])? > bytes.len() {
            return Err(Problem::Truncated);
        }
        let items =
            parser.read_payload_for_element(&mut reader, element, &header).map_err(unreadable)?;
        if name == "vertex"
            && ["x", "y", "z"].iter().all(|axis| element.properties.contains_key(*axis))
        {
            return Ok(items.into_iter().map(|vertex| vertex.0).collect());
        }
    }
    Err(Problem::invalid("it has no vertices with x, y and z"))
}
