//! Fingerprints the code that decides what an index layer holds. Layers carry the fingerprint in their names, so a
//! changed query, tokenizer or layout can never read an older cache, and there is no version to forget to raise.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::{fs, io};

const INPUTS: &[&str] = &[
    "src/codec",
    "src/extract",
    "src/index",
    "src/knowledge/format",
    "src/git/ancestors.rs",
    "src/git/path.rs",
    "src/git/pattern.rs",
    "src/git/scope.rs",
    "src/message/quote.rs",
    "Cargo.lock",
];

fn main() -> io::Result<()> {
    fingerprint("INDEX_FINGERPRINT", INPUTS)?;
    // A memo holds results, which any of the code may bear on.
    fingerprint("PROGRAM_FINGERPRINT", &["src"])
}

fn fingerprint(name: &str, inputs: &[&str]) -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for input in inputs.iter().map(Path::new) {
        println!("cargo::rerun-if-changed={}", input.display());
        hash(input, &mut hasher)?;
    }
    println!("cargo::rustc-env={name}={:016x}", hasher.finish());
    Ok(())
}

fn hash(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        hasher.write(&fs::read(path)?);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash(child, hasher))
}
