//! Links to cited lines at their commit, for the hosts whose form is known.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::format::{Anchor, Forge};
use crate::git::path;

/// A remote, and the name of its forge if that was given.
pub type Host = (String, Option<String>);

const HOSTS: [(&str, Forge); 5] = [
    ("github.com", Forge::GitHub),
    ("gitlab.com", Forge::GitLab),
    ("bitbucket.org", Forge::Bitbucket),
    ("gitea.com", Forge::Gitea),
    ("codeberg.org", Forge::Forgejo),
];

/// `forge` names the kind of a host that is not in the list. Uncommitted text has no link.
pub fn link(remote: &str, forge: Option<&str>, anchor: &Anchor) -> Option<String> {
    let (site, repository) = web_address(remote).filter(|_| !anchor.dirty)?;
    let named = forge.and_then(|name| name.parse::<Forge>().ok());
    let forge = named.or_else(|| {
        HOSTS.iter().find(|(host, _)| site.ends_with(&format!("//{host}"))).map(|(_, forge)| *forge)
    })?;
    let (route, first, between) = match forge {
        Forge::GitHub => ("blob", "#L", "-L"),
        Forge::GitLab => ("-/blob", "#L", "-"),
        Forge::Bitbucket => ("src", "#lines-", ":"),
        Forge::Gitea | Forge::Forgejo => ("src/commit", "#L", "-L"),
    };
    let mut url = format!(
        "{site}/{}/{route}/{}/{}",
        encode(&repository.replace("%20", " ")),
        anchor.commit,
        encode(&anchor.path)
    );
    // A rendered page has no lines to point at.
    let extension = path::stem_and_extension(&anchor.path).1.to_ascii_lowercase();
    if forge == Forge::GitHub && ["md", "markdown", "mdx"].contains(&extension.as_str()) {
        url.push_str("?plain=1");
    }
    if anchor.start_line > 0 {
        let _ = write!(url, "{first}{}{between}{}", anchor.start_line, anchor.end_line);
    }
    Some(url)
}

/// The site and the repository's path on it, without any user or password.
fn web_address(remote: &str) -> Option<(String, &str)> {
    let (scheme, authority, repository) = match remote.split_once("://") {
        Some((scheme, rest)) => {
            rest.split_once('/').map(|(authority, repository)| (scheme, authority, repository))?
        }
        None => remote.split_once(':').map(|(authority, repository)| ("ssh", authority, repository))?,
    };
    let host = authority.rsplit('@').next()?.to_ascii_lowercase();
    let is_plain =
        host.chars().all(|character| character.is_ascii_alphanumeric() || ".-:".contains(character));
    let site = match scheme {
        _ if host.is_empty() || !is_plain => return None,
        "http" | "https" => format!("{scheme}://{}", host.trim_end_matches(":443")),
        // The port of another protocol is not the web server's.
        "ssh" | "git" | "git+ssh" => {
            format!("https://{}", host.split(':').next()?.trim_start_matches("ssh."))
        }
        _ => return None,
    };
    let repository = repository.split('?').next()?.trim_matches('/');
    Some((site, repository.strip_suffix(".git").unwrap_or(repository)))
}

fn encode(path: &str) -> impl std::fmt::Display {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(path, ESCAPED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_gets_its_own_form() {
        let anchor = |path: &str| Anchor {
            commit: "c0".into(),
            path: path.into(),
            start_line: 3,
            end_line: 5,
            ..Anchor::default()
        };
        let expected = [
            (
                "git@github.com:o/r.git",
                None,
                "a b#(.py",
                Some("https://github.com/o/r/blob/c0/a%20b%23%28.py#L3-L5"),
            ),
            (
                "https://u:p@github.com/o/r/",
                None,
                "a.md",
                Some("https://github.com/o/r/blob/c0/a.md?plain=1#L3-L5"),
            ),
            (
                "ssh://git@gitlab.com:22/o/s/r.git",
                None,
                "a",
                Some("https://gitlab.com/o/s/r/-/blob/c0/a#L3-5"),
            ),
            (
                "https://bitbucket.org/o/r.git",
                None,
                "a",
                Some("https://bitbucket.org/o/r/src/c0/a#lines-3:5"),
            ),
            (
                "http://git.example:3000/o/r",
                Some("gitea"),
                "a",
                Some("http://git.example:3000/o/r/src/commit/c0/a#L3-L5"),
            ),
            ("https://notgithub.com/o/r", None, "a", None),
            ("/srv/r.git", Some("github"), "a", None),
        ];
        for (remote, forge, path, url) in expected {
            assert_eq!(link(remote, forge, &anchor(path)).as_deref(), url);
        }
    }
}
