//! The same variables as SciPy, h5py and NumPy have saved them.

use crate::ingest::formats::testing::{cut_is_refused, fixture, mutate, numbers, read, read_guarded, refused, zipped};
use crate::testing::assert_close;

const FILES: [&str; 4] = ["arrays.mat", "arrays-packed.mat", "arrays-hdf5.mat", "arrays.npz"];

#[test]
fn every_form_of_saved_variables_gives_the_same_tables() {
    for name in FILES {
        let tables = read(&fixture(&format!("cases/native/{name}"))).unwrap();
        let of_rows = |rows: usize| tables.iter().find(|table| table.rows() == rows).unwrap();
        let (long, short) = (of_rows(12), of_rows(5));
        assert_eq!((tables.len(), long.columns.len(), short.columns.len()), (2, 10, 2), "{name}");
        for (column, expected) in
            [("t", 0.05), ("pos.1", 1.5), ("pos.2", 3.0), ("cube.1.3", 17.0), ("cube.2.1", 51.0), ("rig.counts", 205.0)]
        {
            assert_close(numbers(long, column)[5], expected, 1e-12);
        }
        let forces = numbers(short, "trial.2.force");
        assert!(forces[1].is_nan() && forces[4] == -5.0 && long.columns.iter().all(|own| own.heading.unit.is_none()));
        let mut passed_over = Vec::from_iter(tables[0].passed_over.iter().map(|name| &**name));
        passed_over.sort_unstable();
        assert_eq!(passed_over, ["cells", "label", "none", "rig.gain", "thin", "z"], "{name}");
    }
}

#[test]
fn changed_variables_are_read_or_refused() {
    for name in FILES {
        let bytes = fixture(&format!("cases/native/{name}"));
        if name.contains("hdf5") {
            mutate(&bytes, <[u8]>::to_vec, read_guarded);
        } else {
            mutate(&bytes, <[u8]>::to_vec, read);
        }
        cut_is_refused(&bytes, if name.ends_with("mat") { "MATLAB" } else { "NumPy" });
    }
    mutate(&npy("<i2", "(2, 3)", &[1; 12]), <[u8]>::to_vec, read);
}

fn npy(sort: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{sort}', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn rows_run_along_the_longest_vector_and_else_along_the_longest_axis() {
    let matrix = npy("|u1", "(1, 2, 3)", &[1, 2, 3, 4, 5, 6]);
    assert_eq!(numbers(&read(&matrix).unwrap()[0], "array.2"), [4.0, 5.0, 6.0]);
    let beside = zipped(&[("m.npy", &matrix), ("t.npy", &npy("|i1", "(2,)", &[255, 0]))]);
    let table = &read(&beside).unwrap()[0];
    assert_eq!([numbers(table, "m.2"), numbers(table, "t")], [[2.0, 5.0], [-1.0, 0.0]]);
    assert!(format!("{:?}", table.remarks).contains("and not as 3"));
    assert_eq!(numbers(&read(&npy("|u1", "(2, 2)", &[1, 2, 3, 4])).unwrap()[0], "array.1"), [1.0, 3.0]);
}

#[test]
fn half_floats_and_records_are_numbers_and_no_name_has_a_unit() {
    assert_eq!(
        numbers(&read(&npy("<f2", "(3,)", &[0, 0x3c, 0, 0xc1, 1, 0])).unwrap()[0], "array"),
        [1.0, -2.5, 2f64.powi(-24)]
    );
    let records = npy("|u1", "(2,)", &[1, 9, 0, 2, 3, 9, 0, 4]);
    let text = String::from_utf8_lossy(&records[10..records.len() - 8])
        .replace("'|u1'", "[('t', '|u1'), ('id', '|S1'), ('x_mm', '>i2')]");
    let records =
        [&records[..8], &(text.len() as u16).to_le_bytes(), text.as_bytes(), &records[records.len() - 8..]].concat();
    let table = &read(&records).unwrap()[0];
    assert_eq!([numbers(table, "array.t"), numbers(table, "array.x_mm")], [[1.0, 3.0], [2.0, 4.0]]);
    assert!(table.columns[1].heading.unit.is_none());
}

#[test]
fn a_stated_size_is_checked_before_it_is_believed() {
    refused(&npy("<f8", "(100000, 100000)", &[]), "more than the limit");
    refused(&npy("<f8", "(1000, 1000)", &[0; 16]), "2 of its 1000000 numbers");
    refused(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "ends within its header");
    refused(&npy("<f8", &"(".repeat(5000), &[]), "no array of real numbers");
}

#[test]
fn a_big_endian_mat_may_store_doubles_as_narrower_integers() {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    // Flags of a double, a shape of 1 × 2, and then the name and two 16-bit integers, each within its tag.
    let matrix = words(&[14, 48, 6, 8, 6, 0, 5, 8, 1, 2, 0x0001_0001, u32::from(b'a') << 24, 0x0004_0003, 0xfffe_0102]);
    let bytes = [format!("{:124}\x01\0MI", "MATLAB 5.0 MAT-file").into_bytes(), matrix].concat();
    assert_eq!(numbers(&read(&bytes).unwrap()[0], "a"), [-2.0, 258.0]);
}
