use crate::fit::Interval;
use crate::fit::distributions::{NORMAL_95, student};
use crate::ingest::parse_number;
use crate::models::survival::{self, Stair, Trial};
use crate::steps::prelude::*;
use crate::text::shorten;

const SLIP_TIME: Output = output("slip_time", "s", "The Kaplan–Meier median");
const COUNT: Output = output("count", "", "The number of trials");
const MEAN_TIME: Output = output("mean_time", "s", "The area under the curve up to the group's last time");
const TIME_SD: Output = output("time_sd", "s", "The standard deviation, if all slipped");
const LOG_RANK_CHI2: Output = output("log_rank_chi2", "", "The log-rank statistic over all groups");
const LOG_RANK_P: Output = output("log_rank_p", "", "Its p-value");

pub(super) static KIND: Kind = Kind {
    name: "slip-times",
    about: "Compare times to slip between groups, with trials that never slipped",
    example: "slips.csv --columns \"time=t [s]\" --columns group=Treatment",
    equation: "S(t) = ∏ (1 − dᵢ/nᵢ) over the times tᵢ ≤ t at which dᵢ of the nᵢ remaining trials slipped",
    source: "Kaplan–Meier, Greenwood and the log-rank test; the experiment of Tulchinsky & Gat 2015",
    method: "Slip times were summarised by Kaplan–Meier curves with Greenwood limits, and groups compared by the \
             log-rank test.",
    limits: "",
    options: &[READING, SELECTING],
    outputs: &[SLIP_TIME, COUNT, MEAN_TIME, TIME_SD, LOG_RANK_CHI2, LOG_RANK_P],
    action: Action::Read(Reader {
        splits_by: Some(role::GROUP),
        summarise: Some(log_rank),
        replicates: false,
        ..Reader::new(&[role::TIME, role::SLIPPED, role::GROUP], suits, read)
    }),
};

fn suits(sample: &Sample) -> Result<()> {
    sample.needs(&[role::TIME])
}

/// Time and, as 1 or 0, whether the trial slipped.
fn trials(sample: &Sample) -> Result<Data> {
    let (chosen, flags) = (sample.roles().require(role::TIME)?, sample.roles().find(role::SLIPPED)?);
    chosen.sound()?;
    let conversion = chosen.conversion(role::TIME)?;
    let trial = |row: usize| {
        let stopped_at = |word: &str| {
            word.strip_prefix(['>', '≥']).and_then(|rest| parse_number(rest.trim_start_matches('='), None))
        };
        let (time, is_bound) = chosen.column.word(row).map_or(Ok((chosen.column.number(row), false)), |word| {
            stopped_at(word).map(|time| (time, true)).ok_or_else(|| chosen.not_a_number(row))
        })?;
        if time < 0.0 {
            return Err(Error::new("a slip time cannot be negative")
                .remedy("Correct the cell.")
                .at(&sample.table.place_of_row(row, Some(chosen.column))));
        }
        let slipped =
            match flags.as_ref().map(|flags| (flags, flags.column.label(row).map(|label| label.to_lowercase()))) {
                _ if is_bound => 0.0,
                None => 1.0,
                Some((_, None)) => f64::NAN,
                Some((_, Some(label)))
                    if ["1", "yes", "y", "true", "slipped", "ja", "oui", "wahr", "vrai"].contains(&label.as_str()) =>
                {
                    1.0
                }
                Some((_, Some(label)))
                    if ["0", "no", "n", "false", "held", "censored", "nein", "non", "falsch", "faux"]
                        .contains(&label.as_str()) =>
                {
                    0.0
                }
                Some((flags, Some(label))) => {
                    return Err(Error::new(format!("`{}` does not say whether the trial slipped", shorten(&label)))
                        .remedy("Write 1 or 0, or yes or no.")
                        .at(&sample.table.place_of_row(row, Some(flags.column))));
                }
            };
        Ok((conversion.apply(time), slipped))
    };
    let (times, slipped) = (0..sample.table.rows()).map(trial).collect::<Result<(Vec<f64>, Vec<f64>)>>()?;
    Ok(sample.select(vec![("time".into(), "s".into(), times), ("slipped".into(), String::new(), slipped)])?.complete(2))
}

fn as_trials(times: &[f64], slipped: &[f64]) -> Vec<Trial> {
    times.iter().zip(slipped).map(|(&time, &slipped)| Trial { time, slipped: slipped == 1.0 }).collect()
}

fn read(sample: &Sample) -> Result<Vec<Piece>> {
    let data = trials(sample)?;
    data.at_least(1, sample)?;
    let trials = as_trials(&data.columns[0], &data.columns[1]);
    let stairs = survival::kaplan_meier(&trials, NORMAL_95);
    let mut outcome = Outcome::with_warnings(data.warnings.clone());
    let median = survival::median(&stairs, |stair| stair.survival);
    let [low, high] = [0, 1].map(|side| survival::median(&stairs, |stair| stair.limits[side]));
    let (low, high) = (low.unwrap_or(stairs[stairs.len() - 1].time), high.unwrap_or(f64::INFINITY));
    let estimate = outcome.set_or(&SLIP_TIME, median, "more than half had not slipped when the test stopped");
    estimate.interval = median.filter(|_| trials.len() > 1).map(|_| Interval {
        low,
        high,
        std_error: (high - low) / (2.0 * NORMAL_95),
    });
    if high.is_infinite() {
        outcome.warn(
            Code::Undetermined,
            format!("slip_time has no upper limit (it is at least {})", display::quantity(low, "s")),
            "Too few trials slipped. Run more, or run them for longer.",
        );
    }
    outcome.set(&COUNT, trials.len() as f64);
    let (slipped, (area, error)) =
        (trials.iter().filter(|trial| trial.slipped).count(), survival::restricted_mean(&stairs));
    let reach = student(0.975, slipped as f64 - 1.0) * error;
    let mean_time = outcome.set(&MEAN_TIME, area);
    mean_time.interval =
        reach.is_finite().then_some(Interval { low: (area - reach).max(0.0), high: area + reach, std_error: error });
    if stairs[stairs.len() - 1].survival > 0.0 {
        mean_time.noted("up to the last time only, since not all had slipped");
    }
    outcome.set_or(
        &TIME_SD,
        (slipped == trials.len() && slipped > 1).then(|| spread(&data.columns[0])),
        "it needs two or more trials that all slipped",
    );

    let start = Stair { time: 0.0, at_risk: trials.len(), slipped: 0, survival: 1.0, limits: [1.0; 2] };
    let stairs = [&[start], &stairs[..]].concat();
    let column = |value: fn(&Stair) -> f64| stairs.iter().map(value);
    let curve = Series::new(MAIN, stairs.len())
        .column("time", "s", column(|stair| stair.time))
        .column("survival", "", column(|stair| stair.survival))
        .band("survival", stairs.iter().map(|stair| stair.limits.into()))
        .column("at_risk", "", column(|stair| stair.at_risk as f64))
        .column("slipped", "", column(|stair| stair.slipped as f64));
    let listed = Series::new("trials", trials.len()).column("time", "s", data.columns[0].clone());
    outcome.series = vec![curve, listed.column("slipped", "", data.columns[1].clone())];
    let figure = Figure::new("survival", "Kaplan–Meier curves with their 95 % limits", "time", "Share still holding");
    outcome.figures.push(figure.draw("survival", Style::Stairs, "data"));
    Piece::done(outcome)
}

fn log_rank(groups: &[&Outcome], _: &Args) -> Outcome {
    /// The test's cost grows as the square of the number of groups for each time.
    const MOST_GROUPS: usize = 200;
    let mut outcome = Outcome::default();
    let trials: Vec<Vec<Trial>> = groups
        .iter()
        .filter_map(|group| group.series("trials"))
        .map(|series| as_trials(&series.numbers_of("time"), &series.numbers_of("slipped")))
        .collect();
    if trials.len() > 1 {
        let (test, reason) = if trials.len() <= MOST_GROUPS {
            (survival::log_rank(&trials), "no slip occurred while two groups were still holding")
        } else {
            (None, "there are more than 200 groups")
        };
        outcome.set_or(&LOG_RANK_CHI2, test.map(|(statistic, _)| statistic), reason);
        outcome.set_or(&LOG_RANK_P, test.map(|(_, chance)| chance), reason);
    }
    outcome
}
