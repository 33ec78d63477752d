//! Reads what a flag says about named inputs or outputs, such as `x=1.5,y<=2`.

use crate::error::{Result, listed, refuse};

const SIGNS: [char; 3] = ['=', '<', '>'];

/// The inputs or the outputs that a flag can name.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    pub flag: &'static str,
    pub known: &'a [String],
}

/// A name, a sign and what follows, such as `x<=5`.
pub(crate) struct Clause {
    pub at: usize,
    pub sign: char,
    pub value: String,
    /// For messages: the flag and the clause as typed.
    pub typed: String,
}

impl Names<'_> {
    fn locate(self, name: &str) -> Option<usize> {
        bpfit_table::Names::new(self.known.iter().map(String::as_str)).find(name)
    }

    pub fn find(self, name: &str) -> Result<usize> {
        match self.locate(name) {
            Some(at) => Ok(at),
            None => refuse!(Data, "--{}: '{}' is not one of {}", self.flag, name.trim(), listed(self.known)),
        }
    }

    /// Each word is a name, or names with commas between them.
    pub fn find_all(self, words: &[String]) -> Result<Vec<usize>> {
        let names =
            words.iter().flat_map(|word| word.splitn(if self.locate(word).is_some() { 1 } else { usize::MAX }, ','));
        names.map(|name| self.find(name)).collect()
    }

    /// A comma only ends a clause between two signs, so names and levels may hold commas.
    pub fn clauses(self, words: &[String]) -> Result<Vec<Clause>> {
        let mut texts: Vec<String> = Vec::new();
        for word in words {
            let first = texts.len();
            for part in word.split(',') {
                match texts[first..].last_mut() {
                    Some(text) if !(text.contains(SIGNS) && part.contains(SIGNS)) => *text += &format!(",{part}"),
                    _ => texts.push(part.into()),
                }
            }
        }
        texts.iter().map(|text| self.clause(text)).collect()
    }

    fn clause(self, text: &str) -> Result<Clause> {
        let mut places = text.match_indices(SIGNS).map(|(place, _)| place);
        let Some(place) = places.clone().find(|&place| self.locate(&text[..place]).is_some()).or_else(|| places.next())
        else {
            refuse!(Usage, "--{}: '{text}' needs a name, then '=', then a value", self.flag)
        };
        let (sign, rest) = (char::from(text.as_bytes()[place]), &text[place + 1..]);
        let value = if sign == '=' { rest } else { rest.trim_start_matches('=') }.trim().into();
        Ok(Clause { at: self.find(&text[..place])?, sign, value, typed: format!("--{} {}", self.flag, text.trim()) })
    }
}

impl Clause {
    /// The one value after `=`.
    pub fn number(&self, read: impl Fn(&str) -> Option<f64>) -> Result<f64> {
        match read(&self.value) {
            Some(value) if self.sign == '=' => Ok(value),
            _ => refuse!(Usage, "{}: give '=' and one number", self.typed),
        }
    }

    /// The low and the high end, either of which may be open.
    pub fn ends(&self, read: impl Fn(&str) -> Option<f64>) -> Result<[Option<f64>; 2]> {
        let end = |text: &str| if text.trim().is_empty() { Some(None) } else { read(text.trim()).map(Some) };
        let around = |(colon, _): (usize, &str)| Some([end(&self.value[..colon])?, end(&self.value[colon + 1..])?]);
        let ends = match self.sign {
            '<' => end(&self.value).map(|high| [None, high]),
            '>' => end(&self.value).map(|low| [low, None]),
            _ => self.value.match_indices(':').find_map(around),
        };
        match ends {
            Some([Some(low), Some(high)]) if low > high => refuse!(Usage, "{}: the range runs backwards", self.typed),
            Some([None, None]) | None => refuse!(Usage, "{}: give LOW:HIGH, of which one may be left out", self.typed),
            Some(ends) => Ok(ends),
        }
    }
}

pub(crate) fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
