//! Reads Maven's and Gradle's build files. Gradle's are programs, so only their common patterns are recognised.

use std::sync::LazyLock;

use regex::Regex;

use crate::codec::xml;
use crate::extract::facts::{
    BASE_PATH_SETTING, DEPENDENCY_SETTING, NAME_SETTING, PACKAGE_SETTING, PUBLISHED_SETTING, TAG_SETTING,
    VERSION_SETTING,
};
use crate::extract::modules::{Manifest, Modules, Naming, Registry, Settings, Tool, gradle_name, wanted_key};

const POM: Manifest = Manifest { matches: |name| name == "pom.xml", tool: Some(Tool::Maven), read: read_pom };
const GRADLE: Manifest = Manifest {
    matches: |name| matches!(name, "build.gradle" | "build.gradle.kts"),
    tool: Some(Tool::Gradle),
    read: read_gradle,
};

const APPLICATION: Manifest = Manifest {
    matches: |name| matches!(name, "application.properties" | "application.yml" | "application.yaml"),
    tool: None,
    read: |text| Some(base_path(text).unwrap_or_default()),
};
pub static MODULES: Modules =
    Modules { manifests: &[GRADLE, POM, APPLICATION], registry: Some(&REGISTRY), ..Modules::NONE };

static REGISTRY: Registry = Registry {
    tool: Tool::Maven,
    naming: Naming::Namespace,
    wanted: |_, _| None,
    locate: |_, _| None,
    admits: |wanted, version| (!wanted.contains(['[', '(', '$', '+'])).then(|| wanted == version),
    versions_are_tags: false,
};

/// `"group:artifact:version"`, or the same without its version.
static COORDINATES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)["']([\w.-]+:[\w.-]+):?([\w.${}+-]*)["']"#).expect("the pattern is valid")
});

/// `project(":a:b")`, `project(path: ':a:b')` or `projects.a.b`.
static PROJECT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)\bproject\s*\(\s*(?:path\s*[:=]\s*)?["']([\w:.-]+)["'][ -(*-~]*\)\s*([{.]?)|\bprojects\.([\w.]+)"#)
        .expect("the pattern is valid")
});

fn read_pom(text: &str) -> Option<Settings> {
    let values = xml::values(text)?;
    let at = |wanted: &str| values.iter().find(|(path, _)| path == wanted).map(|(_, value)| value.as_str());
    // Empty for a property that another file sets.
    let spelled_out = |version: &str| {
        let property = version
            .strip_prefix("${")
            .map(|name| at(&format!("/project/properties/{}", name.trim_end_matches('}'))));
        property
            .unwrap_or(Some(version))
            .filter(|version| !version.contains('$'))
            .unwrap_or_default()
            .to_owned()
    };
    let version = at("/project/version")
        .or(at("/project/parent/version"))
        .map(spelled_out)
        .filter(|version| !version.is_empty());
    let mut settings = Settings::from_iter(version.map(|version| (VERSION_SETTING.to_owned(), version)));
    let group = at("/project/groupId").or(at("/project/parent/groupId")).map(spelled_out).unwrap_or_default();
    let groups = values.iter().filter(|(path, _)| path == "/project/dependencies/dependency/groupId");
    let mut groups = groups.map(|(_, written)| match written.as_str() {
        "${project.groupId}" | "${project.parent.groupId}" => group.clone(),
        other => spelled_out(other),
    });
    for (path, value) in &values {
        match (path.as_str(), settings.last_mut()) {
            ("/project/artifactId", _) => {
                settings.extend([NAME_SETTING, PACKAGE_SETTING].map(|key| (key.to_owned(), value.clone())));
                settings.push((PUBLISHED_SETTING.to_owned(), format!("{group}:{value}")));
            }
            ("/project/dependencies/dependency/artifactId", _) => {
                settings.extend([
                    (DEPENDENCY_SETTING.to_owned(), value.clone()),
                    (wanted_key(&format!("{}:{value}", groups.next().unwrap_or_default())), String::new()),
                ]);
            }
            ("/project/dependencies/dependency/version", Some((_, versions))) if versions.is_empty() => {
                *versions = spelled_out(value)
            }
            _ => {}
        }
    }
    Some(settings)
}

fn read_gradle(text: &str) -> Option<Settings> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let wanted = code.clone().flat_map(|line| COORDINATES.captures_iter(line));
    let wanted = wanted.map(|found| (wanted_key(&found[1]), found[2].to_owned()));
    let needed = code.flat_map(|line| PROJECT.captures_iter(line)).filter_map(|found| {
        // `project(":a") { … }` and `project(":a").tasks` only configure that project.
        let is_configured = found.get(2).is_some_and(|next| !next.is_empty());
        found.get(1).or(found.get(3)).filter(|_| !is_configured)
    });
    Some(
        needed
            .map(|name| (DEPENDENCY_SETTING.to_owned(), gradle_name(name.as_str())))
            .chain(wanted)
            .collect(),
    )
}

/// The prefix that Spring Boot's settings give all routes. In YAML, a key's path is told by its indentation.
fn base_path(text: &str) -> Option<Settings> {
    let mut keys: Vec<(usize, &str)> = Vec::new();
    let path = text.trim_start_matches("---").lines().take_while(|line| !line.starts_with("---")).find_map(
        |line| {
            let (key, value) = line.split_once([':', '=']).filter(|_| !line.trim_start().starts_with('#'))?;
            let depth = key.len() - key.trim_start().len();
            keys.retain(|(outer, _)| *outer < depth);
            keys.push((depth, key.trim()));
            let whole = Vec::from_iter(keys.iter().map(|(_, key)| *key)).join(".");
            ["server.servlet.context-path", "spring.webflux.base-path"]
                .contains(&whole.as_str())
                .then(|| value.trim().trim_matches(['"', '\'']))
        },
    )?;
    // `${NAME:default}`.
    let path = path.strip_prefix("${").map_or(path, |rest| {
        rest.split_once(':').map_or("<unknown>", |(_, default)| default.trim_end_matches('}'))
    });
    Some(vec![
        (TAG_SETTING.to_owned(), BASE_PATH_SETTING.to_owned()),
        (format!("{BASE_PATH_SETTING} spring"), path.to_owned()),
    ])
}
