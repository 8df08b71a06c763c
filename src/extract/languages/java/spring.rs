//! The routes of Spring's controllers, in Java and in Kotlin.

use tree_sitter::Node;

use crate::extract::facts::Step;
use crate::extract::languages::annotations::Annotation;
use crate::extract::syntax::{METHODS, Web};
use crate::extract::syntax::{Piece, Router, Walker, child_of_kind, named_children};

pub const WEB: Web = Web { is_likely: |source| source.contains("Mapping"), visit, ..Web::NONE };

fn visit<'s>(walker: &mut Walker<'_, 's>, class: Node<'s>) -> Option<Option<Router>> {
    if !matches!(class.kind(), "class_declaration" | "interface_declaration") {
        return None;
    }
    let own = Annotation::all(walker.draft, class);
    // A client declares the routes of another service.
    if own.iter().any(|annotation| annotation.name == "FeignClient") {
        return Some(None);
    }
    let members = named_children(child_of_kind(class, &["class_body", "interface_body"])?);
    let mapping = own.iter().find(|annotation| annotation.name == "RequestMapping");
    for prefix in mapping.map_or(vec![Vec::new()], |mapping| paths(walker, mapping)) {
        let mut router = None;
        for &member in members.iter().filter(|member| member.kind() != "class_declaration") {
            if !walker.goes_on() {
                return None;
            }
            for annotation in Annotation::all(walker.draft, member) {
                for method in methods(walker, &annotation) {
                    let router = *router
                        .get_or_insert_with(|| walker.make(Step::Root, "spring", prefix.clone(), class));
                    for path in paths(walker, &annotation) {
                        if !walker.goes_on() {
                            return None;
                        }
                        walker.route(router, method, path, None, annotation.node);
                    }
                }
            }
        }
    }
    None
}

fn methods<'s>(walker: &Walker<'_, 's>, annotation: &Annotation<'s>) -> Vec<&'s str> {
    match annotation.name.strip_suffix("Mapping") {
        Some("Request") => {
            let named = annotation.values(&["method"]).into_iter();
            let named: Vec<_> =
                named.filter_map(|method| walker.draft.text(method).rsplit('.').next()).collect();
            if named.is_empty() { vec!["ANY"] } else { named }
        }
        method => method.filter(|method| METHODS.contains(&&*method.to_lowercase())).into_iter().collect(),
    }
}

fn paths<'s>(walker: &mut Walker<'_, 's>, annotation: &Annotation<'s>) -> Vec<Vec<Piece>> {
    let given = annotation.values(&["", "value", "path"]);
    if given.is_empty() {
        vec![Vec::new()]
    } else {
        given.into_iter().map(|path| walker.path(path)).collect()
    }
}
