//! Names of columns, sheets and variables: making them up, finding them, and keeping them apart.

use std::{
    cell::OnceCell,
    collections::{HashMap, HashSet},
};

use crate::{Error, cell::fold};

/// A list of names in which any number of searches take constant time each.
pub struct Names<'a> {
    exact: HashMap<&'a str, usize>,
    /// `None` where several names fold alike.
    folded: OnceCell<HashMap<String, Option<usize>>>,
}

impl<'a> Names<'a> {
    /// Of a name that is repeated, the first counts.
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut exact = HashMap::new();
        for (place, name) in names.enumerate() {
            exact.entry(name).or_insert(place);
        }
        Self { exact, folded: OnceCell::new() }
    }

    /// The place of exactly this name, or else of the only one that differs in letter case or stray spaces.
    pub fn find(&self, name: &str) -> Option<usize> {
        let fold_all = || {
            let mut folded = HashMap::new();
            for (name, &place) in &self.exact {
                folded.entry(fold(name)).and_modify(|only| *only = None).or_insert(Some(place));
            }
            folded
        };
        self.exact.get(name).copied().or_else(|| *self.folded.get_or_init(fold_all).get(&fold(name))?)
    }
}

pub(crate) fn positional_name(index: usize) -> String {
    format!("column{}", index + 1)
}

pub(crate) fn check_names<'a>(file: &str, names: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
    let names: Vec<String> =
        names.filter(|name| !seen.insert(*name) && repeated.insert(*name)).map(Into::into).collect();
    if names.is_empty() { Ok(()) } else { Err(Error::DuplicateNames { file: file.into(), names }) }
}
