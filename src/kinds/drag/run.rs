//! What is fitted of a track: the distance along its axis or its path or, where gravity has a direction, every coordinate.

use crate::kinds::prelude::*;
use crate::kinds::shared::swimmer;
use crate::kinds::shared::swimmer::DIRECTION;
use crate::kinds::shared::tracking::{SMOOTHED_VELOCITY, Track, axis_series, direction, plane};
use crate::laws::drag::Drag;
use crate::laws::{Law, drag};
use crate::models::Unsolved;
use crate::models::drag::{Bearings, Body, LINE, Motion, Thrust};
use crate::numerics::dual::Scalar;
use crate::signal::smoothing::{ACCELERATION, VELOCITY, Vector};

#[derive(Clone)]
pub(super) struct Run {
    pub(super) body: Body,
    times: Vec<f64>,
    /// By coordinate that is fitted.
    measured: Vec<Vec<f64>>,
    start_velocity: Vector,
    space: Option<Space>,
    axis: Vector,
    names: Vec<&'static str>,
    /// C_D-dynamic in each row, and its standard error.
    pub(super) dynamic: Vec<(f64, f64)>,
}

#[derive(Clone)]
struct Space {
    down: Vector,
    plane: Option<[&'static str; 2]>,
}

impl Run {
    /// `rows` are the track's that `data` holds. On a curved path, its velocity becomes that along the path, and so does its
    /// displacement unless the coordinates are fitted.
    pub(super) fn new(args: &Args, track: &Track, rows: &[usize], body: Body, data: &mut Observed) -> Result<Self> {
        let (path, bend) = (&track.path, track.bend(track.main_rows()));
        let down = swimmer::is_in_space(args).then(|| direction(args, &DIRECTION, &track.names)).transpose()?;
        let is_unsaid = args.is_default(&DIRECTION) && body.net_weight == 0.0;
        bend.iter()
            .filter(|_| is_unsaid)
            .try_for_each(|bend| bend.check_weightless().map_err(|error| error.at(&data.place)))?;
        let weighs_along = down.is_none() && body.net_weight != 0.0;
        let is_curved = bend.is_some() && !weighs_along;
        data.warnings.extend(bend.filter(|_| weighs_along).map(|bend| bend.against_weight()));
        data.warnings.extend(track.check_heading(track.main_rows()).filter(|_| down.is_none()));
        let headings = track.headings(is_curved);
        let along = |derivative: usize, row: usize| headings[row].dot(&path.vector(derivative, row));
        data[SMOOTHED_VELOCITY] = rows.iter().map(|&row| along(VELOCITY, row)).collect();
        if track.follows(is_curved) && down.is_none() {
            let step = |gone: &mut f64, &[from, to]: &[usize; 2]| {
                let heading = (headings[from] + headings[to]).try_normalize(0.0).unwrap_or(headings[to]);
                *gone += heading.dot(&(path.raw_position(to) - path.raw_position(from)));
                Some(*gone)
            };
            data[role::DISPLACEMENT] = [0.0].into_iter().chain(rows.array_windows().scan(0.0, step)).collect();
            data.warnings.push(Warning::note(Code::Method, "the path bends, so the displacement is taken along it"));
        }
        let weight = |row: usize| body.net_weight * down.map_or(1.0, |down| down.dot(&headings[row]));
        let (_, fastest) = extent(data[SMOOTHED_VELOCITY].iter().map(|speed| speed.abs()));
        let dynamic = |&row: &usize| {
            let [speed, acceleration] = [VELOCITY, ACCELERATION]
                .map(|derivative| (along(derivative, row), path.error(&headings[row], derivative, row)));
            dynamic_coefficient(&body, weight(row), speed, acceleration, fastest)
        };
        let (first, coordinate) = (*track.main.start(), |raw: &Vec<f64>| rows.iter().map(|&row| raw[row]).collect());
        Ok(Self {
            body,
            times: data[role::TIME].clone(),
            measured: if down.is_some() {
                path.raw.iter().map(coordinate).collect()
            } else {
                vec![data[role::DISPLACEMENT].clone()]
            },
            start_velocity: if down.is_some() {
                path.vector(VELOCITY, first)
            } else {
                Vector::x() * along(VELOCITY, first)
            },
            space: down.map(|down| Space { down, plane: plane(&track.names, path) }),
            axis: track.axis,
            names: track.names.clone(),
            dynamic: rows.iter().map(dynamic).collect(),
        })
    }

    /// Hands over each row's position and speed. The `values` are the law's, the starting position and the starting velocity.
    fn travel<N: Scalar>(&self, law: &Law, values: &[N], mut visit: impl FnMut(&[N], f64)) -> Result<(), Unsolved> {
        let (body, (start, velocity)) =
            (self.body.under(Drag::of(law, values)), values[law.properties.len()..].split_at(self.measured.len()));
        let padded =
            |parts: &[N]| -> [N; 3] { std::array::from_fn(|axis| parts.get(axis).copied().unwrap_or(N::zero())) };
        match &self.space {
            None => body.travel(
                &self.times,
                [velocity[0]],
                &LINE,
                &Thrust::NONE,
                |_, motion @ Motion { position: [gone], .. }| visit(&[start[0] + *gone], motion.speed()),
            ),
            Some(Space { down, .. }) => {
                let (bearings, start) = (Bearings { down: (*down).into(), ahead: [0.0; 3] }, padded(start));
                body.travel(&self.times, padded(velocity), &bearings, &Thrust::NONE, |_, motion| {
                    let position: [N; 3] = std::array::from_fn(|axis| start[axis] + motion.position[axis]);
                    visit(&position[..self.measured.len()], motion.speed())
                })
            }
        }
    }

    pub(super) fn speeds(&self, law: &Law, values: &[f64]) -> Result<Vec<f64>> {
        let mut speeds = Vec::new();
        self.travel(law, values, |_, speed| speeds.push(speed))?;
        Ok(speeds)
    }

    pub(super) fn problem(&self, law: &'static Law) -> Problem {
        const STARTS: [[&str; 3]; 2] =
            [["start", "start_2", "start_3"], ["start_speed", "start_speed_2", "start_speed_3"]];
        let (run, body, count, dimensions) = (self.clone(), self.body, self.times.len(), self.measured.len());
        let scale = self.measured.iter().map(|values| spread(values).powi(2)).sum::<f64>().sqrt();
        // Around the C_D that would slow the body e-fold over its travel.
        let (natural, speed) =
            (body.inertia() / (body.drag(1.0) * scale), scale / (self.times[count - 1] - self.times[0]));
        let motion =
            self.measured.iter().map(|values| values[0]).chain(self.start_velocity.iter().copied().take(dimensions));
        let starts = log_spaced(1e-3, 1e3, 10)
            .into_iter()
            .flat_map(|factor| drag::starts(law, factor * natural, body.reynolds(3.0 * speed)))
            .map(|start| start.into_iter().chain(motion.clone()).collect())
            .collect();
        let mut parameters = parameters_of(law, |_| 0.5);
        for (names, typical) in STARTS.iter().zip([scale, speed]) {
            parameters.extend(names[..dimensions].iter().map(|name| Parameter::nuisance(name, typical)));
        }
        let problem = Problem::differentiated::<4>(parameters, starts, dimensions * count, move |values, rows| {
            let mut positions = Vec::with_capacity(dimensions * count);
            // A motion that cannot be followed leaves rows without a residual, which rules the values out.
            if run.travel(law, values, |position, _| positions.extend_from_slice(position)).is_ok() {
                for (axis, measured) in run.measured.iter().enumerate() {
                    let own = positions[axis..].iter().step_by(dimensions);
                    own.zip(measured).for_each(|(position, measured)| rows.push(*position - *measured));
                }
            }
        });
        Problem { blocks: vec![count; dimensions], ..problem.serial(scale) }
    }

    /// The measured and the fitted positions, as tables and figures. The main table comes first.
    pub(super) fn positions(&self, fitted: &Fitted) -> Outcome {
        let (data, count, mut outcome) = (fitted.data, self.times.len(), Outcome::default());
        let against_time = Figure::fit("Positions and the fitted motion", "time", "displacement");
        let Some(space) = &self.space else {
            let series = fitted.series(data.channel(role::TIME), data.channel(role::DISPLACEMENT));
            outcome.observed = Some(series.only(&["time", "displacement"]));
            return Outcome { series: vec![series], figures: vec![against_time], ..outcome };
        };
        let residuals = fitted.residuals();
        let along = |row: usize| {
            residuals[row..]
                .iter()
                .step_by(count)
                .zip(&self.axis)
                .map(|(residual, share)| residual * share)
                .sum::<f64>()
        };
        let mut series = Series::new(MAIN, count)
            .column("time", "s", self.times.clone())
            .column("displacement", "m", data[role::DISPLACEMENT].clone())
            .column("fitted", "m", (0..count).map(|row| data[role::DISPLACEMENT][row] - along(row)))
            .column("residual", "m", (0..count).map(along));
        let mut flight = Series::for_drawing("flight", count);
        let mut misses = Figure::new("residuals", "Residuals of each coordinate", "time", "Residual").separate();
        for ((&name, measured), residuals) in self.names.iter().zip(&self.measured).zip(residuals.chunks(count)) {
            let model = || measured.iter().zip(residuals).map(|(measured, residual)| measured - residual);
            series = series.column(name, "m", measured.clone()).column(format!("fitted_{name}"), "m", model()).column(
                format!("residual_{name}"),
                "m",
                residuals.to_vec(),
            );
            flight = flight.column(name, "m", model());
            misses = misses.draw(format!("residual_{name}"), Style::Points, name);
        }
        outcome.observed = Some(series.only(&[&["time", "displacement"], &self.names[..]].concat()));
        outcome.series = vec![series, flight, axis_series(&self.axis)];
        let path = space.plane.map(|axes @ [_, up]| {
            let figure = Figure::plane("The path and the fitted motion", axes);
            let figure = figure.draw(up, Style::Points, "data").draw_from("flight", up, Style::Path, "fit");
            Figure { name: "fit".into(), separate: self.names.len() > 2, ..figure }
        });
        outcome.figures = vec![path.unwrap_or(against_time), misses];
        outcome
    }
}

/// C_D-dynamic = 2 (W − m (1 + C_a) a) / (ρ S U²) and its standard error, where the speed stands clear of its noise. The
/// speed and the acceleration come with theirs.
fn dynamic_coefficient(
    body: &Body,
    weight: f64,
    (speed, speed_error): (f64, f64),
    (acceleration, acceleration_error): (f64, f64),
    fastest: f64,
) -> (f64, f64) {
    /// Below this share of the peak speed, dividing by U² gives only noise.
    const LEAST_SPEED: f64 = 0.2;
    let force = if speed.abs() >= LEAST_SPEED * fastest { body.dynamic_force(speed) } else { f64::NAN };
    let coefficient = (weight - body.inertia() * acceleration) / force;
    (coefficient, (body.inertia() * acceleration_error / force).hypot(2.0 * coefficient * speed_error / speed))
}
