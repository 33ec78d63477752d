//! Finds the columns that a user names.

use bpfit_table::{Names, Table};

use crate::error::{Error, Result, listed, refuse};

/// By name, or else by position from 1.
pub(crate) fn find_column(table: &Table, flag: &str, word: &str) -> Result<usize> {
    locate(table, &table.names(), word).ok_or_else(|| {
        let mut names: Vec<&str> = table.columns().iter().map(|column| column.name()).collect();
        // A message only has room for some, so those most like the word come first.
        let likeness = |name: &str| strsim::sorensen_dice(&name.to_lowercase(), &word.to_lowercase());
        names.sort_by_cached_key(|name| {
            std::cmp::Reverse(Some(likeness(name)).filter(|&like| like > 0.4).map(f64::to_bits))
        });
        let names = listed(names);
        Error::Data(format!("--{flag}: {} has no column '{}'; its columns are {names}", table.source(), word.trim()))
    })
}

fn locate(table: &Table, names: &Names, word: &str) -> Option<usize> {
    let position = || word.trim().parse::<usize>().ok().filter(|place| (1..=table.columns().len()).contains(place));
    names.find(word).or_else(|| position().map(|place| place - 1))
}

/// Each word is a column, a range such as `2-5` or `a:c`, or a list of those with commas. A name always wins.
pub(crate) fn select(table: &Table, flag: &str, words: &[String]) -> Result<Vec<usize>> {
    if words.is_empty() {
        return Ok(vec![]);
    }
    let (names, mut found) = (table.names(), Vec::new());
    let locate = |word: &str| locate(table, &names, word);
    for word in words {
        let parts = if names.find(word).is_some() { vec![word.as_str()] } else { word.split(',').collect() };
        for part in parts {
            let ends = |(at, mark): (usize, &str)| locate(&part[..at]).zip(locate(&part[at + mark.len()..]));
            let range = || part.match_indices(['-', ':']).find_map(ends);
            match locate(part).map(|only| (only, only)).or_else(range) {
                Some((first, last)) if first > last => refuse!(Data, "--{flag}: the range '{part}' runs backwards"),
                Some((first, last)) => found.extend(first..=last),
                None => found.push(find_column(table, flag, part)?),
            }
        }
    }
    let mut seen = vec![false; table.columns().len()];
    found.retain(|&column| !std::mem::replace(&mut seen[column], true));
    Ok(found)
}
