//! Numbers, dates, gaps and labels.

use bpfit_table::{Conventions, DateOrder, Decimal, Kind, parse_cell};

use crate::*;

fn stating(decimal: Option<Decimal>, date_order: Option<DateOrder>) -> ReadOptions {
    ReadOptions { conventions: Conventions { decimal, date_order }, ..Default::default() }
}

#[test]
fn spellings_of_numbers() {
    let number = |text| parse_cell(text, Kind::Number, Conventions::default());
    for text in
        ["-1,234.5", "-1.234,5", "-1\u{a0}234,5", "-1'234.5", "(1234.5)", "1234.5-", "−1234.5", "－１２３４．５"]
    {
        assert_eq!(number(text), Some(-1234.5), "{text}");
    }
    for (text, value) in [("7.3%", 0.073), ("$1,000.50", 1000.5), ("5 €", 5.0), ("1.5D+02", 150.0), ("1,5e3", 1500.0)]
    {
        assert_eq!(number(text), Some(value), "{text}");
    }
    for text in ["1O.5", "1,23,4", "1.2.3", "inf", "1e999", "1,234", "12 3", "%", "-", "3D2", "1-2"] {
        assert_eq!(number(text), None, "{text}");
    }
}

#[test]
fn spellings_of_dates() {
    let date = |text| parse_cell(text, Kind::Date, Conventions::default());
    // From Python: (date(2024, 1, 31) - date(1970, 1, 1)).days
    let day = 19753.0;
    for text in ["2024-01-31", "2024/1/31", "31.01.2024", "1/31/24", "31-Jan-24", "January 31st, 2024", "2024年1月31日"]
    {
        assert_eq!(date(text), Some(day), "{text}");
    }
    for text in ["2024-01-31T18:00:00Z", "1/31/2024 6:00 PM", "2024-01-31 20:00:00.000+02:00", "2024-01-31T13:00-05"] {
        assert_eq!(date(text), Some(day + 0.75), "{text}");
    }
    for text in ["2023-02-29", "01/02/2024", "1.2.10", "2024-01-31 25:00", "May"] {
        assert_eq!(date(text), None, "{text}");
    }
}

#[test]
fn the_file_settles_its_decimal_mark() {
    let table = read("a;b\n1.234;0,5\n2.000;1,5\n");
    assert_eq!((numbers(&table, 0), table.conventions().decimal), (&[1234.0, 2000.0][..], Some(Decimal::Comma)));
    assert_noted(&table, &["1.234", "--decimal"]);
    assert_eq!(numbers(&read("a,b\n\"1,234\",1\n5,2\n"), 0), [1234.0, 5.0]);
    assert_mentions(&fault(&read("a;b\n1.5;1\n2.5;1\n3,5;1\n"), 0), &["row 4", "3,5"]);
}

#[test]
fn ambiguous_cells_name_the_flag_that_settles_them() {
    let text = "a\tday\n1,234\t01/02/1970\n2,500\t02/02/1970\n";
    assert_mentions(&fault(&read(text), 0), &["row 2", "1,234", "--decimal"]);
    assert_mentions(&fault(&read(text), 1), &["row 2", "01/02/1970", "--date-order"]);
    let table = read_with(text, &stating(Some(Decimal::Comma), Some(DateOrder::Mdy)));
    assert_eq!([numbers(&table, 0), numbers(&table, 1)], [[1.234, 2.5], [1.0, 32.0]]);
    assert_eq!(numbers(&read("day,n\n01/02/1970,1\n13/01/1970,2\n"), 0), [31.0, 12.0]);
}

#[test]
fn long_columns_follow_the_same_rules() {
    let counting: String = (0..3000).map(|n| format!("{n};{n}.5;{n};{n}\n")).collect();
    let table = read(format!("a;b;c;d\n{counting}1,5;1,5;007;1O\n"));
    assert_eq!(numbers(&table, 0)[2999..], [2999.0, 1.5]);
    assert_mentions(&fault(&table, 1), &["row 3002", "1,5"]);
    assert_eq!(labels(&table, 2)[2999..], ["2999", "007"]);
    assert_mentions(&fault(&table, 3), &["row 3002", "1O"]);
}

#[test]
fn one_mistyped_number_is_a_fault_of_its_column_only() {
    let table = read("speed,n\n1,1\n1O.5,2\n3,3\n");
    assert_eq!((table.columns()[0].kind(), table.columns()[0].missing()), (Kind::Number, 0));
    assert_mentions(&fault(&table, 0), &["t.csv", "row 3", "speed", "1O.5"]);
    assert_eq!(labels(&table, 0), ["1", "1O.5", "3"]);
    assert_eq!(numbers(&table, 1), [1.0, 2.0, 3.0]);
    assert_mentions(&fault(&read("a,b\n1,1\ninf,2\n3,3\n"), 0), &["inf"]);
    assert!(Column::from_numbers("a", vec![f64::INFINITY]).numbers().is_err());
}

#[test]
fn gap_words_are_gaps_among_numbers_and_labels_among_text() {
    let text = "x,region\nNA,EU\n#DIV/0!,NA\n-999.0,None\n4,\n";
    let table = read(text);
    assert_eq!(gappy(&table, 0), [None, None, Some(-999.0), Some(4.0)]);
    assert_eq!(labels(&table, 1), ["EU", "NA", "None", ""]);
    assert_noted(&table, &["NA", "region", "--missing"]);
    let table = read_with(text, &ReadOptions { missing: vec!["NA".into(), "-999".into()], ..Default::default() });
    assert_eq!(gappy(&table, 0), [None, None, None, Some(4.0)]);
    assert_eq!(labels(&table, 1), ["EU", "", "None", ""]);
}

#[test]
fn labels_keep_their_spelling() {
    let table = read("code,level,doors\n01,1.0,2\n02,2.50,4\n10,1,more\n01,1.0,more\n10,1,2\n");
    assert_eq!(table.columns().iter().map(Column::kind).collect::<Vec<_>>(), [Kind::Text, Kind::Number, Kind::Text]);
    assert_eq!(table.columns()[0].labels().levels, ["01", "02", "10"]);
    assert_mentions(&table.notes().join("\n"), &["a leading zero or over 16 digits as labels in 'code'"]);
    assert_eq!(table.columns()[1].labels().levels, ["1.0", "2.50"]);
    assert_mentions(&fault(&table, 2), &["row 4", "more"]);
    assert_eq!(read("a,n\ncafé,1\ncafe\u{301},2\n").columns()[0].labels().levels, ["café"]);
}

#[test]
fn late_labels_keep_their_spelling_and_their_kind() {
    let table = read(format!("level,doors\n{}{}", "1.0,2\n2,4\n".repeat(1000), "3.0,more\n".repeat(1000)));
    assert_eq!(table.columns()[0].labels().levels, ["1.0", "2", "3.0"]);
    assert_eq!(table.columns()[1].kind(), Kind::Text);
    assert_eq!(table.columns()[1].labels().levels, ["2", "4", "more"]);
}
