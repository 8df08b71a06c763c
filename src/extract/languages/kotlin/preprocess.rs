//! Rewrites Kotlin that the grammar cannot parse, before parsing.

use crate::extract::syntax::{Draft, Names, RawExpr, SourceRewrites, closing_bracket};

static REWRITES: SourceRewrites = SourceRewrites::new(&[
    (r#""""(?s:.)*?"""|"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.)*?\*/"#, None),
    // It ends a class at a line break before its primary constructor.
    (r"class \w+(?:<[^>\n]*>)?((?:[ \t\r]*(?://[^\n]*)?\n)+)[ \t]*(?:[@\w]+[ \n]+)*constructor\(", Some(" ")),
    // At the start of a line it takes these names for keywords.
    (r"^[ \t]*(get|set)(?: [-+*/]?= |\.|\[|\?\.|!!)", Some("_et")),
    (r#"^[ \t]*(get)\(""#, Some("_et")),
    (r"^[ \t]*(in)[\d_]", Some("_n")),
    (r"(?:^[ \t]*|\{ )(open|override)\(", Some("_vvvvvvv")),
    (r"= (\[\])[,)]", Some("_v")),
    // At the top of a file it takes the one argument of an annotation for an expression, and may then lose a class.
    (r"^@[\w.]+\([^\n]*[^,(\n](\)[\r\n])", Some(",)")),
    // It reads `f<T>(x)` and `f<T> { }` as two comparisons.
    (r"\b[a-z]\w*(<[A-Z][\w.<>?*, ]*>)(?:\([^)]| ?\{)", Some("")),
    (r"(?:= |\(|return )[A-Z]\w*(<[A-Z][\w.<>?*, ]*>)\([^)]", Some("")),
]);

pub fn respelled(source: &str) -> Option<String> {
    let respelled = REWRITES.apply(source);
    closed_members(respelled.as_deref().unwrap_or(source)).or(respelled)
}

/// Records the uses of the types that the grammar was not shown.
pub fn add_type_arguments<'s>(draft: &mut Draft<'s>, source: &'s str) {
    let first = |draft: &mut Draft<'s>, name, at| draft.add(RawExpr::Name { name, at });
    let names = Names { first, bound: Default::default(), has_filters: false };
    for (part, _) in REWRITES.parts(source).filter(|(part, _)| source[part.start..].starts_with('<')) {
        draft.read_expressions(source, part, &names);
    }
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
