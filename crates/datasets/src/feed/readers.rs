//! The two sources that have no known end.

use super::backlog::Backlog;
use crate::files::{entries_after, extension, has_extension, name};
use crate::formats::{Video, Visit};
use crate::{Frame, Problem, Result};
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

const POLL: Duration = Duration::from_millis(10);
/// A frame that is still unreadable after this is damaged.
const SLOWEST_WRITE: Duration = Duration::from_secs(1);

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
        visit(Frame::of_rows(&pixels, size)?)?;
    }
    Ok(())
}

/// Reads each frame of a folder in order, and those that appear later.
pub fn follow(
    folder: &Path,
    patience: Duration,
    backlog: &Backlog,
    read: &mut dyn FnMut(&Path) -> Result<()>,
) -> Result<()> {
    // The last frame, and when it was read and how old it was then.
    let (mut last, mut newest) = (None::<PathBuf>, None);
    while !backlog.is_closed() {
        let new = match &last {
            None => Video::frames_in(folder)?,
            Some(last) => {
                let (mut later, kind) = (entries_after(folder, &name(last))?, extension(last));
                later.retain(|path| has_extension(path, &kind));
                later
            }
        };
        for frame in &new {
            let age =
                fs::metadata(frame).ok().and_then(|file| file.modified().ok()?.elapsed().ok());
            match read(frame) {
                Err(_) if age.is_some_and(|age| age < SLOWEST_WRITE) => break,
                result => result?,
            }
            (last, newest) = (Some(frame.clone()), Some((Instant::now(), age.unwrap_or_default())));
        }
        if new.is_empty() && newest.is_some_and(|(read, age)| read.elapsed() + age >= patience) {
            break;
        }
        backlog.may_be_live();
        thread::sleep(POLL);
    }
    Ok(())
}
