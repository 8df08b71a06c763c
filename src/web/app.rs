//! Handles a web UI request: opens the commits in its URL, and renders the screen or runs the form's action.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use hyper::StatusCode;

use super::actions;
use super::form::{Action, Form};
use super::notices::{Notice, Notices};
use super::progress::{ProgressTrackers, Stage};
use super::screens::{self, ScreenContext, layout};
use super::url::{Commits, Screen, ScreenUrl, given};
use crate::api::browsing::history::HistoryCache;
use crate::api::browsing::position::{PinStatus, news};
use crate::api::inventory::InventoryCache;
use crate::api::{Indexing, Origin, PinnedRepo, Repository, Reviewer};
use crate::index::ViewCache;
use crate::message::error::{Error, ErrorKind, Result};

pub struct App {
    directory: PathBuf,
    reviewer: Reviewer,
    views: ViewCache,
    inventories: InventoryCache,
    histories: HistoryCache,
    notices: Notices,
    pub trackers: ProgressTrackers,
    /// Serializes writes: of two writes from the same knowledge commit, the second must see that it is outdated.
    writing: Mutex<()>,
}

pub enum Reply {
    Page(StatusCode, String),
    Go(Box<ScreenUrl>),
}

impl Reply {
    /// For an error that leaves no screen to show.
    pub fn failure(status: StatusCode, error: &Error) -> Self {
        Self::Page(status, layout::failure(error, None, &Form::default()))
    }
}

impl App {
    pub fn new(directory: PathBuf, reviewer: Reviewer) -> Self {
        Self {
            directory,
            reviewer,
            views: ViewCache::default(),
            inventories: InventoryCache::default(),
            histories: HistoryCache::default(),
            notices: Notices::default(),
            trackers: ProgressTrackers::default(),
            writing: Mutex::default(),
        }
    }

    /// Builds the indexes and the inventory before the first request. The first screen reports any failure.
    pub fn warm_up(&self, commits: &Commits) {
        let address = ScreenUrl::default().at(commits.clone()).to(Screen::Knowledge);
        let _ = self.visit(&address, &Form::default(), false, |visit| {
            self.histories.warm_up(visit.repo)?;
            screens::show(&visit).map(drop)
        });
    }

    /// A URL with a branch name, or without a commit, redirects to the URL with the commit ids.
    pub fn show(&self, address: &ScreenUrl, may_write: bool) -> Reply {
        let form = Form::default();
        let notice = address.query.notice.and_then(|number| self.notices.get(number));
        let shown = self.visit(address, &form, may_write, |visit| {
            Ok(match visit.address.commits == address.commits {
                true => page(StatusCode::OK, &visit, notice.as_deref()),
                false => Reply::Go(Box::new(address.at(visit.address.commits))),
            })
        });
        shown.unwrap_or_else(|error| {
            Reply::Page(status_of(&error), layout::failure(&error, Some(address), &form))
        })
    }

    /// If the write fails for any reason, the response keeps what the user typed.
    pub fn write(&self, address: &ScreenUrl, form: &Form, may_write: bool) -> Reply {
        let _turn = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let newest = address.at(Commits { knowledge: String::new(), ..address.commits.clone() });
        let written = self.visit(&newest, form, may_write, |visit| {
            if !may_write {
                let error = Error::failure("this browser has read-only access, and nothing was written")
                    .hint(
                        "in another tab, open the latest URL that `git ctx web` printed, \
                     and then try again here",
                    );
                // The URL keeps its commits, so that an outdated tab is still detected on the next try.
                let visit = ScreenContext { address: address.clone(), ..visit };
                return Ok(page(StatusCode::FORBIDDEN, &visit, Some(&Notice::Failed(error))));
            }
            if let Some(refusal) = self.refuse_stale(&visit, &address.commits)? {
                return Ok(refusal);
            }
            Ok(match actions::perform(&visit) {
                Ok((next, notice)) => {
                    Reply::Go(Box::new(next.with(|query| query.notice = self.notices.keep(notice))))
                }
                Err(error) => page(StatusCode::UNPROCESSABLE_ENTITY, &visit, Some(&Notice::Failed(error))),
            })
        });
        written.unwrap_or_else(|error| {
            Reply::Page(status_of(&error), layout::failure(&error, Some(address), form))
        })
    }

    /// A tab is outdated if the knowledge has changed since it was shown, or if it showed `HEAD` and that has moved. A
    /// new claim cites exactly the lines that were shown, so for that action code changes are ignored.
    fn refuse_stale(&self, visit: &ScreenContext<'_>, seen: &Commits) -> Result<Option<Reply>> {
        let (form, knowledge) = (visit.form, &visit.address.commits.knowledge);
        let followed_head = form.head == seen.at && form.action != Some(Action::Add);
        let head = visit.position.head.as_ref().filter(|head| followed_head && **head != seen.at);
        if *knowledge == seen.knowledge && head.is_none() {
            return Ok(None);
        }
        let since = |old, new: &String| news(visit.repo, given(old), new);
        let notice = Notice::Stale {
            knowledge: (*knowledge != seen.knowledge)
                .then(|| since(&seen.knowledge, knowledge))
                .transpose()?,
            code: head.map(|head| since(&seen.at, head)).transpose()?,
        };
        let now = visit
            .address
            .at(Commits { at: head.unwrap_or(&seen.at).clone(), ..visit.address.commits.clone() });
        let form = Form { head: String::new(), ..form.clone() };
        self.visit(&now, &form, true, |visit| Ok(Some(page(StatusCode::CONFLICT, &visit, Some(&notice)))))
    }

    /// The repository is reopened, so that a change to git's settings needs no restart.
    fn visit<T>(
        &self,
        address: &ScreenUrl,
        form: &Form,
        may_write: bool,
        work: impl FnOnce(ScreenContext<'_>) -> Result<T>,
    ) -> Result<T> {
        let (repository, tracker) = (Repository::discover(&self.directory)?, self.trackers.start());
        let progress = &|done, total| tracker.report(Stage::Indexing, done, total);
        let indexing = Indexing { progress, view_cache: Some(&self.views), is_time_limited: false };
        let mut repo = PinnedRepo::open(&repository, &address.commits.revision(), indexing)?;
        repo.caller = Origin::Human;
        repo.refuses_newer = true;
        repo.uncommitted_hint = Some("the web UI shows only committed files");
        work(ScreenContext {
            address: address.at(Commits::of(&repo.pins)).with(|query| query.notice = None),
            position: PinStatus::of(&repo)?,
            repo: &repo,
            inventory: &|| {
                self.inventories.get(&repo, &|done, total| tracker.report(Stage::Judging, done, total))
            },
            histories: &self.histories,
            reviewer: &self.reviewer,
            form,
            may_write,
        })
    }
}

/// With its own status, unless all that went wrong is that the screen cannot be shown.
fn page(status: StatusCode, visit: &ScreenContext<'_>, notice: Option<&Notice>) -> Reply {
    match screens::show(visit) {
        Ok(content) => Reply::Page(status, layout::screen(visit, notice, content)),
        Err(error) => {
            let status = if status == StatusCode::OK { status_of(&error) } else { status };
            Reply::Page(status, layout::screen(visit, notice, layout::unshown(&error, visit.form)))
        }
    }
}

fn status_of(error: &Error) -> StatusCode {
    if error.kind == ErrorKind::Usage { StatusCode::BAD_REQUEST } else { StatusCode::NOT_FOUND }
}
