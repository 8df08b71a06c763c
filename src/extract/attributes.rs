//! What a tree's `.gitattributes` files say about reading a file: whether it is generated or vendored, and its encoding.

use std::collections::BTreeSet;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use gix::attrs::search::{MetadataCollection, Outcome};
use gix::attrs::{Search, State, StateRef};
use gix::glob::pattern::Case;

use super::text::encoding_named;

pub const ATTRIBUTES_FILE: &str = ".gitattributes";
const MARKS: [&str; 2] = ["linguist-generated", "linguist-vendored"];
const ENCODINGS: [&str; 2] = ["encoding", "working-tree-encoding"];
/// Matching takes exponential time in their number, so a line with more `**` is ignored.
const MAX_DOUBLE_STARS: usize = 3;

#[derive(Default)]
pub struct Attributes {
    search: Search,
    names: MetadataCollection,
    /// The files whose bytes are those of the working tree, and not those that git would store.
    uncommitted: BTreeSet<String>,
}

impl Attributes {
    /// Takes the path and the text of each file.
    pub fn parse<'p>(mut files: Vec<(&str, String)>, uncommitted: impl Iterator<Item = &'p str>) -> Self {
        let mut attributes =
            Self { uncommitted: uncommitted.map(str::to_owned).collect(), ..Self::default() };
        // A file that is added later overrides earlier ones.
        files.sort_by_key(|(path, _)| path.matches('/').count());
        for (path, text) in files {
            let is_simple = |line: &&str| line.matches("**").count() <= MAX_DOUBLE_STARS;
            let text = text.lines().filter(is_simple).collect::<Vec<_>>().join("\n");
            let root = Some(Path::new(""));
            let allows_macros = path == ATTRIBUTES_FILE;
            // Only a path that the system cannot spell fails, and no such file can be checked out.
            let _ = attributes.search.add_patterns_buffer(
                text.as_bytes(),
                path.into(),
                root,
                &mut attributes.names,
                allows_macros,
            );
        }
        attributes
    }

    pub fn is_vendored(&self, file: &str) -> bool {
        self.states(file, MARKS).iter().any(|state| match state.as_ref() {
            StateRef::Set => true,
            StateRef::Value(value) => value.as_bstr() != "false",
            StateRef::Unset | StateRef::Unspecified => false,
        })
    }

    pub fn encoding(&self, file: &str) -> Option<&'static Encoding> {
        let named = |state: State| encoding_named(&state.as_ref().as_bstr()?.to_string());
        match self.states(file, ENCODINGS).map(named) {
            [_, Some(on_disk)] if self.uncommitted.contains(file) => Some(on_disk),
            // Git stores such a file as UTF-8, whatever its coding line says.
            [_, Some(_)] => Some(UTF_8),
            [declared, None] => declared,
        }
    }

    fn states(&self, file: &str, wanted: [&str; 2]) -> [State; 2] {
        let mut states = [State::Unspecified, State::Unspecified];
        if self.names.iter().any(|(name, _)| wanted.contains(&name)) {
            let mut outcome = Outcome::default();
            outcome.initialize_with_selection(&self.names, wanted);
            self.search.pattern_matching_relative_path(
                file.into(),
                Case::Sensitive,
                Some(false),
                &mut outcome,
            );
            for (state, found) in states.iter_mut().zip(outcome.iter_selected()) {
                *state = found.assignment.state.to_owned();
            }
        }
        states
    }
}
