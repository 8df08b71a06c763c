//! Detects changes outside the supporting statements that involve words of the claim's text.

use super::Effects;
use crate::knowledge::freshness::comment_words;
use crate::knowledge::statements::{Class, StatementToken};
use crate::knowledge::verdict::alignment::StatementAlignment;
use crate::knowledge::verdict::supporting::without_layout;
use crate::knowledge::verdict::{Cause, Doubt};

impl Effects<'_> {
    /// A comment counts if the quote is only that comment. It also counts if the claim is about comments, the code has
    /// no name with "comment" in it, and the quote, if any, includes a comment.
    pub(super) fn comment(&self) -> Option<Doubt> {
        let StatementAlignment { old, new, wording, .. } = self.pairing;
        let (before, after) = (&old.first()?.excerpt, &new.first()?.excerpt);
        let is_edited = match &self.supporting.comment {
            Some(quote) => {
                let mut heads = new.positions().filter(|&at| at == 0 || new.starts_graft(at));
                heads.all(|head| !without_layout(new[head].excerpt.text.as_str()).contains(quote))
            }
            None => {
                wording.is_about_comments()
                    && wording.quote.is_none_or(|quote| !comment_words(&before.path, quote).is_empty())
                    && !old
                        .iter()
                        .flat_map(|statement| statement.names())
                        .any(|name| name.to_lowercase().contains("comment"))
                    && comment_words(&before.path, before.text.as_str())
                        != comment_words(&after.path, after.text.as_str())
            }
        };
        is_edited.then(|| Doubt::about(Cause::Edited, &after.path, "a comment that it depends on changed"))
    }

    /// An identifier or a literal that the claim mentions is no longer in the code. The symbol's own name does not
    /// count.
    pub(super) fn lost_word(&self) -> Option<Doubt> {
        let StatementAlignment { old, wording, .. } = self.pairing;
        let is_lost = |token: &StatementToken| {
            wording.names(token)
                && self.supporting.own_name.split('.').all(|own| own != token.text)
                && !self.pairing.new_statements().any(|statement| statement.tokens.contains(token))
        };
        let is_head = |at: usize| old[at].parent.is_none() && old[at].is_function();
        let gone = old.positions().find(|&at| !is_head(at) && old[at].tokens.iter().any(is_lost))?;
        Some(self.removal(gone, Cause::Removed, "a name or a value that it mentions is gone"))
    }

    /// The claim rules something out, and the code has gained a name for that.
    pub(super) fn gained_word(&self) -> Option<Doubt> {
        let StatementAlignment { old, new, backward, wording, .. } = self.pairing;
        let known = wording.shared_terms(old.iter().flat_map(|statement| &statement.tokens));
        let has_gained = |at: &usize| {
            let names = new[*at].tokens.iter().filter(|token| token.class == Class::Name);
            wording.shared_terms(names).iter().any(|term| wording.rules_out(term) && !known.contains(term))
        };
        let at = new.positions().filter(|&at| !new.is_grafted(at)).find(has_gained)?;
        let former = Vec::from_iter(backward[at].map(|was| &old[was]));
        Some(Doubt::showing(
            Cause::Edited,
            "the code now has something that it rules out",
            &former,
            &[&new[at]],
        ))
    }
}
