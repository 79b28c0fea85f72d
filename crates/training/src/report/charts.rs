//! The report's two kinds of chart, as inline SVG.

use crate::Outcome;
use maud::{Markup, html};

const PLOT: [f64; 2] = [450.0, 150.0];

/// Neighbouring classes are a golden angle apart, so any number of them differ.
pub fn colour(class: usize) -> String {
    format!("hsl({} 70% {}%)", (205 + class * 137) % 360, [42, 58, 30][class % 3])
}

/// Each series has a value an epoch, or none at all.
pub fn lines(title: &str, series: &[(&str, Vec<f64>)]) -> Markup {
    let epochs = series.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
    let highest = series.iter().flat_map(|(_, values)| values).fold(1e-3, |a: f64, &b| a.max(b));
    let grain = 10f64.powf((highest / 4.0).log10().floor()) / 2.0;
    let tick = (highest / 4.0 / grain).ceil() * grain;
    let x = |epoch: usize| PLOT[0] * epoch as f64 / epochs.max(1) as f64;
    let y = |value: f64| PLOT[1] * (1.0 - value / (4.0 * tick));
    let series = || series.iter().enumerate().filter(|(_, (_, values))| !values.is_empty());
    html! {
        figure {
            figcaption {
                (title) " by epoch"
                @for (number, (name, _)) in series() { " " i style={ "background:" (colour(number)) } {} (name) }
            }
            svg viewBox="-40 -12 510 186" role="img" aria-label=(title) {
                @for value in (0..=4).map(|step| f64::from(step) * tick) {
                    line x2=(PLOT[0]) y1=(y(value)) y2=(y(value)) {}
                    text x="-6" y=(y(value) + 4.0) text-anchor="end" { (value as f32) }
                }
                @for epoch in (0..=epochs).step_by(epochs.div_ceil(6).max(1)) {
                    text x=(x(epoch)) y=(PLOT[1] + 16.0) text-anchor="middle" { (epoch) }
                }
                @for (number, (_, values)) in series() {
                    @let points = values.iter().zip(1..).map(|(&v, epoch)| format!("{:.1},{:.1} ", x(epoch), y(v)));
                    polyline points=(points.collect::<String>()) fill="none" stroke=(colour(number)) stroke-width="2" {}
                }
            }
        }
    }
}

pub fn scatter(
    title: &str,
    places: &[[f32; 2]],
    outcomes: &[&Outcome],
    classes: &[String],
) -> Markup {
    let reach = places.as_flattened().iter().fold(1e-9, |reach: f32, value| reach.max(value.abs()));
    html! {
        figure {
            figcaption { (title) }
            svg viewBox="-106 -106 212 212" role="img" aria-label=(title) {
                @for (place, outcome) in places.iter().zip(outcomes) {
                    @let [x, y] = place.map(|value| format!("{:.1}", 100.0 * value / reach));
                    @let ring = (outcome.label != outcome.predicted).then_some("black");
                    circle cx=(x) cy=(y) r="2.2" fill=(colour(outcome.label)) stroke=[ring] stroke-width="0.7" {
                        title { (classes[outcome.label]) }
                    }
                }
            }
        }
    }
}
