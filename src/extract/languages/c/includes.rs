//! Finds the file that an `#include` names, without knowing the build's search path.

use crate::extract::facts::Usage;
use crate::extract::languages::{file_ending_in, first_file};
use crate::extract::modules::{Import, Location, Modules, Project};
use crate::extract::syntax::{Draft, Node, RawExpr, field};
use crate::git::path;

pub static MODULES: Modules = Modules { locate, ..Modules::NONE };

/// In angle brackets, these are the system's, whatever files of the same name a project has.
const SYSTEM_HEADERS: &str = "assert ctype dirent errno fcntl float getopt inttypes io limits locale malloc math memory poll \
    pthread signal stdarg stdbool stddef stdint stdio stdlib string strings syslog time unistd wchar windows";

pub fn read<'s>(draft: &mut Draft<'s>, node: Node<'s>) {
    let Some(written) = field(node, "path") else { return };
    let (name, at) = (draft.text(written).trim_matches(['"', '<', '>']), written.start_byte());
    // `./` marks a name that is first looked for beside the file, and lets the index see it as a path.
    let start = if written.kind() == "string_literal" { "./" } else { "/" };
    let header =
        draft.add(RawExpr::Import { specifier: draft.synthetic_name(&format!("{start}{name}")), at });
    draft.refer(Usage::Import, header, name);
    if !draft.is_compiled_out(at) {
        draft.glob(at, header);
    }
}

fn locate(project: &dyn Project, import: &Import<'_>) -> Option<Location> {
    let (start, name) = import.specifier.split_once('/')?;
    let is_quoted = start == ".";
    let beside = path::follow(path::parent(import.from), name).filter(|_| is_quoted);
    let is_system =
        !is_quoted && SYSTEM_HEADERS.split(' ').any(|system| name.strip_suffix(".h") == Some(system));
    first_file(project, beside).or_else(|| file_ending_in(project, import.from, name).filter(|_| !is_system))
}
