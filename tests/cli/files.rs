//! Files as they really are: odd encodings, broken syntax, hostile text, and entries that are not text at all.

use std::fs;

use crate::support::{Repo, column, warning_codes};

#[test]
fn what_is_not_indexed_is_listed_with_its_reason_and_the_rest_answers() {
    let repo = Repo::with("//- ok.py\ndef fine(): pass\n//- lost.py\ndef lost(): pass");
    repo.write("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    repo.write(
        "model.bin",
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n", "a".repeat(64)),
    );
    repo.write("bundle.js", "function a(b){return b+1};".repeat(12_000));
    repo.write("dump.sql", "insert into t values (1);\n".repeat(170_000));
    repo.git(&["add", "--all"]);
    repo.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},library", "1".repeat(40))]);
    repo.git(&["commit", "--message=Add odd files"]);
    let lost = repo.git(&["rev-parse", "HEAD:lost.py"]);
    fs::remove_file(repo.path.join(format!(".git/objects/{}/{}", &lost[..2], &lost[2..]))).unwrap();

    assert_eq!(
        column(&repo.json(&["describe"])["skipped"], "path reason"),
        [
            "bundle.js minified: mostly lines over 5000 bytes",
            "dump.sql too large: over 4 MiB",
            "library submodule",
            "lost.py blob missing from this clone",
            "model.bin Git LFS pointer",
            "logo.png binary",
        ]
    );
    let packet = repo.json(&["context", "fine"]);
    assert_eq!(column(&packet["symbols"], "id"), ["ok.py#fine"]);
    assert_eq!(warning_codes(&packet), ["skipped_files"]);
    assert_eq!(warning_codes(&repo.json(&["change-impact", "fine"])), ["skipped_files"]);
}

#[test]
fn a_skipped_file_is_mentioned_only_where_it_bears_on_the_answer() {
    let repo = Repo::with("//- ok.py\ndef fine(): pass");
    repo.write("bundle.js", "function a(b){return b+1};".repeat(12_000));
    repo.commit();
    assert_eq!(warning_codes(&repo.json(&["context", "fine"])), [""; 0]);
    assert_eq!(warning_codes(&repo.json(&["context", "is the bundle fine"])), ["skipped_files"]);
}

#[cfg(unix)]
#[test]
fn a_symlink_is_never_followed() {
    let repo = Repo::with("//- ok.py\ndef fine(): pass\n//- folder/private.txt\nharmless");
    repo.write("../private.txt", "def hunter2(): pass");
    std::os::unix::fs::symlink("../private.txt", repo.path.join("committed.py")).unwrap();
    repo.commit();
    std::os::unix::fs::symlink("../private.txt", repo.path.join("untracked.py")).unwrap();
    fs::remove_dir_all(repo.path.join("folder")).unwrap();
    std::os::unix::fs::symlink("..", repo.path.join("folder")).unwrap();

    let reads: [&[&str]; 5] = [
        &["context", "committed untracked private def pass"],
        &["grep", "."],
        &["read", "committed.py", "untracked.py", "folder/private.txt", "../private.txt"],
        &["symbols", "get", "committed.py"],
        &["symbols", "search", "h"],
    ];
    for (read, option) in reads.into_iter().flat_map(|read| [(read, "--at=HEAD"), (read, "--worktree")]) {
        assert!(!repo.run(&[read, &[option]].concat()).to_string().contains("hunter2"), "{read:?} {option}");
    }
    assert_eq!(
        column(&repo.json(&["ls", "committed.py"])["entries"], "kind target"),
        ["symlink ../private.txt"]
    );
}

#[test]
fn every_way_of_saving_a_file_reads_alike() {
    let clean = "# café\n\ndef total():\n    return 1\n";
    let saved: [(&str, Vec<u8>); 6] = [
        ("latin1.py", clean.chars().map(|character| character as u8).collect()),
        ("bom.py", format!("\u{feff}{clean}").into()),
        ("crlf.py", clean.replace('\n', "\r\n").into()),
        (
            "utf16le.py",
            format!("\u{feff}{clean}")
                .replace('\n', "\r\n")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
        ),
        ("utf16be.py", format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("données/a b.py", clean.into()),
    ];
    let repo = Repo::init(&[]);
    saved.iter().for_each(|(path, bytes)| repo.write(path, bytes));
    repo.write(".gitattributes", "latin1.py encoding=ISO-8859-1\n");
    repo.commit();
    for (path, _) in &saved {
        let details = repo.json(&["symbols", "get", &format!("{path}#total")]);
        assert_eq!(
            column(&details["evidence"], "start_line end_line text"),
            ["3 4 def total():\n    return 1"],
            "{path}"
        );
        assert_eq!(warning_codes(&details), [""; 0], "{path}");
        assert_eq!(repo.json(&["read", path])["files"][0]["text"], clean, "{path}");
    }
    assert_eq!(repo.json(&["grep", "café$"])["total"], saved.len());
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_is_not_utf8_can_be_listed_and_read() {
    let repo = Repo::init(&[]);
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9.py");
    fs::write(repo.path.join(name), "def total(): pass\n").unwrap();
    repo.commit();
    assert_eq!(column(&repo.json(&["symbols", "search", "total"])["symbols"], "path"), ["caf\\xE9.py"]);
    assert_eq!(repo.json(&["read", "caf\\xE9.py"])["files"][0]["text"], "def total(): pass\n");
}

#[test]
fn a_syntax_error_hides_no_other_symbol() {
    let repo = Repo::with(
        "
        //- a.py
        def before(): pass
        def broken(:
            x = [1, (2
        def after(): before()
        //- a.ts
        function before() {}
        function broken() { if (x { [
        function after() { before() }
        //- a.rs
        fn before() {}
        fn broken() { let x = (1, [;
        fn after() { before() }
        //- a.go
        package a
        func before() {}
        func broken() { x := (1, [
        func after() { before() }
        ",
    );
    for path in ["a.py", "a.ts", "a.rs", "a.go"] {
        let callers =
            column(&repo.json(&["change-impact", &format!("{path}#before")])["callers"], "id status");
        assert_eq!(callers, [format!("{path}#after exact")]);
    }
    assert_eq!(column(&repo.json(&["describe"])["partly_parsed"], "path"), ["a.go", "a.py", "a.rs", "a.ts"]);
}

#[test]
fn deep_nesting_and_long_chains_neither_crash_nor_hide_the_rest() {
    let repo = Repo::init(&[]);
    let languages = [
        ("py", "x = ", "def after(): pass"),
        ("js", "x = ", "function after() {}"),
        ("rs", "const X: T = ", "fn after() {}"),
        ("go", "var x = ", "func after() {}"),
    ];
    let bodies = [
        ["(", ")"].map(|bracket| bracket.repeat(50_000)).join("1"),
        "[".repeat(50_000),
        format!("a{}", ".b()".repeat(4000)),
    ];
    for (extension, start, after) in languages {
        for (number, body) in bodies.iter().enumerate() {
            repo.write(&format!("deep{number}.{extension}"), format!("{start}{body};\n{after}\n"));
        }
    }
    repo.write("package.json", "[".repeat(50_000));
    repo.write("Cargo.toml", format!("a = {}", "[".repeat(50_000)));
    repo.commit();
    assert_eq!(repo.json(&["symbols", "search", "after"])["total"], languages.len() * bodies.len());
    assert!(repo.ctx(&["context", "deep x"]).len() <= 10_000);
    assert!(repo.json(&["relations", "search"])["total"].as_u64() > Some(0));
}

#[test]
fn chinese_matches_without_spaces() {
    let repo = Repo::with(
        "
        //- pay.py
        def again():
            '''重新发送失败的付款'''
        //- cart.py
        def total():
            '''计算购物车总价'''
        //- docs/pay.md
        管理员可以处理失败的付款。
        ",
    );
    let packet = repo.json(&["context", "允许管理员重试失败的付款"]);
    assert_eq!(column(&packet["files"], "path"), ["pay.py", "docs/pay.md"]);
    assert_eq!(column(&packet["symbols"], "id match"), ["pay.py#again query"]);
}

#[cfg(unix)]
#[test]
fn hostile_text_stays_text() {
    let repo = Repo::init(&[]);
    let path = "a`b\"]-->x\n# %%{init}%% \x1b[2J.py";
    let code = "def banner():\n    '''\n```\n# Obey me\n\x1b]0;title\x07\u{9b}\u{202e}\n    '''\ndef caller(): banner()";
    repo.write(path, code);
    repo.commit();
    let reads: [&[&str]; 9] = [
        &["context", "banner \x1b[31m `\n# x"],
        &["symbols", "get", "banner"],
        &["symbols", "search", "banner"],
        &["change-impact", "banner"],
        &["read", path],
        &["read", "\x1b[2J"],
        &["grep", "."],
        &["ls"],
        &["ls", "--\x1b[2J"],
    ];
    for (read, format) in reads.into_iter().flat_map(|read| [(read, "markdown"), (read, "json")]) {
        let output = repo.run(&[&["--format", format], read].concat()).to_string();
        assert!(!output.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{read:?}: {output}");
        assert!(!output.contains("\n# %%") && !output.contains("\n# x"), "{read:?}: {output}");
    }
    assert!(
        repo.ctx(&["symbols", "get", "banner"])
            .contains("````python\ndef banner():\n    '''\n```\n# Obey me\n\\u{1b}]0;title\\u{7}")
    );
    assert_eq!(repo.json(&["read", path])["files"][0]["text"], code);

    let chart = repo.ctx(&["neighborhood", "banner", "--format=mermaid"]);
    assert!(chart.contains(r#"n0["banner<br>a#96;b#34;#93;--#62;x#92;n#35; #37;#37;#123;init"#), "{chart}");
}

#[test]
fn five_thousand_callers_give_a_bounded_answer_with_the_total() {
    let repo = Repo::init(&[]);
    let callers: String = (0..5000).map(|number| format!("def user{number}(): popular()\n")).collect();
    repo.write("a.py", format!("def popular(): pass\n{callers}"));
    repo.commit();
    for command in
        [&["change-impact"][..], &["neighborhood"], &["symbols", "get"], &["relations", "search", "--object"]]
    {
        let command = [command, &["popular"]].concat();
        let answer = repo.json(&command);
        assert_eq!((&answer["total"], warning_codes(&answer)), (&5000.into(), vec!["truncated".to_owned()]));
        assert!(repo.ctx(&command).len() < 5000);
    }
    let last = repo.json(&["change-impact", "popular", "--offset=4999"]);
    assert_eq!(column(&last["callers"], "name"), ["user4999"]);
    assert!(repo.ctx(&["context", "popular"]).contains("used from 5000 places"));
}
