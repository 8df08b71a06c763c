use super::{check, outline, relations, tests_of};
use crate::support::Repo;

#[test]
fn a_method_of_a_field_is_not_the_callers_own() {
    for path in ["shop.ts", "shop.js"] {
        let files = "
            //- PATH
            class Db { save() {} }
            class Shop {
              db = new Db()
              save() { this.db.save() }
            }";
        let expected = "PATH#Shop calls PATH#Db
                        PATH#Shop.save calls PATH#Db.save
                        PATH#Shop.save references PATH#Shop.db";
        check(&files.replace("PATH", path), &expected.replace("PATH", path));
    }
}

#[test]
fn a_built_in_method_does_not_reach_a_function_of_its_name() {
    check(
        "
        //- log.ts
        export function push(entry) {}
        //- use.ts
        import * as log from './log'
        function a() { log.push(1) }
        function b() { [].push(1) }
        ",
        "use.ts#a calls log.ts#push",
    );
}

#[test]
fn renamed_default_and_barrel_exports_are_exact() {
    check(
        "
        //- pay/c.ts
        export function charge() {}
        export const refund = () => {}
        export default function settle() {}
        //- pay/index.ts
        export {charge as pay} from './c'
        export * from './c.js'
        //- use.ts
        import {pay, refund} from './pay'
        import finish from './pay/c'
        function user() { pay(); refund(); finish() }
        ",
        "use.ts#user calls pay/c.ts#charge
         use.ts#user calls pay/c.ts#refund
         use.ts#user calls pay/c.ts#settle",
    );
}

#[test]
fn a_tsconfig_maps_paths_however_it_is_saved() {
    let repo = check(
        r#"
        //- web/tsconfig.json
        { // Comments and trailing commas are allowed here.
          "compilerOptions": { "paths": { "@/*": ["src/*"], } } }
        //- web/src/pay.ts
        export function pay() {}
        //- src/pay.ts
        export function pay() {}
        //- web/src/pages/cart.ts
        import {pay} from '@/pay'
        function checkout() { pay() }
        "#,
        "web/src/pages/cart.ts#checkout calls web/src/pay.ts#pay",
    );
    let before = relations(&repo, &[]);
    let config = std::fs::read_to_string(repo.path.join("web/tsconfig.json")).unwrap();
    repo.write("web/tsconfig.json", format!("\u{feff}{}", config.replace('\n', "\r\n")));
    repo.commit();
    assert_eq!(relations(&repo, &[]), before);
}

#[test]
fn a_package_of_the_same_repository_is_found_by_its_name() {
    check(
        r#"
        //- packages/money/package.json
        { "name": "@shop/money", "main": "dist/index.js" }
        //- packages/money/src/index.ts
        export function round() {}
        //- app.ts
        import {round} from '@shop/money'
        import {floor} from 'elsewhere'
        function price() { round(); floor() }
        "#,
        "app.ts#price calls packages/money/src/index.ts#round",
    );
}

#[test]
fn commonjs_modules_are_followed() {
    check(
        "
        //- pay.js
        function charge() {}
        module.exports = { charge, refund() {} }
        //- log.js
        module.exports = function log() {}
        //- use.js
        const { charge } = require('./pay')
        const pay = require('./pay')
        const write = require('./log')
        function user() { charge(); pay.refund(); write() }
        ",
        "use.js#user calls pay.js#charge
         use.js#user calls pay.js#refund
         use.js#user calls log.js#log",
    );
}

#[test]
fn a_parameter_hides_a_global_of_its_name() {
    check(
        "
        //- a.js
        function f(n, g) { g(n) }
        function h({g}) { g() }
        //- b.js
        function g() {}
        function k(items) { for (const g of items) g() }
        ",
        "",
    );
}

#[test]
fn an_import_resolves_once_a_later_commit_adds_its_target() {
    let repo = check(
        "
        //- a.ts
        import {g} from './b'
        function f() { g() }
        //- b.ts
        export const other = 1
        //- c.txt
        //- d.txt
        ",
        "",
    );
    repo.commit_files("//- b.ts\nexport function g() {}");
    let updated = relations(&repo, &["--object", "g"]);
    assert!(repo.layers().iter().any(|layer| layer.extension().unwrap() == "delta"));
    assert_eq!(Vec::from_iter(updated), ["a.ts#f calls b.ts#g"]);
}

#[test]
fn calls_through_an_interface_or_base_may_reach_each_implementation() {
    check(
        "
        //- a.ts
        interface Store { save(): void }
        class Disk implements Store { constructor() {} save() {} }
        class Raid extends Disk { save() { super.save() } }
        function run(store: Store) { store.save() }
        function make() { new Raid() }
        ",
        "a.ts#Disk implements a.ts#Store
         a.ts#Disk.save overrides a.ts#Store.save
         a.ts#Raid inherits a.ts#Disk
         a.ts#Raid.save overrides a.ts#Disk.save
         a.ts#Raid.save calls a.ts#Disk.save
         a.ts#run references a.ts#Store
         a.ts#run calls a.ts#Store.save
         a.ts#run calls a.ts#Disk.save ?
         a.ts#run calls a.ts#Raid.save ?
         a.ts#make calls a.ts#Raid
         a.ts#make calls a.ts#Disk.constructor",
    );
}

#[test]
fn an_unknown_receiver_is_an_inferred_caller_of_each_candidate() {
    check(
        "
        //- a.js
        class A { size() {} }
        class B { size() {} }
        function f(x) { x.size() }
        ",
        "a.js#f calls a.js#A.size ?
         a.js#f calls a.js#B.size ?",
    );
}

#[test]
fn components_and_handlers_have_users() {
    check(
        "
        //- page.tsx
        const Button = () => <button />
        function button() {}
        function submit() {}
        export function Page() {
          return (
            <form>
              <Button onClick={submit} />
            </form>
          )
        }
        ",
        "page.tsx#Page calls page.tsx#Button
         page.tsx#Page references page.tsx#submit",
    );
}

#[test]
fn call_signatures_without_semicolons_parse() {
    let repo = Repo::with(
        "
        //- a.ts
        export type * from './b'
        export interface Get {
          <K>(key: K): Promise<K>
          // The untyped form.
          <T>(key: string): T
        }
        /** Reads one. */
        export const get = async (key: string): Promise<string> => key
        ",
    );
    assert_eq!(repo.json(&["describe"])["counts"]["partly_parsed"], 0);
    assert_eq!(
        outline(&repo, "a.ts", "name kind start_line doc"),
        ["Get interface 2 ", "get function 8 Reads one."]
    );
}

#[test]
fn tests_are_named_by_their_titles() {
    let repo = Repo::with(
        "
        //- pay.ts
        export function pay() {}
        //- pay.test.ts
        import {pay} from './pay'
        describe('pay', () => {
          it('takes cards', async () => { pay() })
        })
        ",
    );
    assert_eq!(tests_of(&repo, "pay"), ["pay.test.ts#pay.takes cards", "pay.test.ts#pay"]);
    assert_eq!(repo.json(&["symbols", "get", "pay.test.ts#pay.takes cards"])["symbol"]["kind"], "test");
}

#[test]
fn promises_loops_and_checks_change_what_a_receiver_is() {
    let repo = Repo::with(
        "
        //- a.ts
        class A { run() {} catch() {} }
        class B { run() {} }
        declare function make(): Promise<A>
        async function awaited() { (await make()).run() }
        function promised() { make().catch() }
        function looped(all) { let x = new A(); for (x of all) x.run() }
        function checked(x: A) { if (x instanceof B) x.run() }
        ",
    );
    let calls = relations(&repo, &["--predicate=calls"]).into_iter().map(|line| line.replace("a.ts#", ""));
    assert_eq!(
        calls.filter(|line| line.contains('.')).collect::<Vec<_>>(),
        [
            "awaited calls A.run",
            "checked calls B.run",
            "looped calls A.run ?",
            "looped calls B.run ?",
            "promised calls A.catch ?"
        ]
    );
}

#[test]
fn namespaces_and_dynamic_imports_are_followed() {
    check(
        "
        //- a.ts
        export namespace Tools { export function one() {} }
        export function two() {}
        //- b.ts
        import {Tools} from './a'
        async function user() { Tools.one(); const {two} = await import('./a'); two() }
        ",
        "b.ts#user calls a.ts#Tools.one
         b.ts#user calls a.ts#two",
    );
}

#[test]
fn a_hole_in_an_array_pattern_takes_a_place() {
    check(
        "
        //- a.ts
        class A { go() {} }
        class B { go() {} }
        function run(all: [A, A, B]) {
          const [a,,b] = all;
          b.go();
        }
        ",
        "a.ts#run references a.ts#A
         a.ts#run references a.ts#B
         a.ts#run calls a.ts#B.go",
    );
}
