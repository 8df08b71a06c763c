//! Resolves a remote's URL through git's `insteadOf` and SSH aliases, to find its web URL and to decide whether two
//! URLs name the same repository.

use std::net::IpAddr;
use std::path::PathBuf;
use std::process::Stdio;

use gix::Url;
use gix::remote::Direction;
use gix::url::Scheme;

use super::{Repository, binary, path};

#[derive(Clone)]
pub struct WebAddress {
    pub host: String,
    /// With its scheme and any port.
    pub site: String,
    /// The repository's path on the site, not percent-encoded.
    pub path: String,
}

impl Repository {
    /// The first interpretation of `remote` whose host `is_known`, or else the likeliest. An `insteadOf` rule may
    /// either redirect from the site to a mirror, or expand a short name. `None` for a local directory.
    pub fn web_address(&self, remote: &str, is_known: impl Fn(&str) -> bool) -> Option<WebAddress> {
        let written = gix::url::parse(remote).ok()?;
        let as_written = WebAddress::of(&written);
        if as_written.as_ref().is_some_and(|address| is_known(&address.host)) {
            return as_written;
        }
        let local = self.local();
        let mut reached = local.remote_at(written.clone()).ok()?.url(Direction::Fetch)?.clone();
        if reached.scheme == Scheme::Ssh {
            reached.host = self.ssh_host(&reached).or(reached.host);
        }
        let is_web = matches!(written.scheme, Scheme::Http | Scheme::Https);
        WebAddress::of(&reached).filter(|address| !is_web || is_known(&address.host)).or(as_written)
    }

    /// Where it came from: its `origin`, or else its own directory.
    pub fn own_address(&self) -> String {
        let root = self.work_dir().unwrap_or(self.common_dir());
        let Some(address) =
            self.upstream.as_ref().map(|from| from.address.clone()).or_else(|| self.remote_url("origin"))
        else {
            return std::path::absolute(root).as_deref().unwrap_or(root).to_string_lossy().into_owned();
        };
        dunce::canonicalize(root.join(&address))
            .map_or(address, |folder| folder.to_string_lossy().into_owned())
    }

    /// A predicate for whether a URL names its `origin`, however the URL is written.
    pub fn recognizer(&self) -> impl Fn(&str) -> bool {
        let local = self.local();
        // As it is written, and as `insteadOf` rewrites it.
        let readings = move |address: &str| {
            let written = gix::url::parse(address).ok();
            let remote = written.clone().and_then(|written| local.remote_at(written).ok());
            let reached = remote.and_then(|remote| remote.url(Direction::Fetch).cloned());
            Vec::from_iter(
                reached.filter(|reached| Some(reached) != written.as_ref()).into_iter().chain(written),
            )
        };
        let own = self.remote_url("origin").map(|origin| readings(&origin)).unwrap_or_default();
        let folders = Vec::from_iter(own.iter().filter_map(|url| self.folder_at(url)));
        move |address| {
            readings(address).iter().any(|url| match self.folder_at(url) {
                Some(folder) => folders.contains(&folder),
                None => own.iter().any(|other| self.are_one_remote(url, other)),
            })
        }
    }

    /// The git directory that git would find at a local URL or path.
    fn folder_at(&self, url: &Url) -> Option<PathBuf> {
        let written = Some(url.path.to_string()).filter(|_| url.scheme == Scheme::File)?;
        let root = self.work_dir().unwrap_or(self.common_dir());
        let spellings =
            [percent_encoding::percent_decode_str(&written).decode_utf8_lossy().into_owned(), written];
        let in_turn = spellings.iter().flat_map(|spelled| {
            ["/.git", "", ".git/.git", ".git"]
                .map(|ending| format!("{}{ending}", spelled.trim_end_matches('/')))
        });
        in_turn.map(|place| root.join(place)).find_map(|place| dunce::canonicalize(place).ok())
    }

    /// The user, the protocol, case and `.git` make no difference. A port does only within one protocol.
    fn are_one_remote(&self, one: &Url, other: &Url) -> bool {
        let steps = |url: &Url| {
            let whole = percent_encoding::percent_decode(&url.path).decode_utf8_lossy().to_lowercase();
            let whole =
                whole.split('?').next().unwrap_or_default().trim_end_matches('/').trim_end_matches(".git");
            let steps = Vec::from_iter(whole.split('/').filter(|step| !step.is_empty()));
            // Azure DevOps and Bitbucket have an extra path segment in only one of their two kinds of URL.
            match (url.scheme == Scheme::Ssh, &steps[..]) {
                (true, ["v3", rest @ ..]) if rest.len() == 3 => rest.join("/"),
                (false, ["scm", rest @ ..]) if rest.len() == 2 => rest.join("/"),
                (_, [start @ .., "_git", name]) => [start, &[name]].concat().join("/"),
                _ => steps.join("/"),
            }
        };
        let plain = |host: &str| {
            let host = host.to_ascii_lowercase();
            ["ssh.", "altssh.", "www."]
                .iter()
                .find_map(|start| host.strip_prefix(start))
                .unwrap_or(&host)
                .to_owned()
        };
        let host = |url: &Url| url.host().map(plain);
        let meant = |url: &Url| {
            let aliased = (url.scheme == Scheme::Ssh).then(|| self.ssh_host(url)).flatten();
            aliased.as_deref().map(plain).or_else(|| host(url))
        };
        steps(one) == steps(other)
            && (one.scheme != other.scheme
                || one.scheme == Scheme::Ssh
                || one.port_or_default() == other.port_or_default())
            && (host(one) == host(other) || meant(one) == meant(other))
    }

    /// The host name that an alias resolves to. `ssh -G` prints its settings without connecting.
    fn ssh_host(&self, url: &Url) -> Option<String> {
        let alias = url.host_argument_safe().filter(|host| is_plain(host))?;
        let command = std::env::var("GIT_SSH_COMMAND").ok().or_else(|| self.config("core.sshCommand"));
        let command = command.or_else(|| {
            let file = dirs::home_dir()?.join(".ssh").join("config");
            file.exists().then(|| format!("ssh -F {}", crate::message::quote::shell(&file.to_string_lossy())))
        })?;
        let script = format!("{command} -G -o CanonicalizeHostname=no \"$1\"");
        let output =
            binary::shell().args(["-c", &script, "ssh", alias]).stdin(Stdio::null()).output().ok()?;
        let settings = String::from_utf8_lossy(&output.stdout);
        let host = settings.lines().find_map(|line| line.strip_prefix("hostname "))?;
        // An IP address reaches the machine, but is not the name of its web site.
        host.parse::<IpAddr>().is_err().then(|| host.to_owned())
    }
}

impl WebAddress {
    fn of(url: &Url) -> Option<Self> {
        let host = url.host().filter(|host| is_plain(host))?.to_ascii_lowercase();
        let port = url.port.filter(|&port| port != 443).map(|port| format!(":{port}")).unwrap_or_default();
        let (host, site) = match url.scheme {
            Scheme::Http | Scheme::Https => (host.as_str(), format!("{}://{host}{port}", url.scheme)),
            // The port of another protocol is not the web server's.
            Scheme::Ssh | Scheme::Git => {
                let host = host.trim_start_matches("ssh.").trim_start_matches("altssh.");
                (host, format!("https://{host}"))
            }
            _ => return None,
        };
        let path = url.path.to_string();
        let path = path.split('?').next()?.trim_matches('/');
        Some(Self { host: host.to_owned(), site, path: path.strip_suffix(".git").unwrap_or(path).to_owned() })
    }
}

/// Resolves a relative URL against `base`. Unlike in git, the result can never be on another host.
pub(super) fn follow(base: &str, relative: &str) -> Option<String> {
    let mut url = gix::url::parse(base).ok()?;
    let from = url.path.to_string().replace(std::path::MAIN_SEPARATOR, "/");
    let root = if from.starts_with('/') { "/" } else { "" };
    url.path = format!("{root}{}", path::follow(from.trim_end_matches("/.git"), relative)?).into();
    Some(url.to_bstring().to_string())
}

/// `None` for a local directory.
pub(super) fn host_of(address: &str) -> Option<String> {
    Some(gix::url::parse(address).ok()?.host()?.to_ascii_lowercase())
}

pub fn path_of_file_url(url: &str) -> Option<PathBuf> {
    let url = gix::url::parse(url).ok().filter(|url| url.scheme == Scheme::File)?;
    Some(percent_encoding::percent_decode(&url.path).decode_utf8().ok()?.into_owned().into())
}

fn is_plain(host: &str) -> bool {
    !host.is_empty()
        && host.chars().all(|character| character.is_ascii_alphanumeric() || "._-".contains(character))
}
