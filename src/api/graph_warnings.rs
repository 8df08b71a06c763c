//! Warnings that a result from the code graph may be incomplete.

use crate::extract::{Parse, Role, Skip};
use crate::git::Reader;
use crate::graph::{Graph, Incoming, Node};
use crate::index::FileId;
use crate::message::error::Result;
use crate::message::quote;
use crate::message::warning::{Code, Warning};

const MAX_SEARCHED_FILES: usize = 200;
const MAX_NAMED_PLACES: usize = 3;

/// Warns of code whose symbols and references the graph lacks.
pub(super) fn unread_code_warnings(graph: &Graph<'_>) -> impl Iterator<Item = Option<Warning>> + use<> {
    [unread_files_warning(graph, graph.view.files())]
        .into_iter()
        .chain(graph.view.warnings().into_iter().map(Some))
}

pub(super) fn unread_files_warning(
    graph: &Graph<'_>,
    files: impl IntoIterator<Item = FileId>,
) -> Option<Warning> {
    let gap = |id| {
        let file = graph.view.file(id);
        let reason = match file.status.outcome() {
            _ if file.format.language().is_none() || file.role == Role::Vendored => return None,
            Ok(Parse::Complete | Parse::Partial | Parse::Undecodable)
            | Err(Skip::Symlink | Skip::Submodule | Skip::Minified | Skip::Excluded) => {
                return None;
            }
            Ok(parse) => parse.flaw()?,
            Err(skip) => skip.reason(),
        };
        Some((graph.view.path(id), reason))
    };
    Warning::skipped_files(&files.into_iter().filter_map(gap).collect::<Vec<_>>())
}

/// For a symbol without a known use, lists the locations of possible uses.
pub(super) fn hidden_use_warning(
    graph: &Graph<'_>,
    reader: &Reader,
    node: Node,
    incoming: &Incoming<'_>,
) -> Result<Option<Warning>> {
    if let Some(route) = graph.hiding_route(node, incoming) {
        let message = format!("No use is known, but it serves {}.", quote::code(&route));
        return Ok(Some(Code::HiddenUses.with_message(message)));
    }
    let places = graph.possible_uses(reader, node, incoming, MAX_SEARCHED_FILES)?;
    let named = Vec::from_iter(places.iter().take(MAX_NAMED_PLACES).map(|place| place.describe(graph)));
    let more = match places.len() - named.len() {
        0 => String::new(),
        others => format!(", and in {}", quote::count(others, "more file")),
    };
    let message = format!("No use is known, but its name appears {}{more}.", named.join(", "));
    Ok((!places.is_empty()).then(|| Code::HiddenUses.with_message(message)))
}

/// Warns that a list of callers may be incomplete.
pub(super) fn unresolved_calls_warning(count: usize) -> Option<Warning> {
    (count > 0).then(|| {
        Code::UnresolvedRelations.with_audience_message(|audience| {
            let command = "`git ctx relations search --status unresolved` lists them, given the symbol as `--object`";
            let tool = "`code_relations_search` lists them, given the symbol as `object` and the `resolution_status` unresolved";
            let advice = audience.pick_each(command, tool, command);
            format!("{} of the same name could not be resolved, and may target this symbol. {advice}.", quote::count(count, "call"))
        })
    })
}

pub(super) fn no_change_warning() -> Warning {
    Code::Unchanged.with_message("No file differs from the base.")
}
