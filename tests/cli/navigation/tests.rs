//! `tests for-change`.

use crate::support::{Repo, column, warning_codes};

const FILES: &str = "
    //- pay.py
    def pay(): return 1
    def refund(): return 2
    def audit(): return 3
    //- setup_log.py
    import logging
    logging.basicConfig(level=1)
    def log(): ...
    //- tests/conftest.py
    import pytest
    @pytest.fixture
    def bank(): return 1
    //- tests/test_pay.py
    from pay import pay, refund
    def test_pay(): pay()
    def test_refund(): refund()
    def test_bank(bank): ...
    //- tests/test_log.py
    from setup_log import log
    def test_log(): log()";

fn chosen(repo: &Repo, options: &[&str]) -> Vec<String> {
    let tests = column(&repo.json(&[&["tests", "for-change"], options].concat())["tests"], "id");
    tests.iter().map(|id| id.rsplit('#').next().unwrap().to_owned()).collect()
}

#[test]
fn the_change_is_the_uncommitted_one_a_branch_or_one_commit() {
    let repo = Repo::with(FILES);
    assert_eq!(warning_codes(&repo.json(&["tests", "for-change"])), ["unchanged"]);
    repo.run(&["tests", "for-change", "--at=HEAD"]).fails(1, "has no parent");
    repo.rewrite("pay.py", "return 1", "return 10");
    repo.commit();
    repo.rewrite("pay.py", "return 2", "return 20");
    repo.rewrite("pay.py", "return 3", "return 30");
    assert_eq!(chosen(&repo, &[]), ["test_refund"]);
    assert_eq!(chosen(&repo, &["--base=HEAD~"]), ["test_pay"]);
    assert_eq!(chosen(&repo, &["--at=HEAD"]), ["test_pay"]);
    assert_eq!(chosen(&repo.cloned("bare", &["--bare"]), &[]), ["test_pay"]);

    let both = repo.json(&["tests", "for-change", "--base=HEAD~", "--worktree"]);
    assert_eq!(
        column(&both["commands"], "directory run"),
        [". python -m pytest tests/test_pay.py::test_pay tests/test_pay.py::test_refund"]
    );
    assert_eq!(both["untested"].to_string(), r#"["pay.py#audit"]"#);
}

#[test]
fn fixtures_top_level_code_and_deleted_functions_have_tests_too() {
    for (path, old, new, expected) in [
        ("tests/conftest.py", "return 1", "return 2", &["test_bank"][..]),
        ("setup_log.py", "level=1", "level=2", &["test_log"]),
        ("setup_log.py", "level=1)", "level = 1)", &[]),
        ("pay.py", "def refund(): return 2\n", "", &["tests/test_pay.py", "test_refund"]),
    ] {
        let repo = Repo::with(FILES);
        repo.rewrite(path, old, new);
        assert_eq!(chosen(&repo, &[]), expected, "{new}");
    }
}
