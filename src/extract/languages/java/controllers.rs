//! Routes that annotations declare, in Java and in Kotlin: those of Spring, JAX-RS and Micronaut.

use std::sync::LazyLock;

use regex::Regex;

use crate::extract::facts::Step;
use crate::extract::languages::annotations::Annotation;
use crate::extract::syntax::{Draft, METHODS, Node, Piece, Walker, child_of_kind, field, named_children};

const CLIENTS: [&str; 3] = ["FeignClient", "RegisterRestClient", "Client"];
const PATH_KEYS: [&str; 4] = ["", "value", "path", "uri"];

/// What a method of a controller returns or makes a `ModelAndView` of.
static VIEW_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)(?:return|\) *(?:: String *)?=|ModelAndView\() *"([\w/-]+)""#)
        .expect("the pattern is valid")
});

pub fn is_likely(source: &str) -> bool {
    ["Mapping", "Controller", ".ws.rs", "FeignClient"].iter().any(|clue| source.contains(clue))
}

pub fn scan<'s>(draft: &mut Draft<'s>, text: &'s str) {
    for name in VIEW_NAME
        .captures_iter(text)
        .take_while(|_| text.contains("@Controller"))
        .filter_map(|found| found.get(1))
    {
        draft.use_file(name.as_str(), name.start());
    }
}

pub fn add_class<'s>(walker: &mut Walker<'_, 's>, class: Node<'s>) -> Option<()> {
    let name = field(class, "name")
        .filter(|_| matches!(class.kind(), "class_declaration" | "interface_declaration"))?;
    let (own, source) = (Annotation::all(walker.draft, class), walker.draft.source);
    let framework = [(".ws.rs", "jax-rs"), ("micronaut.http", "micronaut")]
        .into_iter()
        .find(|(clue, _)| source.contains(clue));
    let framework = framework.map_or("spring", |(_, name)| name);
    let is_client = own.iter().any(|annotation| CLIENTS.contains(&annotation.name));
    let mut prefixes = Vec::new();
    for annotation in &own {
        match annotation.name {
            "RequestMapping" | "Path" => prefixes = paths(walker, annotation, &PATH_KEYS),
            "Controller" if framework == "micronaut" => prefixes = paths(walker, annotation, &PATH_KEYS),
            "Controller" | "RestController" => _ = walker.mark_class(Step::Controller, Vec::new(), name),
            "FeignClient" if !annotation.values(&["path"]).is_empty() => {
                prefixes = paths(walker, annotation, &["path"])
            }
            "ApplicationPath" => {
                let prefix = paths(walker, annotation, &PATH_KEYS).pop()?;
                walker.make(Step::GlobalPrefix, framework, prefix, annotation.node);
            }
            _ => {}
        }
    }
    if is_client {
        walker.mark_class(Step::Client, Vec::new(), name);
    }
    prefixes.iter().for_each(|prefix| _ = walker.mark_class(Step::Prefix, prefix.clone(), name));
    let mut router = None;
    let members = named_children(child_of_kind(class, &["class_body", "interface_body"])?);
    for member in members.into_iter().filter(|member| member.kind() != "class_declaration") {
        let annotations = Annotation::all(walker.draft, member);
        for annotation in &annotations {
            let with_path = annotations.iter().find(|other| other.name == "Path").unwrap_or(annotation);
            for method in methods(walker, annotation, framework) {
                for path in paths(walker, with_path, &PATH_KEYS) {
                    walker.consume_step().then_some(())?;
                    if is_client {
                        let url = [prefixes.first().cloned().unwrap_or_default(), path].concat();
                        walker.draft.request(method, url, annotation.node.start_byte());
                        continue;
                    }
                    let router =
                        *router.get_or_insert_with(|| walker.make(Step::Root, framework, Vec::new(), class));
                    walker.action(router, method, path, annotation.node);
                }
            }
        }
    }
    Some(())
}

fn methods<'s>(walker: &Walker<'_, 's>, annotation: &Annotation<'s>, framework: &str) -> Vec<&'s str> {
    let word =
        annotation.name.strip_suffix("Mapping").or(Some(annotation.name).filter(|_| framework != "spring"));
    match word {
        Some("Request") => {
            let named = annotation.values(&["method"]).into_iter();
            let named: Vec<_> =
                named.filter_map(|method| walker.draft.text(method).rsplit('.').next()).collect();
            if named.is_empty() { vec!["ANY"] } else { named }
        }
        method => method.filter(|method| METHODS.contains(&&*method.to_lowercase())).into_iter().collect(),
    }
}

fn paths<'s>(walker: &mut Walker<'_, 's>, annotation: &Annotation<'s>, keys: &[&str]) -> Vec<Vec<Piece>> {
    let given = annotation.values(keys);
    if given.is_empty() {
        vec![Vec::new()]
    } else {
        given.into_iter().map(|path| walker.path(path)).collect()
    }
}
