//! Handles MCP requests. Each tool call runs on its own thread, so the async side only waits.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest, CustomResult,
    ErrorCode, Implementation, InitializeResult, ListPromptsResult, ListResourceTemplatesResult,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ServerCapabilities, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tokio::sync::{Semaphore, watch};

use super::project::Project;
use super::reply::error_text;
use super::tools::{Tool, Toolset};
use crate::access::forwarded::{self, Reply};
use crate::api::index;
use crate::api::served::{RequestedPins, ServedRepo};
use crate::index::Progress;
use crate::message::error::{Error, Result};
use crate::message::quote::shorten;
use crate::system::cancel::Cancellation;

/// Further calls wait their turn, which bounds threads and memory.
const MAX_RUNNING: usize = 16;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Server(Arc<Shared>);

struct Shared {
    project: Project,
    toolset: Toolset,
    lists_dotted_names: bool,
    /// For one call, including its time in the queue.
    time_limit: Option<Duration>,
    running: Arc<Semaphore>,
    /// How many blobs have been read, of how many, by whichever thread is indexing.
    indexed: watch::Sender<(usize, usize)>,
}

/// Stops a call's work when the call is dropped, which every way of ending it does.
struct StopOnDrop(Cancellation);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    pub fn new(
        project: Project,
        toolset: Toolset,
        lists_dotted_names: bool,
        time_limit: Option<Duration>,
    ) -> Self {
        Self(Arc::new(Shared {
            project,
            toolset,
            lists_dotted_names,
            time_limit,
            running: Arc::new(Semaphore::new(MAX_RUNNING)),
            indexed: watch::Sender::default(),
        }))
    }

    /// Builds the index in the background during the handshake. If that fails, the first call reports the error.
    pub(super) fn warm_up(&self, with_sources: bool) {
        if let Some(served) = self.0.project.settled() {
            self.warm(served, with_sources);
        }
    }

    fn warm(&self, served: Arc<ServedRepo>, with_sources: bool) {
        let shared = self.0.clone();
        std::thread::spawn(move || {
            let progress = |done, total| _ = shared.indexed.send_replace((done, total));
            let names = with_sources.then(|| served.source_names().ok()).flatten().unwrap_or_default();
            for source in [None].into_iter().chain(names.iter().map(|name| Some(name.as_str()))) {
                let repo = served.repo(&RequestedPins { source, ..RequestedPins::default() }, &progress);
                let _ = repo.and_then(|repo| index::warm(&repo));
            }
        });
    }

    /// Runs `work` on a thread, and stops it once nobody waits for it.
    async fn run<T: Send + 'static>(
        &self,
        context: &RequestContext<RoleServer>,
        work: impl FnOnce(&ServedRepo, Progress<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (shared, cancellation) = (self.0.clone(), Cancellation::new());
        let _stop = StopOnDrop(cancellation.clone());
        let done = async {
            let served = shared.project.served(&context.peer).await?;
            let turn = shared.running.clone().acquire_owned().await;
            let thread = tokio::task::spawn_blocking(move || {
                let _turn = turn;
                let _span = tracing::debug_span!("call").entered();
                let progress = |done, total| {
                    if total > 0 {
                        shared.indexed.send_replace((done, total));
                    }
                };
                cancellation.within(|| work(&served, &progress))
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
            () = tokio::time::sleep(limit) => Err(Error::unavailable(format!("the call exceeded the time limit of {} s", limit.as_secs()))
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
            .with_instructions(self.0.toolset.instructions(self.0.project.follows))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let describe = |tool: &Tool| {
            let name = if self.0.lists_dotted_names { tool.dotted } else { tool.name };
            model::Tool::new(name, tool.about, model::object(json!(self.0.toolset.schema(tool))))
                .with_annotations(ToolAnnotations::new().read_only(true))
        };
        Ok(ListToolsResult::with_all_items(self.0.toolset.tools().iter().map(describe).collect()))
    }

    // Some clients ask for these three whatever the capabilities say, and drop a server that refuses.
    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::default())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::default())
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::default())
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        if self.0.project.settled().is_none()
            && let Ok(served) = self.0.project.served(&context.peer).await
        {
            self.warm(served, false);
        }
    }

    async fn on_roots_list_changed(&self, context: NotificationContext<RoleServer>) {
        self.0.project.forget_roots().await;
        self.on_initialized(context).await;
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
        Ok(CustomResult::new(json!(reply)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let toolset = self.0.toolset;
        let Some(tool) = toolset.find(&request.name) else {
            let names = Vec::from_iter(self.0.toolset.tools().iter().map(|tool| tool.name)).join(", ");
            return Err(ErrorData::invalid_params(
                format!("there is no tool `{}`; use {names}", shorten(&request.name, 100)),
                None,
            ));
        };
        let given = request.arguments.unwrap_or_default();
        let outcome =
            self.run(&context, move |served, progress| toolset.call(tool, served, given, progress)).await;
        Ok(match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => {
                CallToolResult::error(vec![ContentBlock::text(error_text(error, toolset.audience()))])
            }
        }
        .into())
    }
}
