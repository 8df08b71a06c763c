//! Reads declarations, in which the name lies inside the type.

use super::{fields, includes, names_of, platforms};
use crate::extract::facts::{GLOB, Kind, USING, short_call_key};
use crate::extract::syntax::{
    DeclaredValue, Declares, Draft, Node, RawExpr, RawExprId, child_of_kind, field, last_child, leaves,
    named_children,
};
use crate::extract::text::names_in;

/// The macros that head a test and take its name.
const NAMED_TESTS: [&str; 4] =
    ["BOOST_AUTO_TEST_CASE", "BOOST_FIXTURE_TEST_CASE", "START_TEST", "TEST_METHOD"];
/// Those that take a suite and a name.
const TEST_MACROS: [&str; 6] = ["Test", "TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P"];

const MAX_SIGNALS: usize = 200;

/// What a declarator says about its name.
struct Declarator<'s> {
    name: Node<'s>,
    /// Those of the function that it is. A pointer to a function has none.
    parameters: Option<Node<'s>>,
    is_plain: bool,
    is_array: bool,
}

pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    let declarators: Vec<_> = node.children_by_field_name("declarator").collect();
    match node.kind() {
        "preproc_include" => includes::read(draft, node),
        "preproc_if" | "preproc_ifdef" | "preproc_elif" => _ = platforms::read(draft, node),
        "namespace_definition" => {
            draft.namespace(node.byte_range(), field(node, "name").map_or("", |name| draft.text(name)));
            // Code at the top of the namespace sees into it.
            if let Some(name) = field(node, "name") {
                let space = draft.path(Some(RawExprId::ROOT), &leaves(name));
                draft.glob(node.start_byte(), space);
            }
        }
        "using_declaration" | "namespace_alias_definition" => _ = using(draft, node),
        "class_specifier" | "struct_specifier" => _ = nested_class(draft, node),
        "template_declaration" => _ = template(draft, node),
        "enumerator" | "initializer_pair" | "assignment_expression" | "field_identifier" => {
            _ = fields::read(draft, node)
        }
        "friend_declaration" => draft.mark_handled(node),
        "function_definition" => _ = function(draft, node),
        "type_definition" => {
            declarators.into_iter().for_each(|declarator| _ = type_alias(draft, node, declarator))
        }
        _ => {
            let storage = child_of_kind(node, &["storage_class_specifier"]);
            let is_extern = storage.is_some_and(|word| draft.text(word) == "extern");
            declarators
                .into_iter()
                .for_each(|declarator| _ = declaration(draft, node, declarator, is_extern));
        }
    }
}

impl<'s> Declarator<'s> {
    fn read(mut node: Node<'s>) -> Option<Self> {
        let (mut parameters, mut is_plain, mut is_array) = (None, true, false);
        while node.kind().ends_with("_declarator") {
            match node.kind() {
                "function_declarator" => (parameters, is_plain) = (field(node, "parameters"), false),
                "array_declarator" => is_array = true,
                "pointer_declarator" | "reference_declarator" => parameters = None,
                _ => {}
            }
            node = field(node, "declarator").or_else(|| last_child(node))?;
        }
        Some(Self { name: node, parameters, is_plain, is_array })
    }
}

fn using<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let path = last_child(node)?;
    let alias = field(node, "name")
        .map(|alias| draft.text(alias))
        .or(child_of_kind(node, &["namespace"]).map(|_| GLOB));
    // In a class, it only opens a member of a base.
    if node.parent()?.kind() != "field_declaration_list" {
        draft.import(&leaves(path), alias);
    }
    // In a namespace, it gives the name to every file that is in there too.
    if alias.is_none() && node.parent()?.kind() == "declaration_list" {
        let (names, at) = (names_of(path), node.start_byte());
        let target = draft.path(None, &names);
        draft.register(USING, draft.text(*names.last()?), at, target);
    }
    draft.mark_handled(node);
    Some(())
}

/// `struct Outer::Inner { … }`.
fn nested_class<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let names = names_of(field(node, "name")?);
    let (&name, outer) = names.split_last()?;
    let owner = owner_of(draft, node, outer);
    let definition = draft.define(Kind::Class, name, node)?;
    (definition.owner, definition.body) = (owner, Some(field(node, "body")?.start_byte()));
    Some(())
}

/// Its parameters belong to the class or function that follows.
fn template<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (list, declared) = (field(node, "parameters")?, last_child(node)?);
    let has_scope = declared.kind() == "function_definition" || field(declared, "body").is_some();
    for parameter in
        named_children(list).into_iter().filter(|parameter| parameter.kind().contains("type_parameter"))
    {
        let name = child_of_kind(parameter, &["type_identifier"]).filter(|&name| draft.take_name(name))?;
        if has_scope {
            draft.imply_type_parameter(draft.text(name), declared.start_byte());
        }
    }
    Some(())
}

fn function<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let (declarator, body) = (Declarator::read(field(node, "declarator")?)?, field(node, "body"));
    let (names, parameters) = (names_of(declarator.name), declarator.parameters?);
    let (&name, outer) = names.split_last()?;
    if let (true, &[suite, test]) = (TEST_MACROS.contains(&draft.text(name)), &named_children(parameters)[..])
    {
        let fixture = draft.value(suite.named_child(0));
        let owner = Some((fixture, draft.text(suite)));
        draft.mark_handled(field(node, "declarator")?);
        let definition = draft.define_as(Kind::Test, draft.text(test), node.byte_range());
        (definition.owner, definition.body) = (owner, body.map(|body| body.start_byte()));
        return Some(());
    }
    let (word, written) = (draft.text(name), draft.text(parameters));
    let title = written.split('"').nth(1).filter(|_| word.contains("TEST_CASE") || word == "SCENARIO");
    if let Some(title) = title
        .or_else(|| names_in(written).next().filter(|_| NAMED_TESTS.contains(&word)))
        .filter(|title| !title.is_empty())
    {
        draft.mark_handled(field(node, "declarator")?);
        draft.define_as(Kind::Test, title, node.byte_range()).body = body.map(|body| body.start_byte());
        return Some(());
    }
    let is_pure =
        node.kind() == "field_declaration" || child_of_kind(node, &["pure_virtual_clause"]).is_some();
    let has_code = body.is_some() || is_pure;
    // A macro that heads a block inside a function, as loops do, looks like a definition too.
    let is_macro = field(node, "type").is_none() && node.parent()?.kind() == "compound_statement";
    if is_macro || !draft.take_name(name) {
        return None;
    }
    draft.mark_handled(declarator.name);
    if !has_code {
        draft.function_scope(parameters.byte_range(), None);
        return None;
    }
    let (result, owner) = (draft.instance(field(node, "type")), owner_of(draft, node, outer));
    let definition = draft.define_function(draft.text(name), node, [Some(parameters), body], result);
    if owner.is_some() {
        (definition.kind, definition.owner) = (Kind::Method, owner);
    }
    Some(())
}

/// What stands before `::` in a definition is a class, unless the file knows it as a namespace.
fn owner_of<'s>(draft: &mut Draft<'s>, node: Node<'s>, outer: &[Node<'s>]) -> Option<(RawExprId, &'s str)> {
    let (first, last) = (outer.first()?, outer.last()?);
    let name = draft.text(*last);
    if name.starts_with(char::is_lowercase) && draft.has_after("namespace ", name) {
        draft.namespace(node.byte_range(), draft.slice(first.start_byte()..last.end_byte()));
        return None;
    }
    Some((draft.path(None, outer), name))
}

fn type_alias<'s>(draft: &mut Draft<'s>, node: Node<'s>, declarator: Node<'s>) -> Option<()> {
    let (declarator, of) = (Declarator::read(declarator)?, field(node, "type")?);
    let (tag, body) = (field(of, "name").filter(|_| of.kind().ends_with("_specifier")), field(of, "body"));
    if !declarator.is_plain {
        draft.function_scope(declarator.name.end_byte()..node.end_byte(), None);
    }
    if tag.is_some_and(|tag| draft.text(tag) == draft.text(declarator.name)) {
        draft.mark_handled(declarator.name);
        return None;
    }
    let aliased = if declarator.is_plain { draft.type_of(of) } else { RawExprId::UNKNOWN };
    let kind = match (tag, body) {
        (None, Some(_)) if of.kind() == "enum_specifier" => Kind::Enum,
        (None, Some(_)) => Kind::Struct,
        _ => Kind::Type,
    };
    // An alias of a type that is defined in place must not hold that type.
    let whole = if kind == Kind::Type && body.is_some() { declarator.name } else { node };
    let definition = draft.define(kind, declarator.name, whole)?;
    definition.value = aliased;
    Some(())
}

fn declaration<'s>(draft: &mut Draft<'s>, node: Node<'s>, written: Node<'s>, is_extern: bool) -> Option<()> {
    let (declarator, of) = (Declarator::read(written)?, field(node, "type"));
    let is_pure = || field(node, "default_value").is_some_and(|value| draft.text(value) == "0");
    if declarator.parameters.is_some()
        && node.kind() == "field_declaration"
        && (is_pure() || is_signal(draft, node))
    {
        return function(draft, node);
    }
    let parent = || node.parent().map_or("", |parent| parent.kind());
    // In a block, `Lock guard(mutex);` is a variable far more often than a prototype.
    let is_construction = declarator.parameters.is_some_and(|list| list.named_child_count() > 0)
        && of.is_some_and(|of| of.kind() != "primitive_type")
        && parent() == "compound_statement";
    if !declarator.is_plain {
        draft.function_scope(declarator.name.end_byte()..written.end_byte(), None);
    }

    if (declarator.parameters.is_some() && !is_construction) || is_extern || !declarator.name.is_leaf() {
        if node.kind() == "declaration" && parent() != "field_declaration_list" {
            draft.declare(
                Declares::Elsewhere,
                declarator.name,
                node.byte_range(),
                DeclaredValue::value(RawExprId::UNKNOWN),
            );
        }
        declarator.parameters.into_iter().for_each(|list| defaults(draft, node, declarator.name, list));
        draft.mark_handled(declarator.name);
        return None;
    }
    let initial = field(written, "value");
    let arguments = initial.filter(|list| list.kind() == "argument_list").or(declarator.parameters);
    if let Some(list) = arguments {
        let class = draft.type_of(of);
        draft.call(class, "", &named_children(list));
    }
    let given = match draft.instance(of) {
        _ if !declarator.is_plain && !is_construction => DeclaredValue::value(RawExprId::UNKNOWN),
        RawExprId::UNKNOWN if node.kind() == "for_range_loop" => {
            DeclaredValue::value(draft.wrap(RawExpr::Element, field(node, "right")))
        }
        RawExprId::UNKNOWN => DeclaredValue::value(draft.value(initial)),
        element if declarator.is_array => DeclaredValue::typed(draft.applied(RawExprId::LITERAL, &[element])),
        declared => DeclaredValue::typed(declared),
    };
    let declares = match node.kind() {
        "field_declaration" => Declares::Field,
        "declaration" => Declares::Variable,
        "for_range_loop" => Declares::Local,
        _ => Declares::Parameter,
    };
    draft.declare(declares, declarator.name, node.byte_range(), given);
    Some(())
}

/// Only the prototype has the defaults, so it says with how few arguments the definition can be called.
fn defaults<'s>(draft: &mut Draft<'s>, prototype: Node<'s>, name: Node<'s>, parameters: Node<'s>) {
    let mut all = named_children(parameters);
    all.retain(|parameter| parameter.kind().ends_with("parameter_declaration"));
    let Some(least) = all.iter().position(|parameter| parameter.kind().starts_with("optional")) else {
        return;
    };
    let around = std::iter::successors(prototype.parent(), Node::parent).take(3);
    let class =
        around.filter(|outer| outer.kind().ends_with("_specifier")).find_map(|class| field(class, "name"));
    let class = class.and_then(|class| names_of(class).pop()).map_or("", |class| draft.text(class));
    for given in least..all.len().min(usize::from(u8::MAX)) {
        let key = short_call_key(class, draft.text(name), given, all.len());
        draft.register("", &key, name.start_byte(), RawExprId::LITERAL);
    }
}

/// Qt writes the code of a method that is declared below `signals:`, so its declaration is all there is.
fn is_signal(draft: &mut Draft<'_>, declaration: Node<'_>) -> bool {
    if !draft.has_after("Q_", "OBJECT") {
        return false;
    }
    let mut before =
        std::iter::successors(declaration.prev_named_sibling(), Node::prev_named_sibling).take(MAX_SIGNALS);
    before
        .find(|member| member.kind() == "access_specifier")
        .is_some_and(|label| ["signal", "Q_SIGN"].contains(&draft.text(label)))
}
