//! Checks and limits each HTTP request before it reaches the MCP handler.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Collected, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue, RETRY_AFTER, WWW_AUTHENTICATE};
use hyper::{Method, Request, StatusCode};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;

use super::{HttpConfig, cors};
use crate::access::ENDPOINT;
use crate::mcp::Server;
use crate::mcp::message::{self, MAX_MESSAGE_BYTES};
use crate::message::quote;
use crate::system::http::MAX_HEADER_BYTES;

const HEALTH: &str = "/health";
/// Running or waiting. Each may hold a whole message.
const MAX_REQUESTS: usize = 128;

type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

#[derive(Clone)]
pub struct RequestGuard {
    server: Server,
    config: Arc<HttpConfig>,
    requests: Arc<Semaphore>,
}

/// The guard for one connection.
#[derive(Clone)]
pub struct Endpoint {
    guard: RequestGuard,
    protocol: StreamableHttpService<Server, NeverSessionManager>,
}

impl RequestGuard {
    pub fn new(server: Server, config: HttpConfig) -> Self {
        Self { server, config: Arc::new(config), requests: Arc::new(Semaphore::new(MAX_REQUESTS)) }
    }

    /// DNS rebinding cannot make a browser send the IP address as the host, so that is always allowed.
    pub fn at(&self, reached: IpAddr) -> Endpoint {
        let own = ["localhost", "127.0.0.1", "::1"].map(str::to_owned);
        let hosts = own.into_iter().chain([reached.to_canonical().to_string()]);
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(MAX_MESSAGE_BYTES)
            .with_allowed_hosts(hosts.chain(self.config.hosts.clone()))
            .with_allowed_origins(self.config.origins.clone())
            .enforce_origin_validation();
        let server = self.server.clone();
        let protocol = StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config);
        Endpoint { guard: self.clone(), protocol }
    }

    /// Digests are compared, so that not even the token's length shows in the time taken.
    fn has_token(&self, request: &Request<Incoming>) -> bool {
        let Some(wanted) = &self.config.token else { return true };
        let header = request.headers().get(AUTHORIZATION).and_then(|header| header.to_str().ok());
        let given = header.and_then(|header| header.split_once(' '));
        given.is_some_and(|(scheme, given)| {
            let is_same = Sha256::digest(given.trim())[..].ct_eq(&Sha256::digest(wanted)[..]);
            scheme.eq_ignore_ascii_case("bearer") && bool::from(is_same)
        })
    }
}

impl Endpoint {
    pub async fn admit(self, request: Request<Incoming>) -> Result<Response, Infallible> {
        let headers = cors::headers(&request, &self.guard.config);
        let mut response = self.respond(request, headers.is_some()).await;
        response.headers_mut().extend(headers.unwrap_or_default());
        Ok(response)
    }

    async fn respond(self, request: Request<Incoming>, is_origin_allowed: bool) -> Response {
        let Self { guard, protocol } = self;
        // The connection's own limit is only checked between reads.
        if request.headers().iter().map(|(name, value)| name.as_str().len() + value.len()).sum::<usize>()
            > MAX_HEADER_BYTES
        {
            let why = format!("the headers exceed the limit of {}", quote::size(MAX_HEADER_BYTES));
            return plain(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, &why);
        }
        match request.uri().path().trim_end_matches('/') {
            HEALTH => return plain(StatusCode::OK, "ok"),
            ENDPOINT | "" => {}
            _ => return plain(StatusCode::NOT_FOUND, &format!("MCP is served at {ENDPOINT}")),
        }
        // A browser sends no token with its preflight.
        if cors::is_preflight(&request) {
            return match is_origin_allowed {
                true => with_status(StatusCode::NO_CONTENT, String::new()),
                false => {
                    plain(StatusCode::FORBIDDEN, "this origin is not allowed; allow it with `--allow-origin`")
                }
            };
        }
        if !guard.has_token(&request) {
            let mut response = plain(StatusCode::UNAUTHORIZED, "the bearer token is missing or wrong");
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return response;
        }
        let Ok(_place) = guard.requests.try_acquire() else {
            let mut response = plain(StatusCode::SERVICE_UNAVAILABLE, "too many requests are waiting");
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from_static("1"));
            return response;
        };
        // A call has its own timeout, with a better error. This one is for a body that never arrives.
        let time = guard.config.time + std::time::Duration::from_secs(1);
        let handled = tokio::time::timeout(time, handle(&protocol, request)).await;
        handled.unwrap_or_else(|_| plain(StatusCode::REQUEST_TIMEOUT, "the request took too long"))
    }
}

async fn handle(
    protocol: &StreamableHttpService<Server, NeverSessionManager>,
    request: Request<Incoming>,
) -> Response {
    let (head, body) = request.into_parts();
    let Ok(body) = Limited::new(body, MAX_MESSAGE_BYTES).collect().await.map(Collected::to_bytes) else {
        return plain(StatusCode::PAYLOAD_TOO_LARGE, &message::too_long());
    };
    match message::check(&body) {
        Err(refusal) if head.method == Method::POST => {
            typed(StatusCode::BAD_REQUEST, "application/json", refusal)
        }
        _ => protocol.handle(Request::from_parts(head, Full::new(body))).await,
    }
}

fn plain(status: StatusCode, text: &str) -> Response {
    typed(status, "text/plain", format!("{text}\n"))
}

fn typed(status: StatusCode, media_type: &'static str, body: String) -> Response {
    let mut response = with_status(status, body);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

fn with_status(status: StatusCode, body: String) -> Response {
    let mut response = Response::new(Full::from(body).boxed());
    *response.status_mut() = status;
    response
}
