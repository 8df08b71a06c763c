//! `outline`, `path` and `subclasses`.

use crate::support::{Repo, column};

fn paths(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let found = repo.json(&[&["path"], arguments].concat());
    let spelled = |path| column(path, "object status").join(" > ").replace("a.py#", "").replace(" exact", "");
    found["paths"].as_array().unwrap().iter().map(spelled).collect()
}

#[test]
fn an_outline_nests_by_syntax_and_by_receiver() {
    let repo = Repo::with(
        "//- [id]/a.py
        class A:
            def m(self, x):
                def inner(): ...
        def f(): ...
        //- b.go
        package b
        type T struct{}
        func Other() {}
        func (t T) M() {}
        //- notes.txt
        Words",
    );
    let outline = repo.json(&["outline", "[id]", "*.go"]);
    assert_eq!(
        column(&outline["symbols"], "name depth parent"),
        [
            "A 0 null",
            "m 1 [id]/a.py#A",
            "inner 2 [id]/a.py#A.m",
            "f 0 null",
            "T 0 null",
            "Other 0 null",
            "M 1 b.go#T"
        ]
    );
    assert!(repo.ctx(&["outline", "b.go"]).contains("\n- `T.M`: `func (t T) M()` 4-4"));
    assert!(repo.at("[id]").ctx(&["outline", "./a.py"]).contains("\n    - `def inner()` 3-3"));
    assert!(repo.ctx(&["outline", "notes.txt"]).contains("Nothing is defined"));
    repo.run(&["outline", "b.go", "a.py"]).fails(1, "`a.py` is not in this commit");
}

#[test]
fn paths_come_surest_and_then_shortest_first() {
    let repo = Repo::with(
        "//- a.py
        from flask import Flask
        app = Flask(__name__)
        class Bank:
            def wire(self): goal()
        def goal(): ...
        def near(): goal()
        def far(): near(); far()
        def loop(): start()
        @app.post('/pay/<id>')
        def start(unknown):
            loop()
            unknown.wire()
            far()
        def two():
            far()
            near()
            goal()",
    );
    assert_eq!(paths(&repo, &["start", "goal"]), ["far > near > goal", "Bank.wire inferred > goal"]);
    assert_eq!(paths(&repo, &["two", "goal"]), ["goal", "near > goal"]);
    assert_eq!(paths(&repo, &["POST /pay/7", "goal", "--limit=1"]), ["far > near > goal"]);
    assert_eq!(paths(&repo, &["start", "goal", "--depth=2"]), ["Bank.wire inferred > goal"]);
    assert_eq!(paths(&repo, &["Bank", "goal"]), ["goal"]);
    assert_eq!(paths(&repo, &["start", "start"]), ["loop > start"]);
    assert!(paths(&repo, &["goal", "start"]).is_empty());
    assert!(repo.ctx(&["path", "two", "goal", "--format=mermaid"]).contains("-->|calls|"));
}

#[test]
fn a_path_may_end_in_a_call_that_could_not_be_resolved() {
    let classes: String =
        (0..10).map(|number| format!("class M{number}:\n    def save(self): ...\n")).collect();
    let repo =
        Repo::with(&format!("//- a.py\n{classes}def store(model): model.save()\ndef view(): store(None)"));
    assert_eq!(paths(&repo, &["view", "M3.save"]), ["store > model.save unresolved"]);
}

#[test]
fn subclasses_are_found_at_any_depth_and_by_every_question() {
    let repo = Repo::with(
        "//- a.py
        class Base: ...
        class Left(Base): ...
        class Right(Base): ...
        //- b.py
        from a import Left as L, Right
        class Both(L, Right): ...
        class Leaf(Both): ...
        //- c.go
        package c
        type Store interface { Put() }
        type Disk struct{}
        func (d Disk) Put() {}
        type Cached struct { Disk }",
    );
    let found = |name| column(&repo.json(&["subclasses", name])["subclasses"], "name depth base status");
    assert_eq!(
        found("Base"),
        [
            "Left 1 a.py#Base exact",
            "Right 1 a.py#Base exact",
            "Both 2 a.py#Left exact",
            "Leaf 3 b.py#Both exact"
        ]
    );
    assert_eq!(found("Store"), ["Disk 1 c.go#Store inferred", "Cached 2 c.go#Disk inferred"]);
    assert!(repo.ctx(&["change-impact", "Base"]).contains("`b.py#Leaf` inherits `b.py#Both`"));
    assert!(repo.ctx(&["context", "subclasses of Base"]).contains("class Leaf(Both)"));
    repo.run(&["subclasses", "Disk.Put"]).fails(1, "is a method, and has no subclasses");
}
