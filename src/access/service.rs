//! The HTTP client for a service. Each query is a single request, so it reads one consistent set of commits.

use std::net::IpAddr;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use ureq::http::{StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use super::forwarded::{METHOD, Reply, Request};
use super::settings::{ENDPOINT, TOKEN_VARIABLE, token, variable};
use crate::api::{self, Repository};
use crate::message::error::{Error, Result};
use crate::message::quote::{self, shorten};
use crate::query::Printed;

const ADDRESS_VARIABLE: &str = "CTX_SERVICE_URL";
const ADDRESS_KEY: &str = "ctx.service";
const CONNECT_TIME: Duration = Duration::from_secs(5);
/// Longer than the service's own time limit, whose error is more informative.
const TOTAL_TIME: Duration = Duration::from_secs(75);
const MAX_REPLY_BYTES: u64 = 256 << 20;

pub struct Service {
    address: Uri,
    token: Option<String>,
}

/// Why a request to the service failed.
pub struct ServiceError {
    pub error: Box<Error>,
    /// Whether the query may have reached it.
    pub was_sent: bool,
}

#[derive(Deserialize)]
struct Response {
    result: Option<Reply>,
    error: Option<ProtocolError>,
}

#[derive(Deserialize)]
struct ProtocolError {
    message: String,
}

impl Service {
    /// The service that the environment or git's config names, if any.
    pub fn configured(repository: Option<&Repository>) -> Result<Option<Self>> {
        if let Some(address) = variable(ADDRESS_VARIABLE) {
            return Self::at(&address, ADDRESS_VARIABLE).map(Some);
        }
        let address =
            repository.map_or_else(|| api::global_config(ADDRESS_KEY), |own| own.config(ADDRESS_KEY));
        address
            .filter(|address| !address.is_empty())
            .map(|address| Self::at(&address, ADDRESS_KEY))
            .transpose()
    }

    /// `setting` names where the URL came from. The error never repeats the URL, which may contain a password.
    fn at(address: &str, setting: &str) -> Result<Self> {
        let invalid = |why: &str| {
            Error::failure(format!("{setting} {why}"))
                .hint(format!("write it as https://HOST{ENDPOINT}, and put a token in {TOKEN_VARIABLE}"))
        };
        let parse = |address: &str| address.parse::<Uri>().map_err(|_| invalid("is not a valid URL"));
        let given = parse(address.trim())?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) = (given.scheme_str(), given.authority())
        else {
            return Err(invalid("does not start with https:// or http://"));
        };
        if authority.as_str().contains('@') || given.query().is_some() {
            return Err(invalid("must not contain credentials or a query string"));
        }
        let path =
            Some(given.path().trim_end_matches('/')).filter(|path| !path.is_empty()).unwrap_or(ENDPOINT);
        Ok(Self { address: parse(&format!("{scheme}://{authority}{path}"))?, token: token()? })
    }

    pub fn ask(&self, request: &Request) -> Result<Printed, ServiceError> {
        let _span = tracing::info_span!("service", address = %self.address).entered();
        let refusal = |error| ServiceError { error: Box::new(error), was_sent: true };
        let (status, body) = self.post(request).map_err(|cause| ServiceError {
            was_sent: !never_connected(&cause),
            error: self
                .failure("does not answer")
                .because(cause.to_string())
                .hint("check the URL, or use --access local")
                .into(),
        })?;
        match serde_json::from_str(&body) {
            Ok(Response { result: Some(Reply::Answered { text, failure, packet }), .. }) => Ok(Printed {
                text: quote::lines(&text).into_owned(),
                failure: failure.map(Into::into),
                packet,
                warnings: Vec::new(),
            }),
            Ok(Response { result: Some(Reply::Declined(failure)), .. }) => Err(refusal(failure.into())),
            Ok(Response { error: Some(ProtocolError { message }), .. }) => Err(refusal(
                self.failure("does not understand this command")
                    .because(shorten(&message, 300))
                    .hint("it may run an older version of git ctx"),
            )),
            _ => Err(refusal(self.refused(status, &body))),
        }
    }

    fn post(&self, request: &Request) -> Result<(StatusCode, String), ureq::Error> {
        let mut config = ureq::Agent::config_builder()
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_global(Some(TOTAL_TIME))
            .user_agent(concat!("git-ctx/", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
        // A proxy could read the token of a plain request.
        if self.address.scheme_str() == Some("http") || self.is_loopback() {
            config = config.proxy(None);
        }
        let mut post = config
            .build()
            .new_agent()
            .post(&self.address)
            .header("Accept", "application/json, text/event-stream")
            .content_type("application/json");
        if let Some(token) = &self.token {
            post = post.header("Authorization", format!("Bearer {token}"));
        }
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": METHOD, "params": request});
        let mut response = post.send(message.to_string())?;
        let body =
            response.body_mut().with_config().limit(MAX_REPLY_BYTES).lossy_utf8(true).read_to_string()?;
        Ok((response.status(), body))
    }

    fn refused(&self, status: StatusCode, body: &str) -> Error {
        let error = self.failure(&format!("answered {status}"));
        match status.as_u16() {
            401 if self.token.is_some() => {
                error.hint(format!("it does not accept the token in {TOKEN_VARIABLE}"))
            }
            401 => error.hint(format!("put its token in {TOKEN_VARIABLE}")),
            300..=399 => error
                .hint("redirects are not followed, so that the token goes nowhere else; set the final URL"),
            403 | 408 | 413 | 503 => error.because(shorten(body.trim(), 200)),
            _ => error.hint("the URL must point to a running `git ctx mcp serve --http`"),
        }
    }

    fn failure(&self, what: &str) -> Error {
        Error::unavailable(format!("the service at {} {what}", self.address))
    }

    fn is_loopback(&self) -> bool {
        let host = self.address.host().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }
}

fn never_connected(error: &ureq::Error) -> bool {
    use std::io::ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
    match error {
        ureq::Error::Io(cause) => {
            [ConnectionRefused, HostUnreachable, NetworkUnreachable].contains(&cause.kind())
        }
        ureq::Error::Timeout(stage) => matches!(stage, ureq::Timeout::Resolve | ureq::Timeout::Connect),
        other => matches!(other, ureq::Error::HostNotFound | ureq::Error::ConnectionFailed),
    }
}
