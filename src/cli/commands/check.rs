use crate::api::check::Request;
use crate::cli::global_args::{Format, GlobalArgs};
use crate::message::error::{Error, Result};
use crate::message::quote::count;
use crate::render;

pub fn run(globals: &GlobalArgs, mut request: Request) -> Result<()> {
    let as_text = match globals.format {
        Format::Github => render::github,
        Format::Sarif => render::sarif,
        _ => globals.allow_format(None).map(|()| render::markdown)?,
    };
    if globals.format == Format::Markdown {
        request.paging.apply_markdown_limit();
    }
    let answer = globals.run(request)?;
    globals.print(&answer, as_text)?;
    if !answer.body.failed {
        return Ok(());
    }
    Err(Error::failure(format!("the check fails on {}", count(answer.body.failures, "finding"))))
}
