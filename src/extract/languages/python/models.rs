//! Infers what the ORMs of Django and SQLAlchemy return for a model, and which fields their keyword arguments name.

use crate::extract::facts::Usage;
use crate::extract::semantics::is_capitalized;
use crate::extract::syntax::{Draft, Node, RawExpr, RawExprId, field};

const MANAGERS: [&str; 3] = ["objects", "_default_manager", "query"];
#[rustfmt::skip]
const GIVE_ROWS: [&str; 12] = [
    "all", "annotate", "distinct", "exclude", "filter", "filter_by", "only", "order_by", "prefetch_related", "select_for_update",
    "select_related", "using",
];
#[rustfmt::skip]
const GIVE_ROW: [&str; 12] = [
    "get", "aget", "create", "acreate", "first", "last", "latest", "earliest", "one", "one_or_none", "get_or_404", "first_or_404",
];
const SET_FIELDS: [&str; 5] = ["create", "acreate", "update", "get_or_create", "update_or_create"];
const MAX_LINKS: usize = 16;

/// `None` unless the call gives a row of a model, or declares a field that holds one.
pub fn result<'s>(draft: &mut Draft<'s>, callee: RawExprId, call: Node<'s>) -> Option<RawExprId> {
    let name = draft.last_name(callee)?.0;
    let first = || {
        field(call, "arguments")?
            .named_child(0)
            .filter(|first| matches!(first.kind(), "identifier" | "attribute"))
    };
    let is_in_class = || {
        std::iter::successors(Some(call), Node::parent)
            .nth(4)
            .is_some_and(|outer| outer.kind() == "class_definition")
    };
    let model = match (draft.term(callee), name) {
        (_, "get_object_or_404") => draft.value(first()?),
        (_, "ForeignKey" | "OneToOneField") if is_in_class() => draft.value(first()?),
        (RawExpr::Member { object, .. }, "query")
            if draft.last_name(object).is_some_and(|(name, _)| name.ends_with("session")) =>
        {
            let object = draft.value(first()?);
            return Some(draft.add(RawExpr::Member { object, name: "query", at: 0 }));
        }
        (RawExpr::Member { object, .. }, _) if GIVE_ROW.contains(&name) => model_of(draft, object)?,
        _ => return None,
    };
    Some(draft.add(RawExpr::Instance(model)))
}

/// What a loop over a query gives.
pub fn row(draft: &mut Draft<'_>, rows: RawExprId) -> Option<RawExprId> {
    model_of(draft, rows).map(|model| draft.add(RawExpr::Instance(model)))
}

/// `Parcel(grams=5)` sets a field, and `Parcel.objects.filter(grams__gt=5)` reads it.
pub fn keywords<'s>(draft: &mut Draft<'s>, callee: RawExprId, arguments: &[Node<'s>]) {
    let names = arguments
        .iter()
        .filter(|argument| argument.kind() == "keyword_argument")
        .filter_map(|argument| argument.child(0));
    let RawExpr::Member { object, name: method, .. } = draft.term(callee) else {
        return draft.initialise(callee, names);
    };
    let Some(row) = row(draft, object) else { return draft.initialise(callee, names) };
    let usage = if SET_FIELDS.contains(&method) { Usage::Initial } else { Usage::Lookup };
    for name in names {
        draft.use_field_at(
            usage,
            row,
            draft.text(name).split("__").next().unwrap_or_default(),
            name.start_byte(),
        );
    }
}

/// `Parcel` of `Parcel.objects.filter(…).order_by(…)`.
fn model_of(draft: &Draft<'_>, mut rows: RawExprId) -> Option<RawExprId> {
    for _ in 0..MAX_LINKS {
        rows = match draft.term(rows) {
            RawExpr::Member { object, name, .. } if MANAGERS.contains(&name) => {
                return draft.last_name(object).filter(|(model, _)| is_capitalized(model)).map(|_| object);
            }
            RawExpr::Call(callee) => match draft.term(callee) {
                RawExpr::Member { object, name, .. } if GIVE_ROWS.contains(&name) => object,
                _ => return None,
            },
            _ => return None,
        };
    }
    None
}
