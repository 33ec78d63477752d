//! Separators, line ends, quotes and encodings.

use crate::*;

#[test]
fn every_dialect_gives_the_same_table() {
    for text in [
        "a,b\n1.5,2\n3,4.25\n",
        "a;b\r\n1,5;2\r\n3;4,25",
        "a\tb\r1.5\t2\r3\t4.25\r",
        "a|b\n1.5|2\n3|4.25\n",
        "  a   b\n  1.5 \t 2 \n 3    4.25\n",
        "# a b\n1,5 2\n3 4,25\n",
        "\u{feff}\"a\",\"b\"\n\"1,5\",\"2\"\n\"3\",\"4,25\"\n",
        "a, \"b\"\n1.5, \"2\"\n3, 4.25\n",
        "sep=:\na:b\n1.5:2\n3:4.25\n",
        "a,b,\n1.5,2,\n3,4.25,\n,,\n",
    ] {
        let table = read(text);
        assert_eq!(names(&table), ["a", "b"], "{text:?}");
        assert_eq!([numbers(&table, 0), numbers(&table, 1)], [[1.5, 3.0], [2.0, 4.25]], "{text:?}");
    }
}

#[test]
fn one_column_is_not_split() {
    assert_eq!(numbers(&read("dose\n1,5\n2,25\n"), 0), [1.5, 2.25]);
    assert_eq!(numbers(&read("when\n1970-01-02 06:00\n1970-01-03 12:00\n"), 0), [1.25, 2.5]);
    assert_eq!(labels(&read("home town\nNew York\nSan Jose\n"), 0), ["New York", "San Jose"]);
    assert_eq!(read("1,5\n2,25\n").columns().len(), 2);
}

#[test]
fn encodings_are_guessed_or_stated() {
    let chinese = "产品质量等级,混凝土的密度\n合格,1\n返工,2\n报废,3\n";
    let gbk = encoding_rs::GBK.encode(chinese).0;
    let utf16: Vec<u8> = format!("\u{feff}{chinese}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [chinese.as_bytes(), &gbk, &utf16] {
        assert_eq!(labels(&read(bytes), 0), ["合格", "返工", "报废"]);
    }
    assert_noted(&read(&gbk), &["GBK", "--encoding"]);
    assert_eq!(names(&read(b"Gr\xf6\xdfe;L\xe4nge\n1;2\n")), ["Größe", "Länge"]);
    let stated = |label: &str| ReadOptions { encoding: Some(label.into()), ..Default::default() };
    assert_eq!(names(&read_with(&utf16[2..], &stated("utf-16le"))), ["产品质量等级", "混凝土的密度"]);
    assert_mentions(&Table::from_bytes("t", &gbk, &stated("utf-8")).unwrap_err().to_string(), &["--encoding"]);
}

#[test]
fn the_first_accent_may_come_late() {
    let bytes = [b"town,n\n".as_slice(), &b"Bonn,1\n".repeat(30_000), b"M\xfcnchen,2\nK\xf6ln,3\n"].concat();
    assert_eq!(read(bytes).columns()[0].labels().levels, ["Bonn", "München", "Köln"]);
}

#[test]
fn rows_are_numbered_as_in_the_file() {
    for end in ["\n", "\r\n", "\r"] {
        let table = read("title\n\na,b\n1,2\n\n\n3,4\n5,6\n".replace('\n', end));
        assert_eq!([0, 1, 2].map(|row| table.row_number(row)), [4, 7, 8]);
        assert_noted(&table, &["empty rows", "2 rows, from row 5"]);
    }
}

#[test]
fn broken_rows_are_named() {
    assert_mentions(&refusal("a,b\n1,2\n3,\"4\n5,6\n"), &["t.csv", "row 3", "quote"]);
    assert_mentions(&refusal("a,b\n1,2\n3,4,5\n6,7\n8,9\n"), &["row 3", "'5'", "--delimiter"]);
    assert_mentions(&refusal("a b c\n1 2 3\n4 5\n6 7 8\n9 9 9\n"), &["row 3", "2 of 3"]);
    assert_mentions(&refusal("a,b\n1,5,2,5\n3,5,4,5\n"), &["row 2", "decimal commas"]);
    assert_mentions(&refusal([0, 1, 2, 3].repeat(50)), &["not a table"]);
    let table = read("a,b,c\n1,2,3\n4,5\n6,7,8\n");
    assert_eq!(gappy(&table, 2), [Some(3.0), None, Some(8.0)]);
    assert_noted(&table, &["row 3"]);
}

#[test]
fn oversized_rows_are_refused() {
    assert_mentions(&refusal("1,".repeat(100_001)), &["100000 columns"]);
    let header: String = (0..5000).map(|n| format!("c{n},")).collect();
    assert_mentions(&refusal(header + &"\n1,2".repeat(5000)), &["short rows"]);
    assert_mentions(&refusal(format!("a,b\n1,2\n3,\"{}", "x".repeat(17 << 20))), &["bytes in a row"]);
}

/// Large enough to be read in pieces on several threads, with an irregular line now and then.
#[test]
fn a_large_file_reads_as_a_small_one_does() {
    const ROWS: usize = 60_000;
    let x = |n: usize| match n % 7 {
        0 => format!("{:e}", n as f64 / 3.0),
        1 => (n as f64 / -7.0).to_string(),
        2 if n % 1000 == 2 => "NA".into(),
        3 if n % 5 == 3 => String::new(),
        _ => format!("{}.{:02$}", n as i64 - 30_000, n % 997, n % 9 + 1),
    };
    let label = |n: usize| if n % 9_001 == 9_000 { "two\nlines".into() } else { format!("é;{}", n % 5) };
    for (separator, mark, end) in [(",", ".", "\n"), (";", ",", "\r\n"), ("\t", ".", "\r")] {
        let mut text = ["label", "x", "n", "slip"].join(separator) + end;
        for n in 0..ROWS {
            let slip = if n == 50_000 { "1O.5".into() } else { format!("{n}{mark}5") };
            text += &[format!("\"{}\"", label(n)), x(n).replace('.', mark), n.to_string(), slip].join(separator);
            text += &end.repeat(if n == 40_000 { 3 } else { 1 });
        }
        let table = read(text + &["Total", "1", "2", "3"].join(separator));
        assert!(labels(&table, 0).into_iter().eq((0..ROWS).map(label)));
        assert!(gappy(&table, 1).into_iter().eq((0..ROWS).map(|n| x(n).parse().ok())));
        assert!(numbers(&table, 2).iter().copied().eq((0..ROWS).map(|n| n as f64)));
        assert_mentions(&fault(&table, 3), &["row 50004", "1O.5"]);
        assert_eq!(table.row_number(ROWS - 1), 60_003);
        assert_noted(&table, &["2 rows, from row 40003", "row 60004"]);
    }
}

#[test]
fn a_large_file_keeps_its_gaps_and_skips_a_row_of_nothing_else() {
    let cell = |n: usize, column: usize| (n != 4000 && n % 4 != column).then_some(n as f64 + 0.5);
    let line = |n| [0, 1, 2].map(|column| cell(n, column).map_or(String::new(), |value| value.to_string())).join(",");
    let table = read((0..6000).fold("a,b,c\n".to_owned(), |text, n| text + &line(n) + "\n"));
    for column in 0..3 {
        assert!(gappy(&table, column).into_iter().eq((0..6000).filter(|&n| n != 4000).map(|n| cell(n, column))));
        assert_eq!(table.columns()[column].missing(), 1500 - usize::from(column == 0));
    }
    assert_noted(&table, &["empty rows", "row 4002"]);
}
