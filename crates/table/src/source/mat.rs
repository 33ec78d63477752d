//! MATLAB's level 5 MAT files, which `save -v6` and `save -v7` write.
//!
//! The format is walked here because a message must list the variables that are not numeric matrices too, and
//! unpacking must stop at a limit. The matfile crate does neither.

use std::io::Read;

use bytes::Bytes;

use super::{
    Source,
    matrix::{Class, Element, Matrix, side_by_side, unsigned},
};
use crate::{Error, ReadOptions, error::quote, limits, names::Names};

pub(super) const HEADER: usize = 128;
const MATRIX: u64 = 14;
const COMPRESSED: u64 = 15;
const COMPLEX_FLAG: u64 = 0x800;
const OPAQUE_CLASS: u64 = 17;

struct Variable {
    name: String,
    /// The matrix, or what the variable is instead.
    content: Result<Matrix, &'static str>,
}

/// The header ends with a version, whose low byte is zero, and a byte-order mark.
pub(super) fn is_mat(head: &[u8]) -> bool {
    matches!(head.get(HEADER - 4..HEADER), Some([0, 1 | 2, b'I', b'M'] | [1 | 2, 0, b'M', b'I']))
}

pub(super) fn open<'a>(file: &str, bytes: Bytes, options: &ReadOptions) -> Result<Source<'a>, Error> {
    let big_endian = bytes[HEADER - 2] == b'M';
    if unsigned(&bytes[HEADER - 4..HEADER - 2], big_endian) != 0x100 {
        return Err(Error::unusable(file, "MAT 7.3 files cannot be read; save it again in MATLAB with the -v7 option"));
    }
    let variables = variables(file, Elements { rest: bytes.slice(HEADER..), big_endian })?;
    let (names, mut matrices): (Vec<&str>, Vec<Matrix>) =
        choose(file, &variables, &options.variables)?.into_iter().unzip();
    if options.transpose {
        matrices.iter_mut().for_each(Matrix::transpose);
    }
    // A vector is one column whichever way it lies, as long as its length fits the others.
    let rows =
        matrices.iter().map(|matrix| if matrix.rows == 1 { matrix.columns } else { matrix.rows }).collect::<Vec<_>>();
    if rows.iter().all(|&count| count == rows[0]) {
        matrices.iter_mut().filter(|matrix| matrix.rows == 1).for_each(Matrix::transpose);
    } else if matrices.iter().any(|matrix| matrix.rows != matrices[0].rows) {
        let advice = if options.transpose { "leave out --transpose" } else { "add --transpose" };
        let reason = format!("the variables differ in their number of samples; {advice} or pick others");
        return Err(Error::unusable(file, format!("{reason}. It holds {}", describe(&variables))));
    }
    let last = matrices.last().map_or(0, |matrix| matrix.columns);
    let width: usize = matrices.iter().map(|matrix| matrix.columns).sum();
    let mut source = side_by_side(file, matrices, |matrices| {
        let numbered = names.iter().zip(matrices).flat_map(|(&name, matrix)| {
            (1..=matrix.columns).map(move |n| if matrix.columns == 1 { name.into() } else { format!("{name}{n}") })
        });
        Some(numbered.collect())
    })?;
    source.last_variable = (names.len() > 1).then_some(width - last..width);
    if options.variables.is_empty() && variables.len() > 1 {
        source.notes.push(format!("read variable {}; the file holds {}", quote(names[0]), describe(&variables)));
    }
    Ok(source)
}

/// The stated variables, or else the only matrix that is more than a scalar.
fn choose<'a>(file: &str, variables: &'a [Variable], stated: &[String]) -> Result<Vec<(&'a str, Matrix)>, Error> {
    let refuse = |reason: String| Error::unusable(file, format!("{reason}. It holds {}", describe(variables)));
    let take = |variable: &'a Variable| match &variable.content {
        Ok(matrix) => Ok((variable.name.as_str(), matrix.clone())),
        Err(what) => Err(refuse(format!("{} is {what}, not a numeric matrix", quote(&variable.name)))),
    };
    if stated.is_empty() {
        let mut tables = variables.iter().filter(|v| v.content.as_ref().is_ok_and(|m| m.rows * m.columns > 1));
        return match (tables.next(), tables.next()) {
            (Some(only), None) => Ok(vec![take(only)?]),
            (Some(_), Some(_)) => Err(refuse("name the inputs, then the targets, as in --variables X,Y".into())),
            (None, _) => Err(refuse("there is no numeric matrix; save one with save(file, 'X')".into())),
        };
    }
    let known = Names::new(variables.iter().map(|variable| variable.name.as_str()));
    let find = |name: &String| match known.find(name) {
        Some(index) => take(&variables[index]),
        None => Err(refuse(format!("--variables names {}, which is not there", quote(name)))),
    };
    stated.iter().map(find).collect()
}

fn describe(variables: &[Variable]) -> String {
    let one = |variable: &Variable| match &variable.content {
        Ok(matrix) => format!("{} ({}×{})", quote(&variable.name), matrix.rows, matrix.columns),
        Err(what) => format!("{} ({what})", quote(&variable.name)),
    };
    if variables.is_empty() {
        "nothing".into()
    } else {
        variables.iter().take(50).map(one).collect::<Vec<_>>().join(", ")
    }
}

fn variables(file: &str, mut elements: Elements) -> Result<Vec<Variable>, Error> {
    let damaged = || Error::damaged(file, "MAT", "a variable is cut short or malformed");
    let (mut found, mut unpacked, big_endian) = (Vec::new(), 0, elements.big_endian);
    while !elements.rest.is_empty() {
        let (mut tag, mut data) = elements.next().ok_or_else(damaged)?;
        if tag == COMPRESSED {
            let (mut stream, mut inner) = (flate2::bufread::ZlibDecoder::new(&data[..]), vec![0; 8]);
            stream.read_exact(&mut inner).map_err(|_| damaged())?;
            let size = unsigned(&inner[4..], big_endian);
            unpacked = (size as usize).saturating_add(unpacked);
            limits::UNPACKED_BYTES.check(file, unpacked)?;
            // Reading past the stated size reaches the checksum.
            stream.take(size + 8).read_to_end(&mut inner).map_err(|_| damaged())?;
            (tag, data) = Elements { rest: inner.into(), big_endian }.next().ok_or_else(damaged)?;
        }
        if tag == MATRIX && !data.is_empty() {
            found.push(variable(Elements { rest: data, big_endian }).ok_or_else(damaged)?);
        }
    }
    // MATLAB keeps the insides of its objects in a matrix without a name.
    found.retain(|variable| !variable.name.is_empty());
    Ok(found)
}

fn variable(mut parts: Elements) -> Option<Variable> {
    let big_endian = parts.big_endian;
    let flags = unsigned(parts.next()?.1.get(..4)?, big_endian);
    let sizes = if flags & 0xff == OPAQUE_CLASS { Bytes::new() } else { parts.next()?.1 };
    let shape: Vec<usize> = sizes.chunks_exact(4).map(|size| unsigned(size, big_endian) as usize).collect();
    let name = String::from_utf8_lossy(&parts.next()?.1).into_owned();
    let content = match (flags & 0xff, shape.as_slice()) {
        (1, _) => Err("a cell array"),
        (2, _) => Err("a struct"),
        (4, _) => Err("text"),
        (5, _) => Err("sparse"),
        (6..=15, _) if flags & COMPLEX_FLAG != 0 => Err("complex"),
        (6..=15, &[rows, columns]) => {
            // Whatever the class, MATLAB stores the numbers in the narrowest type that holds them.
            let (tag, data) = parts.next()?;
            let (class, size) = match tag {
                1 | 3 | 5 => (Class::Signed, 1 << (tag / 2)),
                2 | 4 | 6 => (Class::Unsigned, 1 << (tag / 2 - 1)),
                7 => (Class::Float, 4),
                9 => (Class::Float, 8),
                12 => (Class::Signed, 8),
                13 => (Class::Unsigned, 8),
                _ => return None,
            };
            Ok(Matrix::new([rows, columns], true, Element::new(class, size, big_endian)?, data)?)
        }
        (6..=15, _) => Err("an array of more than two dimensions"),
        _ => Err("an object"),
    };
    Some(Variable { name, content })
}

/// A run of tagged data elements.
struct Elements {
    rest: Bytes,
    big_endian: bool,
}

impl Elements {
    /// The next element's type and data; `None` if it is cut short.
    fn next(&mut self) -> Option<(u64, Bytes)> {
        let word = |at: usize| Some(unsigned(self.rest.get(at..at + 4)?, self.big_endian));
        let first = word(0)?;
        // Up to four bytes of data share eight bytes with their tag.
        let (tag, start, size) = if first >> 16 == 0 { (first, 8, word(4)?) } else { (first & 0xffff, 4, first >> 16) };
        let end = (size as usize).checked_add(start).filter(|&end| end <= self.rest.len())?;
        let data = self.rest.slice(start..end);
        let padded = if tag == COMPRESSED { end } else { end.next_multiple_of(8) };
        self.rest = self.rest.slice(padded.min(self.rest.len())..);
        Some((tag, data))
    }
}
