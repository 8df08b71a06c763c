//! Imports of the packages that other sources publish, in each ecosystem, and the versions that are asked for.

use super::{crossings, warning};
use crate::support::{Repo, column};

/// `wanted` stands in the app's manifest. It is tried as it is, with a version that does not fit, and not at all.
struct Family<'a> {
    library: &'a str,
    app: &'a str,
    wanted: &'a str,
    wrong: &'a str,
    calls: &'a [&'a str],
}

#[track_caller]
fn check(Family { library, app, wanted, wrong, calls }: Family<'_>) {
    let repo = Repo::with(app);
    let source = repo.sibling("lib", library);
    source.git(&["tag", "v1.4.0"]);
    repo.ctx(&["source", "add", "lib", "../lib"]);
    for (line, status, is_wrong) in
        [(wanted, "exact", false), (wrong, "exact", true), ("", "inferred", false)]
    {
        repo.commit_files(&app.replace("WANTED", line));
        let spelled = |call: &&str| call.replacen(' ', " calls lib ", 1);
        let expected = Vec::from_iter(calls.iter().map(|call| format!("self {} {status}", spelled(call))));
        let answer = repo.across(&["relations", "search", "--predicate=calls"]);
        assert_eq!(crossings(&answer["relations"]), expected, "{line}");
        assert_eq!(
            warning(&answer, "version_differs").contains("`lib` is read at"),
            is_wrong,
            "{line}: {answer}"
        );
        for (call, expected) in calls.iter().zip(&expected) {
            let object = format!("lib:/{}", call.split_once(' ').unwrap().1);
            let backwards = repo.across(&["relations", "search", "--object", &object]);
            assert!(crossings(&backwards["relations"]).contains(expected), "{expected}: {backwards}");
        }
    }
}

const PYTHON_APP: &str = "
    //- app.py
    import books.core
    from books import Journal
    class Mine(Journal):
        def run(self):
            books.core.post()
            self.append()";
const PYTHON_LIBRARY: &str = "
    //- books/__init__.py
    from .core import *
    //- books/core.py
    def post(): pass
    class Journal:
        def append(self): pass";
const PYTHON_CALLS: [&str; 2] =
    ["app.py#Mine.run books/core.py#post", "app.py#Mine.run books/core.py#Journal.append"];

#[test]
fn python_in_each_kind_of_manifest() {
    let manifests = [
        (
            "pyproject.toml\n    [project]\n    name = 'Py.Books'\n    version = '1.4.0'",
            "pyproject.toml\n    [project]\n    dependencies = [WANTED]",
            "'py_books[all] >= 1.2; os_name == \"posix\"'",
            "'py-books~=1.5'",
        ),
        (
            "pyproject.toml\n    [tool.poetry]\n    name = 'py-books'\n    version = '1.4.0'",
            "pyproject.toml\n    [tool.poetry.dependencies]\n    WANTED",
            "py-books = '^1.2'",
            "py-books = { version = '^2' }",
        ),
        (
            "setup.py\n    setup(name='py-books', version=VERSION)",
            "requirements.txt\n    -r base.txt\n    WANTED",
            "py-books==1.4.0 --hash=sha256:0 # pinned",
            "py-books @ git+https://example.com/books.git@0123abc",
        ),
        (
            "setup.cfg\n    [metadata]\n    name = py-books\n    version = 1.4.0",
            "setup.py\n    setup(install_requires=['six[a]', WANTED])",
            "'py-books<2'",
            "'py-books<1'",
        ),
        (
            "setup.py\n    setup(name=\"py-books\", version=\"1.4.0\")",
            "setup.cfg\n    [options]\n    install_requires =\n      six\n      WANTED",
            "py-books",
            "py-books>1.4",
        ),
    ];
    for (published, own, wanted, wrong) in manifests {
        let (library, app) =
            (format!("{PYTHON_LIBRARY}\n    //- {published}"), format!("{PYTHON_APP}\n    //- {own}"));
        check(Family { library: &library, app: &app, wanted, wrong, calls: &PYTHON_CALLS });
    }
}

#[test]
fn npm() {
    check(Family {
        library: r#"
            //- packages/books/package.json
            {"name": "@acme/books", "version": "1.4.0", "exports": {".": "./dist/index.js", "./tax": "./dist/tax.js"}}
            //- packages/books/src/index.ts
            export default function open() {}
            export function post() {}
            //- packages/books/src/tax.ts
            export function tax() {}"#,
        app: r#"
            //- package.json
            {"name": "app", "dependencies": {WANTED}}
            //- main.ts
            import start, { post as send } from "@acme/books";
            const { tax } = require("@acme/books/tax");
            function run() {
              start();
              send();
              tax();
            }"#,
        wanted: r#""@acme/books": ">=1.2 <2 || ^3""#,
        wrong: r#""@acme/books": "~1.3.0""#,
        calls: &[
            "main.ts#run packages/books/src/index.ts#open",
            "main.ts#run packages/books/src/index.ts#post",
            "main.ts#run packages/books/src/tax.ts#tax",
        ],
    });
}

#[test]
fn go() {
    check(Family {
        library: "
            //- go.mod
            module example.com/books
            //- books.go
            package books
            type Journal struct{}
            func Open() *Journal { return nil }
            func (j *Journal) Append() {}
            //- tax/tax.go
            package tax
            func Rate() {}",
        app: r#"
            //- go.mod
            module example.com/app
            WANTED
            //- main.go
            package main
            import (
                "example.com/books"
                "example.com/books/tax"
            )
            func main() {
                journal := books.Open()
                journal.Append()
                tax.Rate()
            }"#,
        wanted: "require example.com/books v1.4.0",
        wrong: "require example.com/books v1.4.1-0.20260101000000-0123456789ab",
        calls: &[
            "main.go#main books.go#Open",
            "main.go#main books.go#Journal.Append",
            "main.go#main tax/tax.go#Rate",
        ],
    });
}

#[test]
fn cargo() {
    check(Family {
        library: r#"
            //- Cargo.toml
            [package]
            name = "book-keeping"
            version = "1.4.0"
            //- src/lib.rs
            pub struct Journal;
            impl Journal {
                pub fn open() -> Self { Journal }
                pub fn append(&self) {}
            }"#,
        app: r#"
            //- Cargo.toml
            [package]
            name = "app"
            [dependencies]
            WANTED
            //- src/main.rs
            use book_keeping::Journal;
            fn main() {
                let journal = Journal::open();
                journal.append();
            }"#,
        wanted: r#"book-keeping = { version = "1.2", path = "../lib" }"#,
        wrong: r#"book_keeping = { package = "book-keeping", git = "https://example.com/b", tag = "v1.3.0" }"#,
        calls: &["src/main.rs#main src/lib.rs#Journal.open", "src/main.rs#main src/lib.rs#Journal.append"],
    });
}

#[test]
fn maven_and_gradle() {
    let library = "
        //- pom.xml
        <project><parent><groupId>com.acme</groupId></parent><artifactId>books</artifactId><version>1.4.0</version></project>
        //- src/main/java/com/acme/books/Journal.java
        package com.acme.books;
        public class Journal {
            public static Journal open() { return null; }
            public void append() {}
        }";
    let code = "
        //- src/main/java/com/acme/app/Main.java
        package com.acme.app;
        import com.acme.books.*;
        class Main {
            void run() {
                Journal journal = Journal.open();
                journal.append();
            }
        }";
    let call = |method| {
        format!(
            "src/main/java/com/acme/app/Main.java#Main.run src/main/java/com/acme/books/Journal.java#Journal.{method}"
        )
    };
    let calls = [call("open"), call("append")];
    let calls = &[calls[0].as_str(), calls[1].as_str()];
    check(Family {
        library,
        app: &format!(
            "{code}\n        //- pom.xml\n        <project><groupId>com.acme</groupId><properties><v>1.3.0</v></properties><dependencies>WANTED</dependencies></project>"
        ),
        wanted: "<dependency><groupId>${project.groupId}</groupId><artifactId>books</artifactId><version>1.4.0</version></dependency>",
        wrong: "<dependency><artifactId>books</artifactId><groupId>com.acme</groupId><version>${v}</version></dependency>",
        calls,
    });
    check(Family {
        library,
        app: &format!("{code}\n        //- build.gradle\n        dependencies {{ WANTED }}"),
        wanted: "implementation 'com.acme:books:1.4.0'",
        wrong: "implementation(\"com.acme:books:2.0\")",
        calls,
    });
}

#[test]
fn a_dependency_of_a_dependency_is_exact_only_by_way_of_that() {
    let app = Repo::with(
        "
        //- requirements.txt
        web
        //- app.py
        import web, wsgi
        def through(): web.Response().send()
        def past(): wsgi.Base().send()",
    );
    app.with_source("web", "//- setup.py\nsetup(name='web', install_requires=['wsgi'])\n//- web.py\nfrom wsgi import Base\nclass Response(Base): pass");
    app.with_source(
        "wsgi",
        "//- setup.py\nsetup(name='wsgi')\n//- wsgi.py\nclass Base:\n    def send(self): pass",
    );
    let callers = app.across(&["change-impact", "Base.send"]);
    assert_eq!(column(&callers["callers"], "id status"), ["app.py#through exact", "app.py#past inferred"]);
}

#[test]
fn of_two_sources_that_publish_a_package_neither_is_exact_and_a_repositorys_own_copy_wins() {
    let app = Repo::with("//- requirements.txt\nwsgi\n//- app.py\nimport wsgi\ndef run(): wsgi.serve()");
    for name in ["new", "old"] {
        app.with_source(name, "//- setup.py\nsetup(name='wsgi')\n//- wsgi.py\ndef serve(): pass");
    }
    let calls = || {
        column(&app.across(&["relations", "search", "--subject=run"])["relations"], "object_source status")
    };
    assert_eq!(calls(), ["new inferred", "old inferred"]);
    app.commit_files("//- wsgi.py\ndef serve(): pass");
    assert_eq!(calls(), ["self exact"]);
}

/// A copy has every name that the original has, so it is the worst of strangers.
#[test]
fn a_source_that_is_not_depended_on_changes_no_relation_and_no_route() {
    let more = "
        //- lib/user.rb
        class User
          def save; end
        end
        //- lib/more.rb
        class User
          def update; save; end
        end
        def touch(thing) = thing.update
        //- src/A.java
        package a;
        class A { void run() { new B().go(); } }
        //- src/B.java
        package a;
        class B { void go() {} }
        //- c/io.h
        void flush(void);
        //- c/io.c
        #include \"io.h\"
        void flush(void) {}
        //- c/main.c
        #include \"io.h\"
        int main(void) { flush(); }";
    for repo in [Repo::service(), Repo::helpdesk()] {
        repo.commit_files(more);
        let copy = repo.cloned("copy", &[]);
        copy.git(&["remote", "remove", "origin"]);
        repo.ctx(&["source", "add", "copy", "../copy"]);
        for (command, list, key, keys) in [
            (
                &["relations", "search", "--limit=9999"][..],
                "relations",
                "subject_source",
                "subject predicate object status line",
            ),
            (&["routes"], "routes", "source", "method path handler"),
        ] {
            let (alone, across) = (repo.json(command), repo.across(command));
            for source in ["self", "copy"] {
                let own = across[list].as_array().unwrap().iter().filter(|item| item[key] == source).cloned();
                assert_eq!(column(&own.collect(), keys), column(&alone[list], keys));
            }
            assert_eq!(crossings(&across[list]), [""; 0]);
        }
    }
}

#[test]
fn a_package_that_only_shares_a_name_with_what_is_declared_is_never_exact() {
    let repo = Repo::with(
        r#"
        //- pom.xml
        <project><dependencies><dependency><groupId>com.acme</groupId><artifactId>core</artifactId></dependency></dependencies></project>
        //- Main.java
        import lib.Core;
        class Main { void run() { Core.open(); } }
        //- package.json
        {"dependencies": {"pad": "npm:@acme/pad@^1"}}
        //- main.js
        import { pad } from "pad";
        function run() { pad(); }
        //- go.mod
        module example.com/app
        require example.com/m v1.0.0
        replace example.com/m => example.com/fork v1.2.0
        //- main.go
        package main
        import "example.com/m"
        func main() { m.Open() }"#,
    );
    let package = |name| {
        format!(
            "//- package.json\n{{\"name\": \"{name}\", \"version\": \"1.1.0\"}}\n//- index.js\nexport function pad() {{}}"
        )
    };
    repo.with_source("pad", &package("pad"));
    repo.with_source("real", &package("@acme/pad"));
    repo.with_source(
        "other",
        "
        //- pom.xml
        <project><groupId>com.other</groupId><artifactId>core</artifactId></project>
        //- lib/Core.java
        package lib;
        public class Core { public static void open() {} }
        //- go.mod
        module example.com/m
        //- m.go
        package m
        func Open() {}",
    );
    assert_eq!(
        crossings(&repo.across(&["relations", "search", "--predicate=calls"])["relations"]),
        [
            "self Main.java#Main.run calls other lib/Core.java#Core.open inferred",
            "self main.go#main calls other m.go#Open inferred",
            "self main.js#run calls real index.js#pad exact",
        ]
    );
}
