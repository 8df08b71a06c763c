use super::{check, outline, tests_of};
use crate::support::{Repo, column, warning_codes};

#[test]
fn a_method_of_a_field_is_not_the_callers_own() {
    check(
        "
        //- shop.py
        class Db:
            def save(self): pass
        class Shop:
            def __init__(self): self.db = Db()
            def save(self): self.db.save()
        ",
        "shop.py#Shop.__init__ calls shop.py#Db
         shop.py#Shop.save calls shop.py#Db.save
         shop.py#Shop.__init__ references shop.py#Shop.db
         shop.py#Shop.save references shop.py#Shop.db",
    );
}

#[test]
fn a_built_in_method_does_not_reach_a_function_of_its_name() {
    check(
        "
        //- log.py
        def append(entry): pass
        //- use.py
        import log
        def a(): log.append(1)
        def b(): [].append(1)
        def c(items): items.append(1)
        ",
        "use.py#a calls log.py#append",
    );
}

#[test]
fn a_re_export_is_exact_and_nothing_reaches_a_method_of_its_name() {
    let repo = check(
        "
        //- pkg/__init__.py
        from .base import reverse
        //- pkg/base.py
        def reverse(): pass
        //- query.py
        class Query:
            def reverse(self): pass
        //- use.py
        import pkg
        from pkg import reverse, reverse as flip
        def plain(): reverse()
        def aliased(): flip()
        def dotted(): pkg.reverse()
        ",
        "use.py#plain calls pkg/base.py#reverse
         use.py#aliased calls pkg/base.py#reverse
         use.py#dotted calls pkg/base.py#reverse",
    );
    assert_eq!(repo.json(&["change-impact", "pkg.reverse"])["total"], 3);
    assert_eq!(repo.json(&["change-impact", "Query.reverse"])["total"], 0);
}

#[test]
fn an_unknown_receiver_is_an_inferred_caller_of_each_candidate() {
    check(
        "
        //- a.py
        class A:
            def size(self): pass
        class B:
            def size(self): pass
        def f(x): x.size()
        ",
        "a.py#f calls a.py#A.size ?
         a.py#f calls a.py#B.size ?",
    );
}

#[test]
fn too_many_candidates_leave_a_call_unresolved_and_counted() {
    let classes: String =
        (0..9).map(|number| format!("class C{number}:\n    def size(self): pass\n")).collect();
    let repo = check(&format!("//- a.py\n{classes}def f(x): x.size()"), "");
    let impact = repo.json(&["change-impact", "C0.size"]);
    assert_eq!((&impact["total"], &impact["unresolved_calls"]), (&0.into(), &1.into()));
    assert_eq!(warning_codes(&impact), ["unresolved_relations"]);
    let open = repo.json(&["relations", "search", "--object", "C0.size", "--status", "unresolved"]);
    assert_eq!(column(&open["relations"], "subject object"), ["a.py#f x.size"]);
    assert!(
        repo.ctx(&["symbols", "get", "C0.size"])
            .contains("No known caller. Unresolved calls of the same name: 1.")
    );
}

#[test]
fn a_call_through_a_base_class_may_reach_its_overrides() {
    check(
        "
        //- a.py
        class Base:
            def save(self): pass
        class Sub(Base):
            def save(self): super().save()
        class Other:
            def save(self): pass
        def run(s: Base): s.save()
        ",
        "a.py#Sub inherits a.py#Base
         a.py#Sub.save overrides a.py#Base.save
         a.py#Sub.save calls a.py#Base.save
         a.py#run references a.py#Base
         a.py#run calls a.py#Base.save
         a.py#run calls a.py#Sub.save ?",
    );
}

#[test]
fn callbacks_and_decorators_are_users() {
    check(
        "
        //- a.py
        from threading import Thread
        def work(): pass
        def retry(times): pass
        def logged(function): pass
        @retry(2)
        @logged
        def start(): Thread(target=work)
        ",
        "a.py#start calls a.py#retry
         a.py#start references a.py#logged
         a.py#start references a.py#work",
    );
}

#[test]
fn calling_a_class_calls_its_constructor_too() {
    check(
        "
        //- a.py
        class Cart:
            def __init__(self): pass
        class Basket(Cart): pass
        def f(): Cart()
        def g(): Basket()
        ",
        "a.py#Basket inherits a.py#Cart
         a.py#f calls a.py#Cart
         a.py#f calls a.py#Cart.__init__
         a.py#g calls a.py#Basket
         a.py#g calls a.py#Cart.__init__",
    );
}

#[test]
fn local_names_hide_those_of_the_module() {
    check(
        "
        //- a.py
        def g(): pass
        def parameter(g): g()
        def assigned(table):
            g = table[0]
            g()
        def looped(items): return [g() for g in items]
        def opened(path):
            with open(path) as g: g()
        def keyword(): dict(g=1)
        class C:
            def g(self): pass
            def bare(self): g()
        //- b.py
        def unimported(): g()
        ",
        "a.py#C.bare calls a.py#g",
    );
}

#[test]
fn types_come_from_annotations_constructors_and_results() {
    check(
        "
        //- src/shop/__init__.py
        //- src/shop/db.py
        class Db:
            def save(self): pass
        class Cache:
            def save(self): pass
        def connect() -> 'Db': pass
        default = Cache()
        //- scripts/use.py
        from shop.db import *
        def result(): connect().save()
        def optional(db: Db | None): db.save()
        def shared(): default.save()
        def either(flag):
            store = Db() if flag else Cache()
            store.save()
        ",
        "src/shop/db.py#default calls src/shop/db.py#Cache
         scripts/use.py#result calls src/shop/db.py#connect
         scripts/use.py#result calls src/shop/db.py#Db.save
         scripts/use.py#optional references src/shop/db.py#Db
         scripts/use.py#optional calls src/shop/db.py#Db.save
         scripts/use.py#shared references src/shop/db.py#default
         scripts/use.py#shared calls src/shop/db.py#Cache.save
         scripts/use.py#either calls src/shop/db.py#Db
         scripts/use.py#either calls src/shop/db.py#Cache
         scripts/use.py#either calls src/shop/db.py#Db.save ?
         scripts/use.py#either calls src/shop/db.py#Cache.save ?",
    );
}

#[test]
fn an_outside_library_never_reaches_a_namesake() {
    let repo = check(
        "
        //- client.py
        class Client:
            def post(self): pass
        def post(): pass
        //- use.py
        import requests
        def send(): requests.post()
        ",
        "",
    );
    let outside = repo.json(&["relations", "search", "--object", "requests.post"]);
    assert_eq!(
        column(&outside["relations"], "subject object status line"),
        ["use.py#send requests.post unresolved 2"]
    );
}

#[test]
fn cycles_of_imports_and_base_classes_end() {
    check(
        "
        //- a.py
        from b import loop, B
        from b import *
        class A(B):
            def f(self): loop(); self.missing(); nowhere()
        //- b.py
        from a import loop, A
        from a import *
        class B(A): pass
        ",
        "a.py#A inherits b.py#B
         b.py#B inherits a.py#A",
    );
}

#[test]
fn definitions_have_their_kind_signature_and_doc() {
    let repo = Repo::with(
        r#"
        //- a.py
        LIMIT = 3
        @cached
        async def fetch(
            url: str,  # absolute
        ) -> bytes:
            """Gets a page.

            More words.
            """
        if LIMIT:
            def pick(a): pass
        else:
            def pick(a): pass
        "#,
    );
    assert_eq!(
        outline(&repo, "a.py", "id kind start_line end_line signature doc"),
        [
            "a.py#LIMIT constant 1 1 LIMIT = 3 ",
            "a.py#fetch function 2 9 async def fetch(url: str) -> bytes Gets a page.",
            "a.py#pick~1 function 11 11 def pick(a) ",
            "a.py#pick~2 function 13 13 def pick(a) ",
        ]
    );
}

#[test]
fn tests_come_nearest_first() {
    let repo = Repo::with(
        "
        //- pay.py
        def charge(): pass
        def checkout(): charge()
        def test_connection(): charge()
        //- tests/test_pay.py
        import pay
        def test_checkout(): pay.checkout()
        def test_charge(): pass
        def test_unrelated(): pass
        class Cards:
            def setUp(self): pay.charge()
            def test_visa(self): pay.charge()
        ",
    );
    let names = ["Cards.test_visa", "Cards", "test_checkout", "test_charge"];
    assert_eq!(tests_of(&repo, "charge"), names.map(|name| format!("tests/test_pay.py#{name}")));
}

const TWO_RUNNERS: &str = "//- a.py\nclass A:\n    def run(self): pass\nclass B:\n    def run(self): pass\n";

/// The calls of `A.run` and `B.run` in `code`, each as its caller, its target and its status.
fn runs(code: &str) -> Vec<String> {
    let relations = super::relations(&Repo::with(&format!("{TWO_RUNNERS}{code}")), &["--predicate=calls"]);
    relations.into_iter().filter(|line| line.contains(".run")).map(|line| line.replace("a.py#", "")).collect()
}

#[test]
fn what_another_function_or_a_subclass_assigns_is_a_candidate() {
    let either = ["f calls A.run ?", "f calls B.run ?"];
    assert_eq!(runs("def swap():\n    global G\n    G = B()\nG = A()\ndef f(): G.run()"), either);
    assert_eq!(
        runs("def f():\n    x = A()\n    def swap():\n        nonlocal x\n        x = B()\n    x.run()"),
        either
    );
    let fields = "class S:\n    def __init__(self): self.x = A()\n    def f(self): self.x.run()\nclass T(S):\n    def __init__(self): self.x = B()";
    assert_eq!(runs(fields), either.map(|line| format!("S.{line}")));
    assert_eq!(
        runs(
            "class C:\n    def run(self): pass\n    def f(self, other):\n        self.run = other\n        self.run()"
        ),
        ["C.f calls C.run ?"]
    );
}

#[test]
fn a_checked_type_replaces_the_declared_one_and_a_type_parameter_hides_a_class() {
    assert_eq!(runs("def f(x: A):\n    if isinstance(x, B): x.run()"), ["f calls B.run"]);
    let either = ["f calls A.run ?", "f calls B.run ?"];
    assert_eq!(runs("def f(x: Exception):\n    assert isinstance(x, B)\n    x.run()"), either);
    assert_eq!(runs("def f[A](x: A): x.run()"), either);
}

#[test]
fn a_later_glob_may_replace_a_name_and_a_data_class_has_its_own_constructor() {
    check(
        "
        //- m.py
        def helper(): pass
        class Base:
            def __init__(self): pass
        //- late.py
        def helper(): pass
        from m import *
        def f(): helper()
        //- early.py
        from m import *
        def helper(): pass
        @dataclass
        class Point(Base):
            x: int
        def f(): helper(); Point(1)
        ",
        "late.py#f calls late.py#helper ?
         late.py#f calls m.py#helper ?
         early.py#Point inherits m.py#Base
         early.py#f calls early.py#Point
         early.py#f calls early.py#helper",
    );
}

#[test]
fn an_inherited_method_can_be_named_through_the_subclass() {
    let repo = Repo::with(&format!("{TWO_RUNNERS}class Sub(B): pass"));
    assert_eq!(repo.json(&["symbols", "get", "Sub.run"])["symbol"]["id"], "a.py#B.run");
}

#[test]
fn a_package_without_an_init_file_may_start_with_templates() {
    check(
        "
        //- shop/templates/base.html
        {% block body %}{% endblock %}
        //- shop/views.py
        def index(): pass
        //- shop/web.py
        from . import views
        def start(): views.index()
        ",
        "shop/web.py#start calls shop/views.py#index",
    );
}

#[test]
fn a_constructor_is_called_through_any_of_very_many_subclasses() {
    let classes = String::from_iter((0..100).map(|number| format!("class C{number}(Base): pass\n")));
    let repo = crate::support::Repo::with(&format!(
        "//- a.py\nclass Base:\n    def __init__(self): pass\nclass Own(Base):\n    def __init__(self): pass\n{classes}//- b.py\nfrom a import C7, Own\ndef f():\n    C7()\ndef g():\n    Own()\n"
    ));
    let relations = &repo.json(&["symbols", "get", "Base.__init__"])["relations"];
    let found = crate::support::column(relations, "subject predicate status");
    assert_eq!(found, ["a.py#Own.__init__ overrides exact", "b.py#f calls exact"]);
}
