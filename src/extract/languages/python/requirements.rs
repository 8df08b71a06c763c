//! Requirements, and the older files that hold them: `requirements.txt`, `setup.py` and `setup.cfg`.

use std::sync::LazyLock;

use regex::Regex;

use crate::extract::facts::{PACKAGE_SETTING, VERSION_SETTING};
use crate::extract::modules::{Manifest, Settings, wanted_key};
use crate::extract::versions::admits_as_npm;

pub const LIST: Manifest = Manifest {
    matches: |name| name.contains("requirements") && (name.ends_with(".txt") || name.ends_with(".in")),
    tool: None,
    read: |text| Some(text.lines().filter_map(wanted).collect()),
};
pub const SETUP_SCRIPT: Manifest =
    Manifest { matches: |name| name == "setup.py", tool: None, read: read_script };
pub const SETUP_CONFIG: Manifest =
    Manifest { matches: |name| name == "setup.cfg", tool: None, read: read_config };

/// The script is a program, so only plain strings and lists of them are read.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| {
    let list = r#"[\[(](?:"[^"]*"|'[^']*'|#.*|[^\])"'])*"#;
    Regex::new(&format!(r#"(?-u:\b)(name|version|install_requires)\s*=\s*("[^"]*"|'[^']*'|{list})"#))
        .expect("the pattern is valid")
});
static STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""([^"]*)"|'([^']*)'|#.*()"#).expect("the pattern is valid"));

/// The setting for a line such as `Flask[async] >= 3.0 ; python_version > "3.9"`. `None` for a comment or an option.
pub fn wanted(line: &str) -> Option<(String, String)> {
    let line = line.split(" #").next()?.split(';').next()?.split(" --").next()?.trim().trim_end_matches('\\');
    if let Some((address, name)) = line.split_once("#egg=") {
        return Some((wanted_key(&normalized(name)), address.to_owned()));
    }
    let name = Some(normalized(line)).filter(|name| name.starts_with(char::is_alphanumeric))?;
    let rest = line.get(name.len()..)?;
    let versions = rest.split_once(']').map_or(rest, |(_, versions)| versions);
    Some((wanted_key(&name), versions.trim_matches([' ', '(', ')']).to_owned()))
}

/// The name that a requirement starts with, in the one spelling that all of its spellings share.
pub fn normalized(requirement: &str) -> String {
    let name = requirement
        .trim()
        .split(|character: char| !character.is_alphanumeric() && !"-_.".contains(character))
        .next();
    name.unwrap_or_default().to_ascii_lowercase().replace(['_', '.'], "-")
}

pub fn admits(requirement: &str, version: &str) -> Option<bool> {
    match requirement.parse::<pep440_rs::VersionSpecifiers>() {
        Ok(specifiers) => Some(specifiers.contains(&version.parse().ok()?)),
        Err(_) => admits_as_npm(requirement, version),
    }
}

fn read_script(text: &str) -> Option<Settings> {
    let call = text.rsplit_once("setup(").map_or("", |(_, arguments)| arguments);
    let settings = ARGUMENT.captures_iter(call).flat_map(|argument| {
        let (_, [key, value]) = argument.extract();
        STRING.captures_iter(value).filter_map(move |string| setting(key, string.extract::<1>().1[0]))
    });
    Some(settings.collect())
}

/// An indented line goes on with the value of the key above it.
fn read_config(text: &str) -> Option<Settings> {
    let (mut section, mut key, mut settings) = ("", "", Settings::new());
    for line in text.lines() {
        let value = match line.split_once('=') {
            _ if line.starts_with(char::is_whitespace) => line,
            Some((name, value)) => {
                key = name.trim();
                value
            }
            None => {
                section = if line.starts_with('[') { line.trim() } else { section };
                continue;
            }
        };
        settings.extend(setting(key, value.trim()).filter(|_| matches!(section, "[metadata]" | "[options]")));
    }
    Some(settings)
}

fn setting(key: &str, value: &str) -> Option<(String, String)> {
    match key {
        "name" => Some((PACKAGE_SETTING.to_owned(), normalized(value))),
        "version" if value.starts_with(char::is_numeric) => {
            Some((VERSION_SETTING.to_owned(), value.to_owned()))
        }
        "install_requires" => wanted(value),
        _ => None,
    }
}
