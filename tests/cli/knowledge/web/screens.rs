//! What the screens hold, and where their links lead.

use std::collections::BTreeSet;

use super::Site;
use crate::knowledge::{REF, RETRY, section};
use crate::support::Repo;

#[test]
fn every_link_carries_its_commits_and_leads_to_a_screen() {
    let repo = Repo::shop();
    repo.commit_files(
        "//- odd [a/b#c?&d é.py\nfrom shop.payouts import Payout\n\ndef odd():\n    Payout.retry()\n",
    );
    repo.claim("Tried three times", &["--on", RETRY, "--kind=invariant"]);
    repo.claim("It is odd", &["--on=odd"]);
    repo.page("bank.md", &section("wire", "Money goes by wire."));
    repo.ctx(&["page", "cite", "bank.md", "wire", "--on=Payout.send"]);
    let pins = format!("at={}&knowledge={}", repo.git(&["rev-parse", "HEAD"]), repo.git(&["rev-parse", REF]));
    let site = Site::open(&repo, &[]);
    let (mut pending, mut seen) =
        (vec!["/review".to_owned(), "/ask?q=retry+payouts".to_owned()], BTreeSet::new());
    let lines = regex::Regex::new("lines=[^&]*&").unwrap();
    while let Some(address) = pending.pop() {
        let page = site.get(&address);
        assert!(page.has(200, "<h1").address().contains(&pins), "{address}");
        assert!(!page.body.contains(r#"role="alert""#), "{address}: {}", page.body);
        let links = page.all(r##"<a [^>]*href="(/\w[^"#]*)"##);
        assert!(links.iter().all(|link| link.contains(&pins)), "{address}: {links:?}");
        let place = |link: &str| lines.replace(link, "").into_owned();
        pending.extend(links.into_iter().filter(|link| seen.insert(place(link))));
    }
    let screens = BTreeSet::from_iter(seen.iter().filter_map(|address| address.split('?').next()));
    assert_eq!(
        Vec::from_iter(screens),
        ["/ask", "/claim", "/code", "/knowledge", "/page", "/review", "/symbol"]
    );
    site.get("/code?path=odd+[a/b%23c%3F%26d+%C3%A9.py").has(200, "It is odd");
}

#[test]
fn a_bookmark_shows_the_same_after_new_commits() {
    let repo = Repo::shop();
    repo.claim("Tried three times", &["--on", RETRY]);
    let site = Site::open(&repo, &[]);
    let bookmark = site.get("/code?path=shop/payouts.py&at=main").address();
    repo.replace("shop/payouts.py", "Money that", "Cash that");
    repo.claim("Sent at night", &["--on", RETRY]);
    let page = Site::open(&repo, &[]).get(&bookmark);
    page.has(200, "Money that").has(200, "Tried three times").has(200, "There is newer knowledge");
    assert!(!page.body.contains("Sent at night"));
    site.get(&page.all(r#"href="([^"]+)">Show the newest"#)[0])
        .has(200, "Cash that")
        .has(200, "Sent at night");
}

#[test]
fn a_name_links_only_where_its_line_leaves_no_doubt() {
    let repo = Repo::with(
        "//- a.py
class A:
    def save(self): ...
class B(A):
    def save(self): ...
def save(): ...
def use(unknown):
    A().save()  # save
    save(), B().save()
    A().save(), B().save()
    use(use=1)
    unknown.only()
class C:
    def only(self): ...
",
    );
    let page = Site::open(&repo, &[]).get("/code?path=a.py");
    let links = |line: u32| {
        let text = page.all(&format!(r#"id="L{line}">(.*?)</div>"#)).remove(0);
        Vec::from_iter(text.split("title=\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()))
    };
    assert_eq!(links(3), ["a.py#B: callers and tests", "a.py#A"]);
    assert_eq!(links(7), ["a.py#A", "a.py#A.save"]);
    assert_eq!(links(8), ["a.py#save", "a.py#B", "a.py#B.save"]);
    assert_eq!(links(9), ["a.py#A", "a.py#B"]);
    assert_eq!([links(10), links(11)], [[""; 0]; 2]);
}

#[test]
fn long_lists_and_files_are_paged() {
    let repo = Repo::shop();
    repo.write(
        "long.py",
        String::from_iter((1..=2100).map(|number| format!("def f{number}(): target()\n")))
            + "def target(): ...\n",
    );
    (0..210).for_each(|number| repo.write(&format!("many/{number:03}.txt"), "x"));
    repo.commit();
    let entries = (0..60).map(|number| serde_json::json!({"id": format!("i{number}"), "name": format!("Rule {number:02}"), "description": "So", "files": ["long.py"]}));
    repo.at("..").write(
        "memory.json",
        serde_json::json!({"version": 1, "invariants": Vec::from_iter(entries)}).to_string(),
    );
    repo.ctx(&["import", "../memory.json"]);
    let site = Site::open(&repo, &[]);

    let first = site.get("/review");
    let second = site.get(&first.all(r#"rel="next" href="([^"]+)""#)[0]);
    second.has(200, "26–50 of 60");
    assert!(first.queue().len() == 25 && second.queue().iter().all(|id| !first.queue().contains(id)));
    assert_eq!(site.get(&format!("/review?id={}", second.queue()[3])).queue(), second.queue());
    site.get("/knowledge?page=999").has(200, "51–60 of 60").has(200, "Rule 59");
    site.get("/code?path=many&page=2").has(200, "201–210 of 210");
    site.get("/code?path=long.py&lines=1500-1501").has(200, "1,001–2,000 of 2,101");
    site.get("/code?path=long.py&page=4294967295").has(200, "2,001–2,101");
    site.get("/symbol?id=target&page=2").has(200, "21–40 of 2,100");
}

#[test]
fn what_is_empty_or_missing_says_so() {
    let site = Site::open(&Repo::init(&[]), &[]);
    site.get("/review").has(200, "Nothing to review");
    site.get("/knowledge").has(200, "The knowledge base is empty");
    site.get("/code").has(404, "commit");

    let repo = Repo::shop();
    repo.write("picture.png", b"\x89PNG\0\0");
    repo.commit();
    let site = Site::open(&repo, &[]);
    site.get("/code?path=picture.png").has(200, "is binary");
    site.get("/code?path=nothing.py").has(404, "is not in this commit");
    site.get("/code?path=../../etc/passwd").has(404, "is outside the repository");
    site.get("/code?at=--output=x").has(404, "Go to the newest commits");
    site.get("/claim?id=abcdef").has(404, "abcdef");
    site.get("/knowledge?path=a[&q=kept").has(200, "not a valid glob").has(200, r#"value="kept""#);
    site.get("/ask?q=retry&budget=1").has(200, "is too small");
}

#[test]
fn a_name_that_is_not_one_symbol_leads_to_the_search() {
    let repo = Repo::shop();
    repo.write("jobs.py", "def retry():\n    pass\n");
    repo.write("tasks.py", "def retry():\n    pass\n");
    repo.commit();
    let site = Site::open(&repo, &[]);
    site.get("/symbol?id=retr").has(200, "No symbol or file is named");
    site.get("/symbol?id=one%3B+two").has(200, r#"is named <code class="name">one; two"#);
    site.get("/symbol?id=retry").has(200, " symbols. Choose one.").has(200, "id=jobs.py%23retry");

    // Any other failure keeps its remedy, and is not taken for a wrong name.
    repo.write(".ctx.yaml", "exclude: [");
    repo.commit();
    site.get("/symbol?id=nightly").has(404, ".ctx.yaml").has(404, "Fix it and commit");
}

#[test]
fn a_claim_on_another_source_links_to_that_sources_code() {
    let (repo, ledger) = (Repo::shop(), Repo::with("//- book.py\ndef post(): ...\n"));
    repo.ctx(&["source", "add", "ledger", &ledger.path.display().to_string()]);
    let id = repo.claim("Posts once", &["--source=ledger", "--on=post"]);
    let site = Site::open(&repo, &[]);
    let link = site.get(&format!("/claim?id={id}")).all(r#"href="(/code[^"]+source=ledger[^"]+)""#).remove(0);
    site.get(&link).has(200, "Posts once").has(200, "Back to this repository");
}

#[test]
fn a_rendered_page_loses_no_text_and_its_headings_can_be_linked_to() {
    let repo = Repo::shop();
    let long = "filler\n".repeat(400);
    repo.page("a.md", &format!("## See [this](https://example.com)\n## See this\n```diff\nFIRST\n@@ -1 +1 @@ TITLE\n+x\n```\n```\n{long}LAST\n```\n"));
    let page = Site::open(&repo, &[]).get("/page?id=a.md");
    assert_eq!(page.all(r#"id="(h-[^"]+)""#), ["h-see-this", "h-see-this-1"]);
    let rendered = page.body.split("The text as agents get it").next().unwrap();
    assert!(["FIRST", "TITLE", "LAST"].iter().all(|text| rendered.contains(text)), "{rendered}");
}
