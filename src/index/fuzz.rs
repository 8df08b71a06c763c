//! A fuzz test that damages a layer's bytes. Every read must then return what was written, or report the damage.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::gather::{Content, Gathered};
use super::layer::{Layer, Status};
use super::pages::{Damaged, Pages};
use super::write::Layout;
use super::{Key, TreeView};
use crate::extract::{self, Format, terms};
use crate::fuzz::with_edits;
use crate::git::{Entry, EntryKind, ObjectId};

const FILES: u8 = 40;

fn layer() -> Vec<u8> {
    let mut gathered = Gathered {
        files: Vec::new(),
        contents: Vec::new(),
        policy: Default::default(),
        spool: Default::default(),
    };
    for number in 0..FILES {
        let path = format!("shop/m{number:02}.py");
        let text =
            format!("from a import b\nclass C{number}(b.B):\n  def pay(self): return b.send{number}()\n");
        let (format, id) = (Format::of(&path), ObjectId::from([number; 20]));
        let found = extract::extract(format, text.as_bytes()).unwrap();
        gathered.files.push((Entry { path, kind: EntryKind::File, id }, format, gathered.contents.len()));
        let status = Status::new(Ok(found.parse));
        gathered.contents.push(Content {
            status,
            format: Some(found.format),
            facts: gathered.spool.put(&found.facts),
            terms: gathered.spool.put(&found.terms),
        });
    }
    let mut bytes = Vec::new();
    Layout::new(&gathered, None).write(&mut bytes).unwrap();
    bytes
}

/// What a request about one file reads, which is only some of the pages. `None` if it meets damage.
fn read(bytes: Vec<u8>, number: usize) -> Option<String> {
    let describe = || {
        let view = TreeView::new(Layer::new(Pages::in_memory(bytes)?)?, None);
        let file = view.find(&format!("shop/m{number:02}.py")).expect("it is there");
        let (facts, (lengths, words)) = (view.facts(file), terms::decode(view.terms(file)));
        let names: Vec<_> = facts.definitions().map(|(_, found)| (facts.text(found.name), found)).collect();
        let words: Vec<_> = words.map(|word| (word.text, word.places().count())).collect();
        let holders: Vec<_> = view.postings("pay").iter().map(|found| (found.file, found.in_body)).collect();
        let users = view.files_with(Key::Referenced, &format!("send{number}"));
        Some(format!(
            "{:?}",
            (view.file(file).blob(), names, facts.references, lengths, words, holders, users)
        ))
    };
    catch_unwind(AssertUnwindSafe(describe)).unwrap_or_else(|payload| {
        assert!(payload.is::<Damaged>());
        None
    })
}

#[test]
fn layers() {
    let whole = layer();
    let expected: Vec<String> =
        (0..FILES).map(|number| read(whole.clone(), number.into()).unwrap()).collect();
    with_edits(FILES.into(), |number, edits| {
        let mut bytes = whole.clone();
        // With many edits, hardly any read would get past the first.
        for &(at, length, from, kind) in edits.iter().take(2) {
            let piece = |at: u16, length: usize| {
                let start = usize::from(at) * bytes.len() / (1 << 16);
                start..bytes.len().min(start + length * length * length + 1)
            };
            let (target, copy) = (piece(at, length), bytes[piece(from, length)].to_vec());
            match kind % 8 {
                0 => drop(bytes.splice(target, copy)),
                1 => bytes.truncate(target.start),
                2 | 3 => bytes[target].fill(if kind % 2 == 0 { 0 } else { 0xff }),
                4 | 5 => bytes[target].iter_mut().zip(copy).for_each(|(byte, other)| *byte = other),
                _ => bytes[target].iter_mut().take(1).for_each(|byte| *byte ^= 1 << (length % 8)),
            }
        }
        assert!(read(bytes, number).is_none_or(|found| found == expected[number]));
    });
}
