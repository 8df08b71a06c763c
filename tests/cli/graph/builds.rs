//! What the files of a build say about where a name leads.

use super::{check, check_imports, check_symbols};

#[test]
fn a_twin_of_another_build_unit_is_not_meant() {
    check(
        "
        //- post/pom.xml
        <project><artifactId>post</artifactId></project>
        //- post/src/Label.java
        package app;
        class Label { static void print() {} }
        //- post/src/Main.java
        package app;
        class Main { void run() { Label.print(); } }
        //- wine/pom.xml
        <project><artifactId>wine</artifactId></project>
        //- wine/src/Label.java
        package app;
        class Label { static void print() {} }
        ",
        "post/src/Main.java#Main.run calls post/src/Label.java#Label.print
         post/src/Main.java#Main.run references post/src/Label.java#Label",
    );
}

#[test]
fn go_replaces_and_workspaces_choose_among_twins() {
    check(
        r#"
        //- app/go.mod
        module example.com/app
        replace example.com/log => ../forks/log
        //- app/main.go
        package main
        import "example.com/log"
        func main() { log.Say() }
        //- forks/log/go.mod
        module example.com/log
        //- forks/log/log.go
        package log
        func Say() {}
        //- log/go.mod
        module example.com/log
        //- log/log.go
        package log
        func Say() {}
        "#,
        "app/main.go#main calls forks/log/log.go#Say",
    );
}

#[test]
fn cargo_renames_a_dependency_and_moves_its_root() {
    check(
        r#"
        //- app/Cargo.toml
        [package]
        name = "app"
        [dependencies]
        log = { package = "tiny-log", path = "../tiny" }
        //- app/src/main.rs
        fn main() { log::say(); }
        //- tiny/Cargo.toml
        [package]
        name = "tiny-log"
        [lib]
        path = "code/root.rs"
        //- tiny/code/root.rs
        pub fn say() {}
        "#,
        "app/src/main.rs#main calls tiny/code/root.rs#say",
    );
}

#[test]
fn tsconfigs_refer_to_and_extend_each_other() {
    check_imports(
        r##"
        //- tsconfig.json
        { "files": [], "references": [{ "path": "./tsconfig.app.json" }] }
        //- tsconfig.app.json
        { "extends": ["./config/old.json", "./config/new.json"], "include": ["src"] }
        //- config/old.json
        { "compilerOptions": { "paths": { "#/*": ["${configDir}/old/*"] } } }
        //- config/new.json
        { "compilerOptions": { "paths": { "#/*": ["${configDir}/src/*"] } } }
        //- old/log.mts
        export function say() {}
        //- src/log.mts
        export function say() {}
        //- src/main.ts
        import { say } from "#/log.mjs";
        "##,
        "src/main.ts src/log.mts#say",
    );
}

#[test]
fn a_package_is_local_only_in_a_workspace_and_its_entry_leads_to_source() {
    check_imports(
        r#"
        //- package.json
        { "workspaces": ["packages/*"] }
        //- packages/log/package.json
        { "name": "log", "exports": { "require": "./dist/old.cjs", "import": "./dist/new.js" } }
        //- packages/log/src/new.ts
        export function say() {}
        //- packages/log/src/old.ts
        export function say() {}
        //- examples/clock/package.json
        { "name": "clock", "main": "index.js" }
        //- examples/clock/index.js
        export function tick() {}
        //- packages/app/package.json
        { "name": "app", "dependencies": { "log": "*", "clock": "^2.0.0" } }
        //- packages/app/main.ts
        import { say } from "log";
        import { tick } from "clock";
        "#,
        "packages/app/main.ts packages/log/src/new.ts#say",
    );
}

#[test]
fn ids_in_branches_and_returned_objects_are_those_of_the_first_release() {
    check_symbols(
        "
        //- a.c
        #ifdef _WIN32
        int nap() {}
        #else
        int nap() {}
        #endif
        //- a.cs
        class A {
        #if OLD
            int Nap() => 1;
        #else
            int Nap() => 2;
        #endif
        }
        //- a.js
        function pool(free) {
          if (free) return { run() {} }
          const run = () => {}
        }
        ",
        "function a.c#nap~1
         function a.c#nap~2
         class a.cs#A
         method a.cs#A.Nap
         method a.cs#A.Nap~else1
         function a.js#pool
         method a.js#pool.run~else1
         function a.js#pool.run",
    );
}
