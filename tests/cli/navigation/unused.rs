//! `unused`, which must never present what a framework or another repository may use as safe to delete.

use crate::support::{Repo, column};

/// Each symbol as its name, its confidence and the kinds of its caveats.
#[track_caller]
fn check(files: &str, expected: &[&str]) {
    let found = Repo::with(files).json(&["unused"]);
    let line = |symbol: &serde_json::Value| {
        let words = [
            symbol["id"].as_str().unwrap().rsplit('#').next().unwrap(),
            symbol["confidence"].as_str().unwrap(),
        ];
        format!("{} {}", words.join(" "), column(&symbol["caveats"], "kind").join(" ")).trim_end().to_owned()
    };
    assert_eq!(Vec::from_iter(found["symbols"].as_array().unwrap().iter().map(line)), expected);
}

#[test]
fn python() {
    check(
        r#"
        //- app.py
        import ast, celery
        from flask import Flask
        app = Flask(__name__)
        @app.get("/")
        def _index(): return _used(_Base(), _Child(), _Walker(), _Mixed())
        def _used(base: "_Base", *rest): base._run(); getattr(base, "_on_%s" % rest)
        def _dead(): _dead()
        def _only_tested(): ...
        def _in_template(): ...
        def public(): ...
        @celery.task
        def _job(): ...
        class _Base:
            def _run(self): ...
            def _on_save(self): ...
            def __str__(self): ...
        class _Child(_Base):
            def _run(self): ...
        class _Mixin:
            def _run(self): ...
        class _Mixed(_Mixin, _Base): ...
        class _Walker(ast.NodeVisitor):
            def visit_Name(self, node): ...
        class _Lonely:
            def again(self): return _Lonely()
        //- commands/tidy.py
        def handle(): ...
        //- page.html
        {{ _in_template() }}
        //- test_app.py
        from app import _only_tested
        def test_it(): _only_tested()"#,
        &[
            "_dead high",
            "_Lonely high",
            "public medium exported",
            "_in_template low unresolved_calls",
            "_job low annotated",
            "_Base._on_save low computed_name",
            "_Walker.visit_Name low outside_base",
            "handle low convention exported",
        ],
    );
}

#[test]
fn typescript() {
    check(
        "//- lib.ts
        import { Plugin } from 'server';
        function dead() {}
        function listed() {}
        export { listed as other };
        export class Hooks implements Plugin { onStart() {} private stale() {} }
        export class Reader { read(kind: string) { this[kind](); } private table() {} }
        //- main.ts
        import { Hooks, Reader } from './lib';
        new Reader().read('x', new Hooks());
        //- pages/about.tsx
        export function getStaticProps() {}
        //- types.d.ts
        interface Window { pay(): void }",
        &[
            "dead high",
            "Hooks.stale high",
            "listed low mentioned exported",
            "Hooks.onStart low outside_base exported",
            "Reader.table low computed_name",
            "getStaticProps low convention exported",
        ],
    );
}

#[test]
fn java() {
    check(
        r#"
        //- src/main/java/Shop.java
        import org.springframework.web.bind.annotation.*;
        @RestController
        public class Shop implements Runnable {
            @GetMapping("/") String index() { return ""; }
            @Override public void run() {}
            @Scheduled(fixedRate = 1) private void tick() {}
            private void dead() {}
            private void readObject(Object in) {}
        }
        //- src/main/java/Tool.java
        public class Tool {
            public static void main(String[] arguments) {}
            public void help() {}
            public String getName() { return ""; }
        }"#,
        &[
            "Shop.dead high",
            "Tool.help medium exported",
            "Shop.tick low annotated",
            "Tool.getName low convention exported",
        ],
    );
}

#[test]
fn go_and_rust() {
    check(
        "//- go.mod
        module example.com/a
        //- a.go
        package a
        type row struct{}
        var _ = row{}
        func init() {}
        func dead() {}
        func Public() {}
        func (r row) MarshalJSON() {}
        //- internal/b/b.go
        package b
        func Hidden() {}
        //- Cargo.toml
        [package]
        name = \"a\"
        //- src/main.rs
        struct Money;
        impl Drop for Money { fn drop(&mut self) {} }
        #[inline]
        fn stale() {}
        #[no_mangle]
        extern \"C\" fn for_c() {}
        fn main() { let _ = Money; }",
        &[
            "dead high",
            "Hidden high",
            "stale high",
            "Public medium exported",
            "row.MarshalJSON low convention",
            "for_c low annotated",
        ],
    );
}

#[test]
fn settings_registrations_twins_and_generated_code() {
    check(
        "//- site/settings.py
        USE_TZ = True
        //- site/urls.py
        import site.settings
        //- page.ts
        export default function Page() {}
        export const size = 1;
        //- main.ts
        import { size } from './page';
        lazy(() => import('./page'), size);
        //- actions.ts
        import { register } from 'host';
        const zoom = register({});
        const plain = 1;
        //- go.mod
        module example.com/a
        //- a_prod.go
        //go:build prod
        package a
        var Root string
        //- a_dev.go
        package a
        var Root string
        //- cmd/main.go
        package main
        import \"example.com/a\"
        const (
            first = iota
            second
            third
        )
        func main() { print(a.Root, third) }
        //- mocks.go
        // Code generated by a tool. DO NOT EDIT.
        package a
        func mock() {}",
        &[
            "plain high",
            "Root low overloaded exported",
            "zoom low convention",
            "first low convention",
            "second low convention",
            "Page low convention exported",
            "USE_TZ low convention exported",
        ],
    );
}

#[test]
fn mixins_setters_and_extension_methods() {
    check(
        "//- Mapper.cs
        static class Mapper { public static int Cents(this string text) => 1; }
        //- helper.rb
        module WelcomeHelper; end
        module Hook
          def deliver; payload; end
          def payload; end
        end
        class Page
          def payload; end
          def start=(value); end
        end
        Page.new
        Page.include(Hook).new.deliver",
        &[
            "Mapper.Cents high",
            "Mapper low convention",
            "Page.payload low overloaded exported",
            "Page.start= low convention exported",
        ],
    );
}

#[test]
fn paths_narrow_the_symbols_and_not_their_uses() {
    let repo = Repo::with(
        "//- a/x.py\ndef _one(): ...\ndef _two(): ...\n//- b/y.py\nfrom a.x import _one\ndef _three(): _one()",
    );
    assert_eq!(column(&repo.json(&["unused", "a"])["symbols"], "name"), ["_two"]);
    assert!(repo.ctx(&["unused"]).contains("check each symbol before you delete it"));
}

#[test]
fn scripts_and_schemas_are_left_out() {
    check(
        "
        //- service.sh
        rc_start() { echo up; }
        //- schema.sql
        create table boats (id int);
        //- app.py
        def _dead(): ...
        ",
        &["_dead high"],
    );
}
