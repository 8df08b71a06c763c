//! Builds web links to cited lines at their commit, for the hosts whose URL format is known.

use std::fmt::Write;

use super::format::{Anchor, Forge};
use crate::git::{Repository, WebAddress, path};
use crate::message::quote::url_path;

const HOSTS: [(&str, Forge); 5] = [
    ("github.com", Forge::GitHub),
    ("gitlab.com", Forge::GitLab),
    ("bitbucket.org", Forge::Bitbucket),
    ("gitea.com", Forge::Gitea),
    ("codeberg.org", Forge::Forgejo),
];

pub struct Host {
    address: WebAddress,
    forge: Forge,
}

impl Host {
    /// `forge` names the kind of a host that is not in the list.
    pub fn of(repository: &Repository, remote: &str, forge: Option<String>) -> Option<Self> {
        let known = |name: &str| HOSTS.iter().find(|(host, _)| *host == name).map(|(_, forge)| *forge);
        let address = repository.web_address(remote, |host| known(host).is_some())?;
        let forge = forge.and_then(|name| name.parse().ok()).or(known(&address.host))?;
        Some(Self { address, forge })
    }

    /// Uncommitted text has no link.
    pub fn link(&self, anchor: &Anchor) -> Option<String> {
        let Self { address: WebAddress { site, path: repository, .. }, forge } =
            Some(self).filter(|_| !anchor.dirty)?;
        let (route, first, between) = match forge {
            Forge::GitHub => ("blob", "#L", "-L"),
            Forge::GitLab => ("-/blob", "#L", "-"),
            Forge::Bitbucket => ("src", "#lines-", ":"),
            Forge::Gitea | Forge::Forgejo => ("src/commit", "#L", "-L"),
        };
        let mut url =
            format!("{site}/{}/{route}/{}/{}", url_path(repository), anchor.commit, url_path(&anchor.path));
        // A rendered page has no lines to point at.
        let extension = path::stem_and_extension(&anchor.path).1.to_ascii_lowercase();
        if *forge == Forge::GitHub && ["md", "markdown", "mdx"].contains(&extension.as_str()) {
            url.push_str("?plain=1");
        }
        if anchor.start_line > 0 {
            let _ = write!(url, "{first}{}{between}{}", anchor.start_line, anchor.end_line);
        }
        Some(url)
    }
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
        let folder = tempfile::tempdir().unwrap();
        gix::init_bare(folder.path()).unwrap();
        let repository = Repository::open(folder.path()).unwrap();
        for (remote, forge, path, url) in expected {
            let host = Host::of(&repository, remote, forge.map(str::to_owned));
            assert_eq!(host.and_then(|host| host.link(&anchor(path))).as_deref(), url);
        }
    }
}
