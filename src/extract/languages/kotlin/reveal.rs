//! Rewrites what the grammar cannot read.

use crate::extract::syntax::{Respellings, closing_bracket};

static RESPELLINGS: Respellings = Respellings::new(&[
    (r#""""(?s:.)*?"""|"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.)*?\*/"#, None),
    // It ends a class at a line break before its primary constructor.
    (r"class \w+(?:<[^>\n]*>)?((?:[ \t\r]*(?://[^\n]*)?\n)+)[ \t]*(?:[@\w]+[ \n]+)*constructor\(", Some(" ")),
    // At the start of a line it takes these names for keywords.
    (r"^[ \t]*(get|set)(?: [-+*/]?= |\.|\[|\?\.|!!)", Some("_et")),
]);

pub fn respelt(source: &str) -> Option<String> {
    let respelt = RESPELLINGS.apply(source);
    closed_members(respelt.as_deref().unwrap_or(source)).or(respelt)
}

/// It wants a line break or a semicolon after the last member of a type that is written on one line.
fn closed_members(source: &str) -> Option<String> {
    let (mut closed, mut start) = (None, 0);
    for line in source.split_inclusive('\n') {
        let head = ["class ", "interface ", "object "].iter().filter_map(|word| line.find(word)).min();
        let open = head
            .filter(|_| !line.trim_start().starts_with(['/', '*']))
            .and_then(|head| Some(head + line[head..].find('{')?));
        let close =
            open.map(|open| closing_bracket(line, open)).filter(|&close| line[close..].starts_with('}'));
        if let Some(close) = close.filter(|&close| {
            line[..close].ends_with(' ') && !line[..close].trim_end().ends_with(['{', ';', ','])
        }) {
            closed
                .get_or_insert_with(|| source.to_owned())
                .replace_range(start + close - 1..start + close, ";");
        }
        start += line.len();
    }
    closed
}
