//! Reads a small XML document as a list of values. Entities of a DTD are never expanded.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// Elements with a longer path are skipped, which bounds the cost of deep nesting.
const MAX_PATH_BYTES: usize = 200;

/// The text of each element under its path, as `/project/name`, and each attribute under that and `@NAME`. `None` if the
/// document is malformed.
pub fn values(text: &str) -> Option<Vec<(String, String)>> {
    let (mut reader, mut values) = (Reader::from_str(text), Vec::new());
    let (mut path, mut starts) = (String::new(), Vec::new());
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) => {
                starts.push(path.len());
                path = format!("{}/{}", &path[..path.floor_char_boundary(MAX_PATH_BYTES)], element.name().0);
                values.extend(attributes(&path, &element));
            }
            Event::Empty(element) => {
                values.extend(attributes(&format!("{path}/{}", element.name().0), &element))
            }
            Event::Text(content) if !content.trim().is_empty() => {
                values.push((path.clone(), content.trim().to_owned()));
            }
            Event::End(_) => path.truncate(path.floor_char_boundary(starts.pop()?)),
            Event::Eof => return starts.is_empty().then_some(values),
            _ => {}
        }
    }
}

fn attributes(path: &str, element: &BytesStart<'_>) -> Vec<(String, String)> {
    let mut all = element.attributes();
    let readable = all.with_checks(false).flatten().filter_map(|attribute| {
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
        Some((format!("{path}@{}", attribute.key.0), value.into_owned()))
    });
    readable.take_while(|_| path.len() <= MAX_PATH_BYTES).collect()
}
