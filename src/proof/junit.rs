//! Reads the test cases of a JUnit XML report. Entities of a DTD are never expanded.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::message::quote::shorten;

const MAX_CASES: usize = 500_000;
/// Of a name or a path. Those of the suites are copied to each case.
const MAX_ATTRIBUTE_BYTES: usize = 500;

/// In order of precedence. If a test ran several times, the highest outcome counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Skipped,
    Passed,
    Failed,
}

pub struct Case {
    pub name: String,
    /// Its class name and file, and those of the suites around it.
    pub place: String,
    pub outcome: Outcome,
}

/// The error is a line and a cause.
pub fn cases(text: &str) -> Result<Vec<Case>, (usize, String)> {
    let mut reader = Reader::from_str(text);
    let at = |offset: u64, cause: String| {
        (text[..text.floor_char_boundary(offset as usize)].matches('\n').count() + 1, cause)
    };
    // Each open element: its name, and for a suite its place.
    let (mut open, mut cases, mut has_root) = (Vec::<(String, String)>::new(), Vec::<Case>::new(), false);
    loop {
        let (element, is_open) =
            match reader.read_event().map_err(|cause| at(reader.error_position(), cause.to_string()))? {
                Event::Start(element) => (element, true),
                Event::Empty(element) => (element, false),
                Event::End(_) => {
                    open.pop();
                    continue;
                }
                Event::Eof => break,
                _ => continue,
            };
        let here = |cause| at(reader.buffer_position(), cause);
        let name = element.name().0.rsplit(':').next().unwrap_or_default().to_ascii_lowercase();
        let in_case = open.last().is_some_and(|(outer, _)| outer == "testcase");
        let (mut place, count) = (String::new(), cases.len());
        match (name.as_str(), cases.last_mut()) {
            ("testsuites", _) => {}
            ("testsuite", _) => place = attributes(&element, ["name", "file"]).map_err(here)?.join(" "),
            (other, _) if open.is_empty() => {
                return Err(here(format!(
                    "it starts with <{other}>, but JUnit XML starts with <testsuites> or <testsuite>"
                )));
            }
            ("testcase", _) if count == MAX_CASES => {
                return Err(here(format!("it exceeds the limit of {MAX_CASES} test cases")));
            }
            ("testcase", _) => {
                let [name, class, file] =
                    attributes(&element, ["name", "classname", "file"]).map_err(here)?;
                let suites: Vec<&str> = open.iter().rev().take(2).map(|(_, place)| place.as_str()).collect();
                cases.push(Case {
                    name,
                    place: format!("{class} {file} {}", suites.join(" ")),
                    outcome: Outcome::Passed,
                });
            }
            ("failure" | "error", Some(case)) if in_case => case.outcome = Outcome::Failed,
            ("skipped", Some(case)) if in_case && case.outcome == Outcome::Passed => {
                case.outcome = Outcome::Skipped
            }
            _ => {}
        }
        has_root = true;
        open.extend(is_open.then_some((name, place)));
    }
    match open.last() {
        Some((name, _)) => {
            Err(at(text.len() as u64, format!("it ends inside <{name}>, so it may be truncated")))
        }
        None if !has_root => Err((1, "it has no XML element".to_owned())),
        None => Ok(cases),
    }
}

/// Empty for one that is not there.
fn attributes<const N: usize>(element: &BytesStart<'_>, keys: [&str; N]) -> Result<[String; N], String> {
    let mut values = [const { String::new() }; N];
    for attribute in element.attributes() {
        let attribute = attribute.map_err(|cause| cause.to_string())?;
        if let Some(position) = keys.iter().position(|key| key.eq_ignore_ascii_case(attribute.key.0)) {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            values[position] =
                shorten(value.as_deref().unwrap_or(&attribute.value), MAX_ATTRIBUTE_BYTES).into_owned();
        }
    }
    Ok(values)
}
