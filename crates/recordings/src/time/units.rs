//! What unit a timestamp is in, where nothing says.

/// Seconds, milliseconds, microseconds, Windows' ticks and nanoseconds.
const UNITS: [f64; 5] = [1.0, 1e-3, 1e-6, 1e-7, 1e-9];

/// The seconds in a unit of timestamps that start at `first` and usually rise by `step`: the one
/// that makes them a date of this century, or else gives a sensor's usual rate, or else a possible one.
pub fn of_stamps(first: f64, step: f64) -> Option<f64> {
    let is_date = |unit: &f64| {
        (9.4e8..4.2e9).contains(&(first * unit)) && (1e-3..10.0).contains(&(step * unit))
    };
    let steps = |least: f64, most: f64| move |unit: &f64| (least..most).contains(&(step * unit));
    let mut units = UNITS.into_iter();
    (units.clone().find(is_date))
        .or_else(|| units.clone().find(steps(0.008, 0.26)))
        .or_else(|| units.find(steps(0.002, 2.0)))
}

/// The seconds of `12.5`, `1:02.5` or `1:00:02.5`.
pub fn seconds_of(text: &str) -> Option<f64> {
    let mut parts = text.split(':').map(|part| part.trim().replace(',', ".").parse::<f64>().ok());
    let first = parts.next()?.filter(|first| first.is_finite() && first.is_sign_positive())?;
    let add = |sum: f64, part: Option<f64>| {
        Some(60.0 * sum + part.filter(|part| (0.0..60.0).contains(part))?)
    };
    let seconds = parts.by_ref().take(2).try_fold(first, add)?;
    parts.next().is_none().then_some(seconds)
}
