//! The order and the times of frames, from the numbers in their files' names.

use super::clock::median;
use super::{Step, units};
use std::path::{Path, PathBuf};

/// Whole numbers that always rise by this much or more are timestamps. So are those that rise by
/// half as much, unevenly.
const LEAST_STAMP_STEP: f64 = 16.0;
/// Digits of a fraction that count.
const PLACES: usize = 9;

/// A number in a name, as the digits before and after its point.
type Number<'a> = [&'a str; 2];

/// Puts frames that are in the order of their whole numbers into that of their decimals, if they
/// have any: 10.05 before 10.1.
pub fn sort_decimals(frames: &mut [PathBuf]) {
    if !are_decimal(&stems(frames)) {
        return;
    }
    frames.sort_by_cached_key(|frame| {
        let key = |(text, [whole, fraction]): (&str, Number)| {
            let whole = whole.trim_start_matches('0');
            (text.to_owned(), whole.len(), whole.to_owned(), fraction.to_owned())
        };
        numbers(stem(frame), true).into_iter().map(key).collect::<Vec<_>>()
    });
}

/// Whether the name has a point between two digits.
pub fn has_point(frame: &Path) -> bool {
    numbers(stem(frame), true).iter().any(|(_, [_, fraction])| !fraction.is_empty())
}

/// Each frame's step from the one before it.
pub fn steps(frames: &[PathBuf]) -> Vec<Step> {
    let stems = stems(frames);
    let decimal = are_decimal(&stems);
    let names: Vec<Vec<_>> = (stems.iter())
        .map(|stem| numbers(stem, decimal).into_iter().map(|number| number.1).collect())
        .collect();
    let count = names.first().map_or(0, Vec::len);
    let found = || {
        let series = |place| Series::of(names.iter().map(|name| Some(name[place])));
        let alone: Vec<_> = (0..count).rev().filter_map(series).filter_map(Series::steps).collect();
        let is_timed = |steps: &&Vec<Step>| matches!(steps[..], [Step::Seconds(_), ..]);
        (0..count)
            .find_map(|place| joined(&names, place))
            .or_else(|| alone.iter().find(is_timed).or(alone.first()).cloned())
    };
    let alike = names.iter().all(|name| name.len() == count);
    let steps = alike.then(found).flatten().into_iter().flatten();
    [Step::NEXT]
        .into_iter()
        .chain(steps)
        .chain(std::iter::repeat(Step::NEXT))
        .take(frames.len())
        .collect()
}

fn stem(frame: &Path) -> &str {
    frame.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

fn stems(frames: &[PathBuf]) -> Vec<&str> {
    frames.iter().map(|frame| stem(frame)).collect()
}

/// Each number after the text before it. Digits with several points among them are no decimal.
fn numbers(mut rest: &str, decimal: bool) -> Vec<(&str, Number<'_>)> {
    let mut found = Vec::new();
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
        let (text, after) = rest.split_at(start);
        let run = |points: bool| {
            let end =
                after.find(|letter: char| !(letter.is_ascii_digit() || points && letter == '.'));
            after[..end.unwrap_or(after.len())].trim_end_matches('.')
        };
        let is_decimal = decimal && text != "." && run(true).matches('.').count() == 1;
        let digits = run(is_decimal);
        found.push((text, digits.split_once('.').unwrap_or((digits, "")).into()));
        rest = &after[digits.len()..];
    }
    found
}

/// A program that prints decimals of several lengths never ends one in 0, as `take1.10` ends.
fn are_decimal(stems: &[&str]) -> bool {
    let with_point = stems.iter().filter(|stem| stem.contains('.'));
    let last =
        |stem| numbers(stem, true).into_iter().map(|number| number.1[1]).rfind(|f| !f.is_empty());
    let fractions: Vec<_> = with_point.copied().filter_map(last).collect();
    let Some(first) = fractions.first() else { return false };
    fractions.iter().all(|fraction| fraction.len() == first.len())
        || !fractions.iter().any(|fraction| fraction.len() > 1 && fraction.ends_with('0'))
}

/// The steps of a time that takes several numbers from `place` on.
fn joined(names: &[Vec<Number>], place: usize) -> Option<Vec<Step>> {
    let width =
        |place: usize| names.iter().map(|name| name.get(place).map_or(0, |n| n[0].len())).max();
    let widths = [width(place)?, width(place + 1)?, width(place + 2)?];
    let stamp = |name: &Vec<Number>| match (widths, &name[place..]) {
        // Seconds since 1970, and their parts.
        ([10, parts @ (3 | 6 | 9), 0], [[seconds, ""], [part, ""]]) => {
            Some((seconds.parse().ok()?, format!("{part:0>parts$}")))
        }
        ([4 | 8 | 14.., ..], numbers) => time_of_day(&numbers.as_flattened().concat(), true),
        ([2, 2, 2], numbers) => time_of_day(&numbers.as_flattened().concat(), false),
        _ => None,
    };
    let stamps: Vec<_> = names.iter().map(stamp).collect::<Option<_>>()?;
    let wholes: Vec<_> = stamps.iter().map(|stamp| stamp.0.to_string()).collect();
    let series =
        Series::of(wholes.iter().zip(&stamps).map(|(whole, stamp)| Some([&**whole, &*stamp.1])))?;
    // A frame's number that follows the date rises by one in its last digit.
    (series.usual > 1.0 && (0.002..10.0).contains(&(series.usual * series.last_digit)))
        .then(|| series.timed(1.0))
}

/// The seconds and the digits of their fraction, of HHMMSS and more, perhaps after YYYYMMDD.
fn time_of_day(digits: &str, dated: bool) -> Option<(u64, String)> {
    let (date, time) = digits.split_at_checked(if dated { 8 } else { 0 })?;
    let (time, fraction) = time.split_at_checked(6)?;
    let field =
        |text: &str, at: usize, most| text[at..at + 2].parse().ok().filter(|n: &u64| *n <= most);
    let mut day = 0;
    if dated {
        let (year, month) = (date[..4].parse::<u64>().ok()?, field(date, 4, 12)?);
        // Months of 31 days are wrong by a gap, and only at a month's last midnight.
        day = (1970..2200)
            .contains(&year)
            .then_some((12 * year + month) * 31 + field(date, 6, 31)?)?;
    }
    let seconds =
        ((24 * day + field(time, 0, 23)?) * 60 + field(time, 2, 59)?) * 60 + field(time, 4, 60)?;
    Some((seconds, fraction.into()))
}

/// One number of each name, where it rises from each to the next.
struct Series {
    first: f64,
    /// In units of the last digit.
    rises: Vec<u128>,
    usual: f64,
    last_digit: f64,
}

impl Series {
    fn of<'a>(numbers: impl Iterator<Item = Option<Number<'a>>>) -> Option<Self> {
        let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
        let places = numbers.iter().map(|number| number[1].len()).max()?.min(PLACES);
        let value =
            |[whole, part]: &Number| format!("{whole}{part:0<places$.places$}").parse().ok();
        let values: Vec<u128> = numbers.iter().map(value).collect::<Option<_>>()?;
        let rise =
            |[before, after]: &[u128; 2]| after.checked_sub(*before).filter(|&rise| rise > 0);
        let rises: Vec<_> = values.array_windows().map(rise).collect::<Option<_>>()?;
        let (usual, last_digit) =
            (median(rises.iter().map(|&rise| rise as f64))?, 0.1f64.powi(places as i32));
        Some(Self { first: values[0] as f64 * last_digit, rises, usual, last_digit })
    }

    /// `None` for numbers that are too uneven to tell the time.
    fn steps(self) -> Option<Vec<Step>> {
        let stride = self.rises.iter().fold(0, |stride, &rise| divisor(stride, rise));
        let is_steady = stride as f64 == self.usual;
        let is_count = match self.last_digit < 1.0 {
            // As in `take1.001`, but not in `10.1`.
            true => self.usual == 1.0 && self.last_digit < 0.05 && self.keeps_its_whole(),
            false => self.usual < LEAST_STAMP_STEP / if is_steady { 1.0 } else { 2.0 },
        };
        if is_count {
            let frames = |rise: &u128| Step::Frames(u64::try_from(rise / stride).unwrap_or(1));
            return Some(self.rises.iter().map(frames).collect());
        }
        let near =
            self.rises.iter().filter(|&&rise| (0.5..1.5).contains(&(rise as f64 / self.usual)));
        let unit = units::of_stamps(self.first, self.usual * self.last_digit)?;
        (2 * near.count() >= self.rises.len()).then(|| self.timed(unit))
    }

    fn keeps_its_whole(&self) -> bool {
        let risen = self.rises.iter().map(|&rise| rise as f64).sum::<f64>() * self.last_digit;
        self.first.fract() + risen < 1.0
    }

    fn timed(&self, unit: f64) -> Vec<Step> {
        self.rises.iter().map(|&rise| Step::Seconds(rise as f64 * self.last_digit * unit)).collect()
    }
}

/// The greatest common one.
fn divisor(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames, or negative milliseconds.
    fn steps_of(names: &str) -> Vec<i64> {
        let mut frames: Vec<_> =
            names.split(' ').map(|name| format!("{name}.png").into()).collect();
        let given = frames.clone();
        frames.sort_by(|a: &PathBuf, b| crate::files::by_numbers(stem(a), stem(b)));
        sort_decimals(&mut frames);
        assert_eq!(frames, given);
        let plain = |step| match step {
            Step::Frames(count) => count as i64,
            Step::Seconds(seconds) => -(seconds * 1e3).round() as i64,
        };
        steps(&frames).into_iter().skip(1).map(plain).collect()
    }

    #[test]
    fn counters_give_gaps_and_timestamps_give_seconds() {
        for (names, expected) in [
            ("1 2 3 7", [1, 1, 4]),
            ("cam2_f0010 cam2_f0015 cam2_f0020 cam2_f0035", [1, 1, 3]),
            ("take1.8 take1.9 take1.10 take1.12", [1, 1, 2]),
            ("take1.001 take1.002 take1.003 take1.005", [1, 1, 2]),
            (
                "20240131_120000_01 20240131_120000_02 20240131_120000_03 20240131_120000_05",
                [1, 1, 2],
            ),
            ("a b1 c2_2 d", [1, 1, 1]),
            ("s1_f8 s1_f9 s2_f1 s2_f2", [1, 1, 1]),
            ("10 10.05 10.1 10.25", [-50, -50, -150]),
            ("0 100 200 400", [-100, -100, -200]),
            (
                "d_1552000000000.123 d_1552000000033.456 d_1552000000066.79 d_1552000000133.4",
                [-33, -33, -67],
            ),
            (
                "1_1552000000000000 2_1552000000400000 3_1552000000800000 4_1552000001200000",
                [-400; 3],
            ),
            ("63000000000 63000333333 63000666667 63001000000", [-33; 3]),
            (
                "1552000000.900000000 1552000000.950000000 1552000001.0 1552000001.50000000",
                [-50; 3],
            ),
            ("1552000000_900 1552000000_950 1552000001_000 1552000001_100", [-50, -50, -100]),
            (
                "2024-01-31_11-59-59.9 2024-01-31_12-00-00.1 2024-01-31_12-00-00.3 2024-01-31_12-00-00.5",
                [-200; 3],
            ),
            ("11-59-59-950 12-00-00-000 12-00-00-050 12-00-00-100", [-50; 3]),
        ] {
            assert_eq!(steps_of(names), expected, "{names}");
        }
    }
}
