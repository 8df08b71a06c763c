//! Fields and enum constants, with their readers and writers.

use super::check_uses;
use crate::support::{Repo, column};

#[test]
fn a_field_is_listed_with_its_type_and_makes_no_other_name_ambiguous() {
    let repo = Repo::with("//- a.py\nclass Tank:\n    level = 0\n    size = 1\ndef level(): pass\n");
    assert_eq!(
        column(&repo.json(&["symbols", "get", "Tank"])["members"], "kind id"),
        ["field a.py#Tank.level", "field a.py#Tank.size"]
    );
    let id = |name| repo.json(&["symbols", "get", name])["symbol"]["id"].clone();
    assert_eq!([id("level"), id("size")], ["a.py#level", "a.py#Tank.size"]);
}
