//! Serves one client on stdin and stdout, until it closes stdin.

use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

use super::{MAX_MESSAGE_BYTES, Server};
use crate::error::{OrFail, Result};

const PIPE_BYTES: usize = 64 << 10;
/// How long calls may go on after stdin has closed. Indexing that is cut short is simply done again.
const GRACE: Duration = Duration::from_secs(2);

pub fn serve(server: Server) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .or_fail(|| "cannot start the server".to_owned())?;
    server.warm_up(false);
    let outcome = runtime.block_on(async {
        let (input, feed) = tokio::io::duplex(PIPE_BYTES);
        let session = async {
            match server.serve((input, tokio::io::stdout())).await {
                Ok(running) => {
                    running.waiting().await.map(drop).or_fail(|| "the server has failed".to_owned())
                }
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error).or_fail(|| "the client did not start a session".to_owned()),
            }
        };
        let input_ended = async {
            let _ = pass_on(feed).await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            outcome = session => outcome,
            () = input_ended => Ok(()),
        }
    });
    runtime.shutdown_background();
    outcome
}

/// Copies stdin line by line. The transport would drop a line that is no JSON, and leave its sender waiting, so such a
/// line goes on as JSON that is no message, which it answers with an error.
async fn pass_on(mut feed: impl AsyncWrite + Unpin) -> std::io::Result<()> {
    let (mut stdin, mut line, mut is_skipping) = (BufReader::new(tokio::io::stdin()), Vec::new(), false);
    while (&mut stdin).take(MAX_MESSAGE_BYTES as u64).read_until(b'\n', &mut line).await? > 0 {
        let message = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !is_skipping && !message.is_empty() {
            let is_json = serde_json::from_slice::<serde::de::IgnoredAny>(message).is_ok();
            feed.write_all(&[if is_json { message } else { b"{}" }, b"\n"].concat()).await?;
        }
        is_skipping = !line.ends_with(b"\n");
        line.clear();
        line.shrink_to(PIPE_BYTES);
    }
    Ok(())
}
