//! Keeps the modules in the order that docs/architecture.md gives them.

use std::fs;
use std::path::{Path, PathBuf};

fn files_below(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_below(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn a_module_uses_only_those_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `")?.split("` |").next());
    let order: Vec<&str> = rows.flat_map(|row| row.split("`, `")).collect();
    let outside = [
        ("clap", "cli"),
        ("rmcp", "mcp"),
        ("tokio", "mcp"),
        ("serde_yaml", "yaml"),
        ("tree_sitter", "extract"),
    ];
    for file in files_below(&root.join("src"))
        .into_iter()
        .filter(|file| file.extension().is_some_and(|ending| ending == "rs"))
    {
        let own = file
            .strip_prefix(root.join("src"))
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if ["lib", "main", "allocator", "fuzz"].contains(&own) {
            continue;
        }
        let place = order
            .iter()
            .position(|module| *module == own)
            .unwrap_or_else(|| panic!("{own} is not in the table"));
        let text = fs::read_to_string(&file).unwrap();
        let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for used in code.split("crate::").skip(1) {
            let listed = used
                .strip_prefix('{')
                .map_or(used.split(|letter: char| !letter.is_alphanumeric()).next(), |list| {
                    list.split('}').next()
                });
            for name in listed.unwrap().split(',').map(str::trim) {
                assert!(!order[..place].contains(&name), "{} uses {name}", file.display());
            }
        }
        for (library, module) in outside {
            assert!(
                own == module || !code.contains(&format!("use {library}::")),
                "{} uses {library}",
                file.display()
            );
        }
    }
}

/// Each may use only those before it.
const CONTEXT_STEPS: [&str; 6] = ["task", "retrieve", "rank", "search", "expand", "pack"];

#[test]
fn a_step_of_context_uses_only_earlier_ones() {
    let context = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/context");
    for file in files_below(&context) {
        let own = file.strip_prefix(&context).unwrap().iter().next().unwrap().to_str().unwrap();
        let Some(place) = CONTEXT_STEPS.iter().position(|step| *step == own.trim_end_matches(".rs")) else {
            continue;
        };
        let text = fs::read_to_string(&file).unwrap();
        for later in &CONTEXT_STEPS[place + 1..] {
            let is_used =
                ["context", "super"].iter().any(|root| text.contains(&format!("{root}::{later}::")));
            assert!(!is_used, "{} uses {later}", file.display());
        }
    }
}
