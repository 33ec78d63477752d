//! Models that released versions saved must keep opening, and keep their predictions. Never regenerate these files.

use std::path::Path;

use crate::folder::{Folder, assert_near};

#[test]
fn saved_models_keep_their_predictions() {
    let (folder, saved) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/saved"));
    for (name, flags) in [("v1_values", "--interval 0.8"), ("v1_classes", ""), ("v1_textbook", "")] {
        for file in [format!("{name}.json"), format!("{name}.csv")] {
            std::fs::copy(saved.join(&file), folder.path(&file)).unwrap();
        }
        let ran = folder.ok(&format!("predict {name}.json {name}.csv {flags}"));
        let stored: Vec<&str> =
            ran.out.lines().next().unwrap().split(',').filter(|name| name.ends_with("_old")).collect();
        assert!(!stored.is_empty());
        for old in stored {
            for (found, expected) in ran.column(old.trim_end_matches("_old")).into_iter().zip(ran.column(old)) {
                match (found.parse(), expected.parse::<f64>()) {
                    (Ok(found), Ok(expected)) => assert_near(found, expected, 1e-11 * expected.abs().max(1.0)),
                    _ => assert_eq!(found, expected),
                }
            }
        }
    }
}
