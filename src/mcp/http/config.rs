//! The configuration of the HTTP service: its address, token, and allowed hosts and origins.

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use hyper::Uri;

use crate::access::{TOKEN_VARIABLE, token};
use crate::message::error::{Error, Result};

pub struct HttpConfig {
    pub(super) address: SocketAddr,
    pub(super) token: Option<String>,
    /// Allowed in addition to the loopback names and the address that a connection came in on.
    pub(super) hosts: Vec<String>,
    /// Each with its port.
    pub(super) origins: Vec<String>,
    /// For one request.
    pub(super) time: Duration,
}

impl HttpConfig {
    /// A bare port means loopback.
    pub fn new(address: &str, hosts: &[String], origins: &[String], time: Duration) -> Result<Self> {
        let spelled = match address.strip_prefix(':').unwrap_or(address).parse::<u16>() {
            Ok(port) => format!("127.0.0.1:{port}"),
            Err(_) => address.to_owned(),
        };
        let found = spelled.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
        let address = found.ok_or_else(|| {
            Error::usage(format!("`{address}` is not a valid address to listen on"))
                .hint("give a port, such as 8377, or HOST:PORT")
        })?;
        let token = token()?;
        // A custom host name means that a proxy gives other machines access.
        if token.is_none() && !(address.ip().is_loopback() && hosts.is_empty()) {
            return Err(Error::usage("a service that other machines can reach needs a token")
                .hint(format!("set {TOKEN_VARIABLE} to a long random string")));
        }
        if let Some(host) = hosts.iter().find(|host| host.parse::<hyper::http::uri::Authority>().is_err()) {
            return Err(Error::usage(format!("`{host}` is not a valid host"))
                .hint("give a name, as in ctx.example.com"));
        }
        let origins = origins.iter().map(|origin| with_port(origin)).collect::<Result<_>>()?;
        Ok(Self { address, token, hosts: hosts.to_vec(), origins, time })
    }

    pub(super) fn allows_origin(&self, origin: &str) -> bool {
        with_port(origin)
            .is_ok_and(|origin| self.origins.iter().any(|allowed| allowed.eq_ignore_ascii_case(&origin)))
    }
}

/// Without a port, an origin would match every port of its host.
fn with_port(origin: &str) -> Result<String> {
    let spell = |uri: Uri| {
        let usual = if uri.scheme_str()? == "http" { 80 } else { 443 };
        Some(format!("{}://{}:{}", uri.scheme_str()?, uri.host()?, uri.port_u16().unwrap_or(usual)))
    };
    origin.parse().ok().and_then(spell).ok_or_else(|| {
        Error::usage(format!("`{origin}` is not a valid origin")).hint("write it as https://app.example.com")
    })
}
