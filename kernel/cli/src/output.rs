use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, BufWriter, Stdout, Write},
};

use serde::Serialize;

/// Standard output, and the exit status that goes with it.
pub struct Output {
    pub json: bool,
    /// Exit with 1. Set it before printing, since a closed pipe ends the command.
    pub needs_attention: bool,
    stdout: BufWriter<Stdout>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, needs_attention: false, stdout: BufWriter::with_capacity(64 << 10, io::stdout()) }
    }

    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self.stdout, "{}", printable(&text.to_string()))
    }

    pub fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.stdout, value)?;
        self.stdout.write_all(b"\n")
    }

    /// One result, as JSON or in words.
    pub fn result(&mut self, json: &impl Serialize, words: impl Display) -> io::Result<()> {
        if self.json { self.json_line(json) } else { self.line(words) }
    }

    pub fn raw(&mut self) -> &mut (dyn Write + Send) {
        &mut self.stdout
    }

    /// What [`Program::run`](crate::Program::run) takes.
    pub fn finish(&mut self, result: anyhow::Result<()>) -> (anyhow::Result<()>, bool) {
        (result.and(self.flush().map_err(Into::into)), self.needs_attention)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// A line on standard error, which may be closed.
pub fn note(text: impl Display) {
    writeln!(io::stderr(), "{}", printable(&text.to_string())).ok();
}

/// Text from a message must not be able to steer the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let escaped =
        |character: char| if character.is_control() { character.escape_debug().to_string() } else { character.into() };
    text.chars().map(escaped).collect::<String>().into()
}

/// `1 fact`, `2 facts`.
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { "s" })
}
