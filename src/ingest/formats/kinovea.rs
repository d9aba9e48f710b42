//! Kinovea's JSON export, which unlike its text names its units.

use super::columns::{Columns, ONLY};
use super::format::{Format, Input, damaged};
use super::json;
use crate::error::{Error, Result};
use crate::ingest::{Table, limits};
use crate::statistics::largest_size;
use serde::Deserialize;
use serde_json::{Map, Value};

pub(super) struct Kinovea;

#[derive(Deserialize)]
struct Export {
    metadata: Metadata,
    data: Data,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    capture_framerate: Option<f64>,
}

#[derive(Deserialize)]
struct Data {
    #[serde(default)]
    timeseries: Vec<Series>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Series {
    name: String,
    time_unit: String,
    data_unit: String,
    time: Vec<f64>,
    /// By point, [x, y] at each time.
    data: Map<String, Value>,
}

impl Series {
    fn seconds(&self, frame_rate: Option<f64>) -> Result<Vec<f64>> {
        let unit = match (self.time_unit.as_str(), frame_rate) {
            ("s", _) => 1.0,
            ("ms", _) => 1e-3,
            ("μs" | "µs" | "us", _) => 1e-6,
            ("min/100", _) => 0.6,
            ("hour/10000", _) => 0.36,
            ("F", Some(rate)) if rate > 0.0 => rate.recip(),
            (unit, _) => {
                let error =
                    Error::new(format!("the times of `{}` are in `{unit}`, whose length is not known", self.name));
                return Err(error.advice("In Kinovea, set the time format to milliseconds, and export it again."));
            }
        };
        Ok(self.time.iter().map(|time| time * unit).collect())
    }
}

impl Format for Kinovea {
    fn name(&self) -> Option<&'static str> {
        Some("Kinovea")
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        json::mentions(bytes, "\"Kinovea")
    }

    fn tables(&self, input: Input) -> Result<Vec<Table>> {
        /// Times in single precision agree to this share of the largest.
        const ROUNDING: f64 = 3e-7;
        let Export { metadata, data: Data { timeseries } } = json::parse(input.bytes)?;
        let own_times: Vec<Vec<f64>> =
            timeseries.iter().map(|series| series.seconds(metadata.capture_framerate)).collect::<Result<_>>()?;
        let mut times = own_times.concat();
        let rounding = ROUNDING * largest_size(&times);
        times.sort_by(f64::total_cmp);
        times.dedup_by(|later, kept| *later - *kept <= rounding);
        limits::CELLS
            .check(2 * times.len() * timeseries.iter().map(|series| series.data.len().max(1)).sum::<usize>())?;
        let mut columns = Columns::new(input.name, ONLY, times.len())?;
        columns.add("", "time", Some("s"), |row| times[row])?;
        for (series, own) in timeseries.iter().zip(own_times) {
            let mut samples = vec![None; times.len()];
            for (sample, time) in own.into_iter().enumerate() {
                if samples[times.partition_point(|known| *known <= time).max(1) - 1].replace(sample).is_some() {
                    return Err(damaged(format!("`{}` has two positions at {time} s", series.name)));
                }
            }
            let unit = if series.data_unit == "%" { "px" } else { &series.data_unit };
            for (key, places) in &series.data {
                let point = if series.data.len() == 1 { series.name.clone() } else { format!("{}/{key}", series.name) };
                for (axis, name) in ["x", "y"].into_iter().enumerate() {
                    let place =
                        |row: usize| samples[row].and_then(|sample| places[sample][axis].as_f64()).unwrap_or(f64::NAN);
                    columns.add(&point, name, Some(unit), place)?;
                }
            }
        }
        let untracked =
            || Error::new("this Kinovea export has no trajectory").advice("Track a point, and export it again.");
        columns.finish().map(|table| vec![table]).ok_or_else(untracked)
    }
}
