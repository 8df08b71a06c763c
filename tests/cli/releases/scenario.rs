//! A team's day with every command. Steps may be added, and none is ever changed.

use std::sync::mpsc;

use crate::support::servers::Listener;
use crate::support::{Repo, column};

/// Words are split at spaces, and `_` is a space within one. `@X` is the id of the current claim whose text starts with X.
/// A step that starts with `git` is git's.
pub const STEPS: &str = "\
init
claim add Three_tries --on Payout.retry --kind behaviour --quote MAX_ATTEMPTS --origin human
claim add Never_twice --on shop/payouts.py:22-25 --kind invariant --paths shop
claim add Table --on sjis.py:1-2 --allow-secrets
claim add Accent --on latin1.py#greet
claim add Wide --on wide.py:2
claim add Wrong --on Payout.send
claim add Gone --on shop/cart.py
claim edit @Three --text Three_tries_at_most -m Clearer
review
review approve @Never -m Checked --reviewer Reviewer
review reject @Wrong -m Untrue --reviewer Reviewer
review defer @Gone -m Later --reviewer Reviewer
review approve @Send -m Mined --reviewer Reviewer
review comment @Table -m Old
claim retire @Gone -m Removed
page put retries.md ../page.md -m First
page cite retries.md why --on Payout.retry
page cite retries.md Q&amp;A --on Payout.send --add
page put draft.md ../page.md
page rm draft.md
import ../memory.json
source add ledger ../ledger --subpath shop --forge github
source fetch ledger
source update ledger
source add spare ../ledger
source remove spare
proof add ../report.xml
index
claim list --filter all --kind invariant --limit 5 --offset 0
claim show @Never
log --limit 3
export ../export
sync --dry-run
sync
hook install --strict --push
hook run pre-push
doctor --offline
hook uninstall
mcp install claude --print --follow --skill
git checkout --quiet branch
context --base main --requirements ../criteria.yaml
change-impact --base main
check --base main
check --fail-on tier4
review --base main
claim reconfirm --stale --approve -m Still --reviewer Reviewer
page cite retries.md why --reconfirm
git checkout --quiet main
context retry --worktree --max-nodes 9 --budget 900 --language python --path shop --query payout
read nothing.py
symbols get nothing
grep
proof list
proof clear
index --clear";

/// These can be sent to a service, too.
pub const QUERIES: &str = "\
context retry_failed_payouts
context --task retry --requirements ../criteria.yaml --base main
describe
files search payout
symbols search payout --language python
symbols get Payout.retry
relations search --predicate calls --status exact
neighborhood Payout.retry --depth 2
tests for-symbol Payout.retry
change-impact Payout.send --depth 3
routes
read shop/payouts.py:3-9 --limit 4
grep retry shop -i -F -w
ls shop -r
page read retries.md
page list
source list
claim list --filter usable shop";

const PAGE: &str = "# Retries\n<!-- context:section id=\"why\" -->\nBanks fail.\n<!-- /context:section -->\n\
    <!-- context:section id=\"Q&amp;A\" -->\nAsk.\n<!-- /context:section -->\n";

/// The shop with a route, an owner and three files that are not UTF-8, a branch that changes it, and the files that the steps read.
pub fn code() -> Repo {
    let repo = Repo::shop();
    repo.write("sjis.py", b"def table():\n    return '\x95\x5c '\n");
    repo.write(
        "wide.py",
        "def wide():\n    return 16\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    repo.write("latin1.py", b"def greet():\n    return 'caf\xe9'\n");
    repo.commit_files(
        "//- CODEOWNERS\n* @team\n//- .ctx.yaml\ncommands: [{name: test, run: pytest}]\n//- web.py\nfrom flask import Flask\nfrom shop.payouts import Payout\napp = Flask(__name__)\n@app.post('/retry')\ndef retry_view(payout: Payout):\n    payout.retry()",
    );
    repo.git(&["checkout", "-b", "branch"]);
    let text = std::fs::read_to_string(repo.path.join("shop/payouts.py")).unwrap();
    repo.write("shop/payouts.py", text.replace("self.failed and", "not self.paid and"));
    repo.commit();
    repo.git(&["checkout", "main"]);
    repo.cloned("ledger", &[]).git(&["remote", "set-url", "origin", "https://example.com/ledger.git"]);
    repo.write("../page.md", PAGE);
    repo.write("../memory.json", r#"{"commands": [{"name": "Smoke", "command": "make smoke"}]}"#);
    repo.write(
        "../criteria.yaml",
        "acceptanceCriteria: [{id: A, text: Retry sends again, requiredProof: [A test]}]",
    );
    repo.write(
        "../report.xml",
        r#"<testsuite><testcase classname="tests.test_payouts" name="test_retry_sends_again"/></testsuite>"#,
    );
    repo
}

pub fn words(repo: &Repo, step: &str) -> Vec<String> {
    let word = |word: &str| match word.strip_prefix('@') {
        Some(start) => {
            let lists = [&["claim", "list"][..], &["claim", "list", "--origin=mined", "shop"]];
            let claims = lists.map(|list| column(&repo.json(list)["claims"], "text id")).concat();
            claims
                .iter()
                .find(|claim| claim.starts_with(start))
                .unwrap()
                .rsplit(' ')
                .next()
                .unwrap()
                .to_owned()
        }
        None if word.chars().any(char::is_lowercase) => word.replace('_', " "),
        None => word.to_owned(),
    };
    step.split(' ').map(word).collect()
}

/// All that the knowledge says, on both branches.
pub fn contents(repo: &Repo) -> String {
    let mut lines = column(&repo.json(&["source", "list"])["sources"], "name remote commit subpath forge");
    for at in ["--at=main", "--at=branch"] {
        let claims = repo.json(&["claim", "list", at])["claims"].take();
        lines.extend(column(&claims, "id kind tier origin status freshness usable paths text"));
        let page = repo.json(&["page", "read", "retries.md", at])["files"][0].take();
        lines.extend(column(&page["references"], "source commit path start_line end_line freshness"));
        lines.push(page["text"].to_string());
    }
    lines.join("\n") + "\n"
}

/// What the command line sends to a service, one on each line.
pub fn queries() -> String {
    let (sender, bodies) = mpsc::channel();
    let (repo, listener) = (code(), Listener::recording(sender));
    let outside =
        repo.at("../outside").with_variable("CTX_SERVICE_URL", &format!("http://{}", listener.address));
    std::fs::create_dir(&outside.path).unwrap();
    let sent = |step| {
        outside.run(&words(&outside, step).iter().map(String::as_str).collect::<Vec<_>>()).fails(1, "503");
        bodies.recv().unwrap() + "\n"
    };
    QUERIES.lines().map(sent).collect()
}
