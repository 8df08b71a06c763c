//! Access control for the web UI: decides who may read and who may write.
//!
//! The printed token works once, and is exchanged for a cookie. So it is useless to anyone who finds it later, in a
//! browser's history or in the arguments of a process.

use std::sync::{Mutex, PoisonError};

use hyper::HeaderMap;
use hyper::header::{COOKIE, HOST, HeaderName, ORIGIN};
use hyper::http::uri::Authority;
use subtle::ConstantTimeEq;

use crate::codec::hex;
use crate::message::error::{OrFail, Result};

const HOSTS: [&str; 2] = ["127.0.0.1", "localhost"];
const SECRET_BYTES: usize = 16;

pub struct Guard {
    token: Mutex<String>,
    /// A browser sends a cookie to every port, so each server's has a name of its own.
    cookie_name: String,
    session: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        Ok(Self { token: Mutex::new(secret()?), cookie_name: format!("git-ctx-{port}"), session: secret()? })
    }

    /// The current, unused token.
    pub fn token(&self) -> String {
        self.token.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Gives the value of `Set-Cookie` for the right token, and makes a new token.
    pub fn redeem(&self, given: &str) -> Option<String> {
        let mut token = self.token.lock().unwrap_or_else(PoisonError::into_inner);
        if !is_same(given, &token) {
            return None;
        }
        *token = secret().ok()?;
        Some(format!("{}={}; Path=/; HttpOnly; SameSite=Lax", self.cookie_name, self.session))
    }

    pub fn has_session(&self, headers: &HeaderMap) -> bool {
        let lists = headers.get_all(COOKIE).iter().map(|list| String::from_utf8_lossy(list.as_bytes()));
        let is_own = |(name, value): (&str, &str)| name == self.cookie_name && is_same(value, &self.session);
        lists
            .into_iter()
            .any(|list| list.split(';').filter_map(|cookie| cookie.trim().split_once('=')).any(is_own))
    }
}

/// Any other host name indicates DNS rebinding. Any port is accepted, since a tunnel may change it.
pub fn has_own_host(headers: &HeaderMap) -> bool {
    let host = header(headers, HOST).and_then(|host| host.parse::<Authority>().ok());
    host.is_some_and(|host| HOSTS.iter().any(|own| host.host().eq_ignore_ascii_case(own)))
}

pub fn has_own_origin(headers: &HeaderMap) -> bool {
    let origin = header(headers, ORIGIN).and_then(|origin| origin.strip_prefix("http://"));
    origin.is_some() && origin == header(headers, HOST)
}

fn header(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn is_same(given: &str, wanted: &str) -> bool {
    given.as_bytes().ct_eq(wanted.as_bytes()).into()
}

fn secret() -> Result<String> {
    let mut bytes = [0; SECRET_BYTES];
    getrandom::fill(&mut bytes).or_fail(|| "cannot generate a token".to_owned())?;
    Ok(hex::encode(&bytes))
}
