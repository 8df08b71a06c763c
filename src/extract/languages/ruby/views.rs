//! The views of Rails, and the code that renders them.

use crate::extract::facts::{Kind, Usage};
use crate::extract::languages::resources::snake;
use crate::extract::languages::templates::tags::{between, tags};
use crate::extract::syntax::conditionals::blanked;
use crate::extract::syntax::{Draft, Language, Names, Purpose, RawExpr, RawExprId, Script};

pub static ERB: Language = Language {
    name: "erb",
    extensions: &["erb"],
    file_names: &[],
    interpreters: &[],
    purpose: Purpose::Template,
    script: Some(embedded),
    scan: |draft, text| {
        scan(draft, text);
        tags(text, &between(text, &[("<%", "%>")])).iter().for_each(|tag| tag.add_links(draft, text));
    },
    ..super::RUBY
};

/// Haml and Slim close their blocks by indentation, so their lines are read one by one, without the grammar.
pub static HAML: Language = Language {
    name: "haml",
    extensions: &["haml", "slim"],
    purpose: Purpose::Template,
    scan: read_lines,
    semantics: &super::SEMANTICS,
    ..Language::USUAL
};

/// `render "row"` names a view, and an action of a controller renders that of its own name.
pub fn scan<'s>(draft: &mut Draft<'s>, _: &'s str) {
    let classes = Vec::from_iter(draft.definitions().iter().filter(|class| class.kind == Kind::Class));
    let controller = classes.last().and_then(|class| {
        class.name.strip_suffix("Controller").or(class.name.ends_with("Mailer").then_some(class.name))
    });
    let folder = controller.map(|name| snake(name) + "/").unwrap_or_default();
    let actions =
        draft.definitions().iter().filter(|method| method.kind == Kind::Function && controller.is_some());
    for (name, at) in Vec::from_iter(actions.map(|method| (method.name, method.range.start + 1))) {
        draft.use_file(&format!("{folder}{name}"), at);
    }
    for (_, at) in draft.calls_of(|name| matches!(name, "render" | "render_to_string" | "partial!")) {
        let rest = &draft.source[at..];
        let keys =
            ["partial:", "template:", "action:", "layout:", ":partial =>", ":template =>", ":action =>"];
        let value = keys.iter().find_map(|key| rest.strip_prefix(key)).unwrap_or(rest).trim_start();
        let symbol =
            || value.strip_prefix(':')?.split(|next: char| !next.is_alphanumeric() && next != '_').next();
        if let Some(name) = draft.literal_at(draft.source.len() - value.len()).or_else(symbol) {
            let folder = if name.contains('/') {
                ""
            } else if folder.is_empty() {
                "./"
            } else {
                &folder
            };
            draft.use_file(&format!("{folder}{name}"), at + 1);
        }
    }
}

/// Only the code, with a semicolon at the end of each piece.
fn embedded(text: &str) -> Script {
    let mut code = blanked(text, Vec::from_iter(Some(0..text.len()))).unwrap_or_default();
    for piece in between(text, &[("<%", "%>")]) {
        let inner = text[piece.start + 2..piece.end - 2].trim_start_matches(['=', '-']);
        let start = piece.end - 2 - inner.len();
        if !inner.starts_with(['#', '%']) {
            // A comment would take the pieces that follow on its line with it.
            let last_line = inner.rfind('\n').map_or(0, |at| at + 1);
            let comment = inner[last_line..]
                .find(" # ")
                .map(|at| last_line + at)
                .filter(|&at| inner[..at].matches(['"', '\'']).count().is_multiple_of(2));
            let kept = inner[..comment.unwrap_or(inner.len())].trim_end_matches('-');
            code.replace_range(start..start + kept.len(), kept);
            code.replace_range(piece.end - 1..piece.end, ";");
        }
    }
    code.into()
}

fn read_lines<'s>(draft: &mut Draft<'s>, text: &'s str) {
    let names = Names {
        first: called,
        bound: text.split('|').skip(1).step_by(2).flat_map(|list| list.split([',', ' '])).collect(),
        has_filters: false,
    };
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let own = line.trim_start();
        let head = own.split(' ').next().unwrap_or(own);
        let code = match own.starts_with("-#") || own.starts_with('/') {
            true => None,
            false if own.starts_with('-') => Some(1),
            false => head
                .find(['=', '{'])
                .or(own[head.len()..].starts_with(" =").then_some(head.len() + 1))
                .map(|at| at + 1),
        };
        let offset = start + line.len() - own.len();
        code.into_iter()
            .for_each(|code| draft.read_expressions(text, offset + code..start + line.len(), &names));
        start += line.len();
    }
    between(text, &[("#{", "}")])
        .into_iter()
        .for_each(|part| draft.read_expressions(text, part.start + 2..part.end, &names));
    scan(draft, text);
}

/// In Ruby a bare name is a call, unless it is a constant.
fn called<'s>(draft: &mut Draft<'s>, name: &'s str, at: usize) -> RawExprId {
    if draft.source[..at].ends_with(['@', ':']) {
        return RawExprId::UNKNOWN;
    }
    let term = draft.add(RawExpr::Name { name, at });
    draft.refer(if name.starts_with(char::is_uppercase) { Usage::Mention } else { Usage::Call }, term, name);
    term
}
