//! A journal sent to a log service: RFC 5424 messages over TCP, each framed by its length as in RFC 6587.

use std::io::{self, Read};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::spool::{Outlet, Spool, write_reporting};
use super::{Delivery, Event, Format, Formatter, Record, Sink, escape, text};

const PATIENCE: Duration = Duration::from_secs(2);
/// A connection that takes nothing for this long is given up for a new one.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// rsyslog splits a longer message, and would read a mod's text as the start of the next.
const MAX_MESSAGE_BYTES: usize = 8000;
const SHORTENED: &[u8] = b"...";
const FACILITY_USER: u8 = 1;

/// Each message is a line of the text format. A thread of its own connects, sends and connects again.
pub struct SyslogSink {
    formatter: Formatter,
    message: Vec<u8>,
    /// The time in `header`, which runs from the version to the process id.
    time: Option<i64>,
    header: Vec<u8>,
    spool: Spool,
}

impl SyslogSink {
    /// `address` is `HOST:PORT`. A receiver that is not there is no error: its records count as lost.
    pub fn connect(address: &str) -> io::Result<Self> {
        let link = Link { address: address.into(), stream: None, failed_at: None };
        let (formatter, spool) = (Formatter::new(Format::Text), Spool::new(link, PATIENCE)?);
        Ok(Self { formatter, message: Vec::new(), time: None, header: Vec::new(), spool })
    }

    fn compose(&mut self, record: &Record<'_>) {
        if self.time.replace(record.time) != Some(record.time) {
            self.header = b">1 ".into();
            escape::time(&mut self.header, record.time);
            self.header.extend(format!(" - tidemill {} ", std::process::id()).bytes());
        }
        let severity = match record.event {
            Event::SystemCrashed => 3,
            Event::CommandRefused => 5,
            _ => 6,
        };
        let message = &mut self.message;
        message.clear();
        message.push(b'<');
        escape::integer(message, FACILITY_USER * 8 + severity);
        for part in [&self.header, record.event.name().as_bytes(), b" - "] {
            message.extend_from_slice(part);
        }
        self.formatter.write(message, record);
        if message.len() > MAX_MESSAGE_BYTES {
            shorten(message, record);
        }
    }
}

/// Cuts the data, and keeps the words after it.
fn shorten(message: &mut Vec<u8>, record: &Record<'_>) {
    let cut =
        |bytes: &mut Vec<u8>, most| bytes.truncate(String::from_utf8_lossy(bytes).floor_char_boundary(most));
    let mut tail = SHORTENED.to_vec();
    text::tail(&mut tail, record);
    cut(&mut tail, MAX_MESSAGE_BYTES / 2);
    tail.push(b'\n');
    cut(message, MAX_MESSAGE_BYTES - tail.len());
    message.append(&mut tail);
}

impl Sink for SyslogSink {
    fn write(&mut self, record: &Record<'_>) {
        self.compose(record);
        self.spool.push(|out| {
            escape::integer(out, self.message.len() as u64);
            out.push(b' ');
            out.extend_from_slice(&self.message);
        });
    }

    fn flush(&mut self) {
        self.spool.flush();
    }

    fn finish(&mut self) -> Delivery {
        self.spool.finish()
    }
}

struct Link {
    address: String,
    stream: Option<TcpStream>,
    failed_at: Option<Instant>,
}

impl Link {
    fn connect(&self) -> io::Result<TcpStream> {
        let mut connected = Err(io::ErrorKind::AddrNotAvailable.into());
        for address in self.address.to_socket_addrs()? {
            connected = connected.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
        }
        let stream = connected?;
        stream.set_write_timeout(Some(LONGEST_SILENCE))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        Ok(stream)
    }

    fn send(&mut self, lines: &[u8], delivered: &mut dyn FnMut(usize)) -> io::Result<()> {
        let mut stream = self.stream.take().map_or_else(|| self.connect(), Ok)?;
        write_reporting(&mut stream, lines, delivered).map_err(unconfirmed)?;
        self.stream = Some(stream);
        Ok(())
    }
}

/// TCP does not tell how much of what it accepted has been read.
fn unconfirmed(error: io::Error) -> io::Error {
    let is_silent = matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut);
    let cause = if is_silent { "the receiver does not answer".into() } else { error.to_string() };
    io::Error::other(format!("{cause}; records that were on their way may be lost as well"))
}

impl Outlet for Link {
    fn deliver(&mut self, lines: &[u8], delivered: &mut dyn FnMut(usize)) -> io::Result<()> {
        if self.failed_at.is_some_and(|failure| failure.elapsed() < RETRY_AFTER) {
            return Ok(());
        }
        self.send(lines, delivered).inspect_err(|_| self.failed_at = Some(Instant::now()))
    }

    /// A receiver closes its end once it has read everything.
    fn close(&mut self) -> io::Result<()> {
        let Some(mut stream) = self.stream.take() else { return Ok(()) };
        stream.shutdown(Shutdown::Write).and_then(|()| stream.read(&mut [0])).map(drop).map_err(unconfirmed)
    }
}
