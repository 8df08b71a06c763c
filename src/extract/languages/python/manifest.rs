//! `pyproject.toml`, in the standard's form and in Poetry's.

use toml::Value;

use super::requirements::{normalized, wanted};
use crate::codec::size_limits;
use crate::extract::facts::{
    DEPENDENCY_SETTING, NAME_SETTING, PACKAGE_SETTING, SCRIPT_SETTING, VERSION_SETTING,
};
use crate::extract::modules::{Manifest, Settings, Tool, wanted_key};

pub const PYPROJECT: Manifest =
    Manifest { matches: |name| name == "pyproject.toml", tool: Some(Tool::Python), read };

fn read(text: &str) -> Option<Settings> {
    size_limits::check_toml(text).ok()?;
    let (manifest, mut settings) = (Value::Table(text.parse().ok()?), Settings::new());
    let at = |path: &str| path.split('.').try_fold(&manifest, |table, key| table.get(key));
    let entries = |path: &str| at(path).and_then(Value::as_table).into_iter().flatten();
    if let Some(name) = at("project.name").or(at("tool.poetry.name")).and_then(Value::as_str) {
        settings.extend([
            (NAME_SETTING.to_owned(), name.to_owned()),
            (PACKAGE_SETTING.to_owned(), normalized(name)),
        ]);
    }
    let groups =
        entries("project.optional-dependencies").chain(entries("dependency-groups")).map(|(_, list)| list);
    let listed = at("project.dependencies")
        .into_iter()
        .chain(groups)
        .filter_map(Value::as_array)
        .flatten()
        .filter_map(Value::as_str)
        .collect::<Vec<_>>();
    let version = at("project.version").or(at("tool.poetry.version")).and_then(Value::as_str);
    settings.extend(version.map(|version| (VERSION_SETTING.to_owned(), version.to_owned())));
    settings.extend(listed.iter().copied().filter_map(wanted));
    let groups = entries("tool.poetry.group").filter_map(|(_, group)| group.get("dependencies")?.as_table());
    settings.extend(entries("tool.poetry.dependencies").chain(groups.flatten()).map(|(name, detail)| {
        let part = |key| detail.get(key).and_then(Value::as_str);
        let pinned = part("rev").or(part("tag")).map(|pinned| format!("@{pinned}"));
        (
            wanted_key(&normalized(name)),
            pinned.unwrap_or_else(|| part("version").or(detail.as_str()).unwrap_or_default().to_owned()),
        )
    }));
    let needed = listed.into_iter().chain(entries("tool.poetry.dependencies").map(|(name, _)| name.as_str()));
    settings.extend(needed.map(|requirement| (DEPENDENCY_SETTING.to_owned(), normalized(requirement))));
    let scripts = ["project.scripts", "tool.poetry.scripts", "tool.pdm.scripts", "tool.poe.tasks"]
        .into_iter()
        .flat_map(entries);
    settings.extend(scripts.filter_map(|(name, script)| {
        Some((format!("{SCRIPT_SETTING}{name}"), script.get("cmd").unwrap_or(script).as_str()?.to_owned()))
    }));
    Some(settings)
}
