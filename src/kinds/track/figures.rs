//! A track's figures.

use super::tables::{BANDS, RAW, SIZE_OF_ACCELERATION};
use crate::kinds::prelude::*;
use crate::kinds::shared::tracking::{Track, plane, time_label};
use crate::text::label;

/// Along the axis, the acceleration of a track that `turns` would miss its peaks.
pub(super) fn all(args: &Args, track: &Track, turns: bool, (shades, are_strokes): (&[Shade], bool)) -> Vec<Figure> {
    let against_time = |name: &'static str, title: &'static str| {
        Figure::new(name, title, "time", label(name)).x_label(time_label(args)).shade(shades).separate()
    };
    let beside_differences = |name: &'static str, title: &'static str| {
        against_time(name, title).draw_from(BANDS, name, Style::Line, "smoothed").draw_from(
            RAW,
            name,
            Style::Backdrop,
            "plain differences",
        )
    };
    let path =
        plane(&track.names, &track.path).map(|axes @ [_, up]| {
            let figure = Figure::plane("The path, from its dot", axes)
                .draw_from(RAW, up, Style::Points, "tracked")
                .draw(up, Style::Path, "smoothed");
            Figure { separate: track.names.len() > 2, ..figure }
        });
    let acceleration = if turns {
        against_time("acceleration", "Size of the acceleration, with its 95 % band").draw_from(
            BANDS,
            SIZE_OF_ACCELERATION,
            Style::Line,
            "smoothed",
        )
    } else {
        beside_differences("acceleration", "Acceleration along the axis, with its 95 % band")
    };
    let rest = [
        against_time("speed", "Speed, with its 95 % band").draw_from(BANDS, "speed", Style::Line, "smoothed"),
        acceleration,
        against_time("displacement", "Displacement along the axis")
            .draw_from(RAW, "displacement", Style::Points, "tracked")
            .draw("displacement", Style::Line, "smoothed")
            .residual(RAW, "residual"),
        beside_differences("velocity", "Velocity along the axis, with its 95 % band"),
    ];
    let length =
        Figure::new("body-length", "Body length", "time", "Body length").draw("body_length", Style::Line, "smoothed");
    // The records share this figure, unless it is to show how the length follows each one's strokes.
    let length = if are_strokes { length.shade(shades).separate() } else { length };
    path.into_iter().chain(rest).chain(track.second.as_ref().map(|_| length)).collect()
}
