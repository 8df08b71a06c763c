//! Finds the file that a JavaScript or TypeScript import names: by relative path, through `tsconfig.json`, or in
//! a package of the same repository.

use globset::Glob;

use super::manifests::{self, IMPORTED, MAPPING, MEMBERS, REQUIRED};
use crate::extract::languages::{first_file, nearest};
use crate::extract::modules::{Import, Location, Modules, Naming, Project, Registry, Tool, wanted_key};
use crate::extract::versions::admits_as_npm;
use crate::git::path;

pub static MODULES: Modules = Modules {
    locate,
    folder_stems: &["index"],
    manifests: manifests::ALL,
    registry: Some(&REGISTRY),
    ..Modules::NONE
};

static REGISTRY: Registry = Registry {
    tool: Tool::Npm,
    naming: Naming::Specifier,
    wanted: |project, import| {
        let (name, rest) =
            split_package(Some(import.specifier).filter(|one| !one.starts_with(['.', '#', '/']))?);
        let key = format!("{}{name}", super::manifests::ALIAS);
        let real = path::ancestors(import.from)
            .find_map(|folder| project.facts(&path::join(folder, "package.json"))?.setting(&key));
        Some(format!("{}{rest}", real.unwrap_or(name)))
    },
    locate: |project, specifier| {
        let (name, rest) = split_package(specifier);
        entry_of(
            project,
            nearest("", project.manifests_of(name, "package.json"))?,
            &format!(".{rest}"),
            false,
        )
    },
    admits: admits_as_npm,
    versions_are_tags: false,
};

/// A setting of a file that loads others with `require`.
pub const USES_REQUIRE: &str = "uses require";
const EXTENSIONS: [&str; 10] = ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts", "vue"];
/// Bounds a cycle of configs that extend each other.
const MAX_CONFIGS: usize = 16;
/// In a path that is inherited, it stands for the folder of the config that inherits it.
const CONFIG_FOLDER: &str = "${configDir}";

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
        "@" | "~" => "src",
        _ => return None,
    };
    let package =
        path::ancestors(from).find(|folder| project.has_file(&path::join(folder, "package.json")))?;
    module_at(project, &path::join(package, below), rest)
}

fn module_at(project: &dyn Project, folder: &str, relative: &str) -> Option<Location> {
    let target = path::follow(folder, relative)?;
    // TypeScript imports name the `.js` file that compiling will make.
    let (stem, source) = [(".js", "ts"), (".jsx", "tsx"), (".mjs", "mts"), (".cjs", "cts")]
        .iter()
        .find_map(|(built, source)| {
            target.strip_suffix(built).map(|stem| (stem, Some(format!("{stem}.{source}"))))
        })
        .unwrap_or((&target, None));
    let files = EXTENSIONS.iter().map(|extension| format!("{stem}.{extension}"));
    let indexes = EXTENSIONS.iter().map(|extension| path::join(&target, &format!("index.{extension}")));
    first_file(project, [target.clone()].into_iter().chain(source).chain(files).chain(indexes))
}

fn through_config(project: &dyn Project, from: &str, specifier: &str) -> Option<Location> {
    let nearest = path::ancestors(from)
        .flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| path::join(folder, name)))
        .find(|config| project.has_file(config))?;
    // A config that only lists others leaves each file to the one that includes it.
    let others = linked(project, &nearest, "references");
    let including = others.iter().filter(|other| includes(project, other, from));
    let fallbacks = others.iter().filter(|other| !has_limits(project, other));
    including.chain([&nearest]).chain(fallbacks).find_map(|config| through_one(project, config, specifier))
}

fn through_one(project: &dyn Project, own: &str, specifier: &str) -> Option<Location> {
    let configs = with_bases(project, own);
    let place = |folder: &str, written: &str| match written.strip_prefix(CONFIG_FOLDER) {
        Some(rest) => path::follow(path::parent(own), rest.trim_start_matches('/')),
        None => path::follow(folder, written),
    };
    let base = configs
        .iter()
        .find_map(|config| place(path::parent(config), project.facts(config)?.setting("baseUrl")?));
    let mapped = configs.iter().find_map(|config| {
        let folder = base.as_deref().unwrap_or(path::parent(config));
        mappings(project, config, specifier)
            .iter()
            .find_map(|target| module_at(project, "", &place(folder, target)?))
    });
    mapped.or_else(|| module_at(project, &base?, specifier))
}

/// The config itself, then those that it extends, the last of a list first. The first to give an option wins.
fn with_bases(project: &dyn Project, own: &str) -> Vec<String> {
    let (mut configs, mut pending) = (Vec::new(), vec![own.to_owned()]);
    while let Some(config) = pending.pop().filter(|_| configs.len() < MAX_CONFIGS) {
        pending.extend(linked(project, &config, "extends"));
        configs.push(config);
    }
    configs
}

/// The configs that one names under `key`, by their path or by that of a package.
fn linked(project: &dyn Project, config: &str, key: &str) -> Vec<String> {
    let written = project.facts(config).into_iter().flat_map(|facts| facts.settings_starting(key));
    let file = |(_, written): (&str, &str)| {
        let (name, rest) = split_package(written);
        let in_package = || {
            path::follow(
                path::parent(nearest(config, project.manifests_of(name, "package.json"))?),
                &format!(".{rest}"),
            )
        };
        let place = if written.starts_with('.') { None } else { in_package() }
            .or_else(|| path::follow(path::parent(config), written))?;
        [place.clone(), format!("{place}.json"), path::join(&place, "tsconfig.json")]
            .into_iter()
            .find(|file| project.has_file(file))
    };
    written.filter_map(file).collect()
}

fn has_limits(project: &dyn Project, config: &str) -> bool {
    project.facts(config).is_some_and(|facts| facts.setting("include").or(facts.setting("files")).is_some())
}

fn includes(project: &dyn Project, config: &str, file: &str) -> bool {
    let listed = project
        .facts(config)
        .into_iter()
        .flat_map(|facts| facts.settings_starting("include").chain(facts.settings_starting("files")));
    listed.filter_map(|(_, glob)| path::follow(path::parent(config), glob)).any(|glob| covers(&glob, file))
}

/// Whether a glob matches a path or a folder above it.
fn covers(glob: &str, file: &str) -> bool {
    let matches = || {
        Glob::new(glob).is_ok_and(|glob| {
            let matcher = glob.compile_matcher();
            std::iter::once(file).chain(path::ancestors(file)).any(|place| matcher.is_match(place))
        })
    };
    path::is_within(file, path::start_of_glob(glob)) && (path::takes_whole_start(glob) || matches())
}

/// The name of a package, and the path in it with its slash.
fn split_package(specifier: &str) -> (&str, &str) {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(end.map_or(specifier.len(), |(end, _)| end))
}

/// The manifest of the package of this repository that `from` means by `name`.
fn package_named(project: &dyn Project, from: &str, name: &str) -> Option<String> {
    let facts_in = |folder: &str, file| project.facts(&path::join(folder, file));
    let wanted = path::ancestors(from)
        .find_map(|folder| Some((folder, facts_in(folder, "package.json")?.setting(&wanted_key(name))?)));
    if let Some((folder, place)) = wanted.and_then(|(folder, wanted)| {
        Some((folder, wanted.strip_prefix("file:").or(wanted.strip_prefix("link:"))?))
    }) {
        return Some(path::join(&path::follow(folder, place)?, "package.json"));
    }
    let is_member = |manifest: &str| {
        path::ancestors(manifest).skip(1).any(|root| {
            let lists = ["package.json", "pnpm-workspace.yaml", "lerna.json"]
                .into_iter()
                .filter_map(|file| facts_in(root, file));
            let mut globs = lists
                .flat_map(|facts| facts.settings_starting(MEMBERS))
                .filter_map(|(_, glob)| path::follow(root, glob));
            globs.any(|glob| covers(&glob, manifest)) || project.has_file(&path::join(root, "rush.json"))
        })
    };
    // One that is wanted by its version comes from the registry, unless a workspace links it or it holds the importer.
    let is_local = wanted.is_none_or(|(_, version)| version.starts_with("workspace:"));
    let mut found = project.manifests_of(name, "package.json");
    if !is_local || (found.len() > 1 && found.iter().any(|manifest| is_member(manifest))) {
        found.retain(|manifest| path::is_within(from, path::parent(manifest)) || is_member(manifest));
    }
    nearest(from, found).map(str::to_owned)
}

fn in_package(project: &dyn Project, from: &str, specifier: &str) -> Option<Location> {
    let (manifest, subpath) = if specifier.starts_with('#') {
        let own = path::ancestors(from)
            .map(|folder| path::join(folder, "package.json"))
            .find(|file| project.has_file(file))?;
        (own, specifier.to_owned())
    } else {
        let (name, rest) = split_package(specifier);
        (package_named(project, from, name)?, format!(".{rest}"))
    };
    let requires = from.ends_with(".cts")
        || project.facts(from).is_some_and(|facts| facts.setting(USES_REQUIRE).is_some());
    entry_of(project, &manifest, &subpath, requires)
}

/// The file that a package gives for a path in it, to `require` or else to `import`.
fn entry_of(project: &dyn Project, manifest: &str, subpath: &str, requires: bool) -> Option<Location> {
    let folder = path::parent(manifest);
    let mut targets = mappings(project, manifest, subpath);
    targets.sort_by_key(|target| target.starts_with(if requires { IMPORTED } else { REQUIRED }));
    targets.extend([subpath.to_owned(), format!("src/{subpath}")]);
    let mut targets = targets.iter().map(|target| target.trim_start_matches([IMPORTED, REQUIRED]));
    targets.find_map(|target| {
        source_of(project, folder, target, true)
            .or_else(|| module_at(project, folder, target))
            .or_else(|| source_of(project, folder, target, false))
    })
}

/// Entry points usually name build output, which is not committed. Its source lies where a config says, or else under `src`.
fn source_of(project: &dyn Project, folder: &str, built: &str, is_configured: bool) -> Option<Location> {
    let built = [".d.ts", ".d.mts", ".d.cts"]
        .iter()
        .fold(built.trim_start_matches("./"), |built, ending| built.trim_end_matches(ending));
    if !is_configured {
        let mut below =
            built.match_indices('/').map(|(at, _)| &built[at + 1..]).filter(|_| !built.starts_with("src/"));
        return below.find_map(|rest| module_at(project, &path::join(folder, "src"), rest));
    }
    ["tsconfig.build.json", "tsconfig.lib.json", "tsconfig.json"].into_iter().find_map(|name| {
        let configs = with_bases(project, &path::join(folder, name));
        let option = |key| {
            configs
                .iter()
                .find_map(|config| project.facts(config)?.setting(key))
                .map(|place| place.trim_start_matches(CONFIG_FOLDER).trim_matches(['.', '/']))
        };
        let rest = ["outDir", "declarationDir"]
            .into_iter()
            .find_map(|key| built.strip_prefix(option(key)?)?.strip_prefix('/'))?;
        let included = || option("include").map(path::start_of_glob);
        module_at(project, &path::join(folder, option("rootDir").or_else(included)?), rest)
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
