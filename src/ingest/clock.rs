//! Times written with colons.

use crate::spelling::key;

/// `h:mm:ss:cc`, `h:mm:ss.fff` or `m:ss.fff`, in seconds. A bare `4:10` needs a [`Clock`].
pub(super) fn seconds(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let text = text.replace(',', ".");
    let parts: Vec<&str> = text.split(':').collect();
    if !text.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b':' | b'.')) {
        return None;
    }
    let (hours, minutes, seconds) = match parts[..] {
        [hours, minutes, seconds, fraction] => (hours, minutes, format!("{seconds}.{fraction}")),
        [hours, minutes, seconds] => (hours, minutes, seconds.into()),
        [minutes, seconds] if seconds.contains('.') => ("0", minutes, seconds.into()),
        _ => return None,
    };
    let whole = |digits: &str| digits.parse::<u32>().ok().map(f64::from);
    Some(sign * (3600.0 * whole(hours)? + 60.0 * whole(minutes)? + seconds.parse::<f64>().ok()?))
}

/// What the two parts of a time such as `4:10` are.
#[derive(Clone, Copy)]
pub(crate) enum Clock {
    MinutesAndSeconds,
    HoursAndMinutes,
}

impl Clock {
    /// From a heading that ends in a pattern such as `(mm:ss)` or `h:min`. With three parts, the last two are meant.
    pub(super) fn of(heading: &str) -> Option<Self> {
        let (before, after) = heading.rsplit_once(':')?;
        let before = before.rsplit(|character: char| !character.is_alphabetic()).next()?;
        match (key(before).as_str(), key(after).as_str()) {
            ("m" | "mm" | "min", "s" | "ss" | "sec") => Some(Self::MinutesAndSeconds),
            ("h" | "hh" | "hr", "m" | "mm" | "min") => Some(Self::HoursAndMinutes),
            _ => None,
        }
    }

    /// From a column's unit, which is a pattern too, or the unit of the first part.
    pub(super) fn for_unit(unit: &str) -> Option<Self> {
        Self::of(unit).or_else(|| Self::of(&format!("{unit}:s"))).or_else(|| Self::of(&format!("{unit}:min")))
    }

    pub(crate) fn parts(text: &str) -> Option<(f64, f64)> {
        let (first, second) = text.trim().split_once(':').filter(|(_, second)| second.len() == 2)?;
        let whole = |digits: &str| digits.parse::<u16>().ok().map(f64::from);
        Some((whole(first)?, whole(second).filter(|second| *second < 60.0)?))
    }

    pub(super) fn seconds(self, text: &str) -> Option<f64> {
        let (first, second) = Self::parts(text)?;
        Some((60.0 * first + second) * if matches!(self, Self::HoursAndMinutes) { 60.0 } else { 1.0 })
    }
}
