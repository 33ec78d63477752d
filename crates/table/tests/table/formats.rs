//! Workbooks, MAT, npy and Parquet files written by other tools.

use std::io::{Cursor, Write};

use bpfit_table::Error;

use crate::*;

fn open(name: &str, options: &ReadOptions) -> Result<Table, Error> {
    Table::read(&fixture(name), options)
}

fn plainly(name: &str) -> Table {
    open(name, &ReadOptions::default()).unwrap()
}

fn variables(names: &[&str], transpose: bool) -> ReadOptions {
    ReadOptions { variables: names.iter().map(|&name| name.into()).collect(), transpose, ..Default::default() }
}

#[track_caller]
fn assert_trial(table: &Table) {
    assert_eq!(names(table)[..3], ["day", "speed", "grade"]);
    assert_eq!(numbers(table, 0), [19737.0, 19756.5, 19803.0]);
    assert_eq!(gappy(table, 1), [Some(1.234), None, Some(-3.0)]);
    assert_eq!(labels(table, 2), ["a", "b", "a"]);
}

#[track_caller]
fn assert_matrix(table: &Table) {
    assert_eq!(numbers(table, 0), [1.5, 3.0, 5.0]);
    assert_eq!(gappy(table, 1), [Some(-2.0), Some(4.0), None]);
}

#[test]
fn every_format_gives_the_same_table() {
    for name in [
        "plain.xlsx",
        "plain.xls",
        "plain.ods",
        "snappy.parquet",
        "gzip.parquet",
        "zstd.parquet",
        "lz4.parquet",
        "brotli.parquet",
    ] {
        let table = plainly(name);
        assert_trial(&table);
        assert_eq!(table.columns().len(), 3, "{name}");
    }
}

#[test]
fn a_workbook_opens_at_its_table() {
    let table = plainly("untidy.xlsx");
    // The decimal commas typed as text must not turn the stored 1.234 into 1234.
    assert_trial(&table);
    assert_eq!((table.columns().len(), numbers(&table, 3), table.row_number(0)), (4, &[2.5; 3][..], 5));
    assert_noted(&table, &["'trial'", "'notes'", "--sheet", "row 1048576"]);
    let sheet = |name: &str| open("untidy.xlsx", &ReadOptions { sheet: Some(name.into()), ..Default::default() });
    assert_trial(&sheet("2").unwrap());
    assert_mentions(&sheet("other").unwrap_err().to_string(), &["other", "trial"]);
}

#[test]
fn a_workbook_that_claims_too_much_is_refused_unopened() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("xl/workbook.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"<workbook/>").unwrap();
    let mut bytes = archive.finish().unwrap().into_inner();
    let unpacked_size = bytes.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap() + 24;
    bytes[unpacked_size..][..4].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    assert_mentions(&refusal(bytes), &["too large", "unpacked"]);
}

#[test]
fn npy_in_either_order() {
    assert_matrix(&plainly("rows.npy"));
    assert_matrix(&plainly("columns_big_endian.npy"));
    assert_eq!(numbers(&plainly("vector.npy"), 0), [-1.0, 2.0, 300.0]);
    assert_eq!(numbers(&open("rows.npy", &variables(&[], true)).unwrap(), 0), [1.5, -2.0]);
    assert_mentions(&open("cube.npy", &ReadOptions::default()).unwrap_err().to_string(), &["3 dimensions"]);
}

#[test]
fn a_large_npy_reads_alike_in_either_order_on_any_number_of_threads() {
    const ROWS: usize = 30_000;
    let value = |row: usize, column: usize| match (row, column) {
        (20_000, 4) => f64::INFINITY,
        _ if column == 1 && row % 11 == 5 => f64::NAN,
        _ => row as f64 + column as f64 / 8.0,
    };
    for (order, threads) in [("False", 1), ("False", 3), ("True", 2)] {
        let header = format!("{{'descr': '<f8', 'fortran_order': {order}, 'shape': ({ROWS}, 5)}}\n");
        let mut bytes = [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat();
        let cell = |at| if order == "True" { value(at % ROWS, at / ROWS) } else { value(at / 5, at % 5) };
        bytes.extend((0..5 * ROWS).flat_map(|at| cell(at).to_le_bytes()));
        let table = read_with(bytes, &ReadOptions { threads: Some(threads), ..Default::default() });
        for column in 0..4 {
            let expected = (0..ROWS).map(|row| Some(value(row, column)).filter(|value| !value.is_nan()));
            assert!(gappy(&table, column).into_iter().eq(expected));
        }
        assert_mentions(&fault(&table, 4), &["row 20001", "inf"]);
    }
}

#[test]
fn mat_variables_lie_side_by_side() {
    assert_matrix(&plainly("single.mat"));
    for options in [variables(&["X", "T"], false), variables(&["P", "T"], true)] {
        let table = open("packed.mat", &options).unwrap();
        assert_matrix(&table);
        assert_eq!((names(&table)[2], numbers(&table, 2)), ("T", &[7.0, 8.0, -9.0][..]));
        assert_eq!(table.last_variable_columns(), Some(2..3));
    }
}

#[test]
fn mat_refusals_list_what_the_file_holds() {
    let message = |names| open("packed.mat", &variables(names, false)).unwrap_err().to_string();
    assert_mentions(&message(&[]), &["--variables", "'X' (3×2)", "'net' (a struct)", "'about' (text)"]);
    assert_mentions(&message(&["P", "T"]), &["--transpose"]);
    assert_mentions(&message(&["net"]), &["not a numeric matrix"]);
    assert_mentions(&refusal([&[b' '; 124][..], b"\0\x02IM"].concat()), &["7.3", "-v7"]);
}

#[test]
fn parquet_types() {
    let table = plainly("types.parquet");
    assert_eq!([0, 1, 2].map(|column| numbers(&table, column)), [[1.0, -2.0], [1.234, -0.05], [1.0, -1.0]]);
    assert_eq!(labels(&table, 3), ["4611686018427387905", "4611686018427387906"]);
    assert_noted(&table, &["'list'"]);
}

#[test]
fn parquet_rows_stay_in_step_across_gaps_blocks_and_row_groups() {
    let table = plainly("groups.parquet");
    let (gappy, whole, words) = (numbers(&table, 0), numbers(&table, 1), table.columns()[2].labels());
    assert_eq!(table.rows(), 40_000);
    for (row, word) in words.iter().enumerate() {
        assert!(if row % 7 == 3 { gappy[row].is_nan() } else { gappy[row] == (row % 5) as f64 / 2.0 });
        assert_eq!((whole[row], word), ((row % 3) as f64, [None, Some("a"), Some("b")][row % 3]));
    }
}

#[test]
fn a_flag_for_another_format_is_refused() {
    assert_mentions(&open("plain.xlsx", &variables(&["X"], false)).unwrap_err().to_string(), &["--variables"]);
}
