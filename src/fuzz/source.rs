//! Mutations of source in every language, and of the manifests that say where its imports lead.

use super::fuzz;
use crate::extract::{Format, extract};

/// File names and texts, in every language.
pub const SAMPLES: [&[(&str, &str)]; 4] = [PROGRAMS, REWRITTEN_OR_LINKING, TEMPLATES, OTHER_LANGUAGES];

fn fuzz_files(files: &[(&str, &str)]) {
    let texts = Vec::from_iter(files.iter().map(|(_, text)| *text));
    fuzz(&texts, |sample, text| _ = extract(Format::of(files[sample].0), text.as_bytes()));
}

const PROGRAMS: &[(&str, &str)] = &[
    ("a.py", "from . import b\n@app.get('/a')\ndef f(x: list[B]):\n    x = b.c(f'{x}')\n    raise E('é')\n"),
    (
        "a.ts",
        "import {a} from './b'\nexport class C<T> extends a.B { f = (x: T) => x.g() }\napp.get(`/${a}`, (c) => c)\n",
    ),
    ("a.vue", "<p/><script setup>import a from './b'\nfunction f() { a() }</script>"),
    ("a.rs", "use a::{b, c::*};\nimpl<T: U> V for W<T> { fn f(&self) { m!(x.g(), |y| y.h()); } }\n"),
    ("a.go", "//go:build a && b\npackage a\nimport \"x/y\"\nfunc (s *S) F() { r.GET(\"/a\", s.G) }\n"),
    (
        "A.java",
        "package a; import b.*; @RequestMapping(\"/a\") class A extends B { @GetMapping A() { super(1); new I() { }; } enum E { X { } } }",
    ),
    (
        "a.kt",
        "package a\nimport b.C as D\nclass A\n constructor(val b: B) : C() {\n fun D.f() = b.let { it.g() }\n}\n",
    ),
    (
        "a.cs",
        "using A.B; namespace C; [Route(\"[controller]\")] class D<T> : E where T : F { [HttpGet] D() : base() { a?.B(); app.MapGet(\"/\", G); } }",
    ),
    (
        "a.cc",
        "#include \"a.h\"\n#if A\nnamespace a {\n#else\nnamespace b {\n#endif\ntemplate <class T> A_API void B::f(T t, ...) { C c(1); }\nTEST(A, B) {}\n}\n",
    ),
    (
        "a.rb",
        "class A::B < C\n attr_reader :a\n def f; super; self.a = 1; end\nend\nRails.application.routes.draw do\n resources :as do\n get 'b' => 'c#d'\n end\nend\n",
    ),
    (
        "a.php",
        "<?php namespace A; use B\\{C as D}; class E { function f() { $this->g?->h(new class {}); } } Route::prefix('a')->group(fn () => Route::resource('b.c', D::class));",
    ),
    (
        "a.swift",
        "import A\nextension B: C {\n func f(to a: Int = 1) { guard let b = a else { return }; g { $0.h(()) } }\n}\n",
    ),
];

#[test]
fn programs() {
    fuzz_files(PROGRAMS);
}

const REWRITTEN_OR_LINKING: &[(&str, &str)] = &[
    (
        "a.c",
        "#define A(x) /* é */ f(x)\n#if __has_include(<a>)\nAPI int f(a, ...) ATTR { EACH(a, b) { va_arg(a, int *); } \"%\" PRI; }\n#endif\nenum E { A };\n",
    ),
    (
        "a.cpp",
        "class API A : B {\n Q_OBJECT\nsignals:\n void f(int * = 0, C c = {});\n int A::*p; };\nTEST_CASE(\"a\") { (a->*p)(); }\n",
    ),
    (
        "a.kt",
        "import io.kotest.a\nclass A { fun f() = 1 }\nfun g() { f<A>(\"$b\"); this@A.apply { h() }\nrouting { get(\"/$a\") { } } }\n",
    ),
    (
        "a.py",
        "from django.conf import settings\npytest_plugins = ['a']\nA = os.getenv('A', '/a') + f'/{B}'\n@register.filter(name='b')\ndef f(): self.x += get(f'{A}/é', url_for('c'), 'a.html')\n@fixture(name='d')\ndef g(): pass\n",
    ),
    (
        "a.ts",
        "@Component({ selector: 'a,[b]', template: `<a (c)=\"d()\">{{ e | f }}</a>` }) class A {}\napp.component('b', B); fetch(`${A}/b`, { method: 'POST' }); axios({ url: '/a' }); lazy(() => import('./a'))\n",
    ),
    (
        "a.java",
        "import a.function.server.RouterFunction; @Controller class A { @Bean RouterFunction f() { c.uri(String.format(\"/%s\", a)); return route(GET(\"/a\"), this::g); } }",
    ),
    (
        "a.php",
        "<?php #[Route('/a')] class A { /** @Route(\"/b\", methods={\"GET\"}) */ function f() { view('a.b'); $c->get('/a/'.$b); } }",
    ),
];

#[test]
fn code_that_is_respelled_or_holds_links() {
    fuzz_files(REWRITTEN_OR_LINKING);
}

const TEMPLATES: &[(&str, &str)] = &[
    (
        "a.html",
        "{% extends 'a.html' %}{# é #}{% for a in b %}{{ a.c(d)|e }}{% url 'f' %}<a-b [c]=\"d[0]\" *ngFor=\"let e of f\" hx-get=\"/a\">@if (a) {}<script src=\"a.js\">",
    ),
    ("a.svelte", "<script>let a</script>{#each a as b}<C use:d on:e={() => f($g)} />{/each}"),
    ("a.astro", "---\nimport A from './a'\n---\n<A b={c} />"),
    (
        "a.vue",
        "<template><a-b v-for=\"c in d\" @e='f(é)'>{{ g }}</a-b></template><script>export default { methods: { f() {} } }</script>",
    ),
    (
        "a.razor",
        "@using A.B\n@inject C d\n<E @onclick=\"f\">@g.h(i) @* é *@ @if (a) { }</E>\n@code { void f() {} }\n",
    ),
    ("a.erb", "<%= render partial: 'a' # é -%><% b.each do |c| %><form action=\"/a\"><% end %>"),
    ("a.haml", "- a.each do |b|\n  %p{c: d}= render :e\n  #{f}\n"),
    ("a.blade.php", "@include('a.b'){{-- é --}}{!! A\\B::c($d) !!}<x-e.f :g=\"h()\" />@php\ni();\n@endphp\n"),
    (
        "a.ipynb",
        "{\"cells\": [\n{\"cell_type\": \"code\", \"source\": [\n\"%time é\\n\",\n\"def f(): g()\"]}]}\n",
    ),
];

#[test]
fn templates_and_notebooks() {
    fuzz_files(TEMPLATES);
}

const OTHER_LANGUAGES: &[(&str, &str)] = &[
    (
        "a.dart",
        "import 'a.dart' as b;\nclass A extends B { A.c(this.d); Future<E> get f async => g..h(i: 1); }\n",
    ),
    (
        "a.scala",
        "package a\nimport b.{C => D, _}\nclass E(f: G) extends H { def i(j: Int = 1) = k match { case L(m) => new N { } } }\nobject E\n",
    ),
    (
        "a.ex",
        "defmodule A.B do\n alias C.{D, E}\n defstruct [:f]\n @g 1\n defdelegate h(i), to: D, as: :j\n def k(%D{l: m}), do: m |> n |> map(&o/1)\nend\n",
    ),
    (
        "a.lua",
        "local a = require 'b.c'\nfunction a.d:e() return setmetatable({}, { __index = a }) end\nreturn { f = function() end }\n",
    ),
    (
        "a",
        "#!/bin/bash\n. \"$(dirname $0)/é.sh\"\nA=${B:$c}\nf() { trap g EXIT; }\n@test \"h\" {\n run f\n}\n",
    ),
    (
        "a.sql",
        "\\i a.sql\nCREATE TABLE a.\"b\" ([c] int, PRIMARY KEY (c)); -- é\nCREATE FUNCTION d() AS $e$ BEGIN UPDATE b f SET c = f.c; END $e$; select * from {{ ref('g') }}",
    ),
    (
        "a.proto",
        "package a.b; import \"c.proto\"; message D { map<string, .e.F> g = 1; enum H { I = 0; } } service J { rpc K(D) returns (D); }",
    ),
    ("a.tf", "module \"a\" {\n source = \"./b\"\n c = data.d.e[0].f\n}\nlocals { g = module.a.h }\n"),
];

#[test]
fn scripts_schemas_and_rarer_languages() {
    fuzz_files(OTHER_LANGUAGES);
}

#[test]
fn manifests() {
    fuzz_files(&[
        ("go.mod", "module a\nreplace (\n b v1 => ../é\n)\n"),
        ("package.json", "{\"workspaces\": [\"a/*\"], \"exports\": {\".\": {\"import\": [\"./a\"]}}}"),
        ("pnpm-workspace.yaml", "packages:\n  - 'a/*'\n"),
        ("application.yml", "server:\n  servlet.context-path: ${A:/é}\n"),
        ("api.yaml", "openapi: 3.0.0\nservers: [{url: /a}]\npaths:\n  /b: {get: {operationId: c}}\n"),
    ]);
}
