//! What a report holds. All of its text is plain text, never markup.

use crate::Chart;

/// A page: a verdict, then sections of tables and figures.
#[derive(Clone, Debug)]
pub struct Report {
    /// What it is about.
    pub title: String,
    /// The finding, in a sentence.
    pub verdict: String,
    /// The evidence.
    pub sections: Vec<Section>,
    /// Each thing that was dropped, filled or guessed.
    pub notes: Vec<String>,
    /// The command or the code that reproduces the result.
    pub command: Option<String>,
}

/// A part of a report. An empty one is not shown.
#[derive(Clone, Debug)]
pub struct Section {
    pub(crate) heading: String,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(crate) enum Block {
    Text(String),
    Table(Grid),
    Figure(Box<Figure>),
}

/// A table whose cells are ready to print.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The cells, row by row.
    pub rows: Vec<Vec<String>>,
    /// How many of the first columns hold words. The others hold numbers, and are set to the right.
    pub words: usize,
    /// Whether the first row names the columns.
    pub has_header: bool,
}

/// A chart with its caption.
#[derive(Clone, Debug)]
pub struct Figure {
    /// What its files are called, before that is made safe and unique.
    pub name: String,
    /// What it shows, in a few words.
    pub title: String,
    /// How to read it, in sentences.
    pub caption: String,
    /// The drawing.
    pub chart: Chart,
}

impl Report {
    /// A report with no sections yet.
    pub fn new(title: impl Into<String>, verdict: impl Into<String>) -> Self {
        Self { title: title.into(), verdict: verdict.into(), sections: vec![], notes: vec![], command: None }
    }

    /// Adds a section, and hands it back to be filled.
    pub fn section(&mut self, heading: impl Into<String>) -> &mut Section {
        let at = self.sections.len();
        self.sections.push(Section { heading: heading.into(), blocks: vec![] });
        &mut self.sections[at]
    }

    /// Every figure, in the page's order.
    pub fn figures(&self) -> impl Iterator<Item = &Figure> {
        let blocks = self.sections.iter().flat_map(|section| &section.blocks);
        blocks.filter_map(|block| if let Block::Figure(figure) = block { Some(&**figure) } else { None })
    }
}

impl Section {
    /// Adds a paragraph, unless it is empty.
    pub fn text(&mut self, text: impl Into<String>) -> &mut Self {
        self.blocks.extend(Some(text.into()).filter(|text| !text.is_empty()).map(Block::Text));
        self
    }

    /// Adds a table, unless it has no rows.
    pub fn table(&mut self, table: Grid) -> &mut Self {
        self.blocks.extend((!table.rows.is_empty()).then_some(Block::Table(table)));
        self
    }

    /// Adds a figure. Two that are not wide stand side by side.
    pub fn figure(&mut self, figure: Figure) -> &mut Self {
        self.figures([figure])
    }

    /// Adds several figures, or an optional one.
    pub fn figures(&mut self, figures: impl IntoIterator<Item = Figure>) -> &mut Self {
        self.blocks.extend(figures.into_iter().map(|figure| Block::Figure(Box::new(figure))));
        self
    }
}

impl Grid {
    /// A table whose first row names the columns.
    pub fn new(rows: Vec<Vec<String>>, words: usize) -> Self {
        Self { rows, words, has_header: true }
    }

    /// The same from columns that each begin with their name.
    pub(crate) fn of_columns(columns: &[Vec<String>], words: usize) -> Self {
        let line = |line: usize| columns.iter().map(|cells| cells[line].clone()).collect();
        Self::new((0..columns.first().map_or(0, Vec::len)).map(line).collect(), words)
    }

    /// Rows of a name and its value.
    pub fn facts(rows: Vec<Vec<String>>) -> Self {
        Self { rows, words: 2, has_header: false }
    }
}

impl Figure {
    /// A figure whose caption is only its title.
    pub fn new(name: impl Into<String>, title: impl Into<String>, chart: impl Into<Chart>) -> Self {
        Self { name: name.into(), title: title.into(), caption: String::new(), chart: chart.into() }
    }

    /// Says how to read it.
    pub fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }
}
