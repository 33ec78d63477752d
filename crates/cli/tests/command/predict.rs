use crate::folder::{Folder, assert_near};

fn with_plane_model() -> Folder {
    let folder = Folder::new();
    folder.plane("plane.csv", 50);
    folder.ok("fit plane.csv --hidden 0 --method lm --out m.json");
    folder
}

#[test]
fn columns_are_matched_by_name_and_cells_come_out_as_typed() {
    let folder = with_plane_model();
    folder.write("new.csv", "note,B,a,predicted_y\n007,0.50,1.0e-1,old\n=1+1,0,30,old\n");
    let ran = folder.ok("predict m.json new.csv");
    assert!(ran.out.starts_with("note,B,a,predicted_y_old,predicted_y,outside_training\n007,0.50,1.0e-1,old,"));
    assert_eq!((ran.column("note")[1], ran.column("outside_training")), ("'=1+1", vec!["0", "1"]));
    assert_near(ran.numbers("predicted_y")[0], -0.3, 1e-6);
    assert!(ran.err.contains("1 of 2 rows lie outside the training data in 'a'"));
}

#[test]
fn a_table_without_a_header_is_matched_by_position() {
    let folder = with_plane_model();
    for text in ["0.5,0.25\n", "0.5,0.25,9\n"] {
        folder.write("new.csv", text);
        assert_near(folder.ok("predict m.json new.csv").numbers("predicted_y")[0], 0.75, 1e-6);
    }
    folder.write("new.csv", "1,2,3,4\n");
    folder.refuses("predict m.json new.csv", 1, &["4 columns"]);
}

#[test]
fn labels_come_back_as_typed_and_unseen_ones_are_refused() {
    let folder = Folder::new();
    folder.table("codes.csv", "metal,grade", 40, |row, _| ["铜,01", "NA,10"][row % 2].into());
    folder.ok("fit codes.csv --header --out m.json");
    folder.write("new.csv", "metal\nNA\n铜\n");
    let ran = folder.ok("predict m.json new.csv");
    assert_eq!(ran.column("predicted_grade"), ["10", "01"]);
    assert_near(ran.numbers("prob_01")[0] + ran.numbers("prob_10")[0], 1.0, 1e-12);
    folder.write("new.csv", "metal\nNA\ntin\n");
    folder.refuses("predict m.json new.csv", 1, &["new.csv", "row 3", "'metal'", "'tin'"]);
}

#[test]
fn one_new_row_is_read_with_the_training_files_conventions() {
    let folder = Folder::new();
    folder.table("days.csv", "day;load;y", 28, |row, _| {
        format!("{:02}/03/2024;{},5;{}", row + 1, row % 5, row + 1 + 2 * (row % 5))
    });
    folder.ok("fit days.csv --hidden 0 --method lm --out m.json");
    folder.write("new.csv", "day\tload\n05/03/2024\t1,500\n");
    for words in ["new.csv", "--at day=05/03/2024,load=1,5", "--at day=2024-03-05 --at load=1.5"] {
        let out = folder.ok(&format!("predict m.json {words}")).out;
        assert_near(out.trim_end().rsplit(',').nth(1).unwrap().parse().unwrap(), 7.0, 1e-6);
    }
}

#[test]
fn f32_agrees_and_a_written_file_holds_the_same_numbers() {
    let folder = Folder::new();
    folder.ok("fit concrete.csv --effort quick --out m.json");
    let numbers = |flags: &str| folder.ok(&format!("predict m.json {flags}")).numbers("predicted_compressive_strength");
    numbers("concrete.csv --precision f32")
        .into_iter()
        .zip(numbers("concrete.csv"))
        .for_each(|(a, b)| assert_near(a, b, 17.0 * 1e-4));
    assert_eq!(numbers("concrete.csv --threads 1"), numbers("concrete.csv --threads 3"));
    for file in ["out.xlsx", "out.parquet"] {
        folder.ok(&format!("predict m.json concrete.csv --out {file}"));
        assert_eq!(numbers(file), numbers("concrete.csv"));
    }
}
