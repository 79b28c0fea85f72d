//! Reads a pickled NumPy array of arrays as data. Nothing that it names is looked up or called: a
//! call is only written down, and those that NumPy makes are recognised afterwards.

use super::element::Element;
use super::stack::Stack;
use crate::Problem;
use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

/// Far more than a list of the most frames that a clip may have needs.
const MAX_VALUES: usize = 1 << 23;
const KNOWN_NAMES: [&[u8]; 5] = [b"_reconstruct", b"ndarray", b"dtype", b"encode", b"bytes"];

/// Values refer to each other by their place in [`Machine::values`], so nothing recurses.
enum Value<'a> {
    Nothing,
    Number(i64),
    Bytes(Bytes<'a>),
    Sequence(Vec<usize>),
    Call { arguments: usize, state: Option<usize> },
}

#[derive(Default)]
struct Machine<'a> {
    values: Vec<Value<'a>>,
    stack: Vec<usize>,
    marks: Vec<usize>,
    memo: HashMap<usize, usize>,
    refused: Option<String>,
}

/// An array's description and its bytes.
type Array<'a> = (Stack, Bytes<'a>);

/// A part of the pickle, or text that has been decoded.
type Bytes<'a> = Rc<Cow<'a, [u8]>>;

/// The inner arrays.
pub fn arrays(pickle: &[u8]) -> Result<Vec<Array<'_>>, Problem> {
    let mut machine = Machine::default();
    let top = machine.run(pickle);
    let arrays = top.and_then(|top| {
        let &[.., items] = machine.state(top)? else { return None };
        machine.sequence(items)?.iter().map(|&item| machine.array(item)).collect()
    });
    arrays.ok_or_else(|| match machine.refused {
        Some(name) => {
            Problem::invalid(format!("its pickle asks for `{name}`, and only arrays are read"))
        }
        None => Problem::invalid("its pickle is damaged, or is not a list of numeric arrays"),
    })
}

impl<'a> Machine<'a> {
    /// The opcodes are those that protocols 2 to 4 use for arrays.
    fn run(&mut self, mut rest: &'a [u8]) -> Option<usize> {
        let rest = &mut rest;
        while self.values.len().max(self.stack.len()).max(self.marks.len()).max(self.memo.len())
            < MAX_VALUES
        {
            let opcode = number(rest, 1)? as u8;
            let value = match opcode {
                b'.' => return self.stack.pop(),
                b'N' => Value::Nothing,
                0x88 | 0x89 => Value::Number((opcode == 0x88).into()),
                b'K' => Value::Number(number(rest, 1)? as i64),
                b'M' => Value::Number(number(rest, 2)? as i64),
                b'J' => Value::Number((number(rest, 4)? as i32).into()),
                0x8a => number(rest, 1)
                    .and_then(|width| number(rest, width))
                    .map(|n| Value::Number(n as i64))?,
                b'U' | b'C' | 0x8c => counted(rest, 1)?,
                b'T' | b'B' | b'X' => counted(rest, 4)?,
                0x8e => counted(rest, 8)?,
                b')' | b']' => Value::Sequence(Vec::new()),
                0x85..=0x87 => Value::Sequence(self.pop(usize::from(opcode - 0x84))?),
                b't' => Value::Sequence(self.pop_to_mark()?),
                b'c' => line(rest).and(line(rest)).and_then(|name| self.global(name))?,
                0x93 => self
                    .pop(2)
                    .and_then(|pair| self.bytes(pair[1]))
                    .and_then(|name| self.global(&name))?,
                b'R' => self.pop(2).and_then(|pair| self.call(pair[0], pair[1]))?,
                _ => {
                    self.rearrange(opcode, rest)?;
                    continue;
                }
            };
            self.stack.push(self.values.len());
            self.values.push(value);
        }
        None
    }

    /// The opcodes that make no new value.
    fn rearrange(&mut self, opcode: u8, rest: &mut &[u8]) -> Option<()> {
        let width = if matches!(opcode, b'r' | b'j') { 4 } else { 1 };
        match opcode {
            0x80 => drop(number(rest, 1)?),
            0x95 => drop(number(rest, 8)?),
            b'(' => self.marks.push(self.stack.len()),
            b'q' | b'r' => drop(self.memo.insert(number(rest, width)?, *self.stack.last()?)),
            0x94 => drop(self.memo.insert(self.memo.len(), *self.stack.last()?)),
            b'h' | b'j' => self.stack.push(*self.memo.get(&number(rest, width)?)?),
            b'a' | b'e' | b'b' => {
                let items = if opcode == b'e' { self.pop_to_mark()? } else { self.pop(1)? };
                match (&mut self.values[*self.stack.last()?], opcode) {
                    (Value::Call { state, .. }, b'b') => *state = Some(items[0]),
                    (Value::Sequence(list), b'a' | b'e') => list.extend(items),
                    _ => return None,
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn global(&mut self, name: &[u8]) -> Option<Value<'a>> {
        self.refused = (!KNOWN_NAMES.contains(&name))
            .then(|| name[..name.len().min(80)].escape_ascii().to_string());
        self.refused.is_none().then(|| Value::Bytes(Rc::new(name.to_vec().into())))
    }

    fn call(&mut self, name: usize, arguments: usize) -> Option<Value<'a>> {
        Some(match &self.bytes(name)?[..] {
            // Under protocol 2, Python 3 writes bytes as Latin-1 text. It is used up, so that one
            // long text cannot be made into many copies.
            b"encode" => {
                let place = *self.sequence(arguments)?.first()?;
                let text = self.bytes(place)?;
                if text.len() > 2 {
                    self.values[place] = Value::Nothing;
                }
                let letters = str::from_utf8(&text).ok()?.chars();
                Value::Bytes(Rc::new(letters.map(|letter| letter as u8).collect()))
            }
            b"bytes" => Value::Bytes(Rc::default()),
            _ => Value::Call { arguments, state: None },
        })
    }

    fn pop(&mut self, count: usize) -> Option<Vec<usize>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn pop_to_mark(&mut self) -> Option<Vec<usize>> {
        let mark = self.marks.pop()?;
        self.pop(self.stack.len().checked_sub(mark)?)
    }

    fn array(&self, array: usize) -> Option<Array<'a>> {
        let &[_version, shape, dtype, fortran, data] = self.state(array)? else { return None };
        let Value::Call { arguments, .. } = self.values[dtype] else { return None };
        let notation = [*self.state(dtype)?.get(1)?, *self.sequence(arguments)?.first()?];
        let [order, kind] = notation.map(|text| self.bytes(text).filter(|text| text.len() <= 2));
        let element =
            Element::of_numpy(str::from_utf8(&[&order?[..], &kind?[..]].concat()).ok()?).ok()?;
        let sizes = self.sequence(shape).filter(|sizes| sizes.len() <= 3)?;
        let shape = sizes.iter().map(|&size| self.number(size)).collect::<Option<_>>()?;
        let stack =
            Stack { shape, column_major: self.number(fortran)? != 0, element, from_matlab: false };
        Some((stack, self.bytes(data)?))
    }

    fn state(&self, value: usize) -> Option<&[usize]> {
        if let Value::Call { state, .. } = self.values[value] {
            self.sequence(state?)
        } else {
            None
        }
    }

    fn sequence(&self, value: usize) -> Option<&[usize]> {
        if let Value::Sequence(items) = &self.values[value] { Some(items) } else { None }
    }

    fn bytes(&self, value: usize) -> Option<Bytes<'a>> {
        if let Value::Bytes(bytes) = &self.values[value] { Some(bytes.clone()) } else { None }
    }

    fn number(&self, value: usize) -> Option<usize> {
        if let Value::Number(number) = self.values[value] { number.try_into().ok() } else { None }
    }
}

/// Little-endian, of `width` bytes.
fn number(rest: &mut &[u8], width: usize) -> Option<usize> {
    Some(rest.split_off(..width)?.iter().rfold(0, |value, &byte| value << 8 | usize::from(byte)))
}

fn counted<'a>(rest: &mut &'a [u8], width: usize) -> Option<Value<'a>> {
    let length = number(rest, width)?;
    Some(Value::Bytes(Rc::new(rest.split_off(..length)?.into())))
}

fn line<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let end = rest.iter().position(|&byte| byte == b'\n')?;
    Some(&rest.split_off(..=end)?[..end])
}
