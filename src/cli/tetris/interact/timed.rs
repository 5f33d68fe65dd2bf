//! Reads standard input with a timeout, so that a silent bot cannot make the judge wait for ever.

use std::io::{self, BufRead, Cursor, Read};
use std::sync::mpsc::{sync_channel, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Says how long to wait for input: without limit, up to a limit for each read, or up to a limit
/// for all reads together.
#[derive(Clone, Copy)]
pub enum Timeout {
    Never,
    EachRead(Duration),
    Total(Duration),
}

/// Reads standard input, and fails with `TimedOut` when the wait is too long. A background thread
/// does the reading, because not every system can put a timeout on a read.
pub struct TimedStdin {
    chunks: Receiver<Vec<u8>>,
    chunk: Cursor<Vec<u8>>,
    timeout: Timeout,
    start: Instant,
    timed_out: bool,
}

impl TimedStdin {
    pub fn new(timeout: Timeout) -> TimedStdin {
        let (sender, chunks) = sync_channel(0);
        thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Ok(chunk @ [_, ..]) = stdin.fill_buf() {
                let length = chunk.len();
                if sender.send(chunk.to_vec()).is_err() {
                    break;
                }
                stdin.consume(length);
            }
        });
        TimedStdin { chunks, chunk: Cursor::default(), timeout, start: Instant::now(), timed_out: false }
    }

    /// Returns whether any read has timed out.
    pub fn timed_out(&self) -> bool {
        self.timed_out
    }

    fn next_chunk(&self) -> Result<Vec<u8>, RecvTimeoutError> {
        self.chunks.recv_timeout(match self.timeout {
            Timeout::Never => Duration::MAX,
            Timeout::EachRead(wait) => wait,
            Timeout::Total(limit) => limit.checked_sub(self.start.elapsed()).ok_or(RecvTimeoutError::Timeout)?,
        })
    }
}

impl BufRead for TimedStdin {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.chunk.fill_buf()?.is_empty() {
            match self.next_chunk() {
                Ok(chunk) => self.chunk = Cursor::new(chunk),
                Err(RecvTimeoutError::Disconnected) => {}
                Err(RecvTimeoutError::Timeout) => {
                    self.timed_out = true;
                    return Err(io::ErrorKind::TimedOut.into());
                }
            }
        }
        self.chunk.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        self.chunk.consume(bytes);
    }
}

impl Read for TimedStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.chunk.read(buffer)
    }
}
