//! Links that frameworks make by strings: from code to a template, and to what was registered under a name.

use std::sync::LazyLock;

use regex::Regex;

use super::draft::{Declares, Draft, DraftDefinition};
use super::raw_expr::{RawExpr, RawExprId};
use crate::extract::facts::{DefinitionFlags, Usage};

/// The end of a string that names a template. Searching for the end alone is far quicker than for the whole.
static TEMPLATE_END: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\.(?:html?|jinja2?|j2|twig|njk|ejs|hbs|tmpl|gohtml|cshtml|liquid|jsp|ftl|txt)["'`]"#)
        .expect("the pattern is valid")
});

impl<'s> Draft<'s> {
    /// Makes `value` known to every file under `name`, among the things of this `kind`.
    pub fn register(&mut self, kind: &str, name: &str, at: usize, value: RawExprId) {
        self.bind(Declares::Registered, self.synthetic_name(&format!("{kind}{name}")), at, value);
    }

    pub fn registered(&mut self, kind: &str, name: &str, at: usize) -> RawExprId {
        self.add(RawExpr::Registered { name: self.synthetic_name(&format!("{kind}{name}")), at })
    }

    pub fn use_registered(&mut self, usage: Usage, kind: &str, name: &'s str, at: usize) {
        let target = self.registered(kind, name, at);
        self.refer(usage, target, name);
    }

    /// Records a use of the file whose path ends in `path`. For a template, the extension may be left out.
    pub fn use_file(&mut self, path: &str, at: usize) {
        let file = self.add(RawExpr::File { path: self.synthetic_name(path), at });
        self.refer(Usage::Mention, file, "");
    }

    /// The calls of these names that have been recorded, each with where its first argument would start.
    pub fn calls_of(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(&'s str, usize)> {
        let names = self.references.iter().filter_map(|reference| self.last_name(reference.target));
        let with_arguments = |(name, at): (&'s str, usize)| {
            let mut after = self.source.get(at..)?.strip_prefix(name)?;
            if after.starts_with('<') {
                after = &after[after[..after.floor_char_boundary(200)].find(">(")? + 1..];
            }
            let arguments = after.strip_prefix(['(', ' '])?.trim_start();
            Some((name, self.source.len() - arguments.len()))
        };
        names.filter(|(name, _)| is_wanted(name)).filter_map(with_arguments).collect()
    }

    /// Where the first variable or import with such a name is declared.
    pub fn variable_named(&self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        self.declarations
            .iter()
            .find(|declaration| is_wanted(declaration.name))
            .map(|declaration| declaration.at)
    }

    /// The definitions that have been recorded.
    pub fn definitions(&self) -> &[DraftDefinition<'s>] {
        &self.definitions
    }

    pub fn latest_definition(&mut self) -> Option<&mut DraftDefinition<'s>> {
        self.definitions.last_mut()
    }

    pub fn add_traits(&mut self, name: &str, traits: DefinitionFlags) {
        self.definitions
            .iter_mut()
            .filter(|definition| definition.name == name)
            .for_each(|definition| definition.traits.add(traits));
    }

    /// Any string that ends like the name of a template is taken for one. It leads nowhere unless there is such a file.
    pub(super) fn add_template_names(&mut self) {
        self.comments.sort_by_key(|range| range.start);
        let source = self.source;
        for end in TEMPLATE_END.find_iter(source) {
            let before = source[..end.start()]
                .trim_end_matches(|last: char| last.is_alphanumeric() || "_-./~".contains(last));
            let comment = self.comments
                [..self.comments.partition_point(|comment| comment.start <= before.len())]
                .last();
            if before.ends_with(['"', '\'', '`']) && comment.is_none_or(|comment| comment.end <= before.len())
            {
                self.use_file(
                    source[before.len()..end.end() - 1].trim_start_matches(['~', '/']),
                    before.len(),
                );
            }
        }
    }
}
