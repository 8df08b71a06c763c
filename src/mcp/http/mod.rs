//! Serves many clients over stateless Streamable HTTP, until a signal ends it.

mod config;
mod cors;
mod guard;

use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

pub use config::HttpConfig;
use guard::RequestGuard;

use super::Server;
use crate::message::error::{Error, OrFail, Result};
use crate::system::http;

/// How long running calls may go on after a signal.
const GRACE: Duration = Duration::from_secs(10);

/// Calls `announce` with the address once the server is listening.
pub fn serve(server: Server, config: HttpConfig, announce: impl FnOnce(SocketAddr)) -> Result<()> {
    let unstarted = || "cannot start the server".to_owned();
    let listener = TcpListener::bind(config.address).map_err(|cause| {
        Error::failure(format!("cannot listen on {}", config.address))
            .cause(&cause)
            .hint("use another port, or 0 for any free port")
    })?;
    let address = listener.local_addr().or_fail(unstarted)?;
    let guard = RequestGuard::new(server.clone(), config);
    let started = || {
        announce(address);
        server.warm_up(true);
    };
    let connect = |reached| {
        let endpoint = guard.at(reached);
        move |request| endpoint.clone().admit(request)
    };
    http::serve(listener, GRACE, started, connect).or_fail(unstarted)
}
