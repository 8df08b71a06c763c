//! Kinds of argument that several commands take.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};

use crate::api::{MAX_DEPTH, Paging};
use crate::error::{Error, OrFail, Result};
use crate::extract::text;

/// `LIMIT` is the default. It is a flag of each command, and not a global one, for that reason.
#[derive(Args)]
pub struct PagingArgs<const LIMIT: usize> {
    #[arg(long, value_name = "N", help = format!("List at most N items [default: {LIMIT}]"))]
    limit: Option<usize>,
    /// Skip the first N items
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    offset: usize,
}

impl<const LIMIT: usize> PagingArgs<LIMIT> {
    pub fn get(&self) -> Paging {
        Paging { limit: self.limit.unwrap_or(LIMIT), offset: self.offset }
    }
}

#[derive(Args)]
pub struct ChangeArgs {
    /// Bring in what has changed since the merge base with REV
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    /// The commit that the change leads to; the same as --at
    #[arg(long, value_name = "REV")]
    pub head: Option<String>,
}

pub fn depth() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH))
}

/// Parses one of `values` by its name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let by_name = move |given: String| {
        *values.iter().find(|&&value| name(value) == given).expect("clap has checked the name")
    };
    PossibleValuesParser::new(values.iter().map(|&value| name(value))).map(by_name)
}

/// What messages call a file that was given.
pub fn input_name(file: &Path) -> String {
    if file == Path::new("-") { "stdin".to_owned() } else { file.display().to_string() }
}

/// Reads a text file however it was saved. `-` is stdin.
pub fn read_text(file: &Path, max_bytes: usize) -> Result<String> {
    let (is_stdin, name) = (file == Path::new("-"), input_name(file));
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| source.take(max_bytes as u64 + 1).read_to_end(&mut bytes);
    let outcome =
        if is_stdin { read(&mut io::stdin()) } else { File::open(file).and_then(|mut file| read(&mut file)) };
    outcome.or_fail(|| format!("cannot read {name}"))?;
    if bytes.len() > max_bytes {
        return Err(Error::usage(format!("{name} is over {}, the limit", crate::quote::size(max_bytes)))
            .hint("keep the part that matters"));
    }
    let text = text::decode(&bytes).map_err(|skip| {
        Error::failure(format!("{name} is not text: {}", skip.reason()))
            .hint("save it as plain text, in UTF-8 or UTF-16")
    })?;
    Ok(text.into_owned())
}
