//! Bash and the POSIX shell. A file sees the functions of the files that it sources. Calls to other functions are
//! inferred.

use super::{file_ending_in, first_file};
use crate::extract::facts::{Kind, Usage};
use crate::extract::modules::{Import, Location, Modules, Project};
use crate::extract::semantics::{Namespaces, Semantics};
use crate::extract::syntax::{
    DeclaredValue, Declares, Draft, Language, Node, Purpose, RawExpr, RawExprId, SourceRewrites, Syntax,
    field,
};
use crate::git::path;

pub static SHELL: Language = Language {
    name: "shell",
    extensions: &["sh", "bash", "zsh", "bats"],
    file_names: &[".bashrc", ".bash_profile", ".profile", "PKGBUILD"],
    interpreters: &["sh", "bash", "dash", "ksh", "zsh", "bats"],
    purpose: Purpose::Support,
    grammar: Some(|| tree_sitter_bash::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax {
        value: |draft, node| draft.name(node),
        custom: |draft, node| _ = read(draft, node),
        preprocess: Some(|source| REWRITES.apply(source)),
        self_value: "",
        ..Syntax::USUAL
    },
    semantics: &Semantics {
        family: "shell",
        namespaces: Some(&Namespaces { needs_include: true, ..Namespaces::USUAL }),
        ..Semantics::USUAL
    },
    modules: &Modules { locate, ..Modules::NONE },
    ..Language::USUAL
};

/// A test of Bats becomes a function.
static REWRITES: SourceRewrites = SourceRewrites::new(&[
    (r#"^(@test +["'][^\n]*["']) *\{"#, Some("tests()")),
    // The grammar knows few of the operators of an expansion, and no more than the name matters.
    (r"\$\{\w+(:\$[^{}(\n]*|:[-+][^}(\n]*;[^{}(\n]*|/\][^{}(\n]*)\}", Some(":-")),
    (r"^[ \t]*for \w+( )do\b", Some(";")),
    (r"\[\[ [^\n]*? ==? (-\*) ", Some("__")),
]);

/// The commands that run their first argument.
const RUNNERS: [&str; 9] = ["trap", "run", "exec", "command", "time", "bash", "sh", "sudo", "xargs"];
const MAX_NESTING: usize = 32;

fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let name = field(node, "name")?;
    match node.kind() {
        "function_definition" => {
            let title = draft
                .literal_at(name.end_byte())
                .or(draft.text(node).split(['"', '\'']).nth(1))
                .filter(|_| draft.text(name) == "@test");
            let kind = if title.is_some() { Kind::Test } else { Kind::Function };
            draft.define_as(kind, title.unwrap_or(draft.text(name)), node.byte_range()).body =
                field(node, "body").map(|body| body.start_byte());
        }
        "variable_assignment" => {
            let (holder, mut around) =
                (node.parent()?, std::iter::successors(node.parent(), Node::parent).take(MAX_NESTING));
            let is_local =
                holder.kind() == "declaration_command" && !draft.text(holder).starts_with(['e', 'r']);
            // In a function, an assignment is to a variable of the whole script.
            if holder.kind() != "command"
                && (is_local || around.all(|outer| outer.kind() != "function_definition"))
            {
                draft.declare(
                    Declares::Variable,
                    name,
                    node.byte_range(),
                    DeclaredValue::value(RawExprId::LITERAL),
                );
            }
        }
        _ => command(draft, name, field(node, "argument")),
    }
    Some(())
}

fn command<'s>(draft: &mut Draft<'s>, name: Node<'s>, first: Option<Node<'s>>) {
    let word = draft.unquoted(name);
    if let Some(file) = first.filter(|_| matches!(word, "source" | "." | "load")) {
        let written = fixed_end(draft.text(file));
        let sourced = draft.add(RawExpr::Import {
            specifier: draft.synthetic_name(&format!("./{written}")),
            at: file.start_byte(),
        });
        draft.refer(Usage::Import, sourced, written);
        return draft.glob(file.start_byte(), sourced);
    }
    for run in [Some(name), first.filter(|_| RUNNERS.contains(&word))].into_iter().flatten() {
        let (written, at) = (draft.unquoted(run), run.start_byte());
        if written.contains('/') || written.ends_with(".sh") {
            draft.use_file(fixed_end(written).trim_start_matches(['.', '/']), at);
        } else if written.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            let function = draft.add(RawExpr::Free { name: written, at });
            draft.refer(Usage::Call, function, written);
        }
    }
}

/// `lib/a.sh` of `"$(dirname "$0")/lib/a.sh"`.
fn fixed_end(written: &str) -> &str {
    let written = written.trim_matches(['"', '\'']);
    let variable = written.rfind(['$', ')', '}', '`', '"']);
    variable.map_or(written, |at| written[at..].split_once('/').map_or(written, |(_, rest)| rest))
}

fn locate(project: &dyn Project, import: &Import<'_>) -> Option<Location> {
    let written = import.specifier.trim_start_matches("./");
    let places = path::ancestors(import.from).filter_map(|folder| path::follow(folder, written));
    first_file(project, places.flat_map(|place| [format!("{place}.bash"), place]))
        .or_else(|| file_ending_in(project, import.from, written))
}
