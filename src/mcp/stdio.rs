//! Serves one client on stdin and stdout, until it closes stdin.

use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use super::Server;
use super::message::{self, MAX_MESSAGE_BYTES};
use crate::message::error::{OrFail, Result};

const PIPE_BYTES: usize = 64 << 10;
/// How long calls may continue after stdin has closed. Interrupted indexing is simply done again.
const GRACE: Duration = Duration::from_secs(2);

pub fn serve(server: Server) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .or_fail(|| "cannot start the server".to_owned())?;
    server.warm_up(false);
    let outcome = runtime.block_on(async {
        let ((input, feed), (output, replies)) =
            (tokio::io::duplex(PIPE_BYTES), tokio::io::duplex(PIPE_BYTES));
        let (refuse, refusals) = mpsc::channel(1);
        let session = async {
            match server.serve((input, output)).await {
                Ok(running) => {
                    running.waiting().await.map(drop).or_fail(|| "the server has failed".to_owned())
                }
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(error).or_fail(|| "the client did not start a session".to_owned()),
            }
        };
        let input_ended = async {
            let _ = pass_on(feed, refuse).await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            (outcome, _) = async { tokio::join!(session, write_out(replies, refusals)) } => outcome,
            () = input_ended => Ok(()),
        }
    });
    runtime.shutdown_background();
    outcome
}

/// Copies stdin line by line. The transport would drop a line that it cannot parse, and leave its sender waiting, so
/// such a line gets an error response here.
async fn pass_on(mut feed: impl AsyncWrite + Unpin, refusals: mpsc::Sender<String>) -> std::io::Result<()> {
    let (mut stdin, mut line, mut is_skipping) = (BufReader::new(tokio::io::stdin()), Vec::new(), false);
    while (&mut stdin).take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line).await? > 0 {
        let message = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !is_skipping && !message.is_empty() {
            match message::check(message) {
                Ok(()) => feed.write_all(&[message, b"\n"].concat()).await?,
                Err(refusal) => _ = refusals.send(refusal).await,
            }
        }
        is_skipping = !line.ends_with(b"\n");
        line.clear();
        line.shrink_to(PIPE_BYTES);
    }
    Ok(())
}

/// Writes the protocol's lines and the errors for invalid input, without mixing them within a line.
async fn write_out(
    replies: impl AsyncRead + Unpin,
    mut refusals: mpsc::Receiver<String>,
) -> std::io::Result<()> {
    let (mut replies, mut stdout) = (BufReader::new(replies).lines(), tokio::io::stdout());
    loop {
        let line = tokio::select! {
            biased;
            Some(refusal) = refusals.recv() => refusal,
            reply = replies.next_line() => match reply? {
                Some(reply) => reply,
                None => return Ok(()),
            },
        };
        stdout.write_all((line + "\n").as_bytes()).await?;
        stdout.flush().await?;
    }
}
