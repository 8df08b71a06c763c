//! Chooses one branch of each `#if` that splits a statement, which no grammar can read with both.

use std::ops::Range;

struct Open {
    /// The lines to blank, should it turn out to split something.
    directives: Vec<Range<usize>>,
    /// Where the branches after the first start.
    others: Option<usize>,
    /// Opening brackets less closing ones, when it started.
    depth: isize,
    splits: bool,
}

/// The parts of `source` to blank: the directives of such a conditional, and all its branches but the first.
pub fn splitting(source: &str) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), Vec::<Open>::new());
    let (mut end, mut depth, mut is_between, mut in_macro) = (0, 0, true, false);
    for line in source.split_inclusive('\n') {
        let (range, code) = (end..end + line.len(), line.split("//").next().unwrap_or(line).trim());
        end = range.end;
        let was_in_macro = std::mem::replace(&mut in_macro, false);
        let word = code.strip_prefix('#').map(str::trim_start).filter(|_| !was_in_macro);
        in_macro = code.ends_with('\\') && (was_in_macro || word.is_some());
        match (word, open.last_mut()) {
            (Some(word), _) if word.starts_with("if") => {
                open.push(Open {
                    directives: vec![range],
                    others: None,
                    depth,
                    splits: !is_between && !in_macro,
                });
            }
            (Some(word), Some(inner)) if word.starts_with("el") && inner.others.is_none() => {
                inner.splits |= depth != inner.depth || !is_between;
                (inner.others, inner.depth) = (Some(range.start), depth);
            }
            (Some(word), Some(inner)) if word.starts_with("endif") => {
                inner.splits |= !is_between || (inner.others.is_none() && depth != inner.depth);
                depth = if inner.others.is_some() { inner.depth } else { depth };
                inner.directives.push(inner.others.unwrap_or(range.start)..end);
                found.extend(
                    open.pop()
                        .filter(|closed| closed.splits)
                        .into_iter()
                        .flat_map(|closed| closed.directives),
                );
            }
            (None, _)
                if !was_in_macro
                    && !code.is_empty()
                    && !code.starts_with("/*")
                    && !code.starts_with("* ") =>
            {
                depth += code.matches('{').count() as isize - code.matches('}').count() as isize;
                let is_label = code.ends_with(':') && code.len() > 1 && !code.ends_with(" :");
                is_between = is_label || code == "*" || code.ends_with([';', '{', '}', '/']);
            }
            _ => {}
        }
    }
    found
}

/// `None` if there is nothing to blank. Offsets and lines stay.
pub fn blanked(source: &str, mut parts: Vec<Range<usize>>) -> Option<String> {
    let mut bytes = Some(source).filter(|_| !parts.is_empty())?.as_bytes().to_vec();
    parts.sort_by_key(|part| part.start);
    // Parts may lie inside each other.
    let mut done = 0;
    for part in parts {
        let (start, end) = (part.start.max(done), part.end.max(done));
        bytes[start..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        done = end;
    }
    String::from_utf8(bytes).ok()
}
