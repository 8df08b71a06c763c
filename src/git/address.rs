//! Finds where a remote is on the web, through git's `insteadOf` and the aliases of SSH.

use std::net::IpAddr;
use std::path::PathBuf;
use std::process::Stdio;

use gix::Url;
use gix::remote::Direction;
use gix::url::Scheme;

use super::{Repository, binary};

#[derive(Clone)]
pub struct WebAddress {
    pub host: String,
    /// With its scheme and any port.
    pub site: String,
    /// The repository's path on the site, not percent-encoded.
    pub path: String,
}

impl Repository {
    /// The first reading of `remote` whose host `is_known`, or else the likeliest. A rule may as well lead away from the
    /// site, to a mirror, as spell out a short name. `None` for a folder.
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

    /// The name that an alias stands for. `ssh -G` prints its settings, and connects nowhere.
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
        // A bare number is a way to the machine, and no name of its site.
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

pub fn path_of_file_url(url: &str) -> Option<PathBuf> {
    let url = gix::url::parse(url).ok().filter(|url| url.scheme == Scheme::File)?;
    Some(percent_encoding::percent_decode(&url.path).decode_utf8().ok()?.into_owned().into())
}

fn is_plain(host: &str) -> bool {
    !host.is_empty()
        && host.chars().all(|character| character.is_ascii_alphanumeric() || "._-".contains(character))
}
