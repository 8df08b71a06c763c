//! Chooses one branch of each `#if` that splits a statement, which no grammar can read with both.

use std::ops::Range;

struct Open {
    /// The line of its `#if`.
    start: Range<usize>,
    /// Where its last branch starts, unless that is the first.
    last: Option<usize>,
    /// Where the branches after the first start.
    others: Option<usize>,
    /// Opening brackets less closing ones, when it started.
    depth: isize,
    splits: bool,
}

/// A conditional that splits a statement.
pub struct Split {
    pub whole: Range<usize>,
    /// Without their directives. The last is empty if there is only one.
    pub first: Range<usize>,
    pub last: Range<usize>,
}

impl Split {
    /// The parts to blank so that only `branch` is left.
    pub fn around(&self, branch: &Range<usize>) -> [Range<usize>; 2] {
        [self.whole.start..branch.start, branch.end..self.whole.end]
    }
}

pub fn splitting(source: &str) -> Vec<Split> {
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
                    start: range,
                    last: None,
                    others: None,
                    depth,
                    splits: !is_between && !in_macro,
                });
            }
            (None, Some(inner)) if was_in_macro && inner.start.end == range.start => inner.start.end = end,
            (Some(word), Some(inner)) if word.starts_with("el") && inner.others.is_none() => {
                inner.splits |= depth != inner.depth || !is_between;
                (inner.others, inner.last, inner.depth) = (Some(range.start), Some(end), depth);
            }
            (Some(word), Some(inner)) if word.starts_with("el") => inner.last = Some(end),
            (Some(word), Some(inner)) if word.starts_with("endif") => {
                inner.splits |= !is_between || (inner.others.is_none() && depth != inner.depth);
                depth = if inner.others.is_some() { inner.depth } else { depth };
                found.extend(open.pop().filter(|closed| closed.splits).map(|closed| Split {
                    whole: closed.start.start..end,
                    first: closed.start.end..closed.others.unwrap_or(range.start),
                    last: closed.last.unwrap_or(range.start)..range.start,
                }));
            }
            (None, _)
                if !was_in_macro
                    && !code.is_empty()
                    && !code.starts_with("/*")
                    && !code.starts_with("* ") =>
            {
                if let Some(inner) = open.last_mut().filter(|_| code.starts_with('}')) {
                    inner.splits |= depth == inner.depth;
                }
                depth += code.matches('{').count() as isize - code.matches('}').count() as isize;
                let is_label = code.ends_with(':') && code.len() > 1 && !code.ends_with(" :");
                is_between = is_label || code == "*" || code.ends_with([';', '{', '}', '/']);
            }
            _ => {}
        }
    }
    found
}

/// What lies between each first `#else` or `#elif` and its `#endif`.
pub fn later_branches(source: &str) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), Vec::<Option<usize>>::new());
    for at in memchr::memchr_iter(b'#', source.as_bytes())
        .filter(|&at| source[..at].trim_end_matches([' ', '\t']).ends_with('\n') || at == 0)
    {
        match source[at + 1..].trim_start_matches(' ') {
            word if word.starts_with("if") => open.push(None),
            word if word.starts_with("el") => {
                open.last_mut().into_iter().for_each(|start| _ = start.get_or_insert(at))
            }
            word if word.starts_with("endif") => found.extend(open.pop().flatten().map(|start| start..at)),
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
