//! Ruby.

mod declarations;
mod rails;
mod views;

pub use views::{ERB, HAML};

use super::{first_file, nearest};
use crate::extract::modules::{Import, Location, Modules, Project};
use crate::extract::semantics::{Fields, ImplicitReceiver, Namespaces, Semantics};
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, field, last_child};
use crate::extract::syntax::{Language, Mining, Pattern, Slot, Syntax};
use crate::git::path;

pub static RUBY: Language = Language {
    name: "ruby",
    extensions: &["rb", "rake", "gemspec", "ru", "jbuilder", "builder", "podspec", "thor"],
    file_names: &[
        "Rakefile",
        "Gemfile",
        "Guardfile",
        "Vagrantfile",
        "Fastfile",
        "Podfile",
        "Capfile",
        "Dangerfile",
        "Brewfile",
        "Thorfile",
    ],
    interpreters: &["ruby", "jruby"],
    scan: views::scan,
    grammar: Some(|| tree_sitter_ruby::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax {
        value,
        instance: |draft, node| draft.wrap(RawExpr::Instance, node),
        pattern,
        parameter,
        custom: declarations::read,
        self_value: "self",
        self_type: OWN_CLASS,
        shadowing: false,
        mining: &MINING,
        ..Syntax::USUAL
    },
    semantics: &SEMANTICS,
    modules: &Modules { locate, ..Modules::NONE },
    web: &rails::WEB,
    ..Language::USUAL
};

const OWN_CLASS: &str = "self.class";

#[rustfmt::skip]
const MINING: Mining = Mining {
    raises: &[("raise ", "Raises"), ("raise(", "Raises")],
    environment: &["ENV[", "ENV.fetch("],
    deprecation: &["@deprecated"],
    auth_guards: &["authenticate_user!", "authorize!", "authorize(", "authenticate_or_request_with_http_basic"],
    shell: &["system(", "IO.popen(", "Open3.capture2", "Open3.capture3", "Open3.popen3", "Process.spawn("],
    sql: &[".execute(", ".exec_query(", ".find_by_sql(", ".select_all(", ".select_rows("],
    sql_leads: &[],
};

#[rustfmt::skip]
const SEMANTICS: Semantics = Semantics {
    family: "ruby",
    entry_points: &["included", "extended", "inherited", "method_missing", "respond_to_missing?", "to_s", "inspect"],
    namespaces: Some(&Namespaces { sees_parents: true, implied: ImplicitReceiver::Mixins, classes_are_values: true, ..Namespaces::USUAL }),
    constructor: Some("initialize"),
    fields: Fields {
        apart_from_methods: true,
        behind_accessor: |name| Some((name.trim_matches(['@', '=']).to_owned(), name.ends_with('='))).filter(|(field, _)| field != name),
        accessors: |field| vec![format!("@{field}"), format!("@@{field}"), format!("{field}=")],
        ..Fields::USUAL
    },
    inert_bases: &["Comparable", "Object", "Singleton"],
    common_methods: &[
        "all", "any?", "blank?", "body", "call", "count", "create", "create!", "delete", "destroy", "each", "empty?", "fetch",
        "find", "first", "get", "id", "include?", "join", "keys", "last", "length", "map", "merge", "name", "new", "nil?",
        "params", "post", "present?", "save", "save!", "select", "size", "split", "to_a", "to_h", "to_i", "to_json", "to_s",
        "update", "where",
    ],
    ..Semantics::USUAL
};

fn locate(project: &dyn Project, import: &Import<'_>) -> Option<Location> {
    let (start, name) = import.specifier.split_once('/')?;
    let file = format!("{}.rb", name.trim_end_matches(".rb"));
    if start == "." {
        return first_file(project, path::follow(path::parent(import.from), &file));
    }
    let loaded = |folder| ["lib", "spec", "test"].map(|root| path::join(&path::join(folder, root), &file));
    first_file(project, path::ancestors(import.from).flat_map(loaded)).or_else(|| {
        let in_gem = format!("lib/{file}");
        let mut found = project.files_named(path::file_name(path::parent(&in_gem)), path::file_name(&file));
        found.retain(|found| found.ends_with(&in_gem));
        nearest(import.from, found).map(|file| Location::File(file.to_owned()))
    })
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let (name, at) = (draft.text(node), node.start_byte());
    match node.kind() {
        "identifier" if name == "new" => {
            let class = draft.add(RawExpr::Name { name: OWN_CLASS, at });
            draft.add(RawExpr::Call(class))
        }
        "identifier" => draft.add(RawExpr::Bare { name, at }),
        "constant" | "self" => draft.name(node),
        "instance_variable" | "class_variable" => {
            let object = draft.this(node);
            draft.member(object, Some(node))
        }
        "scope_resolution" => {
            let outer = field(node, "scope").map_or(RawExprId::ROOT, |outer| draft.value(outer));
            draft.member(outer, field(node, "name"))
        }
        "call" => call(draft, node),
        "assignment" | "operator_assignment" => draft.value(field(node, "right")),
        "parenthesized_statements" | "body_statement" | "block_body" => draft.value(last_child(node)),
        "conditional" => draft.one_of(node, ["consequence", "alternative"]),
        "nil" => RawExprId::NOTHING,
        "string" | "array" | "hash" | "integer" | "float" | "simple_symbol" | "regex" | "true" | "false" => {
            RawExprId::LITERAL
        }
        _ => RawExprId::UNKNOWN,
    }
}

fn call<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    let Some(method) = field(node, "method") else { return RawExprId::UNKNOWN };
    let own_class = RawExpr::Name { name: OWN_CLASS, at: method.start_byte() };
    let callee = match (field(node, "receiver"), draft.text(method)) {
        (Some(receiver), "class") if receiver.kind() == "self" => return draft.add(own_class),
        (Some(receiver), "freeze" | "dup" | "clone") => return draft.value(receiver),
        (Some(receiver), "new") if receiver.kind() != "self" => draft.value(receiver),
        (_, "new") => draft.add(own_class),
        // A job runs later, perhaps with options that `set` has given.
        (Some(receiver), "perform_later" | "perform_now" | "perform_async" | "perform_in" | "perform_at") => {
            let object = draft.wrap(
                RawExpr::Instance,
                field(receiver, "receiver")
                    .filter(|_| draft.text(receiver).contains(".set("))
                    .unwrap_or(receiver),
            );
            draft.add(RawExpr::Member { object, name: "perform", at: method.start_byte() })
        }
        (Some(_), _) => draft.select(node, "receiver", "method"),
        (None, _) => draft.free_name(method),
    };
    draft.add(RawExpr::Call(callee))
}

fn pattern(node: Node<'_>, _: &str) -> Pattern {
    match node.kind() {
        "identifier" | "constant" => Pattern::Name,
        "optional_parameter" | "keyword_parameter" => Pattern::Except("value"),
        "call" | "element_reference" => Pattern::Nothing,
        _ => Pattern::Children,
    }
}

/// Keywords are passed in any number, or as one hash.
fn parameter(_: &mut Draft<'_>, node: Node<'_>) -> Option<(Slot, RawExprId)> {
    let slot = match node.kind() {
        "block_parameter" => return None,
        "identifier" | "destructured_parameter" => Slot::Required,
        "optional_parameter" => Slot::Optional,
        _ => Slot::Rest,
    };
    Some((slot, RawExprId::UNKNOWN))
}
