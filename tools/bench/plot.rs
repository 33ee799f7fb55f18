//! The plot of each job's time with both compilers.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use crate::single::Timed;

/// The speed-ups that get a line.
const GUIDES: [f64; 3] = [1.0, 5.0, 25.0];
const POINTS: RGBColor = RGBColor(31, 119, 180);
const LINES: RGBColor = RGBColor(120, 120, 120);

pub fn draw(timed: &[Timed], file: &Path) -> Result<()> {
    let points: Vec<_> = timed.iter().map(|it| (it.theirs.cost.seconds * 1e3, it.ours.cost.seconds * 1e3)).collect();
    let times = || points.iter().flat_map(|&(theirs, ours)| [theirs, ours]);
    let least = times().fold(f64::MAX, f64::min) / 1.5;
    let most = times().fold(0.0, f64::max) * 1.5;

    let area = SVGBackend::new(file, (720, 540)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(48)
        .y_label_area_size(64)
        .build_cartesian_2d((least..most).log_scale(), (least..most).log_scale())?;
    let label = |milliseconds: &f64| format!("{milliseconds}");
    (chart.configure_mesh().max_light_lines(0).label_style(("sans-serif", 16)))
        .x_desc("dxc, ms")
        .y_desc("hlslc, ms")
        .x_label_formatter(&label)
        .y_label_formatter(&label)
        .draw()?;
    for factor in GUIDES.into_iter().filter(|factor| least * factor < most) {
        chart.draw_series(LineSeries::new([(least * factor, least), (most, most / factor)], LINES))?;
        let text = if factor == 1.0 { "as fast".to_owned() } else { format!("{factor} times as fast") };
        chart
            .draw_series([EmptyElement::at((most, most / factor)) + Text::new(text, (-140, 4), ("sans-serif", 16))])?;
    }
    chart.draw_series(points.iter().map(|&point| Circle::new(point, 2, POINTS.mix(0.5).filled())))?;
    Ok(area.present()?)
}
