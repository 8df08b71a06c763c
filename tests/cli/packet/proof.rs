//! Recorded test results and coverage.

use serde_json::json;

use super::{assert_has, edges, replace};
use crate::support::{Repo, column, warning_codes};

fn repo_with(reports: &[&str]) -> Repo {
    let repo = Repo::init(&[]).filled_with("reports");
    for report in reports {
        assert_eq!(
            warning_codes(&repo.json(&["proof", "add", &format!("output/{report}")])),
            [""; 0],
            "{report}"
        );
    }
    repo
}

/// What a packet about this very symbol says of it.
fn result(repo: &Repo, id: &str) -> String {
    let seen = column(&repo.json(&["context", "--task", id])["proof"], "symbol result lines trust_class");
    seen.iter()
        .find_map(|line| line.strip_prefix(&format!("{id} ")))
        .unwrap_or("none")
        .replace(" null", "")
        .replace(" current-revision-fact", "")
}

#[test]
fn each_runners_cases_find_their_tests() {
    let repo = repo_with(&["pytest.xml", "vitest.xml", "jest.xml", "nextest.xml"]);
    let expected = [
        ("python/tests/test_fees.py#test_small", "passed"),
        ("python/tests/test_fees.py#TestLimits.test_small", "failed"),
        ("python/tests/test_fees.py#TestLimits.test_huge", "skipped"),
        ("web/src/tip.test.ts#tip.is a tenth", "passed"),
        ("web/src/tip.test.ts#tip.of <small> amounts.is a tenth", "failed"),
        ("web/src/tip.test.ts#tip.of <small> amounts.rounds up", "skipped"),
        ("web/src/tax.test.js#tax.is a fifth", "passed"),
        ("web/src/tax.test.js#tax.of <small> amounts.is a fifth", "failed"),
        ("web/src/tax.test.js#tax.of <small> amounts.rounds up", "skipped"),
        ("rust/src/lib.rs#tests.doubles", "passed"),
        ("rust/src/rate.rs#tests.doubles", "failed"),
        ("rust/src/rate.rs#tests.overflows", "none"),
        ("rust/tests/outside.rs#doubles", "passed"),
    ];
    assert_eq!(
        expected.map(|(id, _)| (id, result(&repo, id))),
        expected.map(|(id, word)| (id, word.to_owned()))
    );
}

#[test]
fn coverage_counts_a_functions_body_and_not_the_line_that_defines_it() {
    let repo = repo_with(&["pytest.lcov", "vitest.lcov", "jest.lcov"]);
    let expected = [
        ("python/fees.py#fee", "covered [2,3]"),
        ("python/fees.py#refund", "not-covered [0,1]"),
        ("web/src/tip.ts#tip", "covered [1,1]"),
        ("web/src/tip.ts#share", "not-covered [0,1]"),
        ("web/src/tax.js#tax", "covered [1,1]"),
    ];
    assert_eq!(
        expected.map(|(id, _)| (id, result(&repo, id))),
        expected.map(|(id, word)| (id, word.to_owned()))
    );
}

#[test]
fn a_report_is_a_fact_for_its_tree_and_stale_for_any_other() {
    let (repo, fee) = (repo_with(&["pytest.lcov"]), "python/fees.py#fee");
    let report = repo.json(&["proof", "list"])["reports"][0]["id"].as_str().unwrap().to_owned();
    assert_has(&edges(&repo.json(&["context", fee])), &[&format!("{fee} observed-by proof:{report}")]);
    repo.commit();
    assert_eq!(result(&repo, fee), "covered [2,3]");
    repo.commit_files("//- notes.txt\nanything");
    assert_eq!(result(&repo, fee), "covered [2,3] stale-context");
    assert!(repo.ctx(&["context", fee]).contains("2 of 3 lines ran for another tree"));
    assert_has(
        &column(&repo.json(&["context", fee])["graph"]["nodes"], "kind trust_class"),
        &["proof stale-context"],
    );

    repo.run_with_stdin(
        &["proof", "add", "-"],
        "SF:C:\\ci\\python\\fees.py\r\nDA:2,1\r\nDA:3,1\r\nDA:4,9\r\nend_of_record\r\n",
    )
    .success();
    assert_eq!(result(&repo, fee), "covered [3,3]");
    repo.git(&["checkout", "HEAD~"]);
    assert_eq!(result(&repo, fee), "covered [2,3]");
}

#[test]
fn reports_are_listed_once_outlive_the_index_and_can_be_cleared() {
    let repo = repo_with(&["pytest.xml", "jest.lcov", "pytest.xml"]);
    repo.ctx(&["index", "--clear"]);
    assert_eq!(
        column(&repo.json(&["proof", "list"])["reports"], "name format entries failed symbols current"),
        ["output/pytest.xml junit 5 1 3 true", "output/jest.lcov lcov 1 0 2 true"]
    );
    assert_eq!(repo.json(&["proof", "clear"])["removed"], 2);
    assert_eq!(result(&repo, "python/tests/test_fees.py#test_small"), "none");
}

#[test]
fn edited_code_needs_a_word_on_what_the_tests_ran_on() {
    let repo = repo_with(&[]);
    replace(&repo, "python/fees.py", "return 25", "return 26");
    repo.run(&["proof", "add", "output/pytest.lcov"]).fails(1, "`python/fees.py` has uncommitted edits");
    repo.ctx(&["proof", "add", "output/pytest.lcov", "--worktree"]);
    assert_eq!(result(&repo, "python/fees.py#fee"), "covered [2,3] stale-context");
    assert_eq!(repo.json(&["proof", "list", "--worktree"])["reports"][0]["current"], true);
}

#[test]
fn coverage_of_this_tree_shows_that_changed_code_is_tested() {
    let repo = repo_with(&[]);
    replace(&repo, "python/fees.py", "cents - fee(cents)", "cents - 1");
    repo.commit();
    let untested = || repo.json(&["change-impact", "--base=HEAD~"])["change"]["untested"].clone();
    assert_eq!(untested(), json!(["python/fees.py#refund"]));
    repo.run_with_stdin(&["proof", "add", "-"], "SF:fees.py\nDA:8,1\nend_of_record").success();
    assert_eq!(untested(), json!([]));
}

#[test]
fn a_case_from_elsewhere_is_reported_and_lands_on_no_namesake() {
    let repo = repo_with(&[]);
    let cases = r#"<testsuite><testcase classname="tests.test_other" name="test_small"/><testcase classname="rates" name="gone::tests::doubles"/>
        <testcase classname="rates::outside" name="doubles"/></testsuite>"#;
    let printed = repo.run_with_stdin(&["proof", "add", "-"], cases).success();
    assert!(
        printed.contains(
            "No unique test or file in this commit matches 2 test cases: `test_small`, `gone::tests::doubles`"
        ),
        "{printed}"
    );
}

#[test]
fn what_is_no_whole_report_is_refused_with_its_cause() {
    let repo = repo_with(&[]);
    let expected = [
        ("", "stdin is neither JUnit XML nor LCOV"),
        ("<?xml version=\"1.0\"?>\n<coverage/>", "line 2: it starts with <coverage>"),
        ("<testsuite>\n<testcase name=\"a\"/>", "line 2: it ends inside <testsuite>"),
        ("<testsuite>\n</testcase>", "stdin, line 2: "),
        ("<testsuites/>", "stdin has no test case"),
        (
            "<testsuite><testcase name=\"unheard_of\"/></testsuite>",
            "no test case in stdin matches this commit",
        ),
        ("SF:fees.py\nDA:x\nend_of_record", "line 2: `DA:` must be followed by a line and a count"),
        ("SF:fees.py\nDA:1,1", "without `end_of_record`"),
    ];
    for (text, message) in expected {
        repo.run_with_stdin(&["proof", "add", "-"], text).fails(1, message);
    }
    assert_eq!(repo.json(&["proof", "list"])["total"], 0);
}

#[test]
fn a_title_from_a_template_is_matched_and_a_failure_that_fits_no_test_counts_against_its_file() {
    let repo = Repo::with(
        "//- sum.test.ts\ndescribe('sum', () => { it.each([1, 2])('adds %i to $b', () => {}); });\n//- tests/test_sum.py\nclass TestParent:\n    def test_total(self): pass\nclass TestChild(TestParent): pass",
    );
    let cases = r#"<testsuite><testcase classname="sum.test.ts" name="sum &gt; adds 1 to 3"/>
        <testcase classname="sum.test.ts" name="sum &gt; adds 2 to 3"><failure/></testcase>
        <testcase classname="tests.test_sum.TestParent" name="test_total"/>
        <testcase classname="tests.test_sum.TestChild" name="test_total"><failure/></testcase></testsuite>"#;
    assert!(repo.run_with_stdin(&["proof", "add", "-"], cases).success().contains("`test_total (failed)`"));
    assert_eq!(result(&repo, "sum.test.ts#sum.adds %i to $b"), "failed");
    let markdown = repo.ctx(&["context", "total"]);
    assert!(markdown.contains("`tests/test_sum.py`, or another test in it, failed in `stdin`"), "{markdown}");
}

#[test]
fn a_title_that_node_has_escaped_twice_finds_its_test() {
    let repo = Repo::with(
        "//- fee.test.js\nimport test from 'node:test';\ntest('says \"free\" & <none>', () => {});\ntest('keeps &quot;', () => {});\ntest('it\\'s &lt; \"so\"', () => {});",
    );
    let case = |name: &str| format!(r#"<testcase name="{name}" classname="test"/>"#);
    let report = format!(
        "<testsuites>{}{}{}</testsuites>",
        case("it's &amp;lt; &amp;quot;so&amp;quot;"),
        case("says &amp;quot;free&amp;quot; &amp; &lt;none>"),
        case("keeps &amp;quot;")
    );
    repo.write("../report.xml", report);
    assert_eq!(warning_codes(&repo.json(&["proof", "add", "../report.xml"])), [""; 0]);
}

#[test]
fn go_tests_of_one_name_are_told_apart_by_their_package() {
    let folders = ["", "store/", "v2/store/", "store/v2/", "unrun/"];
    let file = |folder: &str| {
        format!(
            "//- api/{folder}a_test.go\npackage p\nimport \"testing\"\nfunc TestOpen(t *testing.T) {{}}\n"
        )
    };
    let repo = Repo::with(&(folders.map(file).concat() + "//- api/go.mod\nmodule example.com/store"));
    let suite = |(package, inside): (&str, &str)| {
        format!(
            r#"<testsuite name="example.com/store{package}"><testcase classname="example.com/store{package}" name="TestOpen">{inside}</testcase></testsuite>"#
        )
    };
    let suites = [
        ("", "<failure/>"),
        ("/store", ""),
        ("/v2/store", "<skipped/>"),
        ("/store/v2", "<failure/>"),
        ("/gone/unrun", ""),
    ];
    repo.write("../report.xml", format!("<testsuites>{}</testsuites>", suites.map(suite).concat()));
    repo.ctx(&["proof", "add", "../report.xml"]);
    let results = folders.map(|folder| result(&repo, &format!("api/{folder}a_test.go#TestOpen")));
    assert_eq!(results, ["failed", "passed", "skipped", "failed", "none"]);
}
