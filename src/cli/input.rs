//! Reads a command's input from files and stdin.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use crate::extract::text;
use crate::message::error::{Error, OrFail, Result};

/// Without a terminal on stdin, the caller is assumed to be an agent, so that no agent counts as a person by accident.
pub fn is_person() -> bool {
    io::stdin().is_terminal()
}

/// The name of an input file, for messages.
pub fn input_name(file: &Path) -> String {
    if file == Path::new("-") { "stdin".to_owned() } else { file.display().to_string() }
}

/// Reads a text file in any supported encoding. `-` is stdin.
pub fn read_text(file: &Path, max_bytes: usize) -> Result<String> {
    let (is_stdin, name) = (file == Path::new("-"), input_name(file));
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| source.take(max_bytes as u64 + 1).read_to_end(&mut bytes);
    let outcome =
        if is_stdin { read(&mut io::stdin()) } else { File::open(file).and_then(|mut file| read(&mut file)) };
    outcome.or_fail(|| format!("cannot read {name}"))?;
    if bytes.len() > max_bytes {
        return Err(Error::usage(format!(
            "{name} is over {}, the limit",
            crate::message::quote::size(max_bytes)
        ))
        .hint("keep the part that matters"));
    }
    let text = text::decode_document(&bytes).map_err(|skip| {
        Error::failure(format!("{name} is not text: {}", skip.reason()))
            .hint("save it as plain text, in UTF-8 or UTF-16")
    })?;
    Ok(text.into_owned())
}
