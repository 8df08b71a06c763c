//! What `package.json`, `tsconfig.json` and the files of workspaces say about finding an import.

use jsonc_parser::ast;
use serde_json::Value;

use crate::extract::facts::{
    DEPENDENCY_SETTING, MAIN_SETTING, NAME_SETTING, PACKAGE_SETTING, PROGRAM_SETTING, SCRIPT_SETTING,
    VERSION_SETTING,
};
use crate::extract::modules::{Manifest, Settings, Tool, wanted_key};

pub const ALL: &[Manifest] = &[
    Manifest { matches: |name| name == "package.json", tool: Some(Tool::Npm), read: read_package },
    Manifest {
        matches: |name| {
            (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json")
        },
        tool: None,
        read: read_config,
    },
    Manifest {
        matches: |name| matches!(name, "pnpm-workspace.yaml" | "lerna.json"),
        tool: None,
        read: read_members,
    },
];

/// Marks a setting whose key is an import pattern and whose value is where it leads.
pub const MAPPING: &str = "map ";
/// Start such a value if it holds only for `import`, or only for `require`.
pub const IMPORTED: char = '<';
pub const REQUIRED: char = '>';
/// Starts the key of a name under which another package is installed.
pub const ALIAS: &str = "place aliased as ";
/// A glob of the folders of a workspace's packages.
pub const MEMBERS: &str = "place of members";
/// The conditions of `exports` that hold for some program in Node.js. Types come last, since source is worth more.
const CONDITIONS: [&str; 7] = ["source", "development", "node", "import", "require", "module", "default"];

/// A config that others extend may have any name, such as `base.json`.
pub fn read_base_config(text: &str) -> Option<Settings> {
    text.contains("\"compilerOptions\"").then(|| read_config(text))?
}

fn read_config(text: &str) -> Option<Settings> {
    let config = parse(text)?;
    let mut settings = Vec::new();
    add_strings(&mut settings, "extends", &config["extends"]);
    ["references", "include", "files"]
        .into_iter()
        .for_each(|key| add_strings(&mut settings, key, &config[key]));
    ["baseUrl", "rootDir", "outDir", "declarationDir"]
        .into_iter()
        .for_each(|key| add_strings(&mut settings, key, &config["compilerOptions"][key]));
    add_mappings(&mut settings, &config["compilerOptions"]["paths"]);
    Some(settings)
}

fn read_package(text: &str) -> Option<Settings> {
    let package = parse(text)?;
    let mut settings = Vec::new();
    add_strings(&mut settings, PACKAGE_SETTING, &package["name"]);
    add_strings(&mut settings, NAME_SETTING, &package["name"]);
    add_strings(&mut settings, VERSION_SETTING, &package["version"]);
    let tables = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    for (name, wanted) in tables.iter().flat_map(|table| package[table].as_object()).flatten() {
        settings.push((DEPENDENCY_SETTING.to_owned(), name.clone()));
        match wanted.as_str().and_then(|wanted| wanted.strip_prefix("npm:")) {
            Some(real) => {
                let split = real.rsplit_once('@').filter(|(package, _)| !package.is_empty());
                let (package, versions) = split.unwrap_or((real, ""));
                settings.push((format!("{ALIAS}{name}"), package.to_owned()));
                settings.push((wanted_key(package), versions.to_owned()));
            }
            None => add_strings(&mut settings, &wanted_key(name), wanted),
        }
    }
    add_strings(&mut settings, MEMBERS, &package["workspaces"]);
    for (name, script) in package["scripts"].as_object().into_iter().flatten() {
        add_strings(&mut settings, &format!("{SCRIPT_SETTING}{name}"), script);
    }
    add_strings(&mut settings, PROGRAM_SETTING, &package["bin"]);
    add_strings(&mut settings, MAIN_SETTING, &package["main"]);
    let in_order = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value;
    for key in ["imports", "source", "exports", "module", "main", "types"] {
        let entry = in_order.as_ref().and_then(|package| package.as_object()?.get(key));
        entry
            .into_iter()
            .for_each(|entry| add_conditional(&mut settings, &format!("{MAPPING}."), &entry.value, ""));
    }
    Some(settings)
}

/// JSON as TypeScript reads it, with comments and trailing commas.
fn parse(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default()).ok()
}

fn add_mappings(settings: &mut Settings, table: &Value) {
    for (pattern, targets) in table.as_object().into_iter().flatten() {
        add_strings(settings, &format!("{MAPPING}{pattern}"), targets);
    }
}

/// Adds every string in `value`, however it is nested in lists or conditions.
fn add_strings(settings: &mut Settings, key: &str, value: &Value) {
    match value {
        Value::String(text) => settings.push((key.to_owned(), text.clone())),
        Value::Array(items) => items.iter().for_each(|item| add_strings(settings, key, item)),
        Value::Object(items) => items.values().for_each(|item| add_strings(settings, key, item)),
        _ => {}
    }
}

/// Keeps the order of the conditions, in which the first that holds wins.
fn add_conditional(settings: &mut Settings, key: &str, value: &ast::Value<'_>, mark: &str) {
    match value {
        ast::Value::StringLit(target) => settings.push((key.to_owned(), format!("{mark}{}", target.value))),
        ast::Value::Array(list) => {
            list.elements.iter().for_each(|item| add_conditional(settings, key, item, mark))
        }
        ast::Value::Object(table) => {
            let mut entries = Vec::from_iter(&table.properties);
            entries.sort_by_key(|entry| !CONDITIONS.contains(&entry.name.as_str()));
            for entry in entries {
                match entry.name.as_str() {
                    pattern if pattern.starts_with(['.', '#']) => {
                        add_conditional(settings, &format!("{MAPPING}{pattern}"), &entry.value, mark)
                    }
                    "import" => add_conditional(settings, key, &entry.value, &IMPORTED.to_string()),
                    "require" => add_conditional(settings, key, &entry.value, &REQUIRED.to_string()),
                    _ => add_conditional(settings, key, &entry.value, mark),
                }
            }
        }
        _ => {}
    }
}

/// Both list their globs as strings below `packages`.
fn read_members(text: &str) -> Option<Settings> {
    let list =
        text.split_once("packages").map_or("", |(_, rest)| rest.split([']', '}']).next().unwrap_or(rest));
    let lines = list
        .lines()
        .enumerate()
        .take_while(|(number, line)| *number == 0 || !line.starts_with(char::is_alphabetic));
    let globs = lines
        .flat_map(|(_, line)| line.split([',', '[']))
        .map(|item| item.trim_matches([' ', '-', '"', '\'', ':']));
    Some(globs.filter(|glob| !glob.is_empty()).map(|glob| (MEMBERS.to_owned(), glob.to_owned())).collect())
}
