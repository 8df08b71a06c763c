use crate::api::check::Request;
use crate::cli::session::{Format, Session};
use crate::message::error::{Error, Result};
use crate::message::quote::count;
use crate::render;

pub fn run(session: &Session, mut request: Request) -> Result<()> {
    session.allow_format(Some(Format::Github))?;
    if session.format == Format::Markdown {
        request.paging.keep_readable();
    }
    let answer = session.run(request)?;
    session
        .print(&answer, if session.format == Format::Github { render::github } else { render::markdown })?;
    if !answer.body.failed {
        return Ok(());
    }
    Err(Error::failure(format!("the knowledge has {}", count(answer.body.total, "finding"))))
}
