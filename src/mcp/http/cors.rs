//! CORS support: lets a web page from an allowed origin call the service from a browser.

use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::{Method, Request};

use super::HttpConfig;

pub fn is_preflight<B>(request: &Request<B>) -> bool {
    request.method() == Method::OPTIONS && request.headers().contains_key(header::ORIGIN)
}

/// The headers to add to the response. `None` unless the request comes from an allowed origin.
pub fn headers<B>(request: &Request<B>, config: &HttpConfig) -> Option<HeaderMap> {
    let origin = request.headers().get(header::ORIGIN)?;
    origin.to_str().ok().filter(|origin| config.allows_origin(origin))?;
    let mut headers = HeaderMap::new();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone());
    headers.insert(header::VARY, HeaderValue::from_static("Origin"));
    if is_preflight(request) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET, POST"));
        headers.insert(header::ACCESS_CONTROL_MAX_AGE, HeaderValue::from_static("600"));
        let asked = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS);
        headers.extend(asked.map(|names| (header::ACCESS_CONTROL_ALLOW_HEADERS, names.clone())));
    } else {
        headers.insert(
            header::ACCESS_CONTROL_EXPOSE_HEADERS,
            HeaderValue::from_static("WWW-Authenticate, Retry-After"),
        );
    }
    Some(headers)
}
