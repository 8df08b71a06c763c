//! Routes with their mounted paths, framework by framework, and the tests that request them.

mod aspnet;
mod go;
mod javascript;
mod laravel;
mod python;
mod rails;
mod requests;
mod rust;
mod spring;

use crate::support::{Repo, column};

/// `expected` has a line for each route: its method, its path and its handler.
#[track_caller]
fn check(files: &str, expected: &str) {
    let routes = column(&Repo::with(files).json(&["routes"])["routes"], "method path handler");
    assert_eq!(routes, expected.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>());
}

#[test]
fn routes_in_markdown_with_one_that_is_only_declared() {
    insta::assert_snapshot!(Repo::service().ctx(&["routes"]));
}

#[test]
fn a_filter_is_a_url_or_a_piece_of_text() {
    let repo = Repo::service();
    let paths = |filter: &str| column(&repo.json(&["routes", filter])["routes"], "method path");
    assert_eq!(paths("/api/v1/payouts/7/retry"), ["POST /api/v1/payouts/{payout_id}/retry"]);
    assert_eq!(paths("post /api/v1/payouts/7/retry"), paths("/api/v1/payouts/7/retry"));
    assert!(!repo.ctx(&["routes", "GET /api/v1/payouts/7/retry"]).contains("\n\n"));
    assert_eq!(paths("put "), ["PUT /api/v1/merchants/{merchant_id}"]);
}

#[test]
fn a_symbol_has_the_routes_that_reach_it_and_the_tests_that_request_those() {
    let repo = Repo::service();
    let impact = repo.json(&["change-impact", "enqueue_retry"]);
    assert_eq!(column(&impact["routes"], "method path depth"), ["POST /api/v1/payouts/{payout_id}/retry 1"]);
    assert_eq!(
        column(&repo.json(&["tests", "for-symbol", "retry_payout"])["tests"], "id reason"),
        [
            "tests/test_payouts.py#test_retry_queues_a_failed_payout requests `POST /api/v1/payouts/{payout_id}/retry` (inferred)"
        ]
    );
    assert_eq!(column(&repo.json(&["tests", "for-symbol", "show_payout"])["tests"], "id"), [""; 0]);
}

#[test]
fn a_request_counts_for_its_own_method_and_the_closest_path() {
    let repo = Repo::with(
        r#"
        //- api.py
        from flask import Flask
        app = Flask(__name__)
        @app.get("/users/<id>")
        def show(id): pass
        @app.get("/users/me")
        def me(): pass
        @app.delete("/users/<id>")
        def remove(id): pass
        //- test_api.py
        def test_one(client):
            client.get(f"/users/{7}")
        def test_two(client):
            client.get("/users/me?full=1")
        def test_three(client):
            client.delete(
                "/users/7",
            )
        "#,
    );
    for (handler, test) in [("show", "test_one"), ("me", "test_two"), ("remove", "test_three")] {
        assert_eq!(
            column(&repo.json(&["tests", "for-symbol", handler])["tests"], "id"),
            [format!("test_api.py#{test}")]
        );
    }
}

#[test]
fn a_url_in_a_task_leads_to_its_handler() {
    let packet = Repo::service().json(&["context", "PUT /api/v1/merchants/42 answers 500"]);
    assert!(
        column(&packet["routes"], "method path").contains(&"PUT /api/v1/merchants/{merchant_id}".to_owned())
    );
    assert_eq!(packet["files"][0]["path"], "app/merchants/routes.py");
}

#[test]
fn the_name_of_a_view_is_no_request_and_a_method_needs_no_receiver() {
    let repo = Repo::with(
        r#"
        //- src/main/java/Owners.java
        class Owners {
          @GetMapping("/owners/{id}") void show() {}
          @PostMapping("/owners/{id}") void save() {}
        }
        //- src/test/java/WebTest.java
        class WebTest {
          @Test void one() { mvc.perform(get("/owners/1")); }
          @Test void two() { mvc.perform(post("/owners/1")); }
          @Test void three() { expect(view().name("owners/form")); }
          @Test void four() { client.get("owners/1"); }
        }
        "#,
    );
    let lines = |handler| column(&repo.json(&["tests", "for-symbol", handler])["tests"], "line");
    assert_eq!([lines("show"), lines("save")], [vec!["2", "5"], vec!["3"]]);
}

#[test]
fn routes_that_multiply_are_cut_short_and_listed_as_such() {
    let repo = Repo::init(&[]);
    let paths = |start: &str| (0..1000).map(|number| format!("\"/{start}{number}\",\n")).collect::<String>();
    let blocks = ["resources :a, :b do\n", "end\n"].map(|line| line.repeat(30)).concat();
    repo.write("routes.rb", format!("Rails.application.routes.draw do\n{blocks}end\n"));
    repo.write(
        "A.java",
        format!(
            "@RequestMapping({{{}}}) class A {{ @GetMapping({{{}}}) void f() {{}} }}",
            paths("a"),
            paths("b")
        ),
    );
    let calls = ["m.Handle(\"/\", m.With(", "))"].map(|part| part.repeat(40)).join("h");
    repo.write("a.go", format!("package a\nfunc f() {{\nm := chi.NewRouter()\n{calls}\n}}\n"));
    repo.commit();
    let cut = column(&repo.json(&["describe"])["partly_parsed"], "path reason");
    assert_eq!(cut.last().unwrap(), "routes.rb parsing exceeded the step limit");
    let totals = ["GET /a15/", "GET /a16/"].map(|start| repo.json(&["routes", start])["total"].clone());
    assert_eq!(totals, [1000, 0]);
}
