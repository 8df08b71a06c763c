//! Finds the repository to serve. Some clients start a server in their own directory, and report the project separately
//! as a root.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rmcp::{Peer, RoleServer};
use tokio::sync::Mutex;

use crate::api::Repository;
use crate::api::served::ServedRepo;
use crate::git;
use crate::message::error::{Error, ErrorKind, Result};

const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";
/// How long to wait for the client to list its roots.
const ROOTS_TIME: Duration = Duration::from_secs(5);

type Serve = dyn Fn(Repository) -> Result<ServedRepo> + Send + Sync;

pub struct Project {
    pub(super) follows: bool,
    /// The repository found at startup, or the error that every call returns.
    found: Result<Arc<ServedRepo>>,
    /// Set only if the client's roots may name a better repository.
    serve: Option<Arc<Serve>>,
    /// `None` until the client has been asked.
    of_roots: Mutex<Option<Result<Arc<ServedRepo>>>>,
}

impl Project {
    pub fn fixed(served: ServedRepo) -> Self {
        Self {
            follows: served.follows(),
            found: Ok(Arc::new(served)),
            serve: None,
            of_roots: Mutex::default(),
        }
    }

    /// The repository that contains `directory`, or else the client's. A home directory that is a repository comes
    /// last, unless it `is_named`. Finding none is not an error yet, since a client only shows errors from tool calls.
    pub fn find(
        directory: &Path,
        is_named: bool,
        follows: bool,
        serve: impl Fn(Repository) -> Result<ServedRepo> + Send + Sync + 'static,
    ) -> Result<Self> {
        let real = |path: &Path| dunce::canonicalize(path).ok();
        let is_home = |repository: &Repository| {
            repository
                .work_dir()
                .and_then(real)
                .is_some_and(|root| Some(root) == dirs::home_dir().as_deref().and_then(real))
        };
        let here = Repository::discover(directory);
        let is_settled = is_named || here.as_ref().is_ok_and(|repository| !is_home(repository));
        let named = std::env::var_os(PROJECT_VARIABLE).filter(|named| !is_settled && !named.is_empty());
        let named = named.and_then(|named| holder(Path::new(&named)));
        let is_settled = is_settled || named.is_some();
        let found = match named.unwrap_or(here) {
            Ok(repository) => Ok(Arc::new(serve(repository)?)),
            Err(error) => Err(explained(error)),
        };
        let serve = (!is_settled).then(|| Arc::new(serve) as Arc<Serve>);
        Ok(Self { follows, found, serve, of_roots: Mutex::default() })
    }

    /// Why calls will fail, unless the client's roots name a repository.
    pub fn lack(&self) -> Option<&Error> {
        self.found.as_ref().err()
    }

    /// `None` while the client's roots may still change the result.
    pub(super) fn settled(&self) -> Option<Arc<ServedRepo>> {
        self.found.clone().ok().filter(|_| self.serve.is_none())
    }

    pub(super) async fn served(&self, client: &Peer<RoleServer>) -> Result<Arc<ServedRepo>> {
        let Some(serve) = self.serve.clone() else { return self.found.clone() };
        let mut known = self.of_roots.lock().await;
        if known.is_none() {
            let roots = roots(client).await;
            let open =
                move || roots.iter().find_map(|root| holder(root)).map(|found| serve(found?).map(Arc::new));
            *known = Some(
                tokio::task::spawn_blocking(open).await.ok().flatten().unwrap_or_else(|| self.found.clone()),
            );
        }
        known.clone().expect("it was set above")
    }

    pub(super) async fn forget_roots(&self) {
        self.of_roots.lock().await.take();
    }
}

#[expect(
    deprecated,
    reason = "later versions of the protocol drop roots, and today's clients still give them"
)]
async fn roots(client: &Peer<RoleServer>) -> Vec<PathBuf> {
    if client.peer_info().is_none_or(|client| client.capabilities.roots.is_none()) {
        return Vec::new();
    }
    let Ok(Ok(listed)) = tokio::time::timeout(ROOTS_TIME, client.list_roots()).await else {
        return Vec::new();
    };
    listed.roots.iter().filter_map(|root| git::path_of_file_url(&root.uri)).collect()
}

/// `None` if the directory is not in a repository. A repository that cannot be opened still counts as the intended one.
fn holder(folder: &Path) -> Option<Result<Repository>> {
    Some(Repository::discover(folder))
        .filter(|found| !matches!(found, Err(error) if error.kind == ErrorKind::Unavailable))
}

fn explained(error: Error) -> Error {
    match error.kind {
        ErrorKind::Unavailable => error.hint(format!(
            "ask the user to open a git repository, or to name one for this server with `-C DIR` or {PROJECT_VARIABLE}"
        )),
        _ => error,
    }
}
