//! Creates anchors, from a user's `--on` argument or from a code location that was already found.

use super::SecretScanner;
use super::format::{Anchor, MAX_STORED_TEXT_BYTES, OWN_SOURCE, digest};
use super::freshness::{CodeLocation, copies, under};
use crate::code::{Code, Contents};
use crate::extract::lines::split_range;
use crate::git::path;
use crate::graph::Node;
use crate::message::error::{Error, Result};
use crate::message::quote;

#[derive(Clone, Copy)]
pub struct AnchorBuilder {
    /// True if the user has not said whether to cite the committed or the edited text of a file.
    pub refuses_edited_files: bool,
    pub screen: SecretScanner,
}

impl AnchorBuilder {
    /// `argument` is a symbol, a path, or a path with lines.
    pub fn of_argument(self, code: &Code<'_>, argument: &str) -> Result<Anchor> {
        if !code.exists() {
            return Err(Error::failure(format!(
                "`{argument}` cannot be cited, since HEAD has no commits yet"
            ))
            .hint("make a first commit, or name a registered source with --source"));
        }
        let file_at = |argument: &str| match path::follow("", argument) {
            Some(file) => Ok(code.blob_at(&file)?.map(|_| file)),
            None => Ok::<_, Error>(None),
        };
        if let Some(file) = file_at(argument)? {
            return self.of_whole(
                code,
                &CodeLocation { symbol: Some(file.clone()), ..CodeLocation::new(&file, 1..=u32::MAX) },
            );
        }
        if let Some((name, start, end)) = split_range(argument) {
            let file = file_at(&path::from_argument(name)?)?.ok_or_else(|| {
                Error::failure(format!("`{name}` is not a file in this commit"))
                    .hint_or_uncommitted("paths start at the repository's root")
            })?;
            let count = self.text(code, &file)?.count() as usize;
            let end = end.unwrap_or(count.max(start));
            if start == 0 || end < start {
                return Err(Error::failure(format!("the range of `{argument}` is empty"))
                    .hint("line numbers start at 1, and the start must not be after the end"));
            }
            if end > count {
                let count = quote::count(count, "line");
                return Err(Error::failure(format!(
                    "`{argument}` is past the end: the file has only {count}"
                )));
            }
            return self.of_lines(code, &CodeLocation::new(&file, start as u32..=end as u32));
        }
        let graph = code.graph()?;
        match graph.lookup(argument)? {
            Node::Symbol(symbol) => self.of_whole(code, &CodeLocation::of_whole(graph, symbol)),
            Node::File(file) if code.blob_at(graph.view.path(file))?.is_some() => {
                self.of_argument(code, graph.view.path(file))
            }
            _ => Err(Error::failure(format!(
                "`{argument}` is a package, a symlink or a submodule, and has no text"
            ))
            .hint("cite a file or a symbol, or give the claim a directory with --paths")),
        }
    }

    /// Cites the place's symbol or file as a whole.
    pub(super) fn of_whole(self, code: &Code<'_>, place: &CodeLocation) -> Result<Anchor> {
        Ok(Anchor { symbol: place.symbol.clone(), ..self.of_text(code, place)? })
    }

    /// Cites the place's lines.
    pub(super) fn of_lines(self, code: &Code<'_>, place: &CodeLocation) -> Result<Anchor> {
        let (anchor, graph, text) =
            (self.of_text(code, place)?, code.graph()?, self.text(code, &place.path)?);
        if text.get(&anchor.lines()).trim().is_empty() {
            return Err(
                Error::failure(format!("`{}` is blank", anchor.label())).hint("cite lines that contain text")
            );
        }
        let anchor = Anchor { under: under(&place.path, &text, anchor.start_line), ..anchor };
        let holder = graph.view.find(&place.path).and_then(|file| graph.symbol_around(file, &anchor.lines()));
        let region = holder.map_or(text.all(), |symbol| graph.lines(symbol));
        Ok(Anchor {
            within: holder.map(|symbol| graph.id(Node::Symbol(symbol)).to_string()),
            twins: copies(&anchor, &text, &region).saturating_sub(1),
            ..anchor
        })
    }

    fn of_text(self, code: &Code<'_>, place: &CodeLocation) -> Result<Anchor> {
        let lines = self.text(code, &place.path)?;
        let text = lines.get(&place.lines());
        // Another source may have different readers than this knowledge base, so neither may leak text to the other.
        let stored =
            Some(text).filter(|text| code.source == OWN_SOURCE && text.len() <= MAX_STORED_TEXT_BYTES);
        self.screen.check(&format!("the cited text of `{}`", place.path), stored.unwrap_or_default())?;
        Ok(Anchor {
            source: code.recorded_as.clone(),
            commit: code.reader.commit().to_string(),
            dirty: code.reader.is_uncommitted(&place.path),
            path: place.path.clone(),
            start_line: place.start_line.min(lines.count()),
            end_line: place.end_line.min(lines.count()),
            sha256: Some(digest(text)),
            text: stored.map(str::to_owned),
            ..Anchor::default()
        })
    }

    fn text(self, code: &Code<'_>, file: &str) -> Result<std::rc::Rc<crate::extract::lines::Lines>> {
        let checks_disk = self.refuses_edited_files && code.source == OWN_SOURCE;
        if checks_disk
            && code.blob_at(file)?.is_some_and(|blob| !code.reader.edited_on_disk(&[(file, blob)]).is_empty())
        {
            return Err(Error::failure(format!("`{file}` has uncommitted edits, and nothing was written"))
                .hint("add --worktree to cite the edited text, or --at HEAD to cite the committed one"));
        }
        match code.file(file)? {
            Contents::Text(lines) => Ok(lines),
            Contents::Absent => Err(Error::failure(format!("`{file}` is not text, and cannot be cited"))),
            Contents::Unavailable => Err(Error::failure(format!(
                "`{file}` is over 4 MiB or missing from this clone, and cannot be cited"
            ))),
        }
        .map_err(|error| error.hint("a claim can name it with --paths"))
    }
}
