//! What `Cargo.toml` says of a package.

use crate::codec::size_limits;
use crate::extract::facts::{DEPENDENCY_SETTING, NAME_SETTING, PACKAGE_SETTING, VERSION_SETTING};
use crate::extract::modules::{Settings, wanted_key};

/// These start the keys for where a dependency lies, and for its real name. The name that code uses follows.
pub const PATH_OF: &str = "place of ";
pub const PACKAGE_OF: &str = "place by name of ";
/// The root of a crate other than the library.
pub const TARGET: &str = "target";

pub fn read(text: &str) -> Option<Settings> {
    size_limits::check_toml(text).ok()?;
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
    let holders = holders.chain(manifest.get("workspace").and_then(toml::Value::as_table));
    let tables = holders.flat_map(|holder| {
        ["dependencies", "dev-dependencies", "build-dependencies"].map(|table| holder.get(table)?.as_table())
    });
    let mut settings = Vec::from_iter(name.into_iter().chain(root).chain(written));
    let shared = || manifest.get("workspace")?.get("package")?.get("version")?.as_str();
    let version = string("package", "version").or_else(shared);
    settings.extend(version.map(|version| (VERSION_SETTING.to_owned(), version.to_owned())));
    for (name, detail) in tables.flatten().flatten() {
        let (name, part) = (name.replace('-', "_"), |key| detail.get(key).and_then(toml::Value::as_str));
        let package = part("package").map(|package| package.replace('-', "_"));
        settings.extend(
            manifest
                .contains_key("package")
                .then(|| (DEPENDENCY_SETTING.to_owned(), package.clone().unwrap_or(name.clone()))),
        );
        let pinned = part("rev").or(part("tag")).map(|pinned| format!("@{pinned}"));
        let versions =
            pinned.unwrap_or_else(|| part("version").or(detail.as_str()).unwrap_or_default().to_owned());
        settings.push((wanted_key(package.as_ref().unwrap_or(&name)), versions));
        settings.extend(part("path").map(|folder| (format!("{PATH_OF}{name}"), folder.to_owned())));
        settings.extend(package.map(|package| (format!("{PACKAGE_OF}{name}"), package)));
    }
    let targets = ["bin", "test", "example", "bench"]
        .into_iter()
        .filter_map(|table| manifest.get(table)?.as_array())
        .flatten();
    settings.extend(
        targets.filter_map(|target| Some((TARGET.to_owned(), target.get("path")?.as_str()?.to_owned()))),
    );
    Some(settings)
}
