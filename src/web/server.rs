//! The HTTP server of the web UI. It listens on loopback until a signal stops it.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Method, Request, StatusCode};
use serde::Deserialize;
use tokio::task::{JoinError, JoinHandle, spawn_blocking};

use super::app::{App, Reply};
use super::assets::{CONTENT_POLICY, ICON, SCRIPT, STYLE};
use super::form::Form;
use super::guard::{Guard, has_own_host, has_own_origin};
use super::screens::layout;
use super::url::{Commits, Screen, ScreenUrl};
use crate::api::Reviewer;
use crate::message::error::{Error, OrFail, Result};
use crate::message::quote;
use crate::system::http;

/// The same from one run to the next, so that bookmarks work.
const USUAL_PORT: u16 = 8378;
const MAX_FORM_BYTES: usize = 1 << 20;
/// How long a browser waits before it is shown the progress screen.
const PATIENCE: Duration = Duration::from_millis(800);
/// The progress screen reloads at once. A result that has waited longer than this may be outdated.
const MAX_WAIT_FOR_RETURN: Duration = Duration::from_secs(5);
/// How long a write may go on after a signal.
const GRACE: Duration = Duration::from_secs(2);

/// Called with a URL that includes the token, and whether it is the first. A new URL follows each time that a token is
/// used.
type Announce = Box<dyn Fn(&str, bool) + Send + Sync>;
type Response = hyper::Response<Full<Bytes>>;

pub struct Settings {
    /// A directory inside the repository.
    pub directory: PathBuf,
    /// `None` means the usual one, or any if that is taken.
    pub port: Option<u16>,
    /// What `/` shows.
    pub start: Commits,
    pub reviewer: Reviewer,
    pub announce: Announce,
}

struct Server {
    app: App,
    guard: Guard,
    port: u16,
    start: Commits,
    announce: Announce,
    unfinished: Mutex<Vec<PendingScreen>>,
}

/// A screen that is still being computed, while the browser shows the progress screen.
struct PendingScreen {
    /// Its URL, and whether the browser may write.
    key: (String, bool),
    since: Instant,
    work: JoinHandle<Reply>,
}

#[derive(Default, Deserialize)]
struct Login {
    token: Option<String>,
}

pub fn serve(Settings { directory, port, start, reviewer, announce }: Settings) -> Result<()> {
    let unstarted = || "cannot start the server".to_owned();
    let listener = listen(port)?;
    let port = listener.local_addr().or_fail(unstarted)?.port();
    let (app, guard) = (App::new(directory, reviewer), Guard::new(port)?);
    let server = Arc::new(Server { app, guard, port, start, announce, unfinished: Mutex::default() });
    let started = || {
        server.announce(true);
        let server = server.clone();
        spawn_blocking(move || server.app.warm_up(&server.start));
    };
    let connect = |_| {
        let server = server.clone();
        move |request| server.clone().handle(request)
    };
    http::serve(listener, GRACE, started, connect).or_fail(unstarted)
}

fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let Some(port) = port else {
        return bind(USUAL_PORT).or_else(|_| bind(0)).or_fail(|| "cannot listen on 127.0.0.1".to_owned());
    };
    bind(port).map_err(|cause| {
        match cause.kind() {
            std::io::ErrorKind::AddrInUse => Error::failure(format!("port {port} is already in use")),
            _ => Error::failure(format!("cannot listen on port {port}")).cause(&cause),
        }
        .hint("choose another port with --port, or 0 for any free port")
    })
}

impl Server {
    fn announce(&self, is_first: bool) {
        (self.announce)(&format!("http://127.0.0.1:{}/?token={}", self.port, self.guard.token()), is_first);
    }

    async fn handle(self: Arc<Self>, request: Request<Incoming>) -> Result<Response, Infallible> {
        let mut response = self.respond(request).await;
        let always = [
            ("content-security-policy", &*format!("{CONTENT_POLICY}; frame-ancestors 'none'")),
            ("cache-control", "no-store"),
            ("x-content-type-options", "nosniff"),
            // With no referrer at all, a browser would send `null` as the origin of a form.
            ("referrer-policy", "same-origin"),
            ("cross-origin-resource-policy", "same-origin"),
            ("cross-origin-opener-policy", "same-origin"),
        ];
        for (name, value) in always {
            response.headers_mut().entry(name).or_insert(header_value(value));
        }
        Ok(response)
    }

    async fn respond(self: Arc<Self>, request: Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        if !has_own_host(&head.headers) {
            return plain(StatusCode::FORBIDDEN, "the web UI only accepts the hosts 127.0.0.1 and localhost");
        }
        let (path, query) = (head.uri.path(), head.uri.query().unwrap_or_default());
        let is_write = head.method == Method::POST;
        if !is_write && ![Method::GET, Method::HEAD].contains(&head.method) {
            let refusal = plain(StatusCode::METHOD_NOT_ALLOWED, "the web UI only accepts GET and POST");
            return with_header(refusal, header::ALLOW, "GET, HEAD, POST");
        }
        if is_write && !has_own_origin(&head.headers) {
            return plain(
                StatusCode::FORBIDDEN,
                "a write must come from the web UI itself, and nothing was written",
            );
        }
        if let Some(asset) = [STYLE, SCRIPT, ICON].iter().find(|asset| asset.served_at() == path) {
            let file = typed(StatusCode::OK, asset.media_type, asset.text.to_owned());
            return with_header(file, header::CACHE_CONTROL, "max-age=31536000, immutable");
        }
        if path == "/" && !is_write {
            return self.enter(query);
        }
        let Some(screen) = Screen::at_path(path) else {
            return reply(Ok(Reply::failure(
                StatusCode::NOT_FOUND,
                &Error::failure("there is no such screen"),
            )));
        };
        let address = match ScreenUrl::parse(screen, query) {
            Ok(address) => address,
            Err(error) => return reply(Ok(Reply::failure(StatusCode::BAD_REQUEST, &error))),
        };
        let may_write = self.guard.has_session(&head.headers);
        if !is_write {
            return self.show(address, may_write).await;
        }
        let Ok(body) = Limited::new(body, MAX_FORM_BYTES).collect().await else {
            let why = format!(
                "the form exceeds the limit of {}, and nothing was written",
                quote::size(MAX_FORM_BYTES)
            );
            return plain(StatusCode::PAYLOAD_TOO_LARGE, &why);
        };
        match Form::parse(&body.to_bytes()) {
            Ok(form) => reply(spawn_blocking(move || self.app.write(&address, &form, may_write)).await),
            Err(error) => reply(Ok(Reply::failure(StatusCode::BAD_REQUEST, &error))),
        }
    }

    /// Redirects to the first screen, so that the token does not stay in the address bar.
    fn enter(&self, query: &str) -> Response {
        let first = reply(Ok(Reply::Go(Box::new(ScreenUrl::default().at(self.start.clone())))));
        let Login { token } = serde_html_form::from_str(query).unwrap_or_default();
        let Some(cookie) = token.and_then(|token| self.guard.redeem(&token)) else { return first };
        self.announce(false);
        with_header(first, header::SET_COOKIE, &cookie)
    }

    /// While an index is being built, this responds with the progress, and the work continues for the next request.
    async fn show(self: Arc<Self>, address: ScreenUrl, may_write: bool) -> Response {
        let key = (address.to_string(), may_write);
        let unfinished = || self.unfinished.lock().unwrap_or_else(PoisonError::into_inner);
        unfinished().retain(|earlier| earlier.since.elapsed() < MAX_WAIT_FOR_RETURN);
        let earlier = unfinished().extract_if(.., |earlier| earlier.key == key).next();
        let again = format!("0; url={}", address.marked(getrandom::u32().unwrap_or_default()));
        let server = self.clone();
        let start = || spawn_blocking(move || server.app.show(&address, may_write));
        let mut work = earlier.map_or_else(start, |earlier| earlier.work);
        loop {
            if let Ok(done) = tokio::time::timeout(PATIENCE, &mut work).await {
                return reply(done);
            }
            if let Some(step) = self.app.trackers.current() {
                unfinished().push(PendingScreen { key, since: Instant::now(), work });
                let page = reply(Ok(Reply::Page(StatusCode::ACCEPTED, layout::progress(step))));
                return with_header(page, header::REFRESH, &again);
            }
        }
    }
}

fn reply(outcome: Result<Reply, JoinError>) -> Response {
    let fault = |_| {
        Reply::failure(
            StatusCode::INTERNAL_SERVER_ERROR,
            &Error::failure("git ctx hit an internal error; see its terminal for details"),
        )
    };
    match outcome.unwrap_or_else(fault) {
        Reply::Page(status, html) => typed(status, "text/html; charset=utf-8", html),
        Reply::Go(address) => {
            with_header(plain(StatusCode::SEE_OTHER, "see other"), header::LOCATION, &address.to_string())
        }
    }
}

fn plain(status: StatusCode, text: &str) -> Response {
    typed(status, "text/plain; charset=utf-8", format!("{text}\n"))
}

fn typed(status: StatusCode, media_type: &str, body: String) -> Response {
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    with_header(response, header::CONTENT_TYPE, media_type)
}

fn with_header(mut response: Response, name: HeaderName, value: &str) -> Response {
    response.headers_mut().insert(name, header_value(value));
    response
}

fn header_value(text: &str) -> HeaderValue {
    HeaderValue::from_str(text).expect("addresses are percent-encoded, and the rest is our own ASCII")
}
