//! Compiles a language's queries, and records their matches in a draft.
//!
//! Each pattern has one capture that names its [`Action`], and may have helper captures, the fields of [`Found`].
//! CONTRIBUTING.md lists them. Where two patterns capture the same name, the earlier pattern wins.

use super::declare::DeclaredValue;
use super::draft::{Block, BlockKind, Declares, Draft, Mark, named_children};
use super::grammar::Grammar;
use super::query::Query;
use super::raw_expr::{MAX_LISTED, RawExpr, RawExprId};
use super::tree::{Node, Tree};
use crate::extract::facts::{DefinitionFlags, Kind, Usage};
use crate::extract::syntax::Language;

pub struct Rules {
    query: Query,
    captures: Vec<Capture>,
}

#[derive(Clone, Copy)]
enum Capture {
    Action(Action),
    Helper(usize),
    /// Named with a leading underscore, for use in a predicate.
    Private,
}

#[derive(Clone, Copy)]
enum Action {
    Define(Kind),
    Declare(Declares),
    Block(BlockKind<'static>),
    Extension,
    Narrow,
    Callback,
    Result { is_yielded: bool },
    Refer(Usage),
    MentionType,
    Invoke,
    Inheritance { implements: bool },
    Mark(Mark),
    Comment,
    Attribute,
    Custom,
    Ignore,
}

const HELPERS: [&str; 10] =
    ["name", "body", "type", "value", "owner", "contract", "after", "items", "parameters", "arguments"];

/// A match that waits for its pattern's turn.
#[derive(Clone)]
struct Recorded<'s> {
    action: Action,
    node: Node<'s>,
    helpers: std::ops::Range<u32>,
    /// Its tree, and its last node there. One pattern's matches are taken in this order, so inner ones come first.
    end: (u32, u32),
}

struct Found<'s> {
    node: Node<'s>,
    name: Option<Node<'s>>,
    body: Option<Node<'s>>,
    r#type: Option<Node<'s>>,
    value: Option<Node<'s>>,
    owner: Option<Node<'s>>,
    contract: Option<Node<'s>>,
    /// A node that still sees the older meaning of the declared names.
    after: Option<Node<'s>>,
    /// The declared names get each of its elements in turn.
    items: Option<Node<'s>>,
    parameters: Option<Node<'s>>,
    arguments: Option<Node<'s>>,
}

impl Rules {
    pub fn compile(language: &Language, grammar: &Grammar) -> Self {
        let query = Query::new(grammar, &language.queries.concat())
            .unwrap_or_else(|error| panic!("the queries of {} are invalid: {error}", language.name));
        let capture =
            |name: &String| Capture::named(name).unwrap_or_else(|| panic!("@{name} is not a known capture"));
        Self { captures: query.capture_names.iter().map(capture).collect(), query }
    }

    /// With `only`, it records nothing but the references in those ranges. Says whether it searched all of the trees.
    pub fn apply<'s>(
        &self,
        trees: &'s [Tree],
        only: Option<&[std::ops::Range<usize>]>,
        draft: &mut Draft<'s>,
    ) -> bool {
        // Most matches are a lone name, so helper captures are kept aside instead of in every match.
        let mut by_pattern: Vec<Vec<Recorded<'s>>> = vec![Vec::new(); self.query.pattern_count()];
        let mut helpers = Vec::new();
        let mut is_complete = true;
        for (tree_number, tree) in trees.iter().enumerate() {
            is_complete &= self.query.each_match(tree, draft.source, |found| {
                let first_helper = helpers.len();
                let mut main = None;
                for &(capture, node) in found.captures {
                    match self.captures[capture] {
                        Capture::Action(action) => main = Some((action, node)),
                        Capture::Helper(slot) => helpers.push((slot, node)),
                        Capture::Private => {}
                    }
                }
                let end = (tree_number as u32, found.last_node.index());
                let helpers = first_helper as u32..helpers.len() as u32;
                by_pattern[found.pattern].extend(main.map(|(action, node)| Recorded {
                    action,
                    node,
                    helpers,
                    end,
                }));
            });
        }
        by_pattern.iter_mut().for_each(|matches| matches.sort_by_key(|found| found.end));
        for Recorded { action, node, helpers: range, .. } in by_pattern.into_iter().flatten() {
            let is_within = |ranges: &[std::ops::Range<usize>]| {
                ranges.iter().any(|range| range.contains(&(node.end_byte().max(1) - 1)))
            };
            if only.is_some_and(|ranges| {
                !matches!(action, Action::Refer(_) | Action::MentionType | Action::Invoke)
                    || !is_within(ranges)
            }) {
                continue;
            }
            let mut slots = [None; HELPERS.len()];
            helpers[range.start as usize..range.end as usize]
                .iter()
                .for_each(|&(slot, node)| slots[slot] = Some(node));
            let [name, body, r#type, value, owner, contract, after, items, parameters, arguments] = slots;
            record(
                draft,
                action,
                &Found {
                    node,
                    name,
                    body,
                    r#type,
                    value,
                    owner,
                    contract,
                    after,
                    items,
                    parameters,
                    arguments,
                },
            );
        }
        is_complete
    }
}

impl Capture {
    fn named(name: &str) -> Option<Self> {
        if name.starts_with('_') {
            return Some(Self::Private);
        }
        if let Some(slot) = HELPERS.iter().position(|helper| *helper == name) {
            return Some(Self::Helper(slot));
        }
        Some(Self::Action(match name {
            "variable" => Action::Declare(Declares::Variable),
            "variable.constant" => Action::Declare(Declares::Constant),
            "variable.hoisted" => Action::Declare(Declares::Hoisted),
            "variable.local" => Action::Declare(Declares::Local),
            "variable.assigned" => Action::Declare(Declares::Assignment),
            "variable.outer" => Action::Declare(Declares::Outer),
            "parameter" => Action::Declare(Declares::Parameter),
            "parameter.type" => Action::Declare(Declares::TypeParameter),
            "field" => Action::Declare(Declares::Field),
            "scope" => Action::Block(BlockKind::Plain),
            "scope.function" => Action::Block(BlockKind::Function),
            "scope.unbound" => Action::Block(BlockKind::Unbound),
            "scope.extension" => Action::Extension,
            "scope.narrowed" => Action::Narrow,
            "callback" => Action::Callback,
            "return" => Action::Result { is_yielded: false },
            "return.yielded" => Action::Result { is_yielded: true },
            "mark.static" => Action::Mark(Mark::Trait(DefinitionFlags::STATIC)),
            "mark.private" => Action::Mark(Mark::Trait(DefinitionFlags::PRIVATE)),
            "mark.open" => Action::Mark(Mark::Trait(DefinitionFlags::OPEN)),
            "mark.extension" => Action::Mark(Mark::Trait(DefinitionFlags::EXTENSION)),
            "mark.fixture" => Action::Mark(Mark::Trait(DefinitionFlags::FIXTURE)),
            "mark.automatic" => Action::Mark(Mark::Trait(DefinitionFlags::AUTOMATIC)),
            "call" => Action::Refer(Usage::Call),
            "call.whole" => Action::Invoke,
            "call.macro" => Action::Refer(Usage::MacroCall),
            "mention" => Action::Refer(Usage::Mention),
            "mention.type" => Action::MentionType,
            "inherits" => Action::Inheritance { implements: false },
            "implements" => Action::Inheritance { implements: true },
            "mark.test" => Action::Mark(Mark::Test),
            "mark.test_name" => Action::Mark(Mark::TestName),
            "mark.test_support" => Action::Mark(Mark::TestSupport),
            "mark.unscoped" => Action::Mark(Mark::Trait(DefinitionFlags::UNSCOPED)),
            "mark.property" => Action::Mark(Mark::Property),
            "mark.secondary" => Action::Mark(Mark::Secondary),
            "mark.doc" => Action::Mark(Mark::Doc),
            "comment" => Action::Comment,
            "attribute" => Action::Attribute,
            "custom" => Action::Custom,
            "ignore" => Action::Ignore,
            _ => Action::Define(
                Kind::ALL.into_iter().find(|kind| name.strip_prefix("definition.") == Some(kind.name()))?,
            ),
        }))
    }
}

fn record<'s>(draft: &mut Draft<'s>, action: Action, found: &Found<'s>) {
    let (node, range) = (found.node, found.node.byte_range());
    let body = found.body.map(|body| body.start_byte());
    match action {
        Action::Define(kind) => define(draft, kind, found),
        Action::Declare(declares) => declare(draft, declares, found),
        Action::Block(kind) => draft.blocks.push(Block { kind, range, body }),
        Action::Extension => {
            let Some((owner, owner_name)) = found.owner.map(|owner| draft.named_type(owner)) else { return };
            let (instance, contract) =
                (draft.instance(found.owner), found.contract.map(|contract| draft.inherit(contract, true)));
            draft.blocks.push(Block {
                kind: BlockKind::Extension { owner, owner_name, instance, contract },
                range,
                body,
            });
        }
        Action::Narrow => {
            let value = draft.instance(found.r#type);
            found.name.into_iter().for_each(|name| draft.narrow(draft.text(name), range.clone(), value));
        }
        Action::Refer(_) if node.is_leaf() && draft.is_handled(range.start) => {}
        Action::Refer(usage) => {
            let target = draft.value(node);
            refer(draft, usage, target, draft.text(node), found.arguments);
        }
        Action::MentionType if draft.is_handled(range.start) => {}
        Action::MentionType => {
            let target = draft.value(node);
            draft.type_names.insert(range.start);
            draft.refer(Usage::Mention, target, draft.text(node));
        }
        Action::Invoke => {
            let (callee, result) = (draft.callee(node), draft.value(node));
            if draft.has_namespaces && !matches!(draft.term(result), RawExpr::Call(_)) {
                draft.type_names.extend(draft.last_name(callee).map(|(_, at)| at));
            }
            let end = draft.last_name(callee).map_or(0, |(name, at)| at + name.len()).min(range.end);
            match found.arguments {
                None => draft.call(callee, draft.slice(range.start..end), &[]),
                list => refer(draft, Usage::Call, callee, draft.slice(range.start..end), list),
            }
        }
        Action::Callback => pass(draft, found),
        Action::Result { is_yielded } => {
            let value = draft.value(node);
            draft.results.push((range.start, value, is_yielded));
        }
        Action::Inheritance { implements } => drop(draft.inherit(node, implements)),
        Action::Mark(mark) => draft.marks.push((mark, range)),
        Action::Comment => draft.comments.push(range),
        Action::Attribute => draft.attributes.push(range),
        Action::Custom => (draft.syntax.custom)(draft, node),
        Action::Ignore => draft.mark_handled(node),
    }
}

fn refer<'s>(
    draft: &mut Draft<'s>,
    usage: Usage,
    target: RawExprId,
    written: &'s str,
    arguments: Option<Node<'s>>,
) {
    match arguments.filter(|_| draft.syntax.label.is_some()) {
        Some(list) => draft.call(target, written, &named_children(list)),
        None => {
            draft.refer_with(usage, target, written, arguments.and_then(draft.syntax.count_arguments));
            let has_keywords = |list: &Node<'s>| draft.text(*list).contains(['=', ':']);
            if let Some((read, list)) = draft.syntax.keywords.zip(arguments.filter(has_keywords)) {
                read(draft, target, &named_children(list));
            }
        }
    }
}

fn define<'s>(draft: &mut Draft<'s>, kind: Kind, found: &Found<'s>) {
    let Some(name) = found.name.filter(|name| !draft.is_handled(name.start_byte())) else { return };
    let declared = draft.instance(found.r#type);
    let value = match (kind, draft.term(declared)) {
        // An alias of a plain type stands for the type itself, so that it can be called and extended.
        (Kind::Type, RawExpr::Instance(of)) => of,
        (Kind::Type, RawExpr::Literal | RawExpr::Nothing) => RawExprId::UNKNOWN,
        _ if found.r#type.is_none() => draft.value(found.value),
        _ => declared,
    };
    let owner = found.owner.map(|owner| draft.named_type(owner));
    let signature = found.parameters.map(|list| draft.signature(list));
    if let Some(definition) = draft.define(kind, name, found.node) {
        (definition.body, definition.owner, definition.value) =
            (found.body.map(|body| body.start_byte()), owner, value);
        definition.signature = signature.unwrap_or(definition.signature);
    }
}

fn declare<'s>(draft: &mut Draft<'s>, declares: Declares, found: &Found<'s>) {
    let (pattern, declared) = (found.name.unwrap_or(found.node), draft.instance(found.r#type));
    let waits = matches!(declares, Declares::Variable | Declares::Hoisted | Declares::Field);
    let value = match (found.value, found.items) {
        _ if declares == Declares::TypeParameter => draft.add(RawExpr::Generic(declared, u32::MAX)),
        _ if declared != RawExprId::UNKNOWN => declared,
        (Some(value), _) => draft.value(value),
        (_, Some(items)) => draft.wrap(RawExpr::Element, items),
        // `let x;` waits for its assignments.
        _ if waits && found.r#type.is_none() && found.after.is_none() => RawExprId::NOTHING,
        _ => RawExprId::UNKNOWN,
    };
    let ends = [found.r#type, found.value, found.items, found.after]
        .into_iter()
        .flatten()
        .map(|node| node.end_byte());
    let given = DeclaredValue {
        value,
        is_typed: declared != RawExprId::UNKNOWN,
        visible_from: ends.max().unwrap_or(0),
    };
    draft.declare(declares, pattern, found.node.byte_range(), given);
}

/// The function has the `@type`, or else that of a parameter of the `@value` that it is passed to among `@arguments`.
fn pass<'s>(draft: &mut Draft<'s>, found: &Found<'s>) {
    let holds = |argument: &Node<'s>| argument.end_byte() >= found.node.end_byte();
    let position = |list: Node<'s>| {
        let arguments = list.named_children().filter(|argument| !argument.is_extra());
        arguments.take(MAX_LISTED).position(|argument| holds(&argument)).unwrap_or(MAX_LISTED)
    };
    let expected = match found.arguments.map(position) {
        Some(position) => {
            let callee = match found.value {
                Some(call) if call.end_byte() > found.node.start_byte() => draft.callee(call),
                callee => draft.value(callee),
            };
            draft.add(RawExpr::Parameter(callee, position as u32))
        }
        None => draft.instance(found.r#type),
    };
    let parameters = found.parameters.map_or(Vec::from_iter(found.name), named_children);
    draft.declare_passed(expected, &parameters);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::extract::languages::LANGUAGES;

    /// tree-sitter also refuses a pattern that its grammar makes impossible.
    #[test]
    fn every_pattern_of_every_language_compiles_and_has_one_action() {
        for language in LANGUAGES {
            let Some((grammar, _)) = crate::extract::loaded(language) else { continue };
            language.syntax.preprocess.into_iter().for_each(|preprocess| _ = preprocess(""));
            let text = language.queries.concat();
            let query = tree_sitter::Query::new(&grammar.language, &text)
                .unwrap_or_else(|error| panic!("{}: {error}", language.name));
            for pattern in 0..query.pattern_count() {
                let used = query.capture_quantifiers(pattern).iter().zip(query.capture_names());
                let actions = used.filter(|(quantifier, name)| {
                    **quantifier != tree_sitter::CaptureQuantifier::Zero
                        && matches!(Capture::named(name), Some(Capture::Action(_)))
                });
                assert_eq!(actions.count(), 1, "pattern {pattern} of {}", language.name);
            }
        }
    }
}
