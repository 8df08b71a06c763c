//! Serves many clients over stateless Streamable HTTP, until a signal ends it.

mod cors;
mod exposure;
mod guard;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

pub use exposure::Exposure;
use guard::RequestGuard;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::Server;
use crate::message::error::{Error, OrFail, Result};

/// Further ones wait to be accepted. It stays below the usual limit of open files.
const MAX_CONNECTIONS: usize = 512;
/// For the headers of a request to arrive, and so also for a connection to sit idle.
const HEADER_TIME: Duration = Duration::from_secs(30);
const MAX_HEADER_BYTES: usize = 64 << 10;
/// How long running calls may go on after a signal.
const GRACE: Duration = Duration::from_secs(10);

/// `announce` is told the address once it is listened on.
pub fn serve(server: Server, exposure: Exposure, announce: impl FnOnce(SocketAddr)) -> Result<()> {
    let unstarted = || "cannot start the server".to_owned();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().or_fail(unstarted)?;
    let outcome = runtime.block_on(async {
        let mut stop = std::pin::pin!(stop_signal().or_fail(unstarted)?);
        let listener = TcpListener::bind(exposure.address).await.map_err(|cause| {
            Error::failure(format!("cannot listen on {}", exposure.address))
                .cause(&cause)
                .hint("name another port, or 0 for any free one")
        })?;
        announce(listener.local_addr().or_fail(unstarted)?);
        server.warm_up(true);
        let (guard, graceful) = (RequestGuard::new(server, exposure), GracefulShutdown::new());
        tokio::select! {
            () = accept(&listener, &guard, &graceful) => {}
            () = &mut stop => {}
        }
        drop(listener);
        let _ = tokio::time::timeout(GRACE, graceful.shutdown()).await;
        Ok(())
    });
    runtime.shutdown_background();
    outcome
}

/// Never ends.
async fn accept(listener: &TcpListener, guard: &RequestGuard, graceful: &GracefulShutdown) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    loop {
        let place = places.clone().acquire_owned().await;
        let Ok((stream, reached)) =
            listener.accept().await.and_then(|(stream, _)| stream.local_addr().map(|at| (stream, at)))
        else {
            // Running out of files passes once other connections end.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let endpoint = guard.at(reached.ip());
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIME)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(
                TokioIo::new(stream),
                service_fn(move |request| endpoint.clone().admit(request)),
            );
        let connection = graceful.watch(connection);
        tokio::spawn(async move {
            let _ = (connection.await, place);
        });
    }
}

/// The handlers are in place when this returns.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
