//! Receivers whose type is not written beside them. Each test has a namesake that a guess would also give.

use crate::support::{Repo, column};

/// Every caller of `right`, all of which must be exact, and none of which may be said to call `wrong`.
#[track_caller]
fn check(files: &str, [right, wrong]: [&str; 2], callers: &[&str]) {
    let repo = Repo::with(files);
    let calls = |object| {
        let found = repo.json(&["relations", "search", "--predicate=calls", "--object", object]);
        let lines = column(&found["relations"], "subject status").into_iter();
        lines.map(|line| line.rsplit('#').next().unwrap().replace(" exact", "")).collect::<Vec<_>>()
    };
    assert_eq!(calls(right), callers);
    assert_eq!(calls(wrong), [""; 0]);
}

#[test]
fn python() {
    check(
        "
        //- conftest.py
        import pytest
        class Db:
            def save(self): pass
        class File:
            def save(self): pass
        @pytest.fixture
        def db():
            yield Db()
        def make(): return Db()
        def pair() -> tuple[int, Db]: ...
        def returned(): make().save()
        def looped(all: list[Db]):
            for one in all: one.save()
        def unpacked():
            _, one = pair()
            one.save()
        def reassigned():
            one = File()
            one = Db()
            one.save()
        //- test_a.py
        def test_injected(db): db.save()
        ",
        ["Db.save", "File.save"],
        &["returned", "looped", "unpacked", "reassigned", "test_injected"],
    );
}

#[test]
fn typescript() {
    check(
        "
        //- a.ts
        class Db { save() {} }
        class File { save() {} }
        class Box<T> { open(): T { throw 0 } }
        function withDb(work: (db: Db) => void) {}
        function passed() { withDb((db) => db.save()) }
        function generic(box: Box<Db>) { box.open().save() }
        function mapped(all: Db[]) { all.forEach((one) => one.save()) }
        function keyed(all: Map<File, Db>, key: File) { all.get(key)?.save() }
        ",
        ["Db.save", "File.save"],
        &["passed", "generic", "mapped", "keyed"],
    );
}

#[test]
fn rust() {
    check(
        "
        //- lib.rs
        struct Db;
        impl Db { fn save(&self) {} }
        struct File;
        impl File { fn save(&self) {} }
        struct Guard(Db);
        impl std::ops::Deref for Guard { type Target = Db; }
        mod store { pub fn open() -> Result<super::Db, ()> {} }
        fn tried() -> Result<(), ()> { store::open()?.save(); }
        fn matched(one: Option<Db>) { if let Some(one) = one { one.save() } }
        fn pointed(guard: Guard) { guard.save() }
        fn named_like_a_module(store: File) { store::open().unwrap().save() }
        ",
        ["Db.save", "File.save"],
        &["tried", "matched", "pointed", "named_like_a_module"],
    );
}

#[test]
fn go() {
    check(
        "
        //- a.go
        package a
        type Db struct{}
        func (Db) Save() {}
        type File struct{}
        func (File) Save() {}
        func open() (File, *Db) { panic(0) }
        func second() { _, db := open(); db.Save() }
        func ranged(all map[File]Db) { for _, one := range all { one.Save() } }
        ",
        ["Db.Save", "File.Save"],
        &["second", "ranged"],
    );
}

#[test]
fn an_answer_does_not_depend_on_what_was_resolved_before() {
    super::check(
        r#"
        //- shop/Cargo.toml
        [package]
        name = "shop"
        //- shop/src/lib.rs
        pub mod time { pub fn sleep() {} pub fn now() {} }
        pub mod other { pub fn shop() {} }
        //- shop/tests/a.rs
        use shop::time::*;
        fn first() { shop::time::sleep(); now() }
        "#,
        "shop/tests/a.rs#first calls shop/src/lib.rs#time.sleep
         shop/tests/a.rs#first calls shop/src/lib.rs#time.now",
    );
}
