//! What Maven's and Gradle's build files say of a package. Gradle's are programs, so only their usual spellings are read.

use std::sync::LazyLock;

use regex::Regex;

use crate::codec::xml;
use crate::extract::facts::{
    BASE_PATH_SETTING, DEPENDENCY_SETTING, NAME_SETTING, PACKAGE_SETTING, TAG_SETTING,
};
use crate::extract::modules::{Manifest, Modules, Settings, Tool, gradle_name};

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
pub static MODULES: Modules = Modules { manifests: &[GRADLE, POM, APPLICATION], ..Modules::NONE };

/// `project(":a:b")`, `project(path: ':a:b')` or `projects.a.b`.
static PROJECT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)\bproject\s*\(\s*(?:path\s*[:=]\s*)?["']([\w:.-]+)["'][ -(*-~]*\)\s*([{.]?)|\bprojects\.([\w.]+)"#)
        .expect("the pattern is valid")
});

fn read_pom(text: &str) -> Option<Settings> {
    let setting = |(path, value): (String, String)| {
        let keys: &[&str] = match path.as_str() {
            "/project/artifactId" => &[NAME_SETTING, PACKAGE_SETTING],
            "/project/dependencies/dependency/artifactId" => &[DEPENDENCY_SETTING],
            _ => &[],
        };
        keys.iter().map(move |key| (key.to_string(), value.clone()))
    };
    Some(xml::values(text)?.into_iter().flat_map(setting).collect())
}

fn read_gradle(text: &str) -> Option<Settings> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let needed = code.flat_map(|line| PROJECT.captures_iter(line)).filter_map(|found| {
        // `project(":a") { … }` and `project(":a").tasks` only configure that project.
        let is_configured = found.get(2).is_some_and(|next| !next.is_empty());
        found.get(1).or(found.get(3)).filter(|_| !is_configured)
    });
    Some(needed.map(|name| (DEPENDENCY_SETTING.to_owned(), gradle_name(name.as_str()))).collect())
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
