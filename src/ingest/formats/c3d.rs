//! C3D, the motion-capture format (c3d.org): blocks of 512 bytes with a header, parameters, and then frame after frame.

use super::columns::{Columns, ONLY};
use super::format::{Format, Input, damaged};
use crate::error::{Error, Result};
use crate::ingest::Table;
use std::collections::{HashMap, HashSet};

pub(super) struct C3d;

const BLOCK: usize = 512;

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

impl Format for C3d {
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
        let (first, last) = trial.filter(|(_, end)| *end > usize::from(u16::MAX)).unwrap_or((first, last));
        if points == 0 {
            return Err(Error::new("this C3D file has no markers").advice("Export its analog channels as text."));
        } else if !(rate > 0.0 && scale.is_normal() && data_block > 0 && last >= first) {
            return Err(damaged("its header has no rate, scale or frames"));
        }
        let (size, frames) = (if scale < 0.0 { 4 } else { 2 }, last - first + 1);
        let (length, data) = (size * (4 * points + analog), bytes.get((data_block - 1) * BLOCK..).unwrap_or_default());
        if data.len() / length < frames {
            return Err(damaged(format!("it has {} of its {frames} frames", data.len() / length)));
        }
        let word = |frame: usize, index: usize| {
            let at = frame * length + size * index;
            let integer = || processor.word(data, at).map(|word| f64::from(word as i16) * scale);
            if scale < 0.0 { processor.float(data, at) } else { integer() }.unwrap_or(f64::NAN)
        };
        let (mut columns, unit) = (Columns::new(name, ONLY, frames)?, parameters.texts("POINT:UNITS").concat());
        columns.add("", "time", Some("s"), |frame| ((first + frame) as f64 - 1.0) / rate)?;
        for (point, label) in
            parameters.points(points).into_iter().enumerate().filter_map(|(point, label)| Some((point, label?)))
        {
            for (axis, coordinate) in ["x", "y", "z"].into_iter().enumerate() {
                let place = |frame: usize| {
                    if word(frame, 4 * point + 3) < 0.0 { f64::NAN } else { word(frame, 4 * point + axis) }
                };
                columns.add(&label, coordinate, Some(&unit), place)?;
            }
        }
        Ok(columns.finish().into_iter().collect())
    }
}
