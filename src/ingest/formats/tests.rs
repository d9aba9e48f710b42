//! Small files that are made here, read whole, and then with their bytes changed at random.

use super::testing::{cut_is_refused, fixture, mutate, numbers, read, read_guarded, refused, zipped};
use crate::ingest::Input as _;
use crate::ingest::{Dialect, Source, Table};
use crate::testing::assert_close;

fn trk(scale: f64, extra: &str) -> String {
    let number = |name: &str, value: f64| format!(r#"<property name="{name}">{value}</property>"#);
    let object = |name: &str, class: &str, inner: String| {
        format!(r#"<property name="{name}"><object class="{class}">{inner}</object></property>"#)
    };
    let frames = |entries: Vec<String>| format!(r#"<property name="framedata">{}</property>"#, entries.concat());
    let axes = |frame: u32, origin: f64| {
        object(&format!("[{frame}]"), "", number("xorigin", origin) + &number("angle", 90.0) + &number("xscale", scale))
    };
    let mark = |frame: u32| object(&format!("[{frame}]"), "", number("x", 10.0) + &number("y", -f64::from(frame)));
    let mass = format!(r#"<property name="name">R&amp;D</property>{}"#, frames([0, 2, 3, 6, 8].map(mark).into()));
    let clip = [("startframe", 2.0), ("stepsize", 2.0), ("stepcount", 3.0), ("starttime", 100.0)]
        .map(|(name, value)| number(name, value));
    format!(
        r#"<object class="a.TrackerPanel">{}{}{}{extra}<property name="tracks">{}</property></object>"#,
        object("videoclip", "", clip.concat()),
        object("clipcontrol", "", number("delta_t", 5.0)),
        object("coords", "", frames(vec![axes(0, 0.0), axes(5, 4.0)])),
        object("item", "a.PointMass", mass)
    )
}

#[test]
fn tracker_marks_follow_moving_axes_within_the_clip() {
    let text = trk(2.0, r#"<property name="length_unit">cm</property>"#);
    let table = &read(text.as_bytes()).unwrap()[0];
    let [times, x, y] = ["t", "x", "y"].map(|name| numbers(table, name));
    [(times[2], 0.12), (x[0], 1.0), (y[0], -5.0), (x[2], 3.0), (y[2], -3.0)]
        .into_iter()
        .for_each(|(found, expected)| assert_close(found, expected, 1e-12));
    assert!(table.rows() == 3 && x[1].is_nan() && table.columns[1].heading.owner.as_deref() == Some("R&D"));
    let packed = |bytes: &[u8]| zipped(&[("deep/jump.trk", bytes), ("video.mp4", b"")]);
    let uncalibrated = &read(&packed(trk(1.0, "").as_bytes())).unwrap()[0];
    assert_eq!((&*uncalibrated.name, uncalibrated.columns[1].heading.unit.as_deref()), ("jump", Some("px")));
    mutate(text.as_bytes(), <[u8]>::to_vec, read);
    mutate(&packed(text.as_bytes()), <[u8]>::to_vec, read);
}

#[test]
fn xml_is_neither_expanded_nor_nested_without_end() {
    let entity = format!(
        r#"<!DOCTYPE a [<!ENTITY big "centimetres">]>{}"#,
        trk(2.0, r#"<property name="length_unit">&big;</property>"#)
    );
    refused(entity.as_bytes(), "DTD");
    refused(format!("<TrackMate>{}", "<a>".repeat(100_000)).as_bytes(), "never closed");
    refused(
        format!(r#"{{"Kinovea":1,"data":{{"timeseries":[{{"data":{{"0":{}"#, "[".repeat(100_000)).as_bytes(),
        "recursion limit",
    );
}

#[test]
fn a_track_that_divides_is_read_branch_by_branch() {
    let spot = |(id, frame): (u32, u32)| {
        format!(
            r#"<Spot ID="{id}" FRAME="{frame}" POSITION_T="{frame}" POSITION_X="{id}" POSITION_Y="1" POSITION_Z="0"/>"#
        )
    };
    let edge = |(from, to): (u32, u32)| format!(r#"<Edge SPOT_SOURCE_ID="{from}" SPOT_TARGET_ID="{to}"/>"#);
    let text = format!(
        r#"<TrackMate><Model spatialunits="pixel" timeunits="frame"><AllSpots><SpotsInFrame>{}</SpotsInFrame></AllSpots><AllTracks>
        <Track name="AB" TRACK_ID="0">{}</Track><Track name="out" TRACK_ID="1">{}</Track></AllTracks>
        <FilteredTracks><TrackID TRACK_ID="0"/></FilteredTracks></Model></TrackMate>"#,
        [(0, 0), (1, 1), (2, 2), (3, 3), (4, 3), (5, 5), (8, 6), (6, 0), (7, 1)].map(spot).concat(),
        [(4, 5), (2, 3), (2, 1), (2, 4), (0, 1), (5, 8)].map(edge).concat(),
        edge((6, 7))
    );
    let table = &read(text.as_bytes()).unwrap()[0];
    assert_eq!(table.column_titles(), ["track", "frame", "x", "y"]);
    // The branch of one spot is left out.
    assert_eq!(numbers(table, "x"), [0.0, 1.0, 2.0, 4.0, 5.0, 8.0]);
    assert_eq!(table.rows_by_label(&table.columns[0]).iter().map(|(_, rows)| rows.len()).collect::<Vec<_>>(), [3, 3]);
    let simple = r#"<Tracks spaceUnits="µm" frameInterval="5" timeUnits="min"><particle><detection t="3" x="1" y="2" z="0"/></particle></Tracks>"#;
    assert_eq!(numbers(&read(simple.as_bytes()).unwrap()[0], "time"), [15.0]);
    mutate(text.as_bytes(), <[u8]>::to_vec, read);
}

#[test]
fn kinoveas_series_are_joined_on_time() {
    let text = r#"{"metadata":{"producer":"Kinovea.2023","captureFramerate":200,"videoFramerate":25},"data":{"times":[{"a":1,"a":2}],"timeseries":[
        {"name":"tip","timeUnit":"F","dataUnit":"cm","time":[1,2],"data":{"0":[[1,2],[3,4]]}},
        {"name":"line","timeUnit":"ms","dataUnit":"%","time":[-5,5.0000001],"data":{"a":[[5,6],[7,8]],"b":[[0,0],[0,0]]}}]}}"#;
    let table = &read(text.as_bytes()).unwrap()[0];
    assert_eq!(numbers(table, "time"), [-0.005, 0.005, 0.01]);
    assert_eq!((numbers(table, "tip x")[1], numbers(table, "line/a y")[1]), (1.0, 8.0));
    refused(text.replace("\"F\"", "\"ts\"").as_bytes(), "milliseconds");
    mutate(text.as_bytes(), <[u8]>::to_vec, read);
}

#[test]
fn a_trios_step_has_only_its_own_columns() {
    let text = r#"{"Schema":{"Url":"a/TRIOSJSONExportSchema"},"Results":{"Processed":{"ResultsSteps":[{"Id":"a","Name":"Creep - 1"},{"Id":"b","Name":"Flow sweep - 2"}],
        "ColumnHeaders":{"t":{"DisplayName":"Time","ValueType":"Number","Unit":{"Name":"min"}},"s":{"DisplayName":"Stress","ValueType":"Number"},"r":{"DisplayName":"Shear rate","ValueType":"Number"}},
        "Rows":[{"s":1,"t":0,"Results Step Id":"a"},{"t":1,"Results Step Id":"a"},{"r":3,"s":2,"Results Step Id":"b"}]}}}"#;
    let tables = read(text.as_bytes()).unwrap();
    assert_eq!(
        tables.iter().map(Table::column_titles).collect::<Vec<_>>(),
        [["Time", "Stress"], ["Stress", "Shear rate"]]
    );
    assert!(numbers(&tables[0], "Stress")[1].is_nan());
    mutate(text.as_bytes(), <[u8]>::to_vec, read);
}

/// Two frames of a marker and an angle, with an analog sample. The marker is lost in the second.
fn c3d(processor: u8, is_float: bool) -> Vec<u8> {
    let word = |word: i16| if processor == 86 { word.to_be_bytes() } else { word.to_le_bytes() }.to_vec();
    let float = |number: f32| match (processor, (4.0 * number).to_le_bytes()) {
        (84, _) => number.to_le_bytes().to_vec(),
        (85, [a, b, c, d]) => vec![c, d, a, b],
        _ => number.to_be_bytes().to_vec(),
    };
    let entry = |group: i8, name: &str, body: &[u8]| {
        [&[name.len() as u8, group as u8], name.as_bytes(), &word(body.len() as i16 + 3), body, &[0]].concat()
    };
    let header = [
        vec![2, 0x50],
        [2, 1, 11, 12, 0].map(word).concat(),
        float(if is_float { -1.0 } else { 0.5 }),
        word(3),
        word(1),
        float(50.0),
    ];
    let parameters = [
        vec![0, 0, 1, processor],
        entry(1, "LABELS", b"\xff\x02\x06\x02Al:TOEKnee  "),
        entry(-1, "POINT", b""),
        entry(1, "ANGLES", b"\xff\x02\x04\x01Knee"),
        entry(1, "UNITS", b"\xff\x01\x04mm\0 "),
    ];
    let words = [2, -4, 6, 0, 9, 9, 9, 0, 7, 0, 0, 0, -1, 9, 9, 9, 0, 7];
    let data = words.map(|own| if is_float { float(0.5 * f32::from(own)) } else { word(own) });
    let block = |parts: &[Vec<u8>]| parts.concat().into_iter().chain(std::iter::repeat(0)).take(512);
    block(&header).chain(block(&parameters)).chain(data.concat()).collect()
}

#[test]
fn c3d_reads_alike_from_every_processor() {
    for (processor, is_float) in [84, 85, 86].into_iter().flat_map(|processor| [(processor, true), (processor, false)])
    {
        let table = &read(&c3d(processor, is_float)).unwrap()[0];
        let point = &table.columns[1].heading;
        assert_eq!(
            (table.columns.len(), point.owner.as_deref(), point.unit.as_deref()),
            (4, Some("Al/TOE"), Some("mm"))
        );
        assert_eq!(["time", "x", "y", "z"].map(|name| numbers(table, name)[0]), [0.2, 1.0, -2.0, 3.0]);
        assert!(numbers(table, "x")[1].is_nan());
        mutate(&c3d(processor, is_float), <[u8]>::to_vec, read);
    }
    refused(&c3d(84, true)[..1070], "1 of its 2 frames");
}

#[test]
fn a_c3d_files_length_gives_its_frames_past_65535() {
    const FRAMES: usize = 70_000;
    // The header's last frame stops at its greatest value, or goes round.
    for last in [u16::MAX, (FRAMES + 10) as u16] {
        let mut bytes = c3d(84, true)[..1024].to_vec();
        bytes[8..10].copy_from_slice(&last.to_le_bytes());
        let frame =
            |frame: usize| [frame as f32, 1.0, 1.0, 0.0, 9.0, 9.0, 9.0, 0.0, 7.0].map(f32::to_le_bytes).concat();
        bytes.extend((0..FRAMES).flat_map(frame));
        bytes.resize(bytes.len().next_multiple_of(512), 0);
        let x = numbers(&read(&bytes).unwrap()[0], "x");
        assert_eq!((x.len(), x[FRAMES - 1]), (FRAMES, 69_999.0));
    }
}

#[test]
fn a_changed_export_is_read_or_refused() {
    for name in ["jpk-text.txt", "kinovea-spreadsheet.xml", "unit-per-marker.c3d", "uneven-frames.trk"] {
        mutate(&fixture(&format!("cases/reading/{name}")), <[u8]>::to_vec, read);
    }
    for name in ["native/motive.csv", "native/vicon.csv", "reading/qualisys-marker-a.tsv"] {
        mutate(&fixture(&format!("cases/{name}")), <[u8]>::to_vec, read_guarded);
    }
}

#[test]
fn a_changed_hdf5_file_is_read_or_refused() {
    for name in [
        "layouts/deeplabcut.h5",
        "layouts/sleap.analysis.h5",
        "cases/reading/deeplabcut-fixed.h5",
        "cases/native/toads.slp",
    ] {
        assert!(read(&fixture(name)).unwrap()[0].rows() >= 12);
        mutate(&fixture(name), <[u8]>::to_vec, read_guarded);
    }
    cut_is_refused(&fixture("cases/native/toads.slp"), "SLEAP");
}

#[test]
fn a_panic_and_a_format_that_is_not_read_are_their_files_errors() {
    assert!(super::guarded::<()>(|| panic!("as in a crate")).unwrap_err().to_string().contains("damaged"));
    let error = Source::new("gel.TRI", (0..=255).collect()).tables(&Dialect::default()).unwrap_err();
    assert!(error.to_string().contains("export it as JSON"));
}
