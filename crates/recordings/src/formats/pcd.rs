//! The Point Cloud Library's PCD, in its three encodings. `VIEWPOINT` is not applied.

use super::element::Element;
use super::limits::{MAX_BYTES, checked_count};
use super::records::{Field, Records};
use super::{Frame, Visit};
use crate::{Problem, Scene};
use std::collections::HashMap;

/// LZF unpacks three bytes to at most 264.
const MAX_RATIO: usize = 88;
const MAX_HEADER: usize = 1 << 20;

pub fn read(bytes: &[u8], scene: &Scene, visit: Visit) -> Result<(), Problem> {
    let (mut header, mut body) = (HashMap::new(), bytes);
    while !header.contains_key("DATA") {
        let mut header_left = body.iter().take(MAX_HEADER - (bytes.len() - body.len()));
        let end = header_left.position(|&byte| byte == b'\n').ok_or_else(|| damaged("DATA"))?;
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
    if encoding == "binary_compressed" {
        // Only whole records have padding.
        fields.retain(|field| field.name != "_");
    }
    let records = Records::new(fields, points, scene)?;
    match encoding {
        _ if points == 0 => visit(Frame::Points(&[]).into()),
        "ascii" => records.of_text(body, visit),
        "binary" => records.of_rows(body, visit),
        "binary_compressed" => records.of_columns(&unpack(body)?, visit),
        _ => Err(damaged("DATA")),
    }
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
