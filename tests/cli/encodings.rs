//! Source that is not UTF-8.

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1251};

use crate::support::{Repo, column, warning_codes};

/// In Shift-JIS the last byte of `表` is a backslash, and so is that of `乗` in GBK. It would escape the quote.
fn source(sign: &str) -> String {
    format!("def first():\n    return \"{sign}\"\n\n\ndef second():\n    return \"x\"\n")
}

fn write(repo: &Repo, path: &str, encoding: &'static Encoding, text: &str) {
    repo.write(path, encoding.encode(text).0);
}

#[test]
fn a_declared_encoding_gives_the_text_and_every_function() {
    let repo = Repo::init(&[]);
    write(&repo, "coding.py", SHIFT_JIS, &format!("# -*- coding: shift_jis -*-\n{}", source("表")));
    write(&repo, "gbk/marked.py", GBK, &source("乗"));
    write(&repo, "ru.py", WINDOWS_1251, &source("Я"));
    repo.write(".gitattributes", "ru.py encoding=cp1251\n");
    repo.write("gbk/.gitattributes", "*.py encoding=GBK\n");
    repo.commit();
    for (path, sign) in [("coding.py", "表"), ("gbk/marked.py", "乗"), ("ru.py", "Я")] {
        let read = repo.json(&["read", path]);
        assert!(
            read["files"][0]["text"].as_str().unwrap().ends_with(&source(sign))
                && warning_codes(&read).is_empty(),
            "{read}"
        );
        assert_eq!(column(&repo.json(&["symbols", "get", path])["members"], "name"), ["first", "second"]);
        assert_eq!(column(&repo.json(&["grep", sign])["matches"], "path"), [path]);
        assert!(repo.ctx(&["symbols", "get", &format!("{path}#first")]).contains(sign));
    }
    assert_eq!(warning_codes(&repo.json(&["describe"])), [""; 0]);
}

#[test]
fn an_undeclared_one_is_named_with_its_remedy_until_it_is_declared() {
    let repo = Repo::init(&[]);
    write(&repo, "old.py", SHIFT_JIS, &source("表"));
    repo.commit();
    let description = repo.ctx(&["describe"]);
    assert!(description.contains("`old.py`") && description.contains(".gitattributes"), "{description}");
    assert_eq!(warning_codes(&repo.json(&["read", "old.py"])), ["undeclared_encoding"]);

    let id = repo.json(&["claim", "add", "It gives a table", "--on=old.py:1-2"])["claim"]["id"].take();
    repo.commit_files("//- .gitattributes\n*.py encoding=Shift_JIS");
    assert_eq!(warning_codes(&repo.json(&["describe"])), [""; 0]);
    assert_eq!(repo.json(&["grep", "表"])["total"], 1);
    assert_eq!(repo.json(&["claim", "show", id.as_str().unwrap()])["claim"]["freshness"], "fresh");
}

#[test]
fn a_coding_line_declares_and_a_sentence_about_encodings_does_not() {
    let declaring = [
        "# -*- coding: latin-1-unix; mode: python -*-",
        "# This file uses the following encoding: latin1",
        "#coding=cp1252\r",
        "/* vim: set fileencoding=latin1 ts=4 : */",
        "// encoding: ISO-8859-1",
        "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>",
    ];
    let prose = [
        "// Default encoding: latin1 is used for headers",
        "// The default encoding: GBK",
        "# encoding: GBK to UTF-8",
    ];
    let (repo, mut lines) = (Repo::init(&[]), Vec::new());
    lines.extend(declaring.map(|line| (line, encoding_rs::WINDOWS_1252)));
    lines.extend(prose.map(|line| (line, encoding_rs::UTF_8)));
    for (number, (line, encoding)) in lines.iter().enumerate() {
        write(&repo, &format!("{number}.txt"), encoding, &format!("{line}\ncafé\n"));
    }
    repo.commit();
    let all: Vec<String> = (0..lines.len()).map(|number| format!("{number}.txt")).collect();
    assert_eq!(column(&repo.json(&["grep", "^café$"])["matches"], "path"), all);
}
