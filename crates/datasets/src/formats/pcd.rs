//! The Point Cloud Library's PCD, in its three encodings. `VIEWPOINT` is not applied.

use super::element::Element;
use super::frame::checked_count;
use super::stack::MAX_BYTES;
use crate::Problem;
use depth2cloud::Point;
use std::collections::HashMap;

/// LZF unpacks three bytes to at most 264.
const MAX_RATIO: usize = 88;

struct Field<'a> {
    name: &'a str,
    element: Element,
    count: usize,
}

impl Field<'_> {
    fn bytes(&self) -> usize {
        self.element.bytes * self.count
    }
}

pub fn read(bytes: &[u8]) -> Result<Vec<Point>, Problem> {
    let (mut header, mut body) = (HashMap::new(), bytes);
    while !header.contains_key("DATA") {
        let end = body.iter().position(|&byte| byte == b'\n').ok_or_else(|| damaged("DATA"))?;
        let mut words = str::from_utf8(&body[..end]).unwrap_or_default().split_ascii_whitespace();
        header.extend(words.next().map(|key| (key, words.collect::<Vec<_>>())));
        body = &body[end + 1..];
    }
    let word = |key, at: usize| {
        header.get(key).and_then(|words| words.get(at)).copied().ok_or_else(|| damaged(key))
    };
    let number =
        |key, at| word(key, at)?.parse::<u32>().map(|n| n as usize).map_err(|_| damaged(key));
    let field = |(at, &name): (usize, _)| {
        let kind = word("TYPE", at)?.to_ascii_lowercase();
        let element = Element::of_numpy(&format!("{kind}{}", number("SIZE", at)?))?;
        Ok(Field {
            name,
            element,
            count: if header.contains_key("COUNT") { number("COUNT", at)? } else { 1 },
        })
    };
    let names =
        header.get("FIELDS").filter(|names| names.len() < 4096).ok_or_else(|| damaged("FIELDS"))?;
    let mut fields: Vec<_> = names.iter().enumerate().map(field).collect::<Result<_, Problem>>()?;
    let points = match header.contains_key("POINTS") {
        true => checked_count([number("POINTS", 0)?, 1])?,
        false => checked_count([number("WIDTH", 0)?, number("HEIGHT", 0)?])?,
    };

    let encoding = word("DATA", 0)?;
    if encoding != "binary" {
        // Only whole records have padding.
        fields.retain(|field| field.name != "_");
    }
    let place = |axis| fields.iter().position(|field| field.name == axis && field.count > 0);
    let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(place) else {
        return Err(Problem::invalid("it has no fields x, y and z"));
    };
    match encoding {
        _ if points == 0 => Ok(Vec::new()),
        "ascii" => ascii(body, points, &fields, [x, y, z]),
        "binary" => binary(body, points, &fields, [x, y, z], false),
        "binary_compressed" => binary(&unpack(body)?, points, &fields, [x, y, z], true),
        _ => Err(damaged("DATA")),
    }
}

fn ascii(
    body: &[u8],
    points: usize,
    fields: &[Field],
    axes: [usize; 3],
) -> Result<Vec<Point>, Problem> {
    let columns = axes.map(|axis| fields[..axis].iter().map(|field| field.count).sum());
    let lines = str::from_utf8(body)
        .map_err(Problem::invalid)?
        .lines()
        .filter(|line| !line.trim().is_empty());
    let point = |(row, line): (usize, &str)| {
        let [Some(x), Some(y), Some(z)] =
            columns.map(|at| line.split_ascii_whitespace().nth(at)?.parse().ok())
        else {
            return Err(Problem::invalid(format!("point {} is not x, y and z", row + 1)));
        };
        Ok([x, y, z])
    };
    let cloud: Vec<_> = lines.take(points).enumerate().map(point).collect::<Result<_, _>>()?;
    if cloud.len() == points { Ok(cloud) } else { Err(Problem::Truncated) }
}

/// Whole records one after another, or each field's values together.
fn binary(
    body: &[u8],
    points: usize,
    fields: &[Field],
    axes: [usize; 3],
    by_field: bool,
) -> Result<Vec<Point>, Problem> {
    let record: usize = fields.iter().map(Field::bytes).sum();
    let body = body.get(..record.saturating_mul(points)).ok_or(Problem::Truncated)?;
    let mut columns = [const { Vec::new() }; 3];
    for (column, axis) in columns.iter_mut().zip(axes) {
        let (before, field) =
            (fields[..axis].iter().map(Field::bytes).sum::<usize>(), &fields[axis]);
        match by_field {
            true => field.element.decode(
                &body[before * points..][..field.bytes() * points],
                field.bytes(),
                column,
            )?,
            false => field.element.decode(&body[before..], record, column)?,
        }
    }
    Ok((0..points).map(|point| columns.each_ref().map(|column| column[point])).collect())
}

fn unpack(body: &[u8]) -> Result<Vec<u8>, Problem> {
    let (sizes, rest) = body.split_first_chunk::<8>().ok_or(Problem::Truncated)?;
    let [packed, unpacked] =
        bytemuck::cast::<_, [u32; 2]>(*sizes).map(|size| u32::from_le(size) as usize);
    let packed = rest.get(..packed).ok_or(Problem::Truncated)?;
    let fits = unpacked <= MAX_BYTES.min(MAX_RATIO * packed.len());
    let bytes = fits.then(|| lzf::decompress(packed, unpacked).ok()).flatten();
    bytes.ok_or_else(|| Problem::invalid("its compressed points are damaged"))
}

fn damaged(key: &str) -> Problem {
    Problem::invalid(format!("not a PCD file, or its {key} line is damaged"))
}
