use super::{check, outline, tests_of};

#[test]
fn a_method_of_a_field_is_not_the_callers_own() {
    let repo = check(
        "
        //- db.go
        package shop
        type Db struct{}
        //- shop.go
        package shop
        type Shop struct { db *Db }
        // Save writes it.
        func (d *Db) Save() {}
        func (s *Shop) Save() { s.db.Save() }
        ",
        "shop.go#Shop references db.go#Db
         shop.go#Shop.Save calls shop.go#Db.Save
         shop.go#Shop.Save references shop.go#Shop.db",
    );
    assert_eq!(
        outline(&repo, "Db", "id kind signature doc"),
        ["shop.go#Db.Save method func (d *Db) Save() Save writes it."]
    );
}

#[test]
fn packages_are_found_through_the_module_and_keep_their_names_apart() {
    let repo = check(
        r#"
        //- go.mod
        module example.com/shop/v2
        //- log/log.go
        package log
        func Print() {}
        //- log/log_test.go
        package log
        func TestOutput(t *testing.T) { Print() }
        //- ours.go
        package shop
        import journal "example.com/shop/v2/log"
        func ours() { journal.Print() }
        //- theirs.go
        package shop
        import "log"
        func theirs() { log.Print(); Print() }
        "#,
        "ours.go#ours calls log/log.go#Print
         log/log_test.go#TestOutput calls log/log.go#Print",
    );
    assert_eq!(tests_of(&repo, "log.Print"), ["log/log_test.go#TestOutput"]);
}

#[test]
fn a_call_through_an_interface_may_reach_each_type_that_has_its_methods() {
    check(
        "
        //- a.go
        package a
        type Store interface { Save(); Load() }
        type Disk struct{}
        func (Disk) Save() {}
        func (Disk) Load() {}
        type Half struct{}
        func (Half) Save() {}
        func run(store Store) { store.Save() }
        ",
        "a.go#Disk.Save overrides a.go#Store.Save ?
         a.go#Disk.Load overrides a.go#Store.Load ?
         a.go#run references a.go#Store
         a.go#run calls a.go#Store.Save
         a.go#run calls a.go#Disk.Save ?",
    );
}

#[test]
fn embedded_methods_and_results_are_followed() {
    check(
        "
        //- a.go
        package a
        type Group struct{}
        func (g *Group) Use() {}
        type Engine struct { Group }
        func New() (*Engine, error) { return nil, nil }
        func main() { engine, _ := New(); engine.Use() }
        ",
        "a.go#Engine inherits a.go#Group
         a.go#New references a.go#Engine
         a.go#main calls a.go#New
         a.go#main calls a.go#Group.Use",
    );
}

#[test]
fn local_names_hide_those_of_the_package() {
    check(
        "
        //- a.go
        package a
        func g() {}
        func parameter(g func()) { g() }
        func looped(all []func()) { for _, g := range all { g() } }
        func passed() { go run(g) }
        ",
        "a.go#passed references a.go#g",
    );
}

#[test]
fn the_shallowest_embedded_method_wins_and_an_outside_interface_may_be_ours() {
    check(
        "
        //- a.go
        package a
        type A struct{}
        func (A) Run() {}
        type B struct{}
        func (B) Run() {}
        type Deep struct{ A }
        type Outer struct{ sync.Mutex; Deep; B }
        func f(o Outer) { o.Run() }
        func g(r cron.Runner) { r.Run() }
        ",
        "a.go#Deep inherits a.go#A
         a.go#Outer inherits a.go#Deep
         a.go#Outer inherits a.go#B
         a.go#f references a.go#Outer
         a.go#f calls a.go#B.Run
         a.go#g calls a.go#A.Run ?
         a.go#g calls a.go#B.Run ?",
    );
}

#[test]
fn a_package_need_not_be_named_as_its_folder_and_a_call_may_have_type_arguments() {
    check(
        r#"
        //- go.mod
        module m
        //- lib/f.go
        package mylib
        func Map[T any](x T) {}
        //- main.go
        package main
        import "m/lib"
        func main() { mylib.Map[int](1) }
        "#,
        "main.go#main calls lib/f.go#Map",
    );
}
