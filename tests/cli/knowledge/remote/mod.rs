//! Knowledge that cites two other repositories, which real git serves over loopback, and whose branches have moved on.

mod fetching;
mod modes;
mod service;

use super::{REF, section};
use crate::support::Repo;
use crate::support::servers::{Listener, Service};

const LEDGER: &str = "
    //- core/book.py
    from core.journal import append
    def post(entry):
        return append(entry)
    //- core/journal.py
    def append(entry):
        return [entry]
    //- core/deep/audit.py
    def audit(): pass
    //- private/keys.py
    def post_key(): pass";
const RECORDED_BOOK: &str = "return append(entry)";
const RECORDED_MAIL: &str = "return 'recorded'";

struct World {
    git: Listener,
    /// It holds the knowledge, and code of its own.
    team: Repo,
    ledger: Repo,
    recorded: String,
}

impl World {
    fn new() -> Self {
        let team = Repo::shop();
        let git = Listener::git(&team);
        let (ledger, mailer) = (
            source(&team, "ledger", LEDGER),
            source(&team, "mailer", "//- mail.py\ndef send(): return 'recorded'"),
        );
        let world = Self { recorded: ledger.git(&["rev-parse", "HEAD"]), git, team, ledger };
        let team = &world.team;
        team.ctx(&["source", "add", "ledger", &world.url("ledger"), "--subpath=core"]);
        team.ctx(&["source", "add", "mailer", &world.url("mailer"), "--at=main"]);
        team.claim("Entries are only appended", &["--source=ledger", "--on=post"]);
        team.claim("Awaits review", &["--source=ledger", "--on=post", "--kind=safety"]);
        team.page("flow", &(section("posting", "Posting is final.") + &section("mail", "Mail follows.")));
        team.ctx(&["page", "cite", "flow", "posting", "--source=ledger", "--on=core/book.py:3"]);
        team.ctx(&["page", "cite", "flow", "mail", "--source=mailer", "--on=send"]);
        world.ledger.replace("core/book.py", "return append", "return insert");
        mailer.replace("mail.py", "recorded", "moved");
        world
    }

    fn url(&self, name: &str) -> String {
        format!("git://{}/{name}", self.git.address)
    }

    /// A clone with the knowledge, and nothing of its sources.
    fn client(&self, name: &str) -> Repo {
        let clone = self.team.cloned(name, &[]);
        clone.git(&["fetch", "origin", &format!("{REF}:{REF}")]);
        clone
    }

    fn outside(&self) -> Repo {
        let folder = self.team.at("../sandbox");
        std::fs::create_dir_all(&folder.path).unwrap();
        folder
    }

    /// Over a bare mirror that has fetched its sources, so that any later fetch is a client's.
    fn service(&self, variables: &[(&str, &str)], options: &[&str]) -> Service {
        let mirror = self.team.cloned("mirror.git", &["--mirror"]);
        mirror.ctx(&["source", "fetch", "ledger"]);
        mirror.ctx(&["source", "fetch", "mailer"]);
        let mirror = variables.iter().fold(mirror, |mirror, (name, value)| mirror.with_variable(name, value));
        Service::start(&mirror, options)
    }

    /// Rewrites the ledger's history, so that its recorded commit is no more.
    fn lose_recorded_commit(&self) {
        self.ledger.git(&["checkout", "--orphan", "anew"]);
        self.ledger.commit();
        self.ledger.git(&["branch", "--move", "--force", "main"]);
        self.ledger.git(&["reflog", "expire", "--expire=now", "--all"]);
        self.ledger.git(&["gc", "--prune=now"]);
    }

    /// The ledger's recorded files whose blobs the stores of `repo` hold.
    fn stored_files(&self, repo: &Repo) -> Vec<String> {
        let stores = std::fs::read_dir(repo.path.join(".git/ctx/sources")).into_iter().flatten();
        let list = |store: std::io::Result<std::fs::DirEntry>| {
            let store = store.unwrap().path();
            repo.git(&[
                "--git-dir",
                store.to_str().unwrap(),
                "cat-file",
                "--batch-check",
                "--batch-all-objects",
            ])
        };
        let (objects, files) =
            (stores.map(list).collect::<String>(), self.ledger.git(&["ls-tree", "-r", &self.recorded]));
        let files = files.lines().filter_map(|line| line.rsplit(' ').next()?.split_once('\t'));
        files.filter(|(id, _)| objects.contains(id)).map(|(_, path)| path.to_owned()).collect()
    }
}

fn source(beside: &Repo, name: &str, files: &str) -> Repo {
    beside.git(&["init", "--initial-branch=main", &format!("../{name}")]);
    let repo = beside.at(&format!("../{name}"));
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.commit_files(files);
    repo
}

impl Repo {
    fn using(&self, address: &str) -> Self {
        self.with_variable("CTX_SERVICE_URL", &format!("http://{address}"))
    }

    #[track_caller]
    fn reads_recorded_code(&self, options: &[&str]) {
        let read = |arguments: &[&str]| self.ctx(&[&["read"], arguments, options].concat());
        assert!(read(&["core/book.py:3", "--source=ledger"]).contains(RECORDED_BOOK));
        assert!(read(&["mail.py", "--source=mailer"]).contains(RECORDED_MAIL));
    }

    fn has_store(&self) -> bool {
        self.path.join(".git/ctx/sources").exists()
    }
}
