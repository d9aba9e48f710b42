//! Which tracked point a column is of.

use super::{Column, vocabulary};
use crate::role::{COORDINATES, LIKELIHOOD, Role, X, Y};
use crate::spelling::is_among;

/// What trackers derive from a position, and also label by x and y.
const DERIVED: &str = "v|a|p|f|pixel|vel|velocity|speed|acc|accel|acceleration|force|momentum|error|offset|residual";

/// The point and the role in a heading such as `x` under an owner, `snout.x`, `pt1_cam1_X`, `x_snout` or `X 2`.
pub(crate) fn point_and_role(column: &Column) -> Option<(String, Role)> {
    const SEPARATORS: [char; 5] = ['.', '_', ' ', '/', '-'];
    let heading = &column.heading;
    let name = heading.name.as_str();
    let role_of = |word: &str| {
        let coordinate = COORDINATES.into_iter().find(|role| word.eq_ignore_ascii_case(role.name));
        coordinate
            .or_else(|| vocabulary::roles_of(word).iter().any(|(role, _)| *role == LIKELIHOOD).then_some(LIKELIHOOD))
    };
    let (point, role) = role_of(name)
        .map(|role| ("", role))
        .or_else(|| name.rsplit_once(SEPARATORS).and_then(|(point, word)| Some((point, role_of(word)?))))
        .or_else(|| {
            // DLTdv's image coordinates.
            let (point, word) = name.rsplit_once('_').filter(|(point, _)| point.to_lowercase().contains("_cam"))?;
            [("u", X), ("v", Y)]
                .into_iter()
                .find(|(letter, _)| word.eq_ignore_ascii_case(letter))
                .map(|(_, role)| (point, role))
        })
        .or_else(|| name.split_once(SEPARATORS).and_then(|(word, point)| Some((point, role_of(word)?))))
        .or_else(|| {
            name.split_at_checked(1)
                .filter(|(_, number)| number.parse::<u32>().is_ok())
                .and_then(|(word, number)| Some((number, role_of(word)?)))
        })?;
    let point = if is_among(point, "position|pos|coordinate") { "" } else { point.trim_matches(['{', '}', ' ']) };
    let is_derived = DERIVED.split('|').any(|word| {
        point.split(' ').next().is_some_and(|first| first == word || word.len() > 1 && first.eq_ignore_ascii_case(word))
    });
    let parts: Vec<&str> =
        heading.owner.as_deref().into_iter().chain([point]).filter(|part| !part.is_empty()).collect();
    (!is_derived).then(|| (parts.join("/"), role))
}
