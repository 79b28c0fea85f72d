//! The two sources that have no known end.

use super::backlog::Backlog;
use crate::files::{by_numbers, entries_after, extension, has_extension, name};
use crate::formats::{Visit, kinds};
use crate::time::names;
use crate::{Frame, Problem, Result, Step};
use std::io::BufRead;
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

const POLL: Duration = Duration::from_millis(10);
/// A frame that is still unreadable after this is damaged.
const SLOWEST_WRITE: Duration = Duration::from_secs(1);
/// While frames are numbered one by one, listing their folder gets one part in this many of the time.
const LISTING_SHARE: u32 = 10;
/// The names of this many frames that have been read help to tell what a new one's number means.
const REMEMBERED: usize = 16;

pub fn read_raw(
    mut reader: impl BufRead,
    size: [usize; 2],
    visit: Visit,
) -> std::result::Result<(), Problem> {
    let mut pixels = vec![0u16; size[0] * size[1]];
    while !reader.fill_buf()?.is_empty() {
        reader.read_exact(bytemuck::cast_slice_mut(&mut pixels)).map_err(|error| {
            match error.into() {
                Problem::Truncated => Problem::fixable(
                    "it ends within a frame",
                    "check the size, and that depth is 16-bit",
                ),
                other => other,
            }
        })?;
        pixels.iter_mut().for_each(|pixel| *pixel = u16::from_le(*pixel));
        visit(Frame::of_rows(&pixels, size)?.into())?;
    }
    Ok(())
}

/// Reads each frame of a folder in order, and those that appear later.
pub fn follow(
    folder: &Path,
    patience: Duration,
    backlog: &Backlog,
    read: &mut dyn FnMut(&Path, Step) -> Result<()>,
) -> Result<()> {
    // The last frame, and when it was read and how old it was then.
    let (mut last, mut newest) = (None::<PathBuf>, None);
    // A listing takes longer as the folder fills, so counted frames are asked for by name.
    let (mut counted, mut next_listing) = (false, Instant::now());
    let mut recent = Vec::new();
    while !backlog.is_closed() {
        let expected = last.as_deref().filter(|_| counted).and_then(successor);
        let mut new: Vec<_> = successors(expected, |frame| successor(frame))
            .take_while(|frame| frame.exists())
            .collect();
        let (now, listed) =
            (Instant::now(), new.is_empty() && (!counted || Instant::now() >= next_listing));
        if listed {
            new = frames_after(folder, last.as_deref())?;
            next_listing = now + LISTING_SHARE * now.elapsed();
        }
        recent.drain(..recent.len().saturating_sub(REMEMBERED));
        let steps =
            if new.is_empty() { Vec::new() } else { names::steps(&[&recent[..], &new].concat()) };
        for (frame, step) in new.iter().zip(steps.into_iter().skip(recent.len())) {
            let age =
                fs::metadata(frame).ok().and_then(|file| file.modified().ok()?.elapsed().ok());
            match read(frame, step) {
                Err(_) if age.is_some_and(|age| age < SLOWEST_WRITE) => break,
                result => result?,
            }
            recent.push(frame.clone());
            counted = !names::has_point(frame)
                && last.as_deref().and_then(successor).as_ref() == Some(frame);
            (last, newest) = (Some(frame.clone()), Some((Instant::now(), age.unwrap_or_default())));
        }
        let overdue = newest.is_some_and(|(read, age)| read.elapsed() + age >= patience);
        if listed && new.is_empty() && overdue {
            break;
        }
        backlog.may_be_live();
        thread::sleep(POLL);
    }
    Ok(())
}

fn frames_after(folder: &Path, last: Option<&Path>) -> Result<Vec<PathBuf>> {
    let Some(last) = last else { return kinds::frames_in(folder) };
    if names::has_point(last) {
        // The order of such names is known only from all of them.
        let mut all = kinds::frames_in(folder)?;
        if !all.iter().any(|frame| frame == last) {
            all.insert(
                all.partition_point(|frame| by_numbers(&name(frame), &name(last)).is_lt()),
                last.into(),
            );
            names::sort_decimals(&mut all);
        }
        return Ok(all.into_iter().skip_while(|frame| frame != last).skip(1).collect());
    }
    let (mut later, kind) = (entries_after(folder, &name(last))?, extension(last));
    later.retain(|path| has_extension(path, &kind));
    Ok(later)
}

/// The frame's name with its last number raised by one.
fn successor(frame: &Path) -> Option<PathBuf> {
    let name = frame.file_name()?.to_str()?;
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (head, tail) = name.split_at(name.rfind(is_digit)? + 1);
    let (head, digits) = head.split_at(head.trim_end_matches(is_digit).len());
    let (next, width) = (digits.parse::<u64>().ok()?.checked_add(1)?, digits.len());
    Some(frame.with_file_name(format!("{head}{next:0width$}{tail}")))
}
