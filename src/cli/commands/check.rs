use crate::api::check::Request;
use crate::cli::session::{Format, Session};
use crate::message::error::{Error, Result};
use crate::message::quote::count;
use crate::render;

pub fn run(session: &Session, mut request: Request) -> Result<()> {
    let as_text = match session.format {
        Format::Github => render::github,
        Format::Sarif => render::sarif,
        _ => session.allow_format(None).map(|()| render::markdown)?,
    };
    if session.format == Format::Markdown {
        request.paging.keep_readable();
    }
    let answer = session.run(request)?;
    session.print(&answer, as_text)?;
    if !answer.body.failed {
        return Ok(());
    }
    Err(Error::failure(format!("the check fails on {}", count(answer.body.failures, "finding"))))
}
