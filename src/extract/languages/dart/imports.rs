//! Dart's imports, exports and parts, and the files they name.

use crate::extract::facts::{PACKAGE_SETTING, Usage};
use crate::extract::languages::{first_file, nearest};
use crate::extract::modules::{Import, Location, Manifest, Modules, Project};
use crate::extract::syntax::{Draft, Node, RawExpr, field};
use crate::git::path;

pub static MODULES: Modules = Modules {
    locate,
    manifests: &[Manifest {
        matches: |name| name == MANIFEST,
        tool: None,
        read: |text| {
            let name = text.lines().find_map(|line| line.strip_prefix("name:")?.split_whitespace().next());
            Some(Vec::from_iter(
                name.map(|name| (PACKAGE_SETTING.to_owned(), name.trim_matches(['"', '\'']).to_owned())),
            ))
        },
    }],
    is_unit: |project, folder| project.has_file(&path::join(folder, MANIFEST)),
    ..Modules::NONE
};

const MANIFEST: &str = "pubspec.yaml";

pub fn read<'s>(draft: &mut Draft<'s>, directive: Node<'s>) -> Option<()> {
    let (written, at) = (draft.text(directive).split(['"', '\'']).nth(1)?, directive.start_byte());
    // A slash lets the index see it as a path.
    let specifier =
        if written.contains('/') { written } else { draft.synthetic_name(&format!("./{written}")) };
    let library = draft.add(RawExpr::Import { specifier, at });
    draft.refer(Usage::Import, library, written);
    match field(directive, "alias") {
        Some(alias) => draft.alias(draft.text(alias), at, library),
        None => draft.glob(at, library),
    }
    draft.mark_handled(directive);
    Some(())
}

fn locate(project: &dyn Project, import: &Import<'_>) -> Option<Location> {
    let Some((package, file)) =
        import.specifier.strip_prefix("package:").and_then(|rest| rest.split_once('/'))
    else {
        return first_file(project, path::follow(path::parent(import.from), import.specifier));
    };
    let manifest = nearest(import.from, project.manifests_of(package, MANIFEST))?;
    first_file(project, path::follow(path::parent(manifest), &format!("lib/{file}")))
}
