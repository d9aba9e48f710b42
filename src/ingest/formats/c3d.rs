//! C3D, the motion-capture format (c3d.org): blocks of 512 bytes with a header, parameters, and then frame after frame.

use super::columns::{Columns, ONLY};
use super::format::{Format, Input, damaged};
use crate::error::{Error, Result};
use crate::ingest::{Remark, Table, limits};
use std::collections::{HashMap, HashSet};

pub(super) struct C3d;

const BLOCK: usize = 512;
/// The header's count of frames goes round at this.
const ROUND: usize = 1 << 16;

/// How the processor that wrote it stored numbers.
#[derive(Clone, Copy, PartialEq)]
enum Processor {
    Intel,
    Dec,
    Mips,
}

impl Processor {
    fn of(bytes: &[u8]) -> Option<Self> {
        let &[block @ 2..=255, 0x50, ..] = bytes else { return None };
        let code = *bytes.get((usize::from(block) - 1) * BLOCK + 3)?;
        [Self::Intel, Self::Dec, Self::Mips].get(usize::from(code.checked_sub(84)?)).copied()
    }

    fn word(self, bytes: &[u8], at: usize) -> Option<u16> {
        let pair = *bytes.get(at..)?.first_chunk()?;
        Some(if self == Self::Mips { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) })
    }

    fn float(self, bytes: &[u8], at: usize) -> Option<f64> {
        let all @ [a, b, c, d] = *bytes.get(at..)?.first_chunk()?;
        Some(match self {
            Self::Intel => f32::from_le_bytes(all).into(),
            Self::Mips => f32::from_be_bytes(all).into(),
            // Its halves are swapped, and its exponent counts from two higher.
            Self::Dec => f64::from(f32::from_le_bytes([c, d, a, b])) / 4.0,
        })
    }
}

struct Parameter<'a> {
    /// The length of its first dimension, and its data.
    width: usize,
    data: &'a [u8],
    is_float: bool,
}

/// By `GROUP:NAME`.
struct Parameters<'a>(HashMap<String, Parameter<'a>>, Processor);

impl<'a> Parameters<'a> {
    /// Writers end the list in different ways, so it is read as far as it goes.
    fn new(bytes: &'a [u8], processor: Processor) -> Self {
        let (mut groups, mut found, mut at) = (HashMap::new(), Vec::new(), (usize::from(bytes[0]) - 1) * BLOCK + 4);
        while let Some(&[length @ 1..=255, group @ 1..=255]) = bytes.get(at..at + 2) {
            let (link, group) = (at + 2 + usize::from((length as i8).unsigned_abs()), group as i8);
            let Some((name, next)) = bytes.get(at + 2..link).zip(processor.word(bytes, link)) else { break };
            let name = String::from_utf8_lossy(name).to_uppercase();
            if group < 0 {
                groups.insert(group.unsigned_abs(), name);
            } else {
                found.extend(
                    Self::parameter(&bytes[link + 2..]).map(|parameter| (group.unsigned_abs(), name, parameter)),
                );
            }
            at = if next == 0 { bytes.len() } else { link + usize::from(next) };
        }
        let named = found
            .into_iter()
            .filter_map(|(group, name, parameter)| Some((format!("{}:{name}", groups.get(&group)?), parameter)));
        Self(named.collect(), processor)
    }

    fn parameter(bytes: &'a [u8]) -> Option<Parameter<'a>> {
        let (&[kind, count], rest) = bytes.split_first_chunk()?;
        let (dimensions, rest) = rest.split_at_checked(count.into())?;
        let size = dimensions
            .iter()
            .try_fold(usize::from((kind as i8).unsigned_abs()), |size, length| size.checked_mul((*length).into()))?;
        Some(Parameter {
            width: dimensions.first().map_or(1, |length| (*length).max(1).into()),
            data: rest.get(..size)?,
            is_float: kind == 4,
        })
    }

    fn get(&self, name: &str) -> Option<&Parameter<'a>> {
        let Self(all, _) = self;
        all.get(name)
    }

    fn number(&self, name: &str, index: usize) -> Option<f64> {
        let (Self(_, processor), Parameter { data, is_float, .. }) = (self, self.get(name)?);
        if *is_float { processor.float(data, 4 * index) } else { processor.word(data, 2 * index).map(f64::from) }
    }

    fn texts(&self, name: &str) -> Vec<String> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_matches([' ', '\0']).to_string();
        self.get(name).map(|parameter| parameter.data.chunks(parameter.width).map(text).collect()).unwrap_or_default()
    }

    /// The unit of a point. Some writers list one for each, and some cut it to four letters.
    fn unit(&self, point: usize) -> String {
        let listed = self.texts("POINT:UNITS");
        // A list of single letters is one unit, unless it has one for each of many points.
        let is_spelt = self.get("POINT:UNITS").is_some_and(|own| own.width == 1)
            && listed.iter().filter(|own| *own == "m").count() <= 2;
        let unit =
            if is_spelt { listed.concat() } else { listed.get(point).or(listed.first()).cloned().unwrap_or_default() };
        let whole = ["meters", "metres", "millimeters", "centimeters", "inches"];
        whole
            .into_iter()
            .find(|name| unit.len() == 4 && name.starts_with(&unit.to_lowercase()))
            .map_or(unit, str::to_string)
    }

    /// How many analog samples follow each frame's points, by the channels and the rates.
    fn analog_samples(&self, rate: f64) -> Option<usize> {
        let channels = self.number("ANALOG:USED", 0)?;
        let per_frame = if channels == 0.0 { 0.0 } else { (self.number("ANALOG:RATE", 0)? / rate).round() };
        Some(channels * per_frame)
            .filter(|samples| (0.0..=f64::from(u32::MAX)).contains(samples))
            .map(|samples| samples as usize)
    }

    /// The names of the points. A model's outputs, which are no positions, have none.
    fn points(&self, count: usize) -> Vec<Option<String>> {
        let further =
            (2..).map(|part| self.texts(&format!("POINT:LABELS{part}"))).take_while(|labels| !labels.is_empty());
        let labels: Vec<String> = self.texts("POINT:LABELS").into_iter().chain(further.flatten()).collect();
        let outputs = ["ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS"];
        let outputs: HashSet<String> = outputs.iter().flat_map(|list| self.texts(&format!("POINT:{list}"))).collect();
        let mut taken = HashSet::new();
        let name = |index: usize| match labels.get(index).filter(|label| !label.is_empty()) {
            Some(label) if outputs.contains(label) => None,
            Some(label) if taken.insert(label.to_lowercase()) => Some(label.replace(':', "/")),
            label => Some(format!("{} {}", label.map_or("point", String::as_str), index + 1)),
        };
        (0..count).map(name).collect()
    }
}

/// A frame's length in bytes and the number of frames, of the `lengths` that the file states. The data fill whole blocks,
/// so only the right one leaves less than a block over. The header counts frames in 16 bits, so there may be more: any
/// number if it `is_full`, and otherwise 65,536 more each time that the count went round.
fn framing(data: &[u8], lengths: &[usize], stated: usize, is_full: bool) -> Result<(usize, usize)> {
    let frames = |length: usize| match data.len() / length {
        // The last block's padding is no frame.
        most if is_full && most > stated => {
            let padding = data[..most * length]
                .rchunks(length)
                .take(BLOCK / length)
                .take_while(|own| own.iter().all(|byte| *byte == 0));
            stated.max(most - padding.count())
        }
        most => stated + most.saturating_sub(stated) / ROUND * ROUND,
    };
    let agrees =
        |&&length: &&usize| data.len().checked_sub(length * frames(length)).is_some_and(|over| over <= BLOCK + length);
    match (lengths.iter().find(agrees), lengths) {
        (Some(&length), _) => Ok((length, frames(length))),
        (None, [length, ..]) if data.len() / length < stated => {
            Err(damaged(format!("it has {} of its {stated} frames", data.len() / length)))
        }
        (None, [length, others @ ..]) if others.iter().all(|other| other == length) => Ok((*length, stated)),
        (None, _) => Err(damaged("its length agrees with neither its header nor its analog channels")),
    }
}

impl Format for C3d {
    fn name(&self) -> Option<&'static str> {
        Some("C3D")
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        // Text can begin so too, but has no NUL among the header's small numbers.
        Processor::of(bytes).is_some() && bytes[..24].contains(&0)
    }

    fn tables(&self, Input { name, bytes, .. }: Input) -> Result<Vec<Table>> {
        let processor = Processor::of(bytes).ok_or_else(|| damaged("it has no parameters"))?;
        let parameters = Parameters::new(bytes, processor);
        let [points, analog, first, last, data_block] =
            [2, 4, 6, 8, 16].map(|at| usize::from(processor.word(bytes, at).unwrap_or(0)));
        let [scale, rate] = [("POINT:SCALE", 12), ("POINT:RATE", 20)]
            .map(|(name, at)| parameters.number(name, 0).or(processor.float(bytes, at)).unwrap_or(f64::NAN));
        let long = |name: &str| Some((parameters.number(name, 0)? + 65536.0 * parameters.number(name, 1)?) as usize);
        let trial = long("TRIAL:ACTUAL_START_FIELD").zip(long("TRIAL:ACTUAL_END_FIELD"));
        let is_full = last == usize::from(u16::MAX);
        let round = if last + 1 < first { ROUND } else { 0 };
        let (first, last) = trial.filter(|(_, end)| *end > usize::from(u16::MAX)).unwrap_or((first, last + round));
        if points == 0 {
            return Err(Error::new("this C3D file has no markers").advice("Export its analog channels as text."));
        } else if !(rate > 0.0 && scale.is_normal() && data_block > 0 && last >= first) {
            return Err(damaged("its header has no rate, scale or frames"));
        }
        let (size, data) = (if scale < 0.0 { 4 } else { 2 }, bytes.get((data_block - 1) * BLOCK..).unwrap_or_default());
        // Some writers put the channels in the header, where their samples belong.
        let lengths = Vec::from_iter(
            parameters.analog_samples(rate).into_iter().chain([analog]).map(|own| size * (4 * points + own)),
        );
        let (length, frames) = framing(data, &lengths, last - first + 1, is_full)?;
        limits::FRAMES.check(frames)?;
        let word = |frame: usize, index: usize| {
            let at = frame * length + size * index;
            let integer = || processor.word(data, at).map(|word| f64::from(word as i16) * scale);
            if scale < 0.0 { processor.float(data, at) } else { integer() }.unwrap_or(f64::NAN)
        };
        let mut columns = Columns::new(name, ONLY, frames)?;
        columns.add("", "time", Some("s"), |frame| ((first + frame) as f64 - 1.0) / rate)?;
        for (point, label) in
            parameters.points(points).into_iter().enumerate().filter_map(|(point, label)| Some((point, label?)))
        {
            let is_seen = |frame: usize| {
                word(frame, 4 * point + 3) >= 0.0 && (0..3).any(|axis| word(frame, 4 * point + axis) != 0.0)
            };
            let (seen, unit) = (Vec::from_iter((0..frames).map(is_seen)), parameters.unit(point));
            for (axis, coordinate) in ["x", "y", "z"].into_iter().enumerate() {
                columns.add(&label, coordinate, Some(&unit), |frame| {
                    if seen[frame] { word(frame, 4 * point + axis) } else { f64::NAN }
                })?;
            }
        }
        let zeros = data[..frames * length].iter().rev().take_while(|byte| **byte == 0).count();
        let lost = (zeros > BLOCK.max(length)).then(|| {
            Remark::Damaged(format!(
                "the file may be damaged: its last {} of {frames} frames are zero bytes",
                zeros / length
            ))
        });
        let unseen = || {
            Error::new("no marker in this C3D file has a position")
                .advice("Check the file in its program, and save it again.")
        };
        Ok(vec![Table { remarks: lost.into_iter().collect(), ..columns.finish().ok_or_else(unseen)? }])
    }
}
