//! The measured track that a trajectory starts from.

use super::propulsion::Propulsion;
use crate::fit::best_values;
use crate::kinds::prelude::*;
use crate::models::drag::{Bearings, Body};
use crate::numerics::dual::arguments;
use crate::role::COORDINATES;
use crate::signal::smoothing::Vector;
use crate::statistics::Line;
use std::sync::Arc;

pub(super) const SEEN: &str = "seen";

/// The frames in which the body was seen.
#[derive(Clone)]
pub(super) struct Seen {
    pub(super) times: Vec<f64>,
    /// Its coordinates in space, and along a line its displacement.
    pub(super) names: Vec<&'static str>,
    positions: Vec<Vec<f64>>,
    first_displacement: f64,
}

impl Seen {
    /// `None` if the measurement is no such track.
    pub(super) fn of(measured: &Outcome, is_in_space: bool) -> Option<Self> {
        let observed = measured.observed.as_ref()?;
        let wanted = if is_in_space { COORDINATES.map(|role| role.name).to_vec() } else { vec!["displacement"] };
        let (names, fields): (Vec<_>, Vec<_>) =
            wanted.into_iter().filter_map(|name| Some((name, observed.field(name)?))).unzip();
        let time = observed.field("time").filter(|_| !names.is_empty())?;
        let is_seen = |&row: &usize| fields.iter().chain([&time]).all(|field| field.at(row).is_finite());
        let rows: Vec<usize> = (0..observed.rows).filter(is_seen).collect();
        let seen = Self {
            times: rows.iter().map(|&row| time.at(row)).collect(),
            names,
            positions: fields.iter().map(|field| rows.iter().map(|&row| field.at(row)).collect()).collect(),
            first_displacement: observed
                .field("displacement")
                .zip(rows.first())
                .map_or(0.0, |(field, &row)| field.at(row)),
        };
        (seen.times.len() > 2 && seen.times.is_sorted()).then_some(seen)
    }

    /// Of any position, as the track counts it along its axis.
    pub(super) fn displacement(&self, axis: &Vector, position: Vector) -> f64 {
        let first = Vector::from_fn(|index, _| self.positions.get(index).map_or(0.0, |values| values[0]));
        self.first_displacement + axis.dot(&(position - first))
    }

    pub(super) fn series(&self) -> Series {
        let columns = self.names.iter().zip(&self.positions);
        columns.fold(Series::for_drawing(SEEN, self.times.len()), |series, (name, values)| {
            series.column(*name, "m", values.clone())
        })
    }

    /// The starting position, and velocity unless it is given, that best match the measured positions.
    pub(super) fn fit_start<const D: usize>(
        &self,
        body: Body,
        propulsion: Arc<Propulsion>,
        bearings: Bearings<D>,
        given: Option<[f64; D]>,
    ) -> Result<([f64; D], [f64; D])> {
        let (Self { times, positions, .. }, dimensions) = (self.clone(), self.names.len());
        let (early, scale) = (times.len().min(7), positions.iter().map(|values| spread(values)).fold(0.0, f64::hypot));
        let of_each = |value: &dyn Fn(&[f64]) -> f64| {
            (0..D).map(|axis| positions.get(axis).map_or(0.0, |own| value(own))).collect::<Vec<_>>()
        };
        let start = [of_each(&|own| own[0]), of_each(&|own| Line::of(&times[..early], &own[..early]).slope)].concat();
        let unseen = |axis: usize| (axis >= dimensions).then_some(0.0);
        let places = (0..D).map(|axis| Parameter { fixed: unseen(axis), ..Parameter::nuisance("start", scale) });
        let speeds = (0..D).map(|axis| Parameter {
            fixed: given.map(|given| given[axis]).or(unseen(axis)),
            ..Parameter::nuisance("start_speed", scale / (times[times.len() - 1] - times[0]))
        });
        let count = dimensions * times.len();
        let problem =
            Problem::differentiated::<2>(places.chain(speeds).collect(), vec![start], count, move |values, rows| {
                let motions = propulsion
                    .travel(&body.under(body.law.held()), &times, arguments(&values[D..]), &bearings)
                    .unwrap_or_default();
                for (axis, measured) in positions.iter().enumerate() {
                    motions
                        .iter()
                        .zip(measured)
                        .for_each(|(motion, position)| rows.push(values[axis] + motion.position[axis] - *position));
                }
            });
        let values = best_values(&problem.serial(scale)).map_err(|_| {
            Error::new("no starting speed matches the measured track")
                .advice("Check the body and its drag, or give `initial_speed`.")
                .numerical()
        })?;
        Ok((arguments(&values), arguments(&values[D..])))
    }
}
