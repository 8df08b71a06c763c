//! Draws a diagram of a symbol, with its users on one side and what it uses on the other.
//!
//! The boxes are HTML, so that their text keeps its size and they can be reached by keyboard. Only the lines are SVG.

use maud::{Markup, html};

use super::ScreenContext;
use crate::api::{Status, SymbolRecord};
use crate::git::path;
use crate::web::url::Screen;

/// On each side. The lists below the picture have all.
const MAX_BOXES: usize = 8;
/// The height that the style sheet gives each box's row.
const ROW_REM: f32 = 3.25;

/// The other end of some relations.
pub struct Neighbour<'n> {
    pub id: &'n str,
    /// The status of the most certain relation.
    pub status: Status,
    pub verb: &'static str,
    /// Where the relations are written.
    pub path: &'n str,
    pub lines: Vec<u32>,
}

pub fn of(
    visit: &ScreenContext<'_>,
    center: &SymbolRecord,
    users: &[Neighbour<'_>],
    used: &[Neighbour<'_>],
) -> Markup {
    html! {
        figure.neighbourhood {
            div.picture {
                (side(visit, users, "Used by", "No known use"))
                (connectors(users, true))
                div.node.center { (label(center.id.as_str())) }
                (connectors(used, false))
                (side(visit, used, "Uses", "It uses nothing in this repository"))
            }
            figcaption.note {
                span { "What uses it, and what it uses. Choose a box to move there." }
                span {
                    span.key.exact {}
                    "exact "
                    span.key.inferred {}
                    "inferred"
                }
            }
        }
    }
}

/// Its name, and the file that has it.
pub fn parts(id: &str) -> (&str, &str) {
    id.split_once('#').map_or((path::file_name(id), path::parent(id)), |(file, local)| (local, file))
}

/// The first neighbours, always including a few inferred ones, so that the diagram does not overstate its certainty.
fn drawn<'a, 'n>(all: &'a [Neighbour<'n>]) -> impl Iterator<Item = &'a Neighbour<'n>> {
    let (exact, inferred) = all.split_at(all.partition_point(|neighbour| neighbour.status == Status::Exact));
    exact.iter().take(MAX_BOXES - inferred.len().min(MAX_BOXES / 4)).chain(inferred).take(MAX_BOXES)
}

fn label(id: &str) -> Markup {
    let (name, file) = parts(id);
    html! {
        strong { (name) }
        span { (file) }
    }
}

fn side(visit: &ScreenContext<'_>, all: &[Neighbour<'_>], title: &str, none: &str) -> Markup {
    html! {
        ul aria-label=(title) data-title=(title) {
            @for neighbour in drawn(all) {
                li {
                    a   class={ "node " (neighbour.status.name()) }
                        href=(visit.address.of_id(Screen::Symbol, neighbour.id))
                        title={ (neighbour.id) ": " (neighbour.verb) ", " (neighbour.status.name()) }
                    { (label(neighbour.id)) }
                }
            }
            @if all.is_empty() {
                li.note { (none) }
            }
            @if all.len() > MAX_BOXES {
                li.note { "and " (all.len() - MAX_BOXES) " more below" }
            }
        }
    }
}

/// Each row is 2 high, and the drawing is stretched to the height of its list.
fn connectors(all: &[Neighbour<'_>], is_left: bool) -> Markup {
    let rows = all.len().clamp(1, MAX_BOXES + 1);
    let (outer, inner) = if is_left { (0, 2) } else { (2, 0) };
    html! {
        svg height={ (rows as f32 * ROW_REM) "rem" }
            viewBox={ "0 0 2 " (2 * rows) }
            preserveAspectRatio="none"
            aria-hidden="true"
        {
            @for (row, neighbour) in drawn(all).enumerate() {
                @let height = 2 * row + 1;
                path
                    class=(neighbour.status.name())
                    d=(format!("M{outer} {height} C1 {height} 1 {rows} {inner} {rows}")) {}
            }
        }
    }
}
