//! Finds the file that a JavaScript or TypeScript import names: by relative path, through `tsconfig.json`, or in
//! a package of the same repository.

use serde_json::Value;

use crate::extract::facts::{
    DEPENDENCY_SETTING, MAIN_SETTING, NAME_SETTING, PACKAGE_SETTING, PROGRAM_SETTING, SCRIPT_SETTING,
};
use crate::extract::languages::{first_file, nearest};
use crate::extract::modules::{Import, Location, Manifest, Modules, Project, Settings, Tool, no_module};
use crate::git::path;

pub static MODULES: Modules = Modules {
    locate,
    submodule: no_module,
    global: no_module,
    folder_stems: &["index"],
    manifests: &[
        Manifest { matches: |name| name == "package.json", tool: Some(Tool::Npm), read: read_package },
        Manifest {
            matches: |name| {
                (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json")
            },
            tool: None,
            read: read_config,
        },
    ],
};

const EXTENSIONS: [&str; 10] = ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts", "vue"];
/// Bounds a cycle of configs that extend each other.
const MAX_CONFIGS: usize = 16;
/// Marks a setting whose key is an import pattern and whose value is where it leads.
const MAPPING: &str = "map ";

fn locate(project: &dyn Project, import: &Import<'_>) -> Option<Location> {
    let Import { from, specifier, .. } = *import;
    if specifier.starts_with('.') {
        return module_at(project, path::parent(from), specifier);
    }
    through_config(project, from, specifier)
        .or_else(|| in_package(project, from, specifier))
        .or_else(|| by_convention(project, from, specifier))
}

/// The aliases of SvelteKit and of Vue's tools, whose configuration is generated or is code.
fn by_convention(project: &dyn Project, from: &str, specifier: &str) -> Option<Location> {
    let (alias, rest) = specifier.split_once('/').unwrap_or((specifier, ""));
    let below = match alias {
        "$lib" => "src/lib",
        "@" => "src",
        _ => return None,
    };
    let package =
        path::ancestors(from).find(|folder| project.has_file(&path::join(folder, "package.json")))?;
    module_at(project, &path::join(package, below), rest)
}

fn module_at(project: &dyn Project, folder: &str, relative: &str) -> Option<Location> {
    let target = path::follow(folder, relative)?;
    // TypeScript imports name the `.js` file that compiling will make.
    let stem = [".js", ".jsx", ".mjs", ".cjs"]
        .iter()
        .find_map(|extension| target.strip_suffix(extension))
        .unwrap_or(&target);
    let files = EXTENSIONS.iter().map(|extension| format!("{stem}.{extension}"));
    let indexes = EXTENSIONS.iter().map(|extension| path::join(&target, &format!("index.{extension}")));
    first_file(project, [target.clone()].into_iter().chain(files).chain(indexes))
}

fn through_config(project: &dyn Project, from: &str, specifier: &str) -> Option<Location> {
    let nearest = path::ancestors(from)
        .flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| path::join(folder, name)))
        .find(|config| project.has_file(config))?;
    // The config itself, then those it extends or refers to. The first to give an option wins.
    let mut configs = vec![nearest];
    for index in 0..MAX_CONFIGS {
        let Some(config) = configs.get(index).cloned() else { break };
        let parents = project.facts(&config)?.settings().filter(|(key, _)| *key == "extends");
        let parents = parents.filter_map(|(_, parent)| path::follow(path::parent(&config), parent));
        configs.extend(parents.filter_map(|parent| {
            [parent.clone(), format!("{parent}.json"), path::join(&parent, "tsconfig.json")]
                .into_iter()
                .find(|file| project.has_file(file))
        }));
    }
    let base = configs
        .iter()
        .find_map(|config| path::follow(path::parent(config), project.facts(config)?.setting("baseUrl")?));
    let mapped = configs.iter().find_map(|config| {
        let folder = base.as_deref().unwrap_or(path::parent(config));
        mappings(project, config, specifier).iter().find_map(|target| module_at(project, folder, target))
    });
    mapped.or_else(|| module_at(project, &base?, specifier))
}

fn in_package(project: &dyn Project, from: &str, specifier: &str) -> Option<Location> {
    let (manifest, subpath) = if specifier.starts_with('#') {
        let own = path::ancestors(from)
            .map(|folder| path::join(folder, "package.json"))
            .find(|file| project.has_file(file))?;
        (own, specifier.to_owned())
    } else {
        let name_end = specifier
            .match_indices('/')
            .nth(usize::from(specifier.starts_with('@')))
            .map_or(specifier.len(), |(end, _)| end);
        let (name, rest) = specifier.split_at(name_end);
        (nearest(from, project.manifests_of(name, "package.json"))?.to_owned(), format!(".{rest}"))
    };
    let folder = path::parent(&manifest);
    let mut targets = mappings(project, &manifest, &subpath);
    targets.extend([subpath.clone(), format!("src/{subpath}")]);
    targets.iter().find_map(|target| {
        // Entry points usually name build output, which is not committed. Its source has the same name under `src`.
        let source = || {
            let (_, built) = target.trim_start_matches("./").split_once('/')?;
            module_at(project, &path::join(folder, "src"), built.trim_end_matches(".d.ts"))
        };
        module_at(project, folder, target).or_else(|| source().filter(|_| !target.starts_with("src/")))
    })
}

/// Where the patterns in `manifest` send `specifier`, most specific pattern first.
fn mappings(project: &dyn Project, manifest: &str, specifier: &str) -> Vec<String> {
    let settings = project.facts(manifest).into_iter().flat_map(|facts| facts.settings());
    let mut found: Vec<(usize, String)> = settings
        .filter_map(|(key, target)| {
            let pattern = key.strip_prefix(MAPPING)?;
            let Some((prefix, suffix)) = pattern.split_once('*') else {
                return (pattern == specifier).then(|| (0, target.to_owned()));
            };
            let matched = specifier.strip_prefix(prefix)?.strip_suffix(suffix)?;
            Some((matched.len() + 1, target.replace('*', matched)))
        })
        .collect();
    found.sort_by_key(|(wildcard_length, _)| *wildcard_length);
    found.into_iter().map(|(_, target)| target).collect()
}

fn read_config(text: &str) -> Option<Settings> {
    let config = parse(text)?;
    let mut settings = Vec::new();
    add_strings(&mut settings, "extends", &config["extends"]);
    add_strings(&mut settings, "extends", &config["references"]);
    add_strings(&mut settings, "baseUrl", &config["compilerOptions"]["baseUrl"]);
    add_mappings(&mut settings, &config["compilerOptions"]["paths"]);
    Some(settings)
}

fn read_package(text: &str) -> Option<Settings> {
    let package = parse(text)?;
    let mut settings = Vec::new();
    add_strings(&mut settings, PACKAGE_SETTING, &package["name"]);
    add_strings(&mut settings, NAME_SETTING, &package["name"]);
    let tables = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    let needed = tables.iter().flat_map(|table| package[table].as_object()).flat_map(|table| table.keys());
    settings.extend(needed.map(|name| (DEPENDENCY_SETTING.to_owned(), name.clone())));
    for (name, script) in package["scripts"].as_object().into_iter().flatten() {
        add_strings(&mut settings, &format!("{SCRIPT_SETTING}{name}"), script);
    }
    add_strings(&mut settings, PROGRAM_SETTING, &package["bin"]);
    add_strings(&mut settings, MAIN_SETTING, &package["main"]);
    add_mappings(&mut settings, &package["imports"]);
    let lists_subpaths =
        package["exports"].as_object().is_some_and(|exports| exports.keys().any(|key| key.starts_with('.')));
    if lists_subpaths {
        add_mappings(&mut settings, &package["exports"]);
    }
    for key in ["source", "exports", "module", "main", "types"]
        .into_iter()
        .filter(|key| *key != "exports" || !lists_subpaths)
    {
        add_strings(&mut settings, &format!("{MAPPING}."), &package[key]);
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
