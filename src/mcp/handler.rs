//! Answers the protocol's requests. A tool runs on a thread of its own, so the async side only ever waits.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest, CustomResult,
    ErrorCode, Implementation, InitializeResult, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ServerCapabilities, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::{Semaphore, watch};

use super::arguments::Arguments;
use super::calls::Call;
use super::forwarded::{self, Reply};
use super::reply::error_text;
use super::tools::{TOOLS, Tool, instructions};
use crate::api::index;
use crate::api::served::{Served, Wish};
use crate::error::{Error, Result};
use crate::index::Progress;
use crate::quote::shorten;

/// Further calls wait their turn, which bounds threads and memory.
const MAX_RUNNING: usize = 16;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Server(Arc<Shared>);

struct Shared {
    served: Served,
    lists_dotted_names: bool,
    /// For one call, its wait included.
    time_limit: Option<Duration>,
    running: Arc<Semaphore>,
    /// How many blobs have been read, of how many, by whichever thread is indexing.
    indexed: watch::Sender<(usize, usize)>,
}

/// Unwinds a call that nobody waits for any more.
struct Cancelled;

impl Server {
    pub fn new(served: Served, lists_dotted_names: bool, time_limit: Option<Duration>) -> Self {
        Self(Arc::new(Shared {
            served,
            lists_dotted_names,
            time_limit,
            running: Arc::new(Semaphore::new(MAX_RUNNING)),
            indexed: watch::Sender::default(),
        }))
    }

    /// Builds the index behind the handshake. If that fails, the first call will say why.
    pub(super) fn warm_up(&self, with_sources: bool) {
        let shared = self.0.clone();
        std::thread::spawn(move || {
            let progress = |done, total| _ = shared.indexed.send_replace((done, total));
            let names = with_sources.then(|| shared.served.source_names().ok()).flatten().unwrap_or_default();
            for source in [None].into_iter().chain(names.iter().map(|name| Some(name.as_str()))) {
                let reading = shared.served.reading(&Wish { source, ..Wish::default() }, &progress);
                let _ = reading.and_then(|reading| index::warm(&reading));
            }
        });
    }

    /// Runs `work` on a thread, and stops its indexing or search once nobody waits for it.
    async fn run<T: Send + 'static>(
        &self,
        context: &RequestContext<RoleServer>,
        work: impl FnOnce(&Served, Progress<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (shared, token) = (self.0.clone(), context.ct.child_token());
        let _stop = token.clone().drop_guard();
        let done = async {
            let turn = shared.running.clone().acquire_owned().await;
            let thread = tokio::task::spawn_blocking(move || {
                let _turn = turn;
                let progress = |done, total| {
                    if token.is_cancelled() {
                        resume_unwind(Box::new(Cancelled));
                    }
                    if total > 0 {
                        shared.indexed.send_replace((done, total));
                    }
                };
                work(&shared.served, &progress)
            });
            thread.await.unwrap_or_else(|_| {
                Err(Error::failure("the call failed inside the server")
                    .hint("try another tool; the server's log has the cause"))
            })
        };
        let limit = self.0.time_limit.unwrap_or(Duration::MAX);
        tokio::select! {
            outcome = done => outcome,
            () = context.ct.cancelled() => Err(Error::failure("the call was cancelled")),
            () = tokio::time::sleep(limit) => Err(Error::unavailable(format!("the call took over {} s, the limit", limit.as_secs()))
                .hint("try again, since the server may still be fetching or indexing, or ask for less")),
            () = self.report_progress(context) => unreachable!("reporting never ends"),
        }
    }

    /// Never ends.
    async fn report_progress(&self, context: &RequestContext<RoleServer>) {
        let (mut indexed, mut reported) = (self.0.indexed.subscribe(), 0);
        while let Some(token) = context.meta.get_progress_token()
            && indexed.changed().await.is_ok()
        {
            let (done, total) = *indexed.borrow_and_update();
            // The protocol lets progress only grow, though a call may index two trees.
            if done > reported {
                reported = done;
                let mut note = ProgressNotificationParam::new(token, done as f64);
                (note.total, note.message) = (Some(total as f64), Some("Indexing".to_owned()));
                let _ = context.peer.notify_progress(note).await;
                tokio::time::sleep(PROGRESS_INTERVAL).await;
            }
        }
        std::future::pending().await
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> InitializeResult {
        InitializeResult::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("git-ctx", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions(self.0.served.follows()))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let describe = |tool: &Tool| {
            let name = if self.0.lists_dotted_names { tool.dotted } else { tool.name };
            model::Tool::new(name, tool.about, tool.schema())
                .with_annotations(ToolAnnotations::new().read_only(true))
        };
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(describe).collect()))
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        context: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        if request.method != forwarded::METHOD {
            return Err(ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None));
        }
        let query: forwarded::Request = serde_json::from_value(request.params.unwrap_or_default())
            .map_err(|cause| ErrorData::invalid_params(cause.to_string(), None))?;
        let reply = self.run(&context, |served, progress| Ok(query.answer(served, progress))).await;
        let reply = reply.unwrap_or_else(|error| Reply::Declined(error.into()));
        Ok(CustomResult::new(serde_json::json!(reply)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = Tool::named(&request.name) else {
            let names = TOOLS.each_ref().map(|tool| tool.name).join(", ");
            return Err(ErrorData::invalid_params(
                format!("there is no tool `{}`; use {names}", shorten(&request.name, 100)),
                None,
            ));
        };
        let outcome = match Arguments::check(request.arguments.unwrap_or_default(), &tool.parameters()) {
            Err(error) => Err(error),
            Ok(arguments) => {
                self.run(&context, move |served, progress| {
                    (tool.run)(&Call { served, arguments: &arguments, progress })
                })
                .await
            }
        };
        Ok(match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error_text(&error))]),
        }
        .into())
    }
}
