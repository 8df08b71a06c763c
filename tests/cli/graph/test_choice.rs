//! The order of `tests for-symbol`, and the reason that it gives for each test.

use crate::support::{Repo, column};

fn reasons(files: &str, symbol: &str) -> Vec<String> {
    column(&Repo::with(files).json(&["tests", "for-symbol", symbol])["tests"], "id reason")
}

#[test]
fn direct_callers_lead_then_helpers_and_fixtures_then_names() {
    let files = "
        //- shop.py
        def pay(): pass
        //- test_a.py
        import pytest
        from shop import pay
        def test_pay(): pass
        @pytest.fixture
        def paid(): pay()
        def helper(): pay()
        def test_with_fixture(paid): pass
        def test_with_helper(): helper()
        def test_direct(): pay()
        //- more/conftest.py
        import pytest
        from shop import pay
        @pytest.fixture(autouse=True)
        def always(): pay()
        //- more/test_b.py
        def test_unasked(): pass
        ";
    let expected = [
        "test_a.py#test_direct calls `pay`",
        "test_a.py#test_with_helper calls `helper`, which uses `pay`",
        "test_a.py#test_with_fixture uses the fixture `paid`, which uses `pay`",
        "more/test_b.py#test_unasked runs with the fixture `always`, which uses `pay`",
        "test_a.py#test_pay is named after `pay`",
    ];
    assert_eq!(reasons(files, "pay"), expected);
}

#[test]
fn an_override_and_an_implicit_call_are_inferred_ways() {
    let files = "
        //- shop.py
        class Store:
            def save(self): pass
        class Disk(Store):
            def save(self): pass
            def __len__(self): return 0
        //- test_a.py
        from shop import Disk, Store
        def test_any(store: Store): store.save()
        def test_size(): len(Disk())
        ";
    assert_eq!(
        reasons(files, "Disk.save"),
        ["test_a.py#test_any may call `Disk.save`, which overrides `Store.save` (inferred)"]
    );
    assert_eq!(
        reasons(files, "Disk.__len__"),
        ["test_a.py#test_size calls `Disk`, whose `Disk.__len__` is called implicitly (inferred)"]
    );
}

#[test]
fn the_search_goes_further_when_no_test_is_near() {
    let chain: String = (1..=5).map(|step| format!("def f{step}(): f{}()\n", step - 1)).collect();
    let files =
        format!("//- a.py\ndef f0(): pass\n{chain}//- test_a.py\nfrom a import f5\ndef test_far(): f5()");
    assert_eq!(reasons(&files, "f0"), ["test_a.py#test_far calls `f5`, which reaches `f0` in 5 steps"]);
}
