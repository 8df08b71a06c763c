use super::{check, outline, tests_of};
use crate::support::Repo;

#[test]
fn a_method_of_a_field_is_not_the_callers_own() {
    check(
        "
        //- src/lib.rs
        struct Db;
        impl Db { fn save(&self) {} }
        struct Shop { db: Arc<Db> }
        impl Shop { fn save(&self) { self.db.save() } }
        ",
        "src/lib.rs#Shop references src/lib.rs#Db
         src/lib.rs#Shop.save calls src/lib.rs#Db.save
         src/lib.rs#Shop.save references src/lib.rs#Shop.db",
    );
}

#[test]
fn a_built_in_method_does_not_reach_a_function_of_its_name() {
    check(
        "
        //- src/log.rs
        pub fn push(entry: u8) {}
        //- src/lib.rs
        mod log;
        fn a() { log::push(1) }
        fn b() { vec![].push(1) }
        ",
        "src/lib.rs#a calls src/log.rs#push",
    );
}

#[test]
fn paths_lead_through_modules_re_exports_and_crates() {
    check(
        r#"
        //- money/Cargo.toml
        [package]
        name = "shop-money"
        //- money/src/lib.rs
        mod card;
        pub use card::{charge as pay, fees::*};
        fn audit() {}
        //- money/src/card/mod.rs
        pub mod fees;
        pub fn charge() { crate::audit(); self::fees::fee() }
        //- money/src/card/fees.rs
        pub fn fee() { super::charge() }
        //- app/src/main.rs
        use shop_money::pay;
        fn main() { pay(); shop_money::fee(); std::process::charge() }
        "#,
        "money/src/card/mod.rs#charge calls money/src/lib.rs#audit
         money/src/card/mod.rs#charge calls money/src/card/fees.rs#fee
         money/src/card/fees.rs#fee calls money/src/card/mod.rs#charge
         app/src/main.rs#main calls money/src/card/mod.rs#charge
         app/src/main.rs#main calls money/src/card/fees.rs#fee",
    );
}

#[test]
fn two_traits_give_two_methods_of_one_name() {
    let repo = Repo::with(
        "
        //- src/lib.rs
        /// Wraps a value.
        #[derive(Clone)]
        pub struct W<T>(T);
        impl<T> fmt::Display for W<T> { fn fmt(&self, f: &mut Formatter) -> Result { Ok(()) } }
        impl<T> Debug for W<T> { fn fmt(&self, f: &mut Formatter) -> Result { Ok(()) } }
        ",
    );
    assert_eq!(
        outline(&repo, "W", "id start_line"),
        ["src/lib.rs#W.fmt~Display 4", "src/lib.rs#W.fmt~Debug 5"]
    );
    assert_eq!(repo.json(&["symbols", "get", "W::fmt~Debug"])["symbol"]["start_line"], 5);
    assert_eq!(repo.json(&["symbols", "get", "W"])["symbol"]["doc"], "Wraps a value.");
    repo.run(&["symbols", "get", "W.fmt"]).fails(1, "src/lib.rs#W.fmt~Display");
}

#[test]
fn a_call_through_a_trait_may_reach_each_implementation() {
    check(
        "
        //- src/lib.rs
        trait Store { fn save(&self); }
        struct Disk;
        impl Store for Disk { fn save(&self) {} }
        fn dynamic(store: &dyn Store) { store.save() }
        fn generic<S: Store>(store: S) { store.save() }
        fn concrete(disk: Disk) { disk.save() }
        ",
        "src/lib.rs#Disk implements src/lib.rs#Store
         src/lib.rs#Disk.save overrides src/lib.rs#Store.save
         src/lib.rs#dynamic references src/lib.rs#Store
         src/lib.rs#dynamic calls src/lib.rs#Store.save
         src/lib.rs#dynamic calls src/lib.rs#Disk.save ?
         src/lib.rs#generic references src/lib.rs#Store
         src/lib.rs#generic calls src/lib.rs#Store.save
         src/lib.rs#generic calls src/lib.rs#Disk.save ?
         src/lib.rs#concrete references src/lib.rs#Disk
         src/lib.rs#concrete calls src/lib.rs#Disk.save",
    );
}

#[test]
fn a_binding_hides_a_function_only_from_there_on() {
    check(
        "
        //- src/lib.rs
        fn g() {}
        fn parameter(g: fn()) { g() }
        fn later() { let g = g(); }
        fn matched(option: Option<fn()>) { if let Some(g) = option { g() } }
        fn passed() { std::thread::spawn(g); }
        ",
        "src/lib.rs#later calls src/lib.rs#g
         src/lib.rs#passed references src/lib.rs#g",
    );
}

#[test]
fn macro_arguments_and_wrapped_items_are_read() {
    let repo = check(
        "
        //- src/lib.rs
        cfg_shop! {
            pub struct Cart;
            impl Cart {
                pub fn new() -> Self { todo!() }
                pub fn total(&self) -> u8 { 0 }
            }
        }
        struct Bill;
        impl Bill { fn total(&self) {} }
        #[cfg(test)]
        mod tests {
            use super::*;
            #[tokio::test]
            async fn starts_empty() { let cart = Cart::new(); assert_eq!(cart.total(), 0); }
        }
        ",
        "src/lib.rs#tests.starts_empty references src/lib.rs#Cart
         src/lib.rs#tests.starts_empty calls src/lib.rs#Cart.new
         src/lib.rs#tests.starts_empty calls src/lib.rs#Cart.total",
    );
    assert_eq!(tests_of(&repo, "Cart::total"), ["src/lib.rs#tests.starts_empty"]);
}

/// The calls of methods that `function` makes, with `A` and `B` both having `run` and `clone`.
fn method_calls(function: &str) -> Vec<String> {
    let types = ["A", "B"].map(|name| format!("struct {name} {{ run: fn() }}\nimpl {name} {{ fn run(&self) {{}} }}\nimpl Clone for {name} {{ fn clone(&self) {{}} }}\n"));
    let repo = Repo::with(&format!("//- src/lib.rs\n{}{function}", types.concat()));
    let calls = super::relations(&repo, &["--subject=f", "--predicate=calls"]).into_iter();
    calls.map(|line| line.replace("src/lib.rs#", "").replace("f calls ", "")).collect()
}

#[test]
fn names_bound_inside_macro_arguments_hide_outer_ones() {
    for call in [
        "assert!(all(|x| x.run()))",
        "assert!(all(|(_, x), y| x.run()))",
        "assert!(matches!(o, Some(x) if x.run()))",
        "select! { _ = a => {} x = next() => x.run() }",
        "m! { let x = next(); x.run() }",
    ] {
        assert_eq!(method_calls(&format!("fn f(x: A) {{ {call}; }}")), ["A.run ?", "B.run ?"], "{call}");
    }
    assert_eq!(method_calls("fn f(x: A) { assert!(x == y || x.run(), \"{}\", x = 1); }"), ["A.run"]);
}

#[test]
fn what_a_pointer_or_a_field_may_answer_is_not_exact() {
    assert_eq!(method_calls("fn f(x: Arc<A>) { x.clone().run(); }"), ["A.clone ?", "A.run", "B.clone ?"]);
    assert_eq!(method_calls("fn f(x: &A) { x.clone(); }"), ["A.clone"]);
    let pointer = "impl Deref for A { type Target = B; }\n";
    assert_eq!(method_calls(&format!("{pointer}fn f(x: A) {{ (*x).run(); }}")), ["B.run"]);
    assert_eq!(method_calls("fn f(x: A) { (x.run)(); }"), [""; 0]);
}

#[test]
fn traits_are_reached_by_name_by_later_bounds_and_on_outside_types() {
    let traits = "trait T { fn run(&self); }\nimpl T for str { fn run(&self) {} }\n";
    assert_eq!(method_calls(&format!("{traits}fn f(x: A) {{ <A as T>::run(&x) }}")), ["T.run", "str.run ?"]);
    assert_eq!(
        method_calls(&format!("{traits}fn f(x: impl Send + T) {{ x.run() }}")),
        ["T.run", "str.run ?"]
    );
    assert_eq!(method_calls(&format!("{traits}fn f(x: &str) {{ x.run() }}")), ["str.run ?"]);
}

#[test]
fn many_modules_that_import_each_other_by_glob_all_resolve() {
    let modules: String = (0..120)
        .map(|n| {
            format!(
                "//- src/m{n}.rs\nuse crate::*; use std::io::*; pub fn f{n}() {{ f{}() }}\n",
                (n + 7) % 120
            )
        })
        .collect();
    let root: String = (0..120).map(|n| format!("pub mod m{n}; pub use m{n}::*;\n")).collect();
    let repo = Repo::with(&format!("{modules}//- src/lib.rs\n{root}"));
    assert_eq!(repo.json(&["relations", "search", "--predicate=calls", "--status=exact"])["total"], 120);
}

#[test]
fn a_path_means_the_function_before_the_module_of_its_name() {
    let repo = Repo::with(
        "//- src/time/mod.rs\nmod sleep;\npub use sleep::sleep;\n//- src/time/sleep.rs\npub fn sleep() {}",
    );
    assert_eq!(repo.json(&["symbols", "get", "time::sleep"])["symbol"]["id"], "src/time/sleep.rs#sleep");
}
