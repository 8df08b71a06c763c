//! Finds the code that is compiled only for Windows or another system than Linux.

use crate::extract::syntax::{Draft, Node, field};
use crate::extract::text::names_in;

/// How the macros that name such a system start, after their underscores.
#[rustfmt::skip]
const SYSTEMS: [&str; 16] = [
    "WIN32", "WIN64", "MSC_VER", "MINGW", "CYGWIN", "APPLE", "MVS", "AIX", "sun", "FreeBSD", "OpenBSD", "NetBSD", "DragonFly",
    "HAIKU", "QNX", "EMSCRIPTEN",
];

/// Takes an `#if`, an `#elif` or a similar directive.
pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) -> Option<()> {
    let condition = field(node, "name").or(field(node, "condition"))?;
    let (text, other) = (draft.text(condition), field(node, "alternative"));
    let is_system =
        |name: &str| SYSTEMS.iter().any(|system| name.trim_start_matches('_').starts_with(system));
    names_in(text).all(|name| name == "defined" || is_system(name)).then_some(())?;
    let is_negated = text.contains('!') || draft.text(node.child(0)?).ends_with("ndef");
    draft.mark_compiled_out(match is_negated {
        true => other?.byte_range(),
        false => condition.end_byte()..other.map_or(node.end_byte(), |other| other.start_byte()),
    });
    Some(())
}
