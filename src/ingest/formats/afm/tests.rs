//! Curves of a few readings, whose tables are worked out by hand.

use crate::ingest::formats::testing::{cut_is_refused, fixture, mutate, numbers, read, refused, zipped};
use crate::ingest::{Programme, Table};
use crate::testing::assert_close;

#[track_caller]
fn has(table: &Table, column: &str, expected: &[f64]) {
    let found = numbers(table, column);
    assert_eq!(found.len(), expected.len());
    found.into_iter().zip(expected).for_each(|(found, expected)| assert_close(found, *expected, 1e-6));
}

/// Each segment's first line.
fn programme(table: &Table) -> Vec<(u32, Programme)> {
    table.programmed.iter().map(|own| (own.lines.start, own.programme)).collect()
}

#[test]
fn a_jpk_channel_follows_its_chain_of_calibrations() {
    let scaling = |key: &str, multiplier: f64, offset: f64| {
        format!("{key}.scaling.multiplier={multiplier}\n{key}.scaling.offset={offset}\n")
    };
    let slot = |channel: &str, slot: &str, base: &str, multiplier: f64, offset: f64| {
        let key = format!("channel.{channel}.conversion-set.conversion.{slot}");
        format!("{key}.defined=true\n{key}.base-calibration-slot={base}\n{}", scaling(&key, multiplier, offset))
    };
    let encoder = |channel: &str| {
        let key = format!("channel.{channel}");
        format!(
            "{key}.data.encoder.type=signedshort\n{key}.conversion-set.conversions.base=volts\n{}",
            scaling(&format!("{key}.data.encoder"), 0.5, 1.0)
        )
    };
    let header = [
        "force-segment-header.duration=4\nforce-segment-header.num-points=2\n".into(),
        encoder("vDeflection"),
        encoder("height"),
        slot("vDeflection", "distance", "volts", 2.0, 1.0),
        slot("vDeflection", "force", "distance", 10.0, 3.0),
        slot("height", "nominal", "volts", 100.0, 0.0),
    ]
    .concat();
    let of_kind = |kind: &[u8], header: &[u8]| {
        let channels = ["segments/1/channels/vDeflection.dat", "segments/1/channels/height.dat"]
            .map(|name| (name, &[0, 2, 255, 254][..]));
        zipped(
            &[&[("header.properties", kind), ("segments/1/segment-header.properties", header)][..], &channels].concat(),
        )
    };
    let curve = |header: &[u8]| of_kind(b"type=force-scan-series", header);
    let table = &read(&curve(header.as_bytes())).unwrap()[0];
    assert_eq!(
        ["Time", "Force", "Tip displacement"].map(|name| numbers(table, name)),
        [[0.0, 2.0], [53.0, 13.0], [-205.0, -1.0]]
    );
    refused(&curve(header.replace("force.defined=true", "force.defined=false").as_bytes()), "spring constant");
    refused(&of_kind(b"type=quantitative-imaging-image", b""), "neither a force curve nor a map");
    assert_eq!(read(&of_kind(b"type=quantitative-imaging-series", header.as_bytes())).unwrap()[0].rows(), 2);
    refused(&curve(header.replace("num-points=2", "num-points=9").as_bytes()), "2 of its 9 points");
    let pause = format!("{header}force-segment-header.settings.segment-settings.type=constant-force-pause");
    assert!(table.programmed.is_empty() && read(&curve(pause.as_bytes())).unwrap()[0].programmed.len() == 1);
    mutate(header.as_bytes(), curve, read);
    mutate(&curve(header.as_bytes()), <[u8]>::to_vec, read);
    cut_is_refused(&curve(header.as_bytes()), "JPK");

    let grid = "force-scan-map.position-pattern.grid";
    let root = format!("type=force-scan-map\n{grid}.ulength=6\n{grid}.ilength=3\n{grid}.vlength=6\n{grid}.jlength=2");
    let map = |root: &[u8]| {
        zipped(&[
            ("header.properties", root),
            ("index/7/header.properties", b"type=a\na.header.position.x=-1\na.header.position.y=4"),
            ("index/7/segments/0/segment-header.properties", header.as_bytes()),
            ("index/7/segments/0/channels/vDeflection.dat", &[0, 2, 255, 254]),
            ("index/7/segments/0/channels/height.dat", &[0, 2, 255, 254]),
        ])
    };
    let pixel = &read(&map(root.as_bytes())).unwrap()[0];
    assert_eq!((&*pixel.name, numbers(pixel, "Force")), ("pixel 7", numbers(table, "Force")));
    assert_eq!(pixel.pixel.map(|own| [own.position, own.size]), Some([[-1.0, 4.0], [2.0, 3.0]]));
    mutate(root.as_bytes(), map, read);
    mutate(&map(root.as_bytes()), <[u8]>::to_vec, read);
}

/// Two readings of approach, one of dwell and two of retraction.
fn wave(is_big_endian: bool, size: usize, note: &str) -> Vec<u8> {
    let ordered = |little: &[u8]| if is_big_endian { little.iter().rev().copied().collect() } else { little.to_vec() };
    let number =
        |own: f32| if size == 4 { ordered(&own.to_le_bytes()) } else { ordered(&f64::from(own).to_le_bytes()) };
    let numbers = [[9.0; 5], [0.0, 1.0, 2.0, 1.0, 0.0], [10.0, 20.0, 20.0, 15.0, 10.0]].concat();
    let labels = ["", "Raw", "Defl", "ZSnsr"].map(|label| format!("{label:\0<32}")).concat();
    let mut bytes = vec![0; 384];
    let mut put = |at: usize, little: &[u8]| bytes[at..at + little.len()].copy_from_slice(&ordered(little));
    put(0, &[5, 0]);
    put(80, &[size as u8 / 2, 0]);
    put(148, &0.5f64.to_le_bytes());
    for (at, count) in [(4, 320 + 15 * size), (8, 3), (12, note.len()), (40, labels.len()), (132, 5), (136, 3)] {
        put(at, &(count as u32).to_le_bytes());
    }
    [bytes, numbers.into_iter().flat_map(number).collect(), b"x+y".into(), note.into(), labels.into()].concat()
}

#[test]
fn an_asylum_wave_reads_alike_in_either_byte_order_and_precision() {
    let note = "DisplaySpringConstant: 9\rSpringConstant: 0.25\rIndexes: 0,1,2,4\rDirection: NaN,1,0,-1,\r";
    for (is_big_endian, size) in [(false, 4), (true, 4), (false, 8), (true, 8)] {
        let table = &read(&wave(is_big_endian, size, note)).unwrap()[0];
        has(table, "Time", &[0.0, 0.5, 1.0, 1.5, 2.0]);
        has(table, "Tip displacement", &[10.0, 19.0, 18.0, 14.0, 10.0]);
        has(table, "Force", &[0.0, 0.25, 0.5, 0.25, 0.0]);
        assert_eq!(programme(table), [(1, Programme::Approach), (3, Programme::Pause), (4, Programme::Retraction)]);
    }
    let changed = |at: usize, byte: u8| {
        let mut bytes = wave(false, 4, note);
        bytes[at] = byte;
        bytes
    };
    refused(&changed(140, 2), "an image");
    refused(&changed(135, 0x7f), "shorter than its header says");
    refused(&wave(false, 4, "Indexes: 0,4"), "spring constant");
    refused(&wave(false, 4, &note.replace("2,4", "2,40")), "`Indexes`");
    refused(&[&[2, 0, 0xfe, 0xff][..], &[0; 200]].concat(), "version 2");
    mutate(&wave(false, 4, note), <[u8]>::to_vec, read);
    cut_is_refused(&wave(true, 8, note), "Asylum");
}

/// With no height sensor. `counts` is `Samps/line`.
fn ramp(counts: &str, samples: &[i32], width: usize) -> Vec<u8> {
    let header = format!(
        "\\*Force file list\r\n\\Start context: FOL\r\n\\*Scanner list\r\n\\@Sens. Zsens: V 100.0 nm/V\r\n\
         \\*Ciao scan list\r\n\\Samps/line: 256\r\n\\@Sens. DeflSens: V 20.0\r\n\
         \\*Ciao force list\r\n\\Forward vel.: 2\r\n\\Reverse vel.: 1\r\n\\Hold Samples: 0\r\n\
         \\*Ciao force image list\r\n\\Data offset: 1024\r\n\\Data length: {}\r\n\\Bytes/pixel: 2\r\n\
         \\Samps/line: {counts}\r\n\\Spring Constant: 0.5\r\n\\@4:Image Data: S [DeflectionError] \"Deflection Error\"\r\n\
         \\@4:Z scale: V [Sens. DeflSens] (50.0 mV/LSB) 2.5 V\r\n\\@4:Ramp Size: V [Sens. Zsens] (0.006 V/LSB) 3.0 V\r\n\
         \\*File list end\r\n",
        samples.len() * width
    );
    let data = samples.iter().flat_map(|sample| sample.to_le_bytes().into_iter().take(width));
    format!("{header:\0<1024}").bytes().chain(data).collect()
}

#[test]
fn a_nanoscope_approach_is_stored_backwards_and_may_not_fill_its_half() {
    let nano = |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|number| 1e-9 * number));
    for width in [2, 4] {
        let table = &read(&ramp("3 3", &[8, 2, -2, 6, 4, -4], width)).unwrap()[0];
        has(table, "Force", &nano(&[-1.0, 1.0, 4.0, 3.0, 2.0, -2.0]));
        has(table, "Tip displacement", &nano(&[102.0, 198.0, 292.0, 294.0, 196.0, 104.0]));
        has(table, "Time", &[0.0, 0.5, 1.0, 1.5, 2.5, 3.5]);
        assert_eq!(programme(table), [(1, Programme::Approach), (4, Programme::Retraction)]);
        let triggered = &read(&ramp("3 2", &[8, 2, 999, 6, 4, -4], width)).unwrap()[0];
        has(triggered, "Tip displacement", &nano(&[198.0, 292.0, 294.0, 196.0, 104.0]));
        has(triggered, "Time", &[0.0, 0.5, 1.0, 2.0, 3.0]);
    }
    let whole = String::from_utf8(ramp("3 3", &[1; 6], 2)).unwrap();
    assert!(read(whole.replace("FOL\r", "FOL2").as_bytes()).is_ok());
    for (old, new, phrase) in [
        ("FOL\r", "FVOL", "a force volume"),
        ("Samples: 0", "Samples: 9", "a hold"),
        ("*Force file", "*File", "an image"),
        ("line: 3 3", "line: 9 3", "12 bytes for 9 and 3 samples"),
        ("Constant: 0.5", "Constant: 0.0", "spring constant"),
    ] {
        refused(whole.replace(old, new).as_bytes(), phrase);
    }
    mutate(whole.as_bytes(), <[u8]>::to_vec, read);
    mutate(&fixture("cases/native/sensor.001"), <[u8]>::to_vec, read);
    cut_is_refused(&fixture("cases/native/sensor.001"), "NanoScope");
}

#[test]
fn jpk_text_without_a_cantilever_keeps_its_own_columns() {
    let text = "# columns: xSignal1 time\n# fancyNames: \"X Signal 1\" \"Time\"\n# units: N s\n1 2\n3 4\n";
    let table = &read(text.as_bytes()).unwrap()[0];
    assert_eq!((numbers(table, "xSignal1"), table.columns[1].heading.unit.as_deref()), (vec![1.0, 3.0], Some("s")));
}

#[test]
fn pyjibes_names_may_run_into_its_first_row() {
    let text = "# afmformats 0.18\n#\n# {\n#   \"spring constant\": 0.5,\n# }\n# fit\tforce\tsegment\theight (measured)\n\
                9\t1\tFalse\t-1e1\n9\t2\tFalse\t-20\nnan\t1\tTrue\t-15\n";
    for text in [
        text.into(),
        text.replace("(measured)\n", "(measured)"),
        text.replace("False", "0").replace("True", "1"),
        format!("Cell 3\n{}", text.replace("force", "Force")),
    ] {
        let table = &read(text.as_bytes()).unwrap()[0];
        has(table, "Tip displacement", &[8.0, 16.0, 13.0]);
        assert_eq!(programme(table), [(table.lines[0], Programme::Approach), (table.lines[2], Programme::Retraction)]);
        assert!(table.column("fit").is_err());
    }
    has(
        &read(text.replace("fit", "tip position").replace("nan", "7").as_bytes()).unwrap()[0],
        "Tip displacement",
        &[-9.0, -9.0, -7.0],
    );
    refused(text.replace("# {", "# \"point count\": 4,").as_bytes(), "3 of its 4 points");
    assert!(read(text.replace("True", "False").as_bytes()).unwrap()[0].programmed.is_empty());
    refused(text.replace("spring", "other").as_bytes(), "spring constant");
    mutate(text.as_bytes(), <[u8]>::to_vec, read);
}
