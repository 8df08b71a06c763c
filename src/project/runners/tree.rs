//! Helpers that let the runner modules inspect a test and the files around it.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::extract::lines::Lines;
use crate::git::{Reader, path};
use crate::graph::{Graph, Symbol};
use crate::index::FileId;

pub struct Tree<'t, 'v> {
    pub graph: &'t Graph<'v>,
    reader: &'t Reader,
    texts: RefCell<FxHashMap<String, Rc<Lines>>>,
}

/// One test or, without a `case`, all tests of its innermost container or of its file.
pub struct Test {
    pub file: FileId,
    /// The classes, suites and modules around it, outermost first.
    pub holders: Vec<Symbol>,
    /// It may be inherited from another file.
    pub case: Option<Symbol>,
}

impl Test {
    pub fn of(graph: &Graph<'_>, symbol: Symbol) -> Self {
        let mut holders: Vec<Symbol> = graph.enclosing(symbol).collect();
        holders.reverse();
        let case = holders.pop_if(|last| graph.is_test(*last));
        Self { file: symbol.file, holders, case }
    }
}

impl<'t, 'v> Tree<'t, 'v> {
    pub fn new(graph: &'t Graph<'v>, reader: &'t Reader) -> Self {
        Self { graph, reader, texts: RefCell::default() }
    }

    pub fn path(&self, test: &Test) -> &'v str {
        self.graph.view.path(test.file)
    }

    /// The names of its containers, and then its own.
    pub fn names(&self, test: &Test) -> Vec<&'v str> {
        test.holders.iter().chain(&test.case).map(|&symbol| self.graph.name(symbol)).collect()
    }

    /// The full name of its class, in which `mark` comes before a nested one. `None` outside any class.
    pub fn class_name(&self, test: &Test, mark: char) -> Option<String> {
        let (&outermost, inner) = test.holders.split_first()?;
        let nest = |outer, &inner: &Symbol| format!("{outer}{mark}{}", self.graph.name(inner));
        Some(inner.iter().fold(self.graph.full_name(outermost), nest))
    }

    pub fn has(&self, folder: &str, name: &str) -> bool {
        self.graph.view.find(&path::join(folder, name)).is_some()
    }

    /// The nearest directory above `file` that has one of these.
    pub fn folder_with<'p>(&self, file: &'p str, names: &[&str]) -> Option<&'p str> {
        path::ancestors(file).find(|folder| names.iter().any(|name| self.has(folder, name)))
    }

    /// Empty for a file that is not there or cannot be read.
    pub fn text(&self, file: &str) -> Rc<Lines> {
        let view = self.graph.view;
        let read = || view.find(file).and_then(|file| view.text(self.reader, file).ok()?).unwrap_or_default();
        self.texts.borrow_mut().entry(file.to_owned()).or_insert_with(|| Rc::new(Lines::new(read()))).clone()
    }

    pub fn file_contains(&self, folder: &str, name: &str, words: &str) -> bool {
        self.text(&path::join(folder, name)).as_str().contains(words)
    }

    /// Whether the annotations or the code of a symbol have any of these words.
    pub fn is_written_with(&self, symbol: Symbol, words: &[&str]) -> bool {
        let text = self.text(self.graph.view.path(symbol.file));
        words.iter().any(|word| text.get(&self.graph.lines(symbol)).contains(word))
    }
}

/// `file` as an argument relative to `folder`, written so that no runner mistakes it for an option or an argument file.
pub fn argument(file: &str, folder: &str) -> String {
    let plain = path::relative(file, folder);
    if plain.starts_with(['-', '@', '+']) { format!("./{plain}") } else { plain.to_owned() }
}
