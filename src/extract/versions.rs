//! Decides whether a commit of a package satisfies a version requirement.

use super::modules::Registry;

/// A commit, as far as it can be told which version it is.
pub struct Release<'a> {
    pub commit: &'a str,
    /// What its manifest says.
    pub version: Option<&'a str>,
    pub tags: &'a dyn Fn() -> Vec<String>,
}

const MIN_COMMIT_DIGITS: usize = 7;

impl Registry {
    /// `None` if that cannot be told. A requirement may also end in a commit or a tag, after `@` or `#`.
    pub fn is_met(&self, requirement: &str, release: &Release<'_>) -> Option<bool> {
        let last = requirement.rsplit(['@', '#', '-']).next().unwrap_or_default();
        let is_commit = last.len() >= MIN_COMMIT_DIGITS && crate::codec::hex::is_digits(last);
        if is_commit && last.len() < requirement.len() {
            return Some(release.commit.starts_with(last));
        }
        let tag = requirement.rsplit_once(['@', '#']).map(|(_, tag)| tag);
        let versions = match release.version.filter(|_| tag.is_none()) {
            Some(version) => vec![version.to_owned()],
            None => (release.tags)()
                .iter()
                .map(String::as_str)
                .chain(release.version)
                .filter_map(version_in)
                .map(str::to_owned)
                .collect(),
        };
        let admits = |version: &String| match tag {
            Some(tag) => version_in(tag).map(|wanted| wanted == version),
            None => (self.admits)(requirement, version),
        };
        versions.iter().filter_map(admits).max().or(self.versions_are_tags.then_some(false))
    }
}

/// `1.2.0` of `v1.2.0`, `api/v1.2.0` and `core-1.2.0`.
pub(super) fn version_in(tag: &str) -> Option<&str> {
    let name = crate::git::path::file_name(tag);
    let starts_version = |&(at, _): &(usize, &str)| {
        let before = name[..at].trim_end_matches('v');
        before.is_empty() || before.ends_with(['-', '_', '@'])
    };
    name.match_indices(|character: char| character.is_ascii_digit())
        .find(starts_version)
        .map(|(at, _)| &name[at..])
}

/// By the rules of npm, which Poetry's `^` and `~` follow too.
pub(super) fn admits_as_npm(requirement: &str, version: &str) -> Option<bool> {
    let range = nodejs_semver::Range::parse(requirement.rsplit(['@', ':']).next()?).ok()?;
    Some(range.to_string() == "*" || range.satisfies(&nodejs_semver::Version::parse(version).ok()?))
}
