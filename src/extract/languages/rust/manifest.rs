//! What `Cargo.toml` says of a package.

use crate::codec::bulk;
use crate::extract::facts::{DEPENDENCY_SETTING, NAME_SETTING, PACKAGE_SETTING};
use crate::extract::modules::Settings;

pub fn read(text: &str) -> Option<Settings> {
    bulk::check_toml(text).ok()?;
    let manifest: toml::Table = text.parse().ok()?;
    let string = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    let name = string("lib", "name")
        .or(string("package", "name"))
        .map(|name| (PACKAGE_SETTING.to_owned(), name.replace('-', "_")));
    let root = string("lib", "path").map(|root| ("lib".to_owned(), root.to_owned()));
    let written = string("package", "name").map(|name| (NAME_SETTING.to_owned(), name.to_owned()));
    let targets = manifest
        .get("target")
        .and_then(toml::Value::as_table)
        .into_iter()
        .flat_map(|targets| targets.values());
    let holders = std::iter::once(&manifest).chain(targets.filter_map(toml::Value::as_table));
    let tables = holders.flat_map(|holder| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|table| holder.get(table)?.as_table())
    });
    let needed = tables
        .flatten()
        .flatten()
        .map(|(name, detail)| detail.get("package").and_then(toml::Value::as_str).unwrap_or(name));
    let needed = needed.map(|name| (DEPENDENCY_SETTING.to_owned(), name.replace('-', "_")));
    Some(name.into_iter().chain(root).chain(written).chain(needed).collect())
}
