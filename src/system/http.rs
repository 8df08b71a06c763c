//! Serves HTTP/1 on a listener, until a signal ends it.

use std::error::Error;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

pub const MAX_HEADER_BYTES: usize = 64 << 10;
/// Further connections wait to be accepted. This stays below the usual limit of open files.
const MAX_CONNECTIONS: usize = 512;
/// For the headers of a request to arrive, and so also for a connection to sit idle.
const HEADER_TIME: Duration = Duration::from_secs(30);

/// `started` runs once signals are handled. `connect` gives the handler of a connection, from the address that it has
/// reached. After a signal, requests may go on for `grace`.
pub fn serve<Handler, Reply, B>(
    listener: std::net::TcpListener,
    grace: Duration,
    started: impl FnOnce(),
    connect: impl Fn(IpAddr) -> Handler,
) -> io::Result<()>
where
    Handler: Fn(Request<Incoming>) -> Reply + Send + 'static,
    Reply: Future<Output = Result<Response<B>, std::convert::Infallible>> + Send + 'static,
    B: Body<Data: Send, Error: Into<Box<dyn Error + Send + Sync>>> + Send + 'static,
{
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        let stop = stop_signal()?;
        listener.set_nonblocking(true)?;
        let listener = TcpListener::from_std(listener)?;
        started();
        let (graceful, places) = (GracefulShutdown::new(), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
        let accept = async {
            loop {
                let place = places.clone().acquire_owned().await;
                let Ok((stream, reached)) = listener
                    .accept()
                    .await
                    .and_then(|(stream, _)| stream.local_addr().map(|at| (stream, at)))
                else {
                    // Running out of file descriptors is temporary: it ends when other connections close.
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    continue;
                };
                let _ = stream.set_nodelay(true);
                let connection = http1::Builder::new()
                    .timer(TokioTimer::new())
                    .header_read_timeout(HEADER_TIME)
                    .max_buf_size(MAX_HEADER_BYTES)
                    .serve_connection(TokioIo::new(stream), service_fn(connect(reached.ip())));
                let connection = graceful.watch(connection);
                tokio::spawn(async move {
                    let _ = (connection.await, place);
                });
            }
        };
        tokio::select! {
            () = accept => {}
            () = stop => {}
        }
        drop(listener);
        let _ = tokio::time::timeout(grace, graceful.shutdown()).await;
        Ok(())
    });
    runtime.shutdown_background();
    outcome
}

/// The handlers are in place when this returns.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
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
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
