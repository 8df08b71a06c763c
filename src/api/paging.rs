//! Bounds a list, and says what was left out.

use serde::{Deserialize, Serialize};

use crate::warning::{Code, Warning};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Paging {
    pub limit: usize,
    pub offset: usize,
}

/// Where the items of an answer lie in the whole list.
#[derive(Clone, Copy, Serialize)]
pub struct Page {
    pub total: usize,
    pub offset: usize,
    #[serde(skip)]
    pub length: usize,
}

impl Paging {
    /// Goes through all items, to count them, but holds only those on the page.
    pub fn apply<T>(self, items: impl IntoIterator<Item = T>) -> (Vec<T>, Page) {
        let mut total = 0;
        let numbered = items.into_iter().inspect(|_| total += 1).enumerate();
        let kept: Vec<T> = numbered.filter(|(index, _)| self.holds(*index)).map(|(_, item)| item).collect();
        let page = self.page(total);
        (kept, page)
    }

    pub fn holds(self, index: usize) -> bool {
        index.checked_sub(self.offset).is_some_and(|position| position < self.limit)
    }

    pub fn page(self, total: usize) -> Page {
        Page { total, offset: self.offset, length: total.saturating_sub(self.offset).min(self.limit) }
    }
}

impl Page {
    /// `None` if the page is the whole list. `items` names them, in the plural.
    pub fn warning(self, items: &str) -> Option<Warning> {
        Self::joint_warning(&[(self, items)])
    }

    /// One warning for several lists that share a limit and an offset.
    pub fn joint_warning(pages: &[(Self, &str)]) -> Option<Warning> {
        let cut: Vec<_> = pages.iter().filter(|(page, _)| page.length < page.total).collect();
        let describe = |(page, items): &&(Self, &str)| match page.length {
            0 => format!("none of {} {items}", page.total),
            length => format!("{}-{} of {} {items}", page.offset + 1, page.offset + length, page.total),
        };
        let shown = cut.iter().map(describe).collect::<Vec<_>>().join(", ");
        let next = cut
            .iter()
            .map(|(page, _)| page)
            .find(|page| page.offset.saturating_add(page.length) < page.total);
        let advice = next
            .map(|page| format!(" Go on with `--offset {}`, or raise `--limit`.", page.offset + page.length));
        (!cut.is_empty())
            .then(|| Code::Truncated.says(format!("Showing {shown}.{}", advice.unwrap_or_default())))
    }
}
