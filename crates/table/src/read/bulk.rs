//! The regular lines of a large text file, parsed on several threads.
//!
//! Each thread takes the next piece of text, parses it, and waits for its turn to add it to the table. The table is
//! therefore the one that reading row by row would give, whatever the number of threads.

use std::{
    io,
    sync::{Condvar, Mutex, PoisonError},
};

use super::{
    builder::Builder,
    piece::Piece,
    threads::{self, lock},
};
use crate::{limits, source::TextRows};

struct Input<'a, 'b> {
    text: &'a mut TextRows<'b>,
    taken: usize,
    error: Option<io::Error>,
}

struct Output<'a, 'b> {
    builder: &'a mut Builder<'b>,
    added: usize,
    /// The text from the first irregular line on, once there is one.
    rest: Option<Vec<u8>>,
}

/// Adds rows up to the first irregular line or the end of the text, and returns how many.
pub(super) fn read_regular(text: &mut TextRows, builder: &mut Builder, threads: Option<usize>) -> io::Result<usize> {
    let (delimiter, before) = (text.delimiter(), builder.rows);
    let input = Mutex::new(Input { text, taken: 0, error: None });
    let (output, turn) = (Mutex::new(Output { builder, added: 0, rest: None }), Condvar::new());
    let work = |pieces: usize| {
        let (mut piece, mut direct) = (Piece::default(), lock(&output).builder.direct());
        (0..pieces).all(|_| {
            let Some(ticket) = lock(&input).take(&mut piece.text) else { return false };
            piece.parse(delimiter, &direct);
            let waited = turn.wait_while(lock(&output), |output| output.added < ticket);
            let mut output = waited.unwrap_or_else(PoisonError::into_inner);
            output.add(&piece);
            direct = output.builder.direct();
            turn.notify_all();
            output.rest.is_none()
        })
    };
    // The first piece shows whether threads are worth starting.
    if work(1) {
        threads::run(threads::count(threads), || _ = work(usize::MAX));
    }
    let (mut input, mut output) = (lock(&input), lock(&output));
    let rows = output.builder.rows - before;
    input.text.resume(rows, output.rest.take().unwrap_or_default());
    input.error.take().map_or(Ok(rows), Err)
}

impl Input<'_, '_> {
    /// Fills `text` with the next lines, and returns their place in the order of pieces.
    fn take(&mut self, text: &mut Vec<u8>) -> Option<usize> {
        self.error = self.error.take().or_else(|| self.text.take_lines(text).err());
        if self.error.is_some() || text.is_empty() {
            return None;
        }
        self.taken += 1;
        Some(self.taken - 1)
    }
}

impl Output<'_, '_> {
    fn add(&mut self, piece: &Piece) {
        self.added += 1;
        let cells = (self.builder.rows + piece.rows).saturating_mul(piece.columns.len());
        if self.rest.is_some() || cells > limits::CELLS.most {
            self.rest.get_or_insert_default().extend_from_slice(&piece.text);
        } else {
            self.builder.push_piece(piece);
            self.rest = (piece.parsed < piece.text.len()).then(|| piece.text[piece.parsed..].to_vec());
        }
    }
}
