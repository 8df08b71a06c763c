//! Line ranges in requests and responses, for both files and pages.

use clap::Args;
use clap::builder::RangedU64ValueParser;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::PinnedRepo;
use super::request::number;
use crate::codec::yaml;
use crate::context::AttachedKnowledge;
use crate::extract::lines::split_range;
use crate::knowledge::AnchorRecord;
use crate::message::error::{Error, Result};
use crate::message::quote;
use crate::message::warning::{Code, Warning};

pub const DEFAULT_MAX_LINES: usize = 2000;

#[derive(Clone, Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ranges {
    /// A path, optionally with a line range: A-B, A- (to the end), or A (one line)
    #[arg(value_name = "PATH[:A-B]", required = true)]
    #[serde(alias = "files", deserialize_with = "texts_or_objects")]
    #[schemars(rename = "files", description = "")]
    pub ranges: Vec<Range>,
    /// Print at most N lines of each file
    #[arg(long = "limit", value_name = "N", default_value_t = DEFAULT_MAX_LINES)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    #[serde(default = "number::<usize, DEFAULT_MAX_LINES>")]
    #[schemars(skip)]
    pub max_lines: usize,
}

// Without either line, the path may still end in `:A-B`. Output cites lines that way, and a model copies it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String")]
#[schemars(!into)]
pub struct Range {
    pub path: String,
    pub start_line: Option<usize>,
    pub end_line: Option<usize>,
}

#[derive(Serialize)]
pub struct Texts {
    pub files: Vec<Text>,
    /// What people and agents wrote about those lines, if that was asked for.
    #[serde(flatten)]
    pub notes: Option<AttachedKnowledge>,
}

/// Each file fails on its own: with an `error`, the lines and the text are `None`.
#[derive(Default, Serialize)]
pub struct Text {
    pub path: String,
    pub commit: String,
    pub start_line: Option<usize>,
    pub end_line: Option<usize>,
    pub total_lines: Option<usize>,
    pub text: Option<String>,
    /// The next line to read, if the limit truncated the range.
    pub next_line: Option<usize>,
    pub error: Option<Error>,
    /// Only for a knowledge page.
    #[serde(flatten)]
    pub page: Option<PageParts>,
}

/// The details that come with the lines of a page.
#[derive(Default, Serialize)]
pub struct PageParts {
    /// The ids of the sections that overlap the lines.
    pub sections: Vec<String>,
    /// By those ids.
    pub verdicts: std::collections::BTreeMap<String, super::Verdict>,
    pub references: Vec<AnchorRecord>,
    /// Imported references to things that are not code.
    pub other_references: Vec<yaml::Value>,
    /// What is wrong with the page's markers, or with `structure.yaml`.
    pub diagnostics: Vec<String>,
}

impl Ranges {
    /// Reads `PATH:A`, `PATH:A-` and `PATH:A-B`. A file whose own name ends like a range is taken whole.
    pub(super) fn split(&self, repo: &PinnedRepo<'_>) -> Result<Vec<Range>> {
        let reader = repo.snapshot.reader();
        let split = |range: &Range| {
            Ok(match split_range(&range.path).filter(|_| range.start_line.or(range.end_line).is_none()) {
                Some((path, start, end_line)) if reader.entry(&range.path)?.is_none() => {
                    Range { path: path.to_owned(), start_line: Some(start), end_line }
                }
                _ => range.clone(),
            })
        };
        self.ranges.iter().map(split).collect()
    }
}

impl From<String> for Range {
    fn from(path: String) -> Self {
        Self { path, start_line: None, end_line: None }
    }
}

impl From<Range> for String {
    fn from(Range { path, start_line, end_line }: Range) -> Self {
        if start_line.or(end_line).is_none() {
            return path;
        }
        format!(
            "{path}:{}-{}",
            start_line.unwrap_or(1),
            end_line.map(|end| end.to_string()).unwrap_or_default()
        )
    }
}

fn texts_or_objects<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Range>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Given {
        Text(String),
        Object(Range),
    }
    let range = |given| match given {
        Given::Text(text) => text.into(),
        Given::Object(range) => range,
    };
    Ok(Vec::deserialize(deserializer)?.into_iter().map(range).collect())
}

pub(super) fn cut_warning(files: &[Text], ranges: &[Range], max_lines: usize) -> Option<Warning> {
    let rests = files.iter().zip(ranges).filter_map(|(file, range)| {
        let end = range.end_line.map(|end| end.to_string()).unwrap_or_default();
        Some(quote::code(&format!("{}:{}-{end}", file.path, file.next_line?)))
    });
    let rests = rests.collect::<Vec<_>>().join(", ");
    (!rests.is_empty()).then(|| {
        Code::Truncated
            .with_message(format!("Truncated at {}. Go on with {rests}.", quote::count(max_lines, "line")))
    })
}

pub(super) fn lines(contents: &str, range: &Range, max_lines: usize) -> Result<Text> {
    let total = contents.lines().count();
    let start = range.start_line.unwrap_or(1);
    if start == 0 || range.end_line.is_some_and(|end| end < start) {
        return Err(Error::failure(format!("the range of `{}` is empty", range.path))
            .hint("lines count from 1, and the smaller number comes first"));
    }
    if start > total.max(1) {
        return Err(Error::failure(format!("`{}` has only {}", range.path, quote::count(total, "line"))));
    }
    let wanted_end = range.end_line.unwrap_or(total).min(total);
    let end = wanted_end.min((start - 1).saturating_add(max_lines));
    Ok(Text {
        start_line: Some(start),
        end_line: Some(end),
        total_lines: Some(total),
        text: Some(contents.split_inclusive('\n').take(end).skip(start - 1).collect()),
        next_line: (end < wanted_end).then_some(end + 1),
        ..Text::default()
    })
}
