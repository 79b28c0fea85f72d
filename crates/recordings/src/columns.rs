//! Which columns of a table, or fields of a cloud, hold what.

use crate::{Problem, Scene};
use clips::{Point, VELOCITY_NAMES, plain_name};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::str::FromStr;

/// The usual names of each kind of column, its own and then the likeliest first.
const NAMES: [&[&str]; 8] = [
    &["x", "xpos", "posx", "xcoord", "positionx", "px"],
    &["y", "ypos", "posy", "ycoord", "positiony", "py"],
    &["z", "zpos", "posz", "zcoord", "positionz", "pz"],
    &["frame", "framenumber", "framenum", "frameno", "frameid", "frameidx", "frameindex", "seq"],
    &["time", "timestamp", "t", "stamp", "seconds"],
    &["point", "pointid", "pointidx", "pointindex", "detobj", "objid"],
    &VELOCITY_NAMES,
    &["intensity", "snr", "rcs", "power", "amplitude", "peakval", "reflectivity"],
];
const METRES: [(&str, f64); 3] = [("m", 1.0), ("cm", 1e-2), ("mm", 1e-3)];
const SECONDS: [(&str, f64); 6] =
    [("s", 1.0), ("sec", 1.0), ("ms", 1e-3), ("us", 1e-6), ("µs", 1e-6), ("ns", 1e-9)];
const CHOOSE: &str = "choose them with `columns`, by name or by number from 0, as in x=2,y=3,z=4";

/// The user's choice of the column for `x`, `y`, `z`, `frame`, `time` or any channel. As text it is
/// written like `x=2,y=3,z=4,velocity=Doppler`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Columns(BTreeMap<String, Column>);

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "expected a column's name, or its number from 0")]
enum Column {
    Number(usize),
    Name(String),
}

impl Columns {
    fn get(&self, role: &str) -> Option<&Column> {
        self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(role)).map(|pair| pair.1)
    }

    pub(crate) fn has(&self, role: &str) -> bool {
        self.get(role).is_some()
    }

    /// The roles that are no part of a point's place or time.
    pub(crate) fn channels(&self) -> impl Iterator<Item = &String> {
        self.0
            .keys()
            .filter(|role| !NAMES[..6].iter().any(|names| role.eq_ignore_ascii_case(names[0])))
    }
}

impl FromStr for Columns {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let choice = |pair: &str| {
            let (role, column) = pair.split_once('=')?;
            let name = |_| Column::Name(column.trim().into());
            Some((role.trim().into(), column.trim().parse().map_or_else(name, Column::Number)))
        };
        let choices = text.split(',').map(choice).collect::<Option<_>>();
        choices.map(Self).ok_or_else(|| Problem::invalid("expected columns such as x=2,y=3,z=4"))
    }
}

/// Where what is wanted lies in each row.
#[derive(Clone, Debug)]
pub struct Places {
    /// Of x, y, z, and then each channel.
    pub values: Vec<usize>,
    /// Of the frame's number, its time, and the point's number within it.
    pub marks: [Option<usize>; 3],
    /// Metres, and seconds, that the columns' names give as their unit.
    pub unit: Option<f32>,
    pub time_unit: Option<f64>,
    /// The channels that a radar's model would take by default.
    pub offers: &'static [&'static str],
    /// Whether x, y and z are merely the first three of more columns.
    pub is_assumed: bool,
}

impl Places {
    /// Whether a header has names for x, y and z.
    pub fn is_header(names: &[&str], scene: &Scene) -> bool {
        let header = Header::of(names, scene);
        ["x", "y", "z"].iter().all(|axis| matches!(header.find(axis), Ok(Some(_))))
    }

    pub fn by_name(names: &[&str], scene: &Scene) -> Result<Self, Problem> {
        Header::of(names, scene).places()
    }

    /// Columns with no names are x, y, z and then the scene's channels, unless they are chosen.
    pub fn by_number(count: usize, scene: &Scene) -> Result<Self, Problem> {
        let (mut names, wanted) = (vec!["x", "y", "z"], &scene.sensing.channels);
        match &scene.channels {
            // What follows x, y and z is not known once they have been moved.
            _ if scene.columns.has("x") => names.clear(),
            Some(channels) => names.extend(channels.names()),
            None if count == 3 + wanted.len() => names.extend(wanted.names()),
            None => {}
        }
        let is_assumed = count > 3 && !names.is_empty();
        names.resize(count, "");
        Ok(Self { is_assumed, ..Self::by_name(&names, scene)? })
    }

    /// Refuses points whose x, y or z is really a frame's number, a point's, or their count.
    pub fn refuse_counters(&self, points: &[Point]) -> Result<(), Problem> {
        let is_counter = |axis: &usize| {
            let readings = points.iter().filter(|p| **p != [0.0; 3] && !p[*axis].is_nan());
            let mut pairs = readings.clone().zip(readings.clone().skip(1));
            let rises_by = |rise: f32| {
                pairs.clone().all(|(a, b)| a[*axis].fract() == 0.0 && b[*axis] - a[*axis] == rise)
            };
            // A flat scene has one z, and a flat radar has none.
            let is_label = *axis < 2
                && readings.clone().next().is_some_and(|p| p[*axis] != 0.0)
                && rises_by(0.0);
            (is_label || rises_by(1.0))
                && readings.clone().nth(3).is_some()
                && pairs.any(|(a, b)| a != b)
        };
        match (0..3).filter(|_| self.is_assumed).find(is_counter) {
            Some(column) => Err(Problem::fixable(
                format!("its column {column} is a counter, so x, y and z are not its first three"),
                CHOOSE,
            )),
            None => Ok(()),
        }
    }
}

struct Header<'a> {
    names: &'a [&'a str],
    /// Each one's plain name, and its unit.
    plain: Vec<(String, String)>,
    scene: &'a Scene,
}

impl<'a> Header<'a> {
    fn of(names: &'a [&'a str], scene: &'a Scene) -> Self {
        let split = |name: &&str| {
            let last = name.trim_end_matches([')', ']', ' ']).rsplit_once(['(', '[', '_', ' ']);
            let is_unit = |unit: &str| {
                METRES.iter().chain(&SECONDS).any(|known| unit.eq_ignore_ascii_case(known.0))
            };
            let (name, unit) = last.filter(|(_, unit)| is_unit(unit)).unwrap_or((name, ""));
            (plain_name(name), unit.to_ascii_lowercase())
        };
        Self { names, plain: names.iter().map(split).collect(), scene }
    }

    fn named(&self, name: &str) -> Option<usize> {
        let plain = plain_name(name);
        let is_plainly = |own: &(String, String)| !plain.is_empty() && own.0 == plain;
        let exact = self.names.iter().position(|own| !name.is_empty() && *own == name);
        exact.or_else(|| self.plain.iter().position(is_plainly))
    }

    fn find(&self, role: &str) -> Result<Option<usize>, Problem> {
        match self.scene.columns.get(role) {
            Some(&Column::Number(number)) if number < self.names.len() => Ok(Some(number)),
            Some(Column::Number(number)) => Err(self.lacks(&number.to_string())),
            Some(Column::Name(name)) => self.named(name).map(Some).ok_or_else(|| self.lacks(name)),
            None => {
                let plain = plain_name(role);
                let usual =
                    NAMES.iter().filter(|names| names.contains(&&*plain)).copied().flatten();
                // Beside a `u`, it is a place in a picture.
                let usual = usual.filter(|name| **name != "v" || self.named("u").is_none());
                Ok([&role].into_iter().chain(usual).find_map(|name| self.named(name)))
            }
        }
    }

    fn places(&self) -> Result<Places, Problem> {
        let roles = ["x", "y", "z"].into_iter().chain(self.scene.sensing.channels.names());
        let place = |role| self.find(role)?.ok_or_else(|| self.lacks(role));
        let values: Vec<_> = roles.map(place).collect::<Result<_, _>>()?;
        let marks = [self.find("frame")?, self.find("time")?, self.find("point")?];
        let unit = |column: usize, units: &[(&str, f64)]| {
            units.iter().find(|unit| unit.0 == self.plain[column].1).map(|unit| unit.1)
        };
        let [x, y, z] = [0, 1, 2].map(|axis| unit(values[axis], &METRES));
        if [y, z].iter().any(|other| other.zip(x).is_some_and(|(other, x)| other != x)) {
            return Err(Problem::invalid("its x, y and z are in different units"));
        }
        Ok(Places {
            unit: x.map(|metres| metres as f32),
            time_unit: marks[1].and_then(|time| unit(time, &SECONDS)),
            offers: match (self.find("velocity")?, self.find("intensity")?) {
                (Some(_), Some(_)) => &["velocity", "intensity"],
                (Some(_), None) => &["velocity"],
                (None, _) => &[],
            },
            values,
            marks,
            is_assumed: false,
        })
    }

    fn lacks(&self, name: &str) -> Problem {
        let named: Vec<_> = self.names.iter().take(24).map(|&name| name.to_owned()).collect();
        let (name, count) = (printable::name(name), self.names.len());
        if named.iter().any(String::is_empty) {
            let what = format!("none of its {count} columns is known to be `{name}`");
            return Problem::fixable(
                what,
                format!("name those after x, y and z with `channels`, or {CHOOSE}"),
            );
        }
        Problem::fixable(
            format!("it has no column `{name}`, only {}", printable::names(&named)),
            CHOOSE,
        )
    }
}
