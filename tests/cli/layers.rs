//! Keeps the modules in the order that docs/architecture.md gives them, and free of circles.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::imports::Imports;

/// Each may use only those before it.
const CONTEXT_STEPS: [&str; 6] = ["task", "retrieve", "rank", "search", "expand", "pack"];
/// The only modules that may name each library.
const LIBRARIES: [(&str, &[&str]); 7] = [
    ("maud", &["web"]),
    ("clap", &["cli", "access", "api"]),
    ("rmcp", &["mcp"]),
    ("tokio", &["mcp", "web", "system"]),
    ("serde_yaml", &["codec"]),
    ("tree_sitter", &["extract"]),
    ("gix", &["git", "extract", "index"]),
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Each use between two modules of one folder that lies on a circle. A module stands for all that is inside it.
fn circles(imports: &Imports) -> Vec<String> {
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (user, used) in imports.uses() {
        if let Some(fork) = user.iter().zip(&used).position(|(one, other)| one != other) {
            uses.entry(user[..=fork].join("::")).or_default().insert(used[..=fork].join("::"));
        }
    }
    let leads = |from: &String, to: &String| {
        let (mut pending, mut seen) = (vec![from], BTreeSet::new());
        while let Some(module) = pending.pop() {
            pending.extend(uses.get(module).into_iter().flatten().filter(|next| seen.insert(*next)));
        }
        seen.contains(to)
    };
    let pairs = uses.iter().flat_map(|(user, all)| all.iter().map(move |used| (user, used)));
    pairs.filter(|(user, used)| leads(used, user)).map(|(user, used)| format!("{user} uses {used}")).collect()
}

#[test]
fn a_module_uses_only_those_below_it() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let table = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let rows = table.lines().filter_map(|line| line.strip_prefix("| `")?.split("` |").next());
    let order: Vec<&str> = rows.flat_map(|row| row.split("`, `")).collect();
    let place = |name: &String| {
        order.iter().position(|module| module == name).unwrap_or_else(|| panic!("{name} is not in the table"))
    };
    let imports = Imports::of(&root().join("src"));
    for (user, used) in imports.uses().iter().filter(|(user, used)| !user.is_empty() && !used.is_empty()) {
        assert!(place(&user[0]) <= place(&used[0]), "{user:?} uses {used:?}");
    }
    for (library, allowed) in LIBRARIES {
        let users: Vec<_> = imports.users_of(library).collect();
        assert!(
            !users.is_empty() && users.iter().all(|user| allowed.contains(&user[0].as_str())),
            "{library}: {users:?}"
        );
    }
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    let found = circles(&Imports::of(&root().join("src")));
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("lib.rs", "mod a; mod b; mod c; pub use a::A;"),
        ("a.rs", "pub struct A(super::b::B);"),
        ("b.rs", "use crate::{A, c::C}; pub struct B(Box<A>, C);"),
        ("c.rs", "pub struct C; #[cfg(test)] mod tests { use crate::a::A; }"),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    assert_eq!(circles(&Imports::of(folder.path())), ["a uses b", "b uses a"]);
}

#[test]
fn only_the_root_of_the_library_lies_loose_in_src() {
    let entries = fs::read_dir(root().join("src")).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(entries.filter(|path| path.is_file()).collect::<Vec<_>>(), [root().join("src/lib.rs")]);
}

#[test]
fn a_step_of_context_uses_only_earlier_ones() {
    let step = |module: &[String]| {
        CONTEXT_STEPS.iter().position(|step| module.len() > 1 && module[..2] == ["context", step])
    };
    for (user, used) in Imports::of(&root().join("src")).uses() {
        assert!(
            step(user).zip(step(&used)).is_none_or(|(own, other)| other <= own),
            "{user:?} uses {used:?}"
        );
    }
}
