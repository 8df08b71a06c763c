//! C#.

mod aspnet;
mod manifest;
mod razor;

use crate::extract::facts::{GLOB, TAG_SETTING, Usage};
use crate::extract::semantics::{Containers, GLOBAL_IMPORTS, Namespaces, Overloads, Semantics, has_modifier};
use crate::extract::syntax::conditionals::later_branches;
use crate::extract::syntax::{
    DeclaredValue, Declares, Draft, Node, RawExpr, RawExprId, child_of_kind, field, last_child, leaves,
    named_children,
};
use crate::extract::syntax::{Language, Mining, Slot, SourceRewrites, Syntax};
pub use razor::RAZOR;

pub static CSHARP: Language = Language {
    name: "csharp",
    extensions: &["cs", "csx"],
    scan: |draft, text| {
        later_branches(text).into_iter().for_each(|branch| draft.mark_compiled_out(branch));
        razor::add_views(draft, text);
    },
    grammar: Some(|| tree_sitter_c_sharp::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    syntax: &Syntax {
        value,
        instance,
        parameter,
        label: Some(label),
        keywords: Some(|draft, callee, arguments| {
            draft.initialise(callee, arguments.iter().filter_map(|argument| field(*argument, "name")))
        }),
        custom,
        preprocess: Some(|source| REWRITES.apply(source)),
        has_conditionals: true,
        mining: &MINING,
        ..Syntax::USUAL
    },
    semantics: &SEMANTICS,
    modules: &manifest::MODULES,
    web: &aspnet::WEB,
    ..Language::USUAL
};

static REWRITES: SourceRewrites = SourceRewrites::new(&[
    // The grammar leaves out what follows `#else`. Without directives, it reads every branch.
    (r"^[ \t]*(#[ \t]*(?:if|elif|else|endif)\b[^\n]*)", Some("")),
    // It takes a variable of this name for the keyword.
    (r"\b(async)(?:[,;.:?)\]]|\s+[?:=!&|]|\s+\))", Some("asynk")),
]);

#[rustfmt::skip]
const MINING: Mining = Mining {
    raises: &[("throw new ", "Throws")],
    environment: &["Environment.GetEnvironmentVariable("],
    deprecation: &["[Obsolete"],
    auth_guards: &["[Authorize", ".RequireAuthorization("],
    shell: &["Process.Start(", "new ProcessStartInfo"],
    sql: &[".FromSqlRaw(", ".ExecuteSqlRaw(", ".ExecuteSqlRawAsync(", "new SqlCommand(", ".Execute(", ".ExecuteAsync("],
    sql_leads: &[],
};

#[rustfmt::skip]
const SEMANTICS: Semantics = Semantics {
    family: "csharp",
    entry_points: &["Main", "Dispose", "DisposeAsync", "GetEnumerator", "GetAwaiter", "Deconstruct", "InvokeAsync"],
    is_public: |_, signature| has_modifier(signature, &["public", "protected"]),
    compiled_out_gives_way: true,
    namespaces: Some(&Namespaces { sees_parents: true, overloads: Overloads::ByType, has_extensions: true, ..Namespaces::USUAL }),
    constructor: Some(""),
    hosts_templates: true,
    // Methods are capitalised too, so a name does not tell a constructor.
    makes_outside_value: |_| false,
    is_open_type: |name| matches!(name, "IDisposable" | "IAsyncDisposable" | "IComparable" | "Object"),
    wrapper_methods: &["ConfigureAwait", "ContinueWith", "GetAwaiter", "Result", "Wait"],
    containers: &Containers {
        give_element: &["Dequeue", "ElementAt", "Find", "First", "FirstOrDefault", "GetValueOrDefault", "Last",
            "LastOrDefault", "Peek", "Pop", "Single", "SingleOrDefault"],
        give_container: &["AsReadOnly", "Distinct", "OrderBy", "OrderByDescending", "Skip", "Take", "ToArray", "ToList", "Where"],
        pass_element: &["All", "Any", "Count", "First", "FirstOrDefault", "ForEach", "GroupBy", "OrderBy",
            "OrderByDescending", "Select", "SelectMany", "Single", "SingleOrDefault", "Sum", "Where"],
        give_keys: &[],
    },
    common_methods: &[
        "Add", "Any", "Clear", "Contains", "Count", "Dispose", "Equals", "First", "Get", "GetHashCode", "Invoke", "Read",
        "Remove", "Select", "ToList", "ToString", "Where", "Write",
    ],
    ..Semantics::USUAL
};

fn custom<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    match (node.kind(), field(node, "name")) {
        ("using_directive", alias) => {
            if child_of_kind(node, &["global"]).is_some() {
                draft.setting(TAG_SETTING, GLOBAL_IMPORTS);
            }
            let path = last_child(node).filter(|path| !draft.text(*path).contains(['<', '(']));
            draft.import(
                &path.map(leaves).unwrap_or_default(),
                Some(alias.map_or(GLOB, |alias| draft.text(alias))),
            );
            draft.mark_handled(node);
        }
        ("namespace_declaration", Some(name)) => {
            draft.namespace(node.byte_range(), draft.text(name));
            draft.mark_handled(name);
        }
        ("file_scoped_namespace_declaration", Some(name)) => {
            draft.package(node.start_byte(), draft.text(name));
            draft.mark_handled(name);
        }
        ("type_parameter", Some(name)) => {
            let bound = draft.instance(first_constraint(draft, node));
            let value = draft.add(RawExpr::Generic(bound, u32::MAX));
            draft.declare(Declares::TypeParameter, name, node.byte_range(), DeclaredValue::value(value));
        }
        ("enum_member_declaration", Some(name)) => draft.enum_constant(name, node),
        ("initializer_expression" | "with_expression" | "property_pattern_clause", _) => {
            _ = name_fields(draft, node)
        }
        ("base_list", _) => {
            named_children(node).into_iter().for_each(|base| draft.implement_if_unclaimed(base))
        }
        _ => _ = construct_unnamed(draft, node),
    }
}

/// `new Oven { Degrees = 180 }`, `oven with { Degrees = 180 }` and `is Oven { Degrees: 180 }`.
fn name_fields<'s>(draft: &mut Draft<'s>, list: Node<'s>) -> Option<()> {
    let holder = list.parent()?;
    let (usage, object) = match (list.kind(), holder.kind()) {
        ("with_expression", _) => (Usage::Initial, draft.value(list.named_child(0))),
        ("property_pattern_clause", _) => (Usage::Lookup, draft.instance(field(holder, "type"))),
        (_, "implicit_object_creation_expression") => {
            (Usage::Initial, draft.instance(field(holder.parent()?.parent()?, "type")))
        }
        _ => (Usage::Initial, draft.value(holder)),
    };
    let entries = named_children(list)
        .into_iter()
        .filter(|entry| matches!(entry.kind(), "assignment_expression" | "with_initializer" | "subpattern"));
    for name in entries.filter_map(|entry| entry.named_child(0)).filter(|name| name.kind() == "identifier") {
        draft.use_field(usage, object, name);
        draft.take_name(name);
    }
    Some(())
}

fn first_constraint<'s>(draft: &Draft<'s>, parameter: Node<'s>) -> Option<Node<'s>> {
    let name = draft.text(field(parameter, "name")?);
    let is_about = |clause: &Node<'s>| {
        clause.kind() == "type_parameter_constraints_clause"
            && clause.named_child(0).is_some_and(|own| draft.text(own) == name)
    };
    let clause = named_children(parameter.parent()?.parent()?).into_iter().find(is_about)?;
    named_children(clause).into_iter().find_map(|constraint| field(constraint, "type"))
}

/// `: base(…)`, `: this(…)` and `T x = new(…)` construct a class that is named elsewhere.
fn construct_unnamed<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (word, holder) = (child_of_kind(node, &["base", "this", "new"])?, node.parent()?);
    let named = match word.kind() {
        "this" => draft.value(field(holder, "name")),
        "base" => draft.type_of(child_of_kind(holder.parent()?.parent()?, &["base_list"])?.named_child(0)),
        _ if holder.kind() == "property_declaration" => draft.type_of(field(holder, "type")),
        _ => {
            draft.type_of(field(holder.parent().filter(|_| holder.kind() == "variable_declarator")?, "type"))
        }
    };
    let (callee, list) = (draft.moved(named, word), child_of_kind(node, &["argument_list"])?);
    draft.call(callee, "", &named_children(list));
    Some(())
}

fn value<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" | "this" => draft.name(node),
        "base" => draft.base(node),
        "generic_name" | "parenthesized_expression" | "await_expression" | "postfix_unary_expression" => {
            draft.value(node.named_child(0))
        }
        "member_access_expression" | "qualified_name" | "member_binding_expression" => {
            let object =
                field(node, "expression").or(field(node, "qualifier")).or_else(|| tested_object(node));
            let (object, name) = (draft.value(object), field(node, "name"));
            draft.member(object, name.map(|name| name.named_child(0).unwrap_or(name)))
        }
        "conditional_access_expression" => draft.value(last_child(node)),
        "invocation_expression" => match field(node, "function") {
            Some(callee) if draft.text(callee).ends_with(".ConfigureAwait") => {
                draft.value(field(callee, "expression"))
            }
            callee => draft.wrap(RawExpr::Call, callee),
        },
        "object_creation_expression" | "cast_expression" => draft.instance(field(node, "type")),
        "as_expression" => draft.instance(field(node, "right")),
        "conditional_expression" => draft.one_of(node, ["consequence", "alternative"]),
        "binary_expression" if child_of_kind(node, &["??"]).is_some() => {
            draft.one_of(node, ["left", "right"])
        }
        "element_access_expression" => draft.indexed(field(node, "expression")),
        "null_literal" | "throw_expression" => RawExprId::NOTHING,
        "string_literal" | "interpolated_string_expression" => draft.built_in("string"),
        "character_literal" => draft.built_in("char"),
        "lambda_expression" => draft.closure(),
        "boolean_literal" => draft.built_in("bool"),
        "integer_literal" if draft.text(node).ends_with(|last: char| last.is_ascii_digit()) => {
            draft.built_in("int")
        }
        "predefined_type" => RawExprId::LITERAL,
        kind if kind.ends_with("_literal") => RawExprId::LITERAL,
        _ => RawExprId::UNKNOWN,
    }
}

/// The `a` of `a?.b`.
fn tested_object(binding: Node<'_>) -> Option<Node<'_>> {
    let mut around = std::iter::successors(binding.parent(), Node::parent).take(16);
    let is_its_own = |outer: &Node<'_>| {
        outer.kind() == "conditional_access_expression" && outer.start_byte() < binding.start_byte()
    };
    field(around.find(is_its_own)?, "condition")
}

fn instance<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> RawExprId {
    match node.kind() {
        "identifier" if draft.text(node) == "dynamic" => RawExprId::UNKNOWN,
        "identifier" | "qualified_name" | "generic_name" => {
            let list = child_of_kind(field(node, "name").unwrap_or(node), &["type_argument_list"]);
            let (of, arguments) =
                (draft.value(node), draft.instances(&list.map(named_children).unwrap_or_default()));
            match (draft.last_name(of).map_or("", |(name, _)| name), &arguments[..]) {
                ("Task" | "ValueTask", &[result]) => draft.wrapped(result),
                ("Func", [parameters @ .., result]) => draft.function(*result, parameters),
                ("Action" | "Predicate", [_, ..]) => draft.function(RawExprId::UNKNOWN, &arguments),
                ("Expression", &[function]) => function,
                _ => draft.applied(of, &arguments),
            }
        }
        "nullable_type" | "ref_type" => draft.instance(field(node, "type")),
        "array_type" => draft.sequence(field(node, "type")),
        "predefined_type" if draft.text(node) != "object" => draft.built_in(draft.text(node)),
        _ => RawExprId::UNKNOWN,
    }
}

fn parameter<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<(Slot, RawExprId)> {
    // The type and the name of `params` are not wrapped in a node.
    if node.kind() != "parameter" {
        let array = node
            .prev_named_sibling()
            .filter(|_| node.kind() == "identifier" && node.next_named_sibling().is_none())?;
        let element = draft.instance(field(array, "type"));
        return Some((Slot::Rest, draft.labelled(Some(node), element)));
    }
    let slot = if child_of_kind(node, &["="]).is_some() { Slot::Optional } else { Slot::Required };
    let of = draft.instance(field(node, "type"));
    Some((slot, draft.labelled(field(node, "name"), of)))
}

fn label<'s>(draft: &mut Draft<'s>, argument: Node<'s>) -> RawExprId {
    let value = draft.value(last_child(argument));
    draft.labelled(field(argument, "name"), value)
}
