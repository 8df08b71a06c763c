//! Applies `--limit` and `--offset` to a list, and warns about the omitted items.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::message::Audience;
use crate::message::warning::{Code, Warning};

// `LIMIT` is the default, and `READABLE` a lower one for Markdown. Clap would share a default between all of them.
#[derive(Clone, Copy, Default, Args, Serialize, Deserialize, JsonSchema)]
#[serde(into = "Paging")]
#[schemars(!into, extend("x-spread" = true))]
pub struct PagingArguments<const LIMIT: usize, const READABLE: usize = LIMIT> {
    #[arg(long, value_name = "N", help = limit_help(LIMIT, READABLE))]
    pub limit: Option<usize>,
    /// Skip the first N items
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    #[serde(default)]
    #[schemars(description = "")]
    pub offset: usize,
}

#[derive(Clone, Copy, Serialize)]
pub struct Paging {
    pub limit: usize,
    pub offset: usize,
}

/// The position of a page of results in the whole list.
#[derive(Clone, Copy, Serialize)]
pub struct PageInfo {
    pub total: usize,
    pub offset: usize,
    #[serde(skip)]
    pub length: usize,
    /// Whether counting stopped at `total`, before the end of the list.
    #[serde(skip)]
    pub has_more: bool,
}

impl<const LIMIT: usize, const READABLE: usize> PagingArguments<LIMIT, READABLE> {
    pub fn get(self) -> Paging {
        Paging { limit: self.limit.unwrap_or(LIMIT), offset: self.offset }
    }

    /// The same arguments, with another operation's default.
    pub fn into_any<const OTHER: usize>(self) -> PagingArguments<OTHER> {
        PagingArguments { limit: self.limit, offset: self.offset }
    }

    /// Uses the lower default limit for Markdown, unless a limit was given.
    pub fn apply_markdown_limit(&mut self) {
        self.limit.get_or_insert(READABLE);
    }
}

impl<const LIMIT: usize, const READABLE: usize> From<PagingArguments<LIMIT, READABLE>> for Paging {
    fn from(arguments: PagingArguments<LIMIT, READABLE>) -> Self {
        arguments.get()
    }
}

fn limit_help(limit: usize, readable: usize) -> String {
    let in_markdown = if readable < limit { format!(", or {readable} in Markdown") } else { String::new() };
    format!("List at most N items [default: {limit}{in_markdown}]")
}

impl Paging {
    /// Goes through all items, to count them, but holds only those on the page.
    pub fn apply<T>(self, items: impl IntoIterator<Item = T>) -> (Vec<T>, PageInfo) {
        let mut total = 0;
        let numbered = items.into_iter().inspect(|_| total += 1).enumerate();
        let kept: Vec<T> = numbered.filter(|(index, _)| self.holds(*index)).map(|(_, item)| item).collect();
        let page = self.page(total);
        (kept, page)
    }

    pub fn holds(self, index: usize) -> bool {
        index.checked_sub(self.offset).is_some_and(|position| position < self.limit)
    }

    pub fn page(self, total: usize) -> PageInfo {
        PageInfo {
            total,
            offset: self.offset,
            length: total.saturating_sub(self.offset).min(self.limit),
            has_more: false,
        }
    }
}

impl PageInfo {
    /// `None` if the page is the whole list. `items` names them, in the plural.
    pub fn warning(self, items: &str) -> Option<Warning> {
        Self::joint_warning(&[(self, items)])
    }

    /// One warning for several lists that share a limit and an offset.
    pub fn joint_warning(pages: &[(Self, &str)]) -> Option<Warning> {
        let cut: Vec<_> = pages.iter().filter(|(page, _)| page.length < page.total).collect();
        let describe = |(page, items): &&(Self, &str)| {
            let total = format!("{}{} {items}", if page.has_more { "more than " } else { "" }, page.total);
            match page.length {
                0 => format!("none of {total}"),
                length => format!("{}-{} of {total}", page.offset + 1, page.offset + length),
            }
        };
        let shown = cut.iter().map(describe).collect::<Vec<_>>().join(", ");
        let next = cut
            .iter()
            .map(|(page, _)| page)
            .find(|page| page.offset.saturating_add(page.length) < page.total);
        let advice = |audience: Audience| match next.map(|page| page.offset + page.length) {
            Some(offset) => audience.pick(
                format!(" Go on with `--offset {offset}`, or raise `--limit`."),
                format!(" Go on with an `offset` of {offset}, or raise `limit`."),
            ),
            None => String::new(),
        };
        (!cut.is_empty()).then(|| {
            Code::Truncated.with_audience_message(|audience| format!("Showing {shown}.{}", advice(audience)))
        })
    }
}
