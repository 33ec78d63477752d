//! Saves a report as a page, or its figures as SVG, PNG and CSV files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bpfit::{AtomicFile, Error, TableError, Writer};

use crate::Report;
use crate::png::Painter;

/// In characters, which leaves room for the ending within 255 bytes.
const LONGEST_NAME: usize = 56;

impl Report {
    /// Writes the page.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Ok(AtomicFile::write_whole(path, self.html().as_bytes())?)
    }

    /// The SVG, PNG and CSV file that [`Report::save_plots`] writes for each figure.
    pub fn plot_files(&self, folder: &Path) -> Vec<[PathBuf; 3]> {
        let mut taken = HashSet::new();
        let files = self.figures().map(|figure| {
            // Names come from users' columns, and some file systems ignore letter case.
            let lower = figure.name.to_lowercase();
            let words: Vec<&str> =
                lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
            let stem: String = words.join("-").chars().take(LONGEST_NAME).collect();
            let numbered = |count: u32| if count == 1 { stem.clone() } else { format!("{stem}-{count}") };
            let name = (1..).map(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default();
            ["svg", "png", "csv"].map(|ending| folder.join(format!("{name}.{ending}")))
        });
        files.collect()
    }

    /// Writes each figure into a folder, which is made if need be. Returns notes on what could not be drawn.
    pub fn save_plots(&self, folder: &Path) -> Result<Vec<String>, Error> {
        std::fs::create_dir_all(folder).map_err(failure(folder))?;
        let mut painter = Painter::new();
        for (figure, [svg, png, csv]) in self.figures().zip(self.plot_files(folder)) {
            let drawing = figure.svg();
            AtomicFile::write_whole(&svg, drawing.as_bytes())?;
            AtomicFile::write_whole(&png, &painter.paint(&drawing).map_err(failure(&png))?)?;
            Writer::write_columns(Some(&csv), &figure.chart.columns())?;
        }
        Ok(painter.note().into_iter().collect())
    }
}

fn failure(path: &Path) -> impl Fn(std::io::Error) -> TableError {
    |cause| TableError::Write { file: path.display().to_string(), cause }
}
