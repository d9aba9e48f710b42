//! One record's own figure, at any zoom, beside the rows that were put out of it by hand.

use super::gauge::{Gauge, agreement, with_rows};
use crate::options::Args;
use crate::options::common::RANGE;
use crate::outcome::{Figure, Outcome, Series, Style};
use crate::report::drawing::{GREY, Mark, Pen, Picture, Plot, Source, Trace, dot};
use crate::report::figures::charts::{Budget, Holder, IN_REPORT, plot};
use crate::report::figures::used::STRUCK;
use crate::results::{Record, Step, WholeTest};
use crate::statistics::{extent, largest_size};
use crate::units::Scale;

/// The width, and the height of the frames.
const SIZE: (f64, f64) = (760.0, 330.0);
/// A dot for each pixel of the frame's width. More would be slow to paint, and a zoom brings them back.
const BUDGET: Budget = Budget { dots: 660, ..IN_REPORT };

pub(crate) struct RecordFigure {
    pub(crate) picture: Picture,
    /// Of its x.
    pub(crate) gauge: Gauge,
    /// The unit that its x is drawn in, when it is not zoomed.
    pub(crate) scale: Scale,
    /// The least and the greatest x among the rows that it rests on.
    pub(crate) span: [f64; 2],
}

/// What is to be drawn.
pub(crate) struct Framing<'a> {
    pub(crate) step: &'a Step,
    pub(crate) record: &'a Record,
    pub(crate) outcome: &'a Outcome,
    pub(crate) test: Option<&'a WholeTest>,
    /// In the unit of the axis. An end may be open.
    pub(crate) zoom: [Option<f64>; 2],
}

/// With only the rows between two x, and one beyond on each side for the lines to reach.
fn zoomed(outcome: &Outcome, figure: &Figure, [low, high]: [f64; 2]) -> Outcome {
    let cut = |series: &Series| {
        let x = series
            .field(&figure.x.column)
            .filter(|_| figure.layers.iter().chain(&figure.residuals).any(|own| own.series == series.name))?;
        let is_inside = Vec::from_iter((0..series.rows).map(|row| (low..=high).contains(&x.at(row))));
        let is_near = |row: &usize| is_inside[row.saturating_sub(1)..series.rows.min(row + 2)].contains(&true);
        Some(series.pick(&Vec::from_iter((0..series.rows).filter(is_near))))
    };
    Outcome { series: outcome.series.iter().filter_map(cut).collect(), ..outcome.clone() }
}

impl Framing<'_> {
    fn plot(&self, outcome: &Outcome, figure: &Figure) -> Option<Plot> {
        plot(self.step, &figure.name, &[Holder::new(self.record, outcome, 0)], BUDGET)
    }

    fn gauge(&self, figure: &Figure, whole: &Plot) -> Gauge {
        let (si, column) = (&whole.x.unit.si, &*figure.x.column);
        let mut gauge = Gauge::plain(None, si, whole.x_axis(1.0).scale);
        let Some(test) = self.test.filter(|_| !figure.is_plane) else { return gauge };
        let points = whole.traces.iter().map(|trace| with_rows(&trace.points, test)).max_by_key(Vec::len);
        let drawn = Vec::from_iter(points.into_iter().flatten().map(|(row, point)| (row, point.x)));
        let mut channels = Vec::from_iter(test.rangeable.iter().filter(|channel| channel.unit == *si));
        channels.sort_by_key(|channel| channel.name != column);
        if let Some((channel, (sign, zero))) = channels.iter().find_map(|own| Some((own, agreement(own, &drawn)?))) {
            let size = largest_size(&Vec::from_iter(drawn.iter().map(|(row, _)| channel.numbers[*row])));
            let scale = if zero == 0.0 { gauge.scale } else { whole.x.unit.at(0.3 * size) };
            return Gauge { role: Some(channel.name.clone()), si: si.clone(), scale, sign, zero };
        }
        // A role that the file has no channel for is worked out by the kind, and `range` takes it as it is drawn.
        let is_worked_out = test.rangeable.iter().all(|own| own.name != column);
        gauge.role = self
            .step
            .kind
            .roles()
            .iter()
            .find(|role| role.name == column && is_worked_out)
            .map(|role| role.name.into());
        gauge
    }

    /// The rows outside `range` in grey and those that are skipped as crosses, wherever the file's channels tell their place.
    fn put_aside(&self, gauge: &Gauge, whole: &Plot, [low, high]: [f64; 2]) -> Option<(Vec<Trace>, Vec<f64>)> {
        let (test, role) = self.test.zip(gauge.role.as_ref())?;
        let (along, lines) = (test.rangeable.iter().find(|own| own.name == *role)?, &test.overview.lines);
        let x = |row: usize| gauge.on_axis(along.numbers[row]);
        let limits = Args::new(self.step.kind, &self.record.settings).limits(&RANGE, role, Some(&gauge.si));
        let [from, to] = limits.ok().flatten().unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        let unused = (0..lines.len()).filter(|&row| test.is_within_reach[row] && !test.overview.is_used[row]);
        let (struck, mut outside): (Vec<usize>, Vec<usize>) =
            unused.filter(|&row| (low..=high).contains(&x(row))).partition(|&row| test.is_skipped(lines[row]));
        outside.retain(|&row| !(from..=to).contains(&along.numbers[row]));
        let mut traces = Vec::new();
        for trace in whole.traces.iter().filter(|trace| matches!(trace.pen.style, Style::Points | Style::Triangles)) {
            let drawn = Vec::from_iter(with_rows(&trace.points, test).into_iter().map(|(row, point)| (row, point.y)));
            let mut channels = test.rangeable.iter().filter(|own| own.unit == whole.y.unit.si);
            let Some((channel, (sign, zero))) = channels.find_map(|own| Some((own, agreement(own, &drawn)?))) else {
                continue;
            };
            let marks = |rows: &[usize]| {
                let some = rows.iter().step_by(rows.len().div_ceil(BUDGET.dots / 2).max(1));
                Vec::from_iter(
                    some.map(|&row| Mark { line: lines[row], ..dot(x(row), zero + sign * channel.numbers[row]) }),
                )
            };
            // A wild reading that was struck out must not go on flattening the rest.
            let (y, mut crosses) = (whole.y_axis(1.0), marks(&struck));
            crosses.retain(|point| (-0.25..=1.25).contains(&y.share(point.y)));
            for (pen, points) in
                [(Pen { colour: GREY, ..trace.pen }, marks(&outside)), (Pen::new(Style::Crosses, STRUCK), crosses)]
            {
                traces.extend((!points.is_empty()).then(|| Trace { pen, points, source: Source::default() }));
            }
        }
        if traces.is_empty() && !struck.is_empty() {
            // What is drawn is no channel, as a speed is not, so they stand at the foot of the curve.
            let (foot, _) =
                extent(whole.traces.iter().flat_map(|own| &own.points).map(|own| own.y).filter(|y| whole.y.holds(*y)));
            let some = struck.iter().step_by(struck.len().div_ceil(BUDGET.dots / 8));
            traces.push(Trace::new(
                Style::Crosses,
                STRUCK,
                some.map(|&row| Mark { line: lines[row], ..dot(x(row), foot) }).collect(),
            ));
        }
        let (least, most) = extent(outside.iter().map(|&row| x(row)).filter(|x| whole.x.holds(*x)));
        Some((traces, Vec::from_iter([least, most].into_iter().filter(|end| end.is_finite()))))
    }

    pub(crate) fn drawn(&self, figure: &Figure) -> Option<RecordFigure> {
        let whole = self.plot(self.outcome, figure).filter(Plot::has_points)?;
        let (gauge, scale) = (self.gauge(figure, &whole), whole.x_axis(1.0).scale);
        let all = whole.traces.iter().flat_map(|trace| &trace.points).filter(|point| whole.x.holds(point.x));
        let span = <[f64; 2]>::from(extent(all.filter(|point| point.line > 0).map(|point| point.x)));
        let open = [f64::NEG_INFINITY, f64::INFINITY];
        let mut ends = [0, 1].map(|side| scale.to_si(self.zoom[side].unwrap_or(open[side])));
        ends.sort_by(f64::total_cmp);
        let is_zoomed = ends != open && ends[0] < ends[1];
        let ends = if is_zoomed { ends } else { open };
        let (aside, reach) = self.put_aside(&gauge, &whole, ends).unwrap_or_default();
        let mut shown = if is_zoomed { self.plot(&zoomed(self.outcome, figure, ends), figure)? } else { whole };
        if is_zoomed {
            shown.x.range = ends.map(|end| Some(end).filter(|end| shown.x.holds(*end)));
        } else if aside.iter().all(|own| own.pen.style == Style::Crosses) && !reach.is_empty() {
            // Room to drag the range wider again.
            let (low, high) = extent(reach.into_iter().chain(span));
            shown.x.range = [Some(low), Some(high)];
        }
        for Trace { pen, .. } in &aside {
            let label = if pen.style == Style::Crosses { "struck out" } else { "outside the range" };
            let is_new = shown.legend.iter().all(|(own, _)| own != label);
            shown.legend.extend(is_new.then(|| (label.into(), *pen)));
        }
        shown.traces.extend(aside);
        Some(RecordFigure {
            picture: Plot { simulated: self.step.simulated, ..shown }.drawn_at(SIZE),
            gauge,
            scale,
            span,
        })
    }
}
