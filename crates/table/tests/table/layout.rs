//! Headers, and what surrounds a table.

use bpfit_table::Kind;

use crate::*;

#[test]
fn titles_units_and_totals_are_skipped_and_noted() {
    for (text, note) in [
        ("Wear trial\n\nx,y,z\n1,2,3\n4,5,6\n", "above"),
        ("Exported,2024-01-31\nRows,2\n\nx,y,z\n1,2,3\n4,5,6\n", "above"),
        ("Inputs,,Output\nx,y,z\n1,2,3\n4,5,6\n", "above"),
        ("x,Measured,\n,y,z\n1,2,3\n4,5,6\n", "above"),
        ("x,y,z\nmm,kg,s\n1,2,3\n4,5,6\n", "units"),
        ("x,y,z\n,$,-\n1,2,3\n4,5,6\n", "units"),
        ("x,y,z\n-,-,-\n1,2,3\n4,5,6\n", "units"),
        ("x,y,z\n1,2,3\n4,5,6\nTotal,7,9\n", "below"),
        ("x,y,z\n1,2,3\n4,5,6\n\nSource: the lab\n", "below"),
    ] {
        let table = read(text);
        assert_eq!(names(&table), ["x", "y", "z"], "{text:?}");
        assert_eq!([numbers(&table, 0), numbers(&table, 2)], [[1.0, 4.0], [3.0, 6.0]], "{text:?}");
        assert_noted(&table, &[note]);
    }
}

#[test]
fn labels_that_resemble_footers_stay() {
    assert_eq!(read("rating,n\ngood,1\npoor,2\naverage,3\n").rows(), 3);
    assert_eq!(read("loss,n\ntotal,1\npartial,2\ntotal,3\n").rows(), 3);
}

#[test]
fn a_first_row_of_values_is_data() {
    for text in
        ["1,2,3\n4,5,6\n7,8,9\n", "a,2,3\nb,5,6\nc,8,9\n", ",NA,3\n4,5,6\n7,8,9\n", "oops,9,2,5\n4,5,6,1\n7,8,9,1\n"]
    {
        let table = read(text);
        assert_eq!((table.rows(), table.has_header(), names(&table)[1]), (3, false, "column2"), "{text:?}");
        assert_noted(&table, &["--header"]);
    }
}

#[test]
fn wavelengths_and_indices_are_names() {
    assert_eq!(names(&read("town,2019,2020\na,5,6\nb,7,8\nc,1,3\n")), ["town", "2019", "2020"]);
    let rows = "0.1,0.2,0.3\n0.4,0.1,0.2\n0.3,0.5,0.1\n";
    for header in ["900,902,904", "0,1,2", "id,2019,2020"] {
        let table = read(format!("{header}\n{rows}"));
        assert_eq!(names(&table).join(","), header);
        assert_noted(&table, &["--no-header"]);
    }
}

#[test]
fn a_stated_header_is_obeyed() {
    let stated = |header| ReadOptions { header: Some(header), ..Default::default() };
    assert_eq!(names(&read_with("5,2\n3,4\n", &stated(true))), ["5", "2"]);
    assert_eq!(labels(&read_with("a,b\nc,d\n", &stated(false)), 0), ["a", "c"]);
}

#[test]
fn empty_columns_stay_only_if_named() {
    let table = read(",a,,b,c\n0,1,,2,\n1,3,,4,\n");
    assert_eq!(names(&table), ["column1", "a", "b", "c"]);
    assert_eq!((table.columns()[3].kind(), gappy(&table, 3)), (Kind::Empty, vec![None, None]));
}

#[test]
fn row_names_from_r_get_a_column() {
    assert_eq!(names(&read("\"x\" \"y\"\n\"1\" 0.5 2\n\"2\" 0.7 3\n")), ["column1", "x", "y"]);
}

#[test]
fn tables_without_rows_or_with_repeated_names_are_refused() {
    for text in ["", "\n\n", "a,b\n", "a,b\n,\n"] {
        assert_mentions(&refusal(text), &["no rows"]);
    }
    assert_mentions(&refusal("speed,load,speed \n1,2,3\n"), &["more than one", "speed"]);
}

#[test]
fn text_can_be_transposed() {
    let table = read_with("x,1,2,3\ny,4,5,6\n", &ReadOptions { transpose: true, ..Default::default() });
    assert_eq!((names(&table), numbers(&table, 1)), (vec!["x", "y"], &[4.0, 5.0, 6.0][..]));
}

#[test]
fn names_are_found_loosely_only_when_that_is_unambiguous() {
    let table = read("Wear  rate,ab,AB,Größe\n1,2,3,4\n");
    assert_eq!([" wear rate", "AB", "Ab", "GRÖSSE"].map(|name| table.find(name)), [Some(0), Some(2), None, Some(3)]);
}

#[test]
fn tables_join_side_by_side() {
    assert_eq!(names(&read("1,2\n3,4\n").beside(read("5\n6\n")).unwrap()), ["column1", "column2", "column3"]);
    assert_mentions(&read("a\n1\n").beside(read("b\n1\n2\n")).unwrap_err().to_string(), &["2 rows"]);
    assert_mentions(&read("a\n1\n").beside(read("a\n1\n")).unwrap_err().to_string(), &["more than one"]);
    let uneven = vec![Column::from_numbers("a", vec![1.0]), Column::from_labels("b", [Some("x"), None])];
    assert_mentions(&Table::new("memory", uneven).unwrap_err().to_string(), &["rows"]);
}
