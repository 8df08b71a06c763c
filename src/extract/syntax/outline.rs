//! Decides which definitions a file has, and each one's extent, signature and documentation.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{BlockKind, Declares, Draft, DraftDefinition, Mark};
use super::inference::number_type_parameters;
use super::raw_expr::RawExprId;
use super::scopes::{Owner, Region, Scopes};
use crate::extract::facts::{DefinitionFlags, Kind, Testing};
use crate::message::quote::shorten;

const MAX_SIGNATURE_BYTES: usize = 240;
const MAX_DOC_BYTES: usize = 400;
/// A test's title and a function's name are far shorter. The limit bounds ids and index keys.
const MAX_NAME_BYTES: usize = 500;

pub struct Item<'s> {
    /// Its range now starts at the first decorator or modifier.
    pub definition: DraftDefinition<'s>,
    /// Where the comment above it starts, or else the definition.
    pub comment_start: usize,
    pub signature: String,
    pub doc: String,
    pub testing: Testing,
    /// Further values that a module's variable is given, or that a function returns.
    pub more_values: Vec<RawExprId>,
    secondary: bool,
}

/// The file's definitions in source order, outer before inner. Declarations that became one leave the draft.
pub fn outline<'s>(draft: &mut Draft<'s>) -> Vec<Item<'s>> {
    draft.comments.sort_by_key(|range| range.start);
    draft.attributes.sort_by_key(|range| range.start);
    draft.declarations.sort_by_key(|declaration| declaration.at);
    let definitions = std::mem::take(&mut draft.definitions);
    let mut items: Vec<Item<'s>> =
        definitions.into_iter().map(|definition| describe(draft, definition)).collect();
    assign_outer_variables(draft, &items);
    promote_variables(draft, &mut items);
    draft.declarations.sort_by_key(|declaration| declaration.at);
    items.sort_by_key(|item| (item.definition.range.start, std::cmp::Reverse(item.definition.range.end)));

    let scopes = scopes_of(&items, draft);
    apply_marks(draft, &scopes, &mut items);
    infer_results(draft, &scopes, &mut items);
    number_type_parameters(draft, &scopes);
    let place = |item: &Item<'s>| (scopes.outside(&item.definition.range, |_| true), item.definition.name);
    let primary: FxHashSet<_> = items.iter().filter(|item| !item.secondary).map(place).collect();
    let mut declared = FxHashSet::default();
    items.retain_mut(|item| {
        let (holder, name) = place(item);
        let holder_region = &scopes[holder];
        let definition = &mut item.definition;
        if holder_region.is_type()
            && definition.kind == Kind::Function
            && !definition.traits.has(DefinitionFlags::INLINE_HANDLER)
        {
            definition.kind = Kind::Method;
        }
        // A method of an anonymous class or object cannot be named from anywhere.
        let is_member = matches!(definition.kind, Kind::Method | Kind::Property);
        let is_stray = is_member
            && definition.owner.is_none()
            && !holder_region.is_type()
            && !holder_region.is_variable()
            && !(definition.traits.has(DefinitionFlags::RETURNED)
                && is_named_after_maker(&scopes, &definition.range));
        let is_repeat =
            item.secondary && (primary.contains(&(holder, name)) || !declared.insert((holder, name)));
        let is_kept = !is_stray && !is_repeat && name.len() <= MAX_NAME_BYTES;
        if !is_kept {
            draft.blocks.push(super::draft::Block {
                kind: BlockKind::Function,
                range: definition.range.clone(),
                body: definition.body,
            });
        }
        is_kept
    });
    items
}

pub fn scopes_of<'s>(items: &[Item<'s>], draft: &Draft<'s>) -> Scopes<'s> {
    Scopes::new(items.iter().map(|item| &item.definition), &draft.blocks)
}

/// An object's method is a member of the function that returns the object, or of the variable that is made from it.
fn is_named_after_maker(scopes: &Scopes<'_>, method: &Range<usize>) -> bool {
    let maker = &scopes[scopes.outside(method, |region| matches!(region.owner, Owner::Definition(..)))];
    let function = &scopes[scopes.outside(method, Region::is_function)];
    match maker.owner {
        Owner::Definition(_, kind) => {
            kind.is_variable() || (kind.is_function() && maker.body == function.body)
        }
        _ => false,
    }
}

/// After `global x`, `x = …` declares nothing.
fn assign_outer_variables<'s>(draft: &mut Draft<'s>, items: &[Item<'s>]) {
    if draft.declarations.iter().all(|declaration| declaration.declares != Declares::Outer) {
        return;
    }
    let (scopes, mut outer) = (scopes_of(items, draft), FxHashSet::default());
    for declaration in &mut draft.declarations {
        let key = (scopes.innermost(declaration.at, |_| true), declaration.name);
        match declaration.declares {
            Declares::Outer => drop(outer.insert(key)),
            Declares::Variable | Declares::Local if outer.contains(&key) => {
                declaration.declares = Declares::Assignment
            }
            _ => {}
        }
    }
}

/// Makes a symbol of each variable that is declared directly in a module.
fn promote_variables<'s>(draft: &mut Draft<'s>, items: &mut Vec<Item<'s>>) {
    let scopes = scopes_of(items, draft);
    let defined: FxHashSet<_> = items
        .iter()
        .filter(|item| item.definition.owner.is_none())
        .map(|item| (scopes.outside(&item.definition.range, |_| true), item.definition.name))
        .collect();
    let imports = draft.declarations.iter().filter(|declaration| declaration.declares == Declares::Import);
    let imported: FxHashSet<_> =
        imports.map(|import| (scopes.innermost(import.at, |_| true), import.name)).collect();
    let mut promoted: FxHashMap<_, usize> = FxHashMap::default();
    let (assignments, others): (Vec<_>, Vec<_>) = std::mem::take(&mut draft.declarations)
        .into_iter()
        .partition(|declaration| declaration.declares == Declares::Assignment);
    for declaration in others.into_iter().chain(assignments) {
        let scope = scopes.innermost(declaration.at, |_| true);
        let is_variable =
            matches!(declaration.declares, Declares::Variable | Declares::Constant | Declares::Hoisted);
        let key = (scope, declaration.name);
        if !is_variable || !scopes[scope].is_module() {
            // A function can give a module's variable a new value.
            let assigned =
                promoted.get(&(0, declaration.name)).filter(|_| declaration.declares == Declares::Assignment);
            if let Some(&index) = assigned {
                items[index].more_values.push(declaration.value);
            }
            draft.declarations.push(declaration);
        } else if let Some(&index) = promoted.get(&key) {
            items[index].more_values.push(declaration.value);
        } else if declaration.name != "_"
            && !defined.contains(&key)
            && !(imported.contains(&key) && declaration.value == RawExprId::NOTHING)
        {
            // Left out above: `f = wrap(f)`, and `x = None` as the fallback for a failed import.
            let is_shouted = declaration.name.len() > 1 && !declaration.name.contains(char::is_lowercase);
            let kind = if is_shouted || declaration.declares == Declares::Constant {
                Kind::Constant
            } else {
                Kind::Variable
            };
            let definition = DraftDefinition {
                value: declaration.value,
                ..DraftDefinition::new(declaration.name, kind, declaration.range)
            };
            promoted.insert(key, items.len());
            items.push(describe(draft, definition));
        }
    }
}

fn apply_marks(draft: &Draft<'_>, scopes: &Scopes<'_>, items: &mut [Item<'_>]) {
    for (mark, range) in &draft.marks {
        // A mark inside an extension block but outside its definitions is not about the module around it.
        let region = scopes.innermost(range.start, |region| {
            matches!(region.owner, Owner::Definition(..) | Owner::Block(BlockKind::Extension { .. }))
        });
        let Owner::Definition(id, kind) = scopes[region].owner else { continue };
        let item = &mut items[id.index()];
        let is_in_head = item.definition.body.is_none_or(|body| range.start < body);
        match mark {
            Mark::Doc => item.doc = first_paragraph(draft.slice(range.clone())),
            _ if !is_in_head => {}
            Mark::Test => item.testing = Testing::Case,
            Mark::TestName if item.testing == Testing::No => item.testing = Testing::ByName,
            Mark::TestSupport if item.testing != Testing::Case => item.testing = Testing::Support,
            Mark::Property if kind.is_function() => item.definition.kind = Kind::Property,
            Mark::Trait(flag) => item.definition.traits.add(*flag),
            Mark::Secondary => item.secondary = true,
            _ => {}
        }
    }
}

pub fn describe<'s>(draft: &Draft<'s>, mut definition: DraftDefinition<'s>) -> Item<'s> {
    let source = draft.source;
    let (mut head, end) = (definition.range.start, definition.range.end);
    // Take in words such as `export const` that the grammar puts in an outer node.
    let before = source[..head]
        .trim_end_matches(|character: char| character.is_ascii_alphabetic() || character == ' ');
    if before.is_empty() || before.ends_with(['\n', '\t']) {
        head -= source[before.len()..head].trim_start().len();
    }

    let (mut start, mut comment_start, mut comments) = (head, head, Vec::new());
    loop {
        if let Some(attribute) = just_before(source, &draft.attributes, comment_start) {
            (start, comment_start) = (attribute.start, attribute.start);
        } else if let Some(comment) = just_before(source, &draft.comments, comment_start)
            .filter(|comment| starts_line(source, comment.start))
        {
            comment_start = comment.start;
            comments.push(draft.slice(comment).trim_end());
        } else {
            break;
        }
    }
    comments.reverse();

    // Some grammars put decorators inside the definition's node.
    while let Ok(index) = draft.attributes.binary_search_by_key(&head, |attribute| attribute.start) {
        let rest = draft.slice(draft.attributes[index].end..end).trim_start();
        head = end - rest.len();
    }
    let signature = match definition.body {
        Some(body) => {
            let comment =
                draft.comments[draft.comments.partition_point(|comment| comment.start < head)..].iter();
            without(source, head..body.max(head), comment)
        }
        None => draft.slice(head..end).lines().next().unwrap_or_default().to_owned(),
    };
    definition.range.start = start;
    if draft.is_compiled_out(end.saturating_sub(1)) {
        definition.traits.add(DefinitionFlags::COMPILED_OUT);
    }
    Item {
        testing: if definition.kind == Kind::Test { Testing::Case } else { Testing::No },
        signature: one_line(&signature),
        doc: first_paragraph(&comments.join("\n")),
        definition,
        comment_start,
        more_values: Vec::new(),
        secondary: false,
    }
}

/// The range that ends on the line of `at` or the one above it, with only white space in between.
fn just_before(source: &str, sorted: &[Range<usize>], at: usize) -> Option<Range<usize>> {
    let range = sorted[..sorted.partition_point(|range| range.start < at)].last()?;
    let content_end = source.get(..range.end)?.trim_end().len();
    let gap = source.get(content_end..at)?;
    (gap.trim_start().is_empty() && gap.matches('\n').count() <= 1).then(|| range.clone())
}

fn starts_line(source: &str, at: usize) -> bool {
    source[..at].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| last == '\n')
}

/// The text of `range` without the `holes`, which are sorted and start within or after it.
fn without<'h>(
    source: &str,
    mut range: Range<usize>,
    holes: impl Iterator<Item = &'h Range<usize>>,
) -> String {
    let mut text = String::new();
    let end = range.end;
    for hole in holes.take_while(|hole| hole.end <= end) {
        text.push_str(source.get(range.start..hole.start).unwrap_or_default());
        range.start = hole.end;
    }
    text + source.get(range).unwrap_or_default()
}

fn one_line(signature: &str) -> String {
    let words: Vec<&str> = signature.split_whitespace().take(MAX_SIGNATURE_BYTES).collect();
    let joined = words.join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")");
    shorten(joined.trim_end_matches([':', ';', ' ', '{', '=', ',']), MAX_SIGNATURE_BYTES).into_owned()
}

/// The first paragraph of a comment or docstring, on one line and without its markers.
fn first_paragraph(text: &str) -> String {
    let unprefixed =
        text.strip_prefix(['r', 'R', 'u']).filter(|rest| rest.starts_with(['"', '\''])).unwrap_or(text);
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| unprefixed.starts_with(quote));
    let lines = unprefixed.lines().map(|line| match quote {
        Some(quote) => line.trim().trim_start_matches(quote).trim_end_matches(quote).trim(),
        None => line
            .trim()
            .trim_end_matches("*/")
            .trim_start_matches(['/', '*', '#', '!', ':'])
            .trim_start_matches("---")
            .trim_start_matches("-- ")
            .trim(),
    });
    let paragraph: Vec<&str> = lines
        .skip_while(|line| line.is_empty())
        .take_while(|line| !line.is_empty() && !line.starts_with('@'))
        .collect();
    shorten(&paragraph.join(" "), MAX_DOC_BYTES).into_owned()
}

/// A function that declares no result has those of its `return` statements.
fn infer_results(draft: &mut Draft<'_>, scopes: &Scopes<'_>, items: &mut [Item<'_>]) {
    for (at, value, is_yielded) in std::mem::take(&mut draft.results) {
        let function = &scopes[scopes.innermost(at, Region::is_function)];
        let Some(item) = function.definition.get().map(|id| &mut items[id.index()]) else { continue };
        let definition = &mut item.definition;
        if !definition.kind.is_function() || definition.body != Some(function.body) {
            continue;
        }
        if is_yielded {
            definition.traits.add(DefinitionFlags::YIELDS);
        }
        if [RawExprId::UNKNOWN, RawExprId::NOTHING].contains(&definition.value) {
            definition.value = RawExprId::NOTHING;
            item.more_values.push(if is_yielded {
                draft.applied(RawExprId::LITERAL, &[value])
            } else {
                value
            });
        }
    }
}
