//! The stored registration of a source. Other people can write it, so it is validated whenever it is read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::FormatError;
use super::anchor::is_commit_id;
pub use crate::code::OWN_SOURCE;
use crate::codec::is_default;
use crate::codec::yaml;
use crate::git::path;

/// The pages, for commands that read files.
pub const PAGES_SOURCE: &str = "knowledge";
const MAX_NAME_BYTES: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registration {
    pub remote: String,
    pub commit: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub subpath: Option<String>,
    /// The name of a [`Forge`]. If this version does not know the name, only the links are lost.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forge: Option<String>,
}

/// A kind of host, which decides the form of links.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Forge {
    GitHub,
    GitLab,
    Bitbucket,
    Gitea,
    Forgejo,
}

impl Forge {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Registration {
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        let registration: Self = yaml::parse(text)?;
        registration.check().map(|()| registration)
    }

    pub fn check(&self) -> Result<(), FormatError> {
        check_remote(&self.remote)?;
        if !is_commit_id(&self.commit) {
            return Err("its commit is not a full id".to_owned());
        }
        match &self.subpath {
            Some(subpath) if path::follow("", subpath).as_ref() != Some(subpath) => {
                Err("its subpath is not a plain path inside the repository".to_owned())
            }
            _ => Ok(()),
        }
    }

    /// The file's new text. Fields of `old` that this version does not know are kept.
    pub fn written_over(&self, old: Option<&str>) -> String {
        let yaml::Value::Mapping(mut fields) = yaml::to_value(self) else {
            unreachable!("a struct is a mapping")
        };
        let old: yaml::Mapping = old.and_then(|old| yaml::parse(old).ok()).unwrap_or_default();
        let is_known =
            |key: &yaml::Value| matches!(key.as_str(), Some("remote" | "commit" | "subpath" | "forge"));
        fields.extend(old.into_iter().filter(|(key, _)| !is_known(key)));
        yaml::write(&fields)
    }
}

pub fn check_name(name: &str) -> Result<(), FormatError> {
    if [OWN_SOURCE, PAGES_SOURCE].iter().any(|reserved| reserved.eq_ignore_ascii_case(name)) {
        return Err("that name is reserved".to_owned());
    }
    let is_plain = name.chars().all(|character| character.is_alphanumeric() || "._-".contains(character));
    if !is_plain || !name.starts_with(char::is_alphanumeric) || name.len() > MAX_NAME_BYTES {
        return Err(format!(
            "a name must start with a letter or digit, contain only letters, digits and `._-`, and be at most {MAX_NAME_BYTES} bytes long"
        ));
    }
    Ok(())
}

/// The error never repeats the URL, which may contain a password.
pub fn check_remote(remote: &str) -> Result<(), FormatError> {
    let (scheme, rest) = remote.split_once("://").unwrap_or(("", remote));
    let authority = rest.split('/').next().unwrap_or_default();
    let user = authority.rsplit_once('@').map(|(user, _)| user);
    let is_option = |part: &str| part.starts_with('-') || part.to_ascii_lowercase().starts_with("%2d");
    // A password with a slash in it ends the authority early, and is left looking like a port.
    let port =
        authority.rsplit(['@', ']']).next().and_then(|host| host.split_once(':')).map(|(_, port)| port);
    let hides_user = !scheme.is_empty() && port.is_some() && user.is_none() && rest.contains('@');
    let flaw = if remote.trim().is_empty() || remote.contains(char::is_control) {
        "is empty or has control characters"
    } else if is_option(remote) || authority.split('@').any(is_option) {
        "starts with a dash"
    } else if authority.contains("::") && !authority.contains('[') {
        "names a remote helper"
    } else if user.is_some_and(|user| user.contains(':') || scheme.to_ascii_lowercase().starts_with("http"))
        || hides_user
        || (!scheme.is_empty() && rest.contains('?'))
    {
        "contains credentials"
    } else {
        return Ok(());
    };
    Err(format!("its URL {flaw}"))
}
