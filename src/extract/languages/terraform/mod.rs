//! Terraform. A symbol is named by its address, as `var.region` or `aws_vpc.main`, and a directory is a module.

use crate::extract::facts::{Kind, Usage};
use crate::extract::modules::{Location, Modules, PACKAGE_CLAUSE};
use crate::extract::semantics::Semantics;
use crate::extract::syntax::{
    Draft, Language, Node, Purpose, RawExpr, RawExprId, Syntax, child_of_kind, named_children,
};
use crate::git::path;

pub static TERRAFORM: Language = Language {
    name: "terraform",
    extensions: &["tf", "tfvars"],
    purpose: Purpose::Support,
    grammar: Some(|| tree_sitter_hcl::LANGUAGE.into()),
    queries: &[include_str!("facts.scm")],
    scan: |draft, _| draft.setting(PACKAGE_CLAUSE, ""),
    syntax: &Syntax { custom: |draft, node| _ = read(draft, node), ..Syntax::USUAL },
    semantics: &Semantics { family: "terraform", folder_is_package: true, ..Semantics::USUAL },
    modules: &Modules {
        locate: |project, import| {
            let folder = path::follow(path::parent(import.from), import.specifier)
                .filter(|_| import.specifier.starts_with('.'))?;
            project.has_folder(&folder).then_some(Location::Folder(folder))
        },
        ..Modules::NONE
    },
    ..Language::USUAL
};

fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    match node.kind() {
        "block" => block(draft, node),
        // A file of values sets the variables of its folder.
        "attribute" => set_variable(draft, None, node),
        _ => reference(draft, node),
    }
}

fn block<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let head = named_children(node).into_iter().take_while(|part| part.kind() != "block_start");
    let words = Vec::from_iter(head.map(|part| draft.unquoted(part)));
    let mut attributes = child_of_kind(node, &["body"]).map(named_children).unwrap_or_default();
    attributes.retain(|part| part.kind() == "attribute");
    let name = match words[..] {
        ["locals"] => {
            for attribute in attributes {
                let name = draft.synthetic_name(&format!("local.{}", draft.text(attribute.named_child(0)?)));
                draft.define_as(Kind::Variable, name, attribute.byte_range());
            }
            return Some(());
        }
        ["variable", name] => format!("var.{name}"),
        ["resource", kind, name] => format!("{kind}.{name}"),
        ["data" | "ephemeral", _, _] | ["module" | "output", _] => words.join("."),
        _ => return None,
    };
    let source = attributes.iter().find(|attribute| {
        words[0] == "module" && attribute.named_child(0).is_some_and(|key| draft.text(key) == "source")
    });
    let module = source.and_then(|source| source.named_child(1)).map(|written| {
        let module =
            draft.add(RawExpr::Import { specifier: draft.unquoted(written), at: written.start_byte() });
        draft.refer(Usage::Import, module, draft.unquoted(written));
        module
    });
    attributes
        .into_iter()
        .filter(|_| module.is_some())
        .for_each(|attribute| _ = set_variable(draft, module, attribute));
    draft.define_as(Kind::Variable, draft.synthetic_name(&name), node.byte_range()).value =
        module.unwrap_or(RawExprId::UNKNOWN);
    Some(())
}

fn set_variable<'s>(draft: &mut Draft<'s>, module: Option<RawExprId>, attribute: Node<'s>) -> Option<()> {
    let (name, at) = (
        draft.synthetic_name(&format!("var.{}", draft.text(attribute.named_child(0)?))),
        attribute.start_byte(),
    );
    let variable =
        draft.add(module.map_or(RawExpr::Name { name, at }, |object| RawExpr::Member { object, name, at }));
    draft.refer(Usage::Mention, variable, name);
    Some(())
}

/// The grammar puts the names of `a.b.c` side by side.
fn reference<'s>(draft: &mut Draft<'s>, first: Node<'s>) -> Option<()> {
    let steps = std::iter::successors(first.next_named_sibling(), Node::next_named_sibling).take(4);
    let steps = steps.filter(|step| step.kind() != "index").take_while(|step| step.kind() == "get_attr");
    let names = Vec::from_iter([first].into_iter().chain(steps).filter_map(|step| step.named_child(0)));
    let length = if matches!(draft.text(first), "data" | "ephemeral") { 3 } else { 2 };
    let address = Vec::from_iter(names.get(..length)?.iter().map(|name| draft.text(*name))).join(".");
    let object = draft.add(RawExpr::Name { name: draft.synthetic_name(&address), at: first.start_byte() });
    draft.refer(Usage::Mention, object, "");
    let output = names.get(length).filter(|_| draft.text(first) == "module")?;
    let output = draft.add(RawExpr::Member {
        object,
        name: draft.synthetic_name(&format!("output.{}", draft.text(*output))),
        at: output.start_byte(),
    });
    draft.refer(Usage::Mention, output, "");
    Some(())
}
