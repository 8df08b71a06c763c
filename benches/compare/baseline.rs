//! A baseline: reads each blob of a commit, parses those that are code with tree-sitter, and does nothing else.

use std::collections::BTreeSet;
use std::io;
use std::process::Command;

use tree_sitter::{Language, Parser};

/// Makes the benchmark do only this, in the present directory.
pub const FLAG: &str = "--baseline";

pub fn run() -> io::Result<()> {
    let repository = gix::open(".").map_err(io::Error::other)?;
    let listing = Command::new("git").args(["ls-tree", "-r", "HEAD"]).output()?.stdout;
    let (listing, mut parser) = (String::from_utf8_lossy(&listing), Parser::new());
    for (id, extension) in blobs(&listing) {
        let id = gix::ObjectId::from_hex(id.as_bytes()).map_err(io::Error::other)?;
        let blob = repository.find_object(id).map_err(io::Error::other)?;
        if let Some(grammar) = grammar(extension) {
            parser.set_language(&grammar).map_err(io::Error::other)?;
            std::hint::black_box(parser.parse(&blob.data, None));
        }
    }
    Ok(())
}

/// Each distinct id and extension in the output of `git ls-tree -r`.
pub fn blobs(listing: &str) -> BTreeSet<(&str, &str)> {
    let entries = listing.lines().filter_map(|line| line.split_once(" blob ")?.1.split_once('\t'));
    entries.map(|(id, path)| (id, path.rsplit(['.', '/']).next().unwrap_or(path))).collect()
}

fn grammar(extension: &str) -> Option<Language> {
    Some(Language::from(match extension {
        "py" => tree_sitter_python::LANGUAGE,
        "js" | "jsx" | "mjs" | "cjs" => tree_sitter_javascript::LANGUAGE,
        "ts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "tsx" => tree_sitter_typescript::LANGUAGE_TSX,
        "rs" => tree_sitter_rust::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "kt" => tree_sitter_kotlin_ng::LANGUAGE,
        "cs" => tree_sitter_c_sharp::LANGUAGE,
        "c" => tree_sitter_c::LANGUAGE,
        "h" | "cc" | "cpp" | "hpp" => tree_sitter_cpp::LANGUAGE,
        "rb" => tree_sitter_ruby::LANGUAGE,
        "php" => tree_sitter_php::LANGUAGE_PHP,
        "swift" => tree_sitter_swift::LANGUAGE,
        _ => return None,
    }))
}
