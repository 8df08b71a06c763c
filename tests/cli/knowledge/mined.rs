//! The claims that are mined from code.

use super::{REF, id_of};
use crate::support::{Repo, column, warning_codes};

fn mined(files: &str) -> Vec<String> {
    column(&Repo::with(files).json(&["claim", "list", "--origin=mined"])["claims"], "tier rule text")
}

#[test]
fn python() {
    let claims = mined(
        r#"
        //- a.py
        @login_required
        def export(request):
            """Writes the report to disk.

            More words.
            """
            # SECURITY: the name is checked
            # by the caller.
            if not os.environ["REPORT_DIR"]:
                raise errors.Missing("raise Nothing")
            os.environ["SET"] = "1"
            cursor.execute("SELECT * FROM t")
            pool.execute(job)
            subprocess.run(["ls"])  # os.system(
            raise error

        def old():
            "Old."
            warnings.warn("use export", DeprecationWarning)
        //- tests/test_a.py
        def test_it():
            """Checks the whole export."""
            raise Skip
        "#,
    );
    let expected = [
        "4 safety-comment SECURITY: the name is checked by the caller.",
        "4 auth-guard Is guarded by @login_required.",
        "4 shell Runs a command with subprocess.run.",
        "4 raw-sql Runs raw SQL with execute.",
        "3 raises Raises errors.Missing.",
        "3 environment Reads from the environment: REPORT_DIR.",
        "3 doc Writes the report to disk.",
        "3 deprecated Warns of a deprecation: use export",
    ];
    assert_eq!(claims, expected);
}

#[test]
fn typescript() {
    let claims = mined(
        r#"
        //- a.ts
        class Reports {
          /**
           * Sends the report by mail.
           * @deprecated Use `post`.
           */
          @UseGuards(Admin)
          send() {
            // INVARIANT: at most one at a time.
            if (!process.env.SMTP_HOST) throw new ConfigError("no host");
            execSync("mail");
            db.query(`DELETE FROM outbox`);
            /a/.exec(text);
          }
        }
        "#,
    );
    let expected = [
        "4 invariant-comment INVARIANT: at most one at a time.",
        "4 auth-guard Is guarded by @UseGuards.",
        "4 shell Runs a command with execSync.",
        "4 raw-sql Runs raw SQL with query.",
        "3 deprecated Deprecated: Use `post`.",
        "3 raises Throws ConfigError.",
        "3 environment Reads from the environment: SMTP_HOST.",
        "3 doc Sends the report by mail.",
    ];
    assert_eq!(claims, expected);
}

#[test]
fn rust() {
    let claims = mined(
        r#"
        //- src/lib.rs
        /// Reads the first byte.
        #[deprecated(since = "1.2", note = "use peek")]
        pub fn first() -> Result<u8, Error> {
            match env::var("BUFFER") {
                Err(VarError::NotPresent) => return Err(Error::Unset),
                _ => Command::new("sync"),
            };
            // SAFETY: the buffer is never empty.
            unsafe { read() }
        }
        #[test]
        fn panics() { panic!("in a test") }
        "#,
    );
    let expected = [
        "4 safety-comment SAFETY: the buffer is never empty.",
        "4 shell Runs a command with Command::new.",
        "3 deprecated Deprecated: use peek",
        "3 raises Fails with Error::Unset.",
        "3 environment Reads from the environment: BUFFER.",
        "3 doc Reads the first byte.",
    ];
    assert_eq!(claims, expected);
}

#[test]
fn go() {
    let claims = mined(
        r#"
        //- a.go
        package a

        // Purge empties the whole queue.
        //
        // Deprecated: use Drain.
        func Purge() error {
            exec.Command(os.Getenv("PURGER"))
            db.ExecContext(ctx, "DELETE FROM queue")
            return errors.New("queue is locked")
        }
        "#,
    );
    let expected = [
        "4 shell Runs a command with exec.Command.",
        "4 raw-sql Runs raw SQL with ExecContext.",
        "3 deprecated Deprecated: use Drain.",
        "3 raises Fails with \"queue is locked\".",
        "3 environment Reads from the environment: PURGER.",
        "3 doc Purge empties the whole queue.",
    ];
    assert_eq!(claims, expected);
}

#[test]
fn a_decision_applies_wherever_the_claim_is_still_mined() {
    let repo = Repo::with("//- a.py\ndef wipe(path):\n    os.system('rm ' + path)\n    raise Done");
    let served = || column(&repo.json(&["symbols", "get", "wipe"])["code_knowledge"], "rule");
    assert_eq!(
        (served(), warning_codes(&repo.json(&["symbols", "get", "wipe"]))),
        (vec!["raises".into()], vec!["review_required".into()])
    );
    assert_eq!(
        (repo.json(&["claim", "list"])["total"].take(), repo.json(&["review"])["total"].take()),
        (0.into(), 0.into())
    );
    assert_eq!(repo.git(&["for-each-ref", REF]), "");

    let id = id_of(&repo.json(&["review", "--origin=mined"])["queue"][0]["claim"]);
    repo.decide("approve", &id[..12]);
    repo.replace("a.py", "def wipe(path):", "\ndef wipe(path):\n    log(path)");
    assert_eq!(served(), ["shell", "raises"]);
    repo.refuses(&["claim", "edit", &id, "--text=Other"], "", 1, "is mined from the code");
    repo.decide(
        "reject",
        &id_of(&repo.json(&["claim", "list", "--origin=mined", "--kind=behaviour"])["claims"][0]),
    );
    assert_eq!(served(), ["shell"]);

    repo.replace("a.py", "os.system", "print");
    assert_eq!((served(), repo.state(&id, "usable")), (vec![], "false".to_owned()));
    assert_eq!(
        (repo.json(&["check"])["total"].take(), repo.json(&["claim", "list"])["total"].take()),
        (0.into(), 0.into())
    );
}

#[test]
fn markdown_does_not_repeat_what_its_excerpt_shows() {
    let repo = Repo::shop();
    assert!(!repo.ctx(&["symbols", "get", "require_admin"]).contains("Raises PermissionError"));
    assert!(repo.ctx(&["change-impact", "require_admin"]).contains("Raises PermissionError"));
}

#[test]
fn languages_with_namespaces_and_components() {
    let claims = mined(
        r#"
        //- A.java
        class A { @PreAuthorize("admin") void a() { throw new Late(System.getenv("ZONE")); } }
        //- b.kt
        fun b() { throw Early() }
        //- c.c
        void c(void) { system("ls"); }
        //- d.cpp
        void d() { throw Broken(); }
        //- e.cs
        class E { [Obsolete("use F")] void Old() {} }
        //- f.rb
        def f = raise Missing, ENV["REGION"]
        //- g.php
        <?php function g() { DB::select('select * from t'); }
        //- h.swift
        func h() { fatalError("no disk") }
        //- i.vue
        <p>throw new Prose</p>
        <script>function i() { throw new Closed() }</script>
        "#,
    );
    let mut texts: Vec<&str> = claims.iter().map(|claim| claim.splitn(3, ' ').last().unwrap()).collect();
    texts.sort_unstable();
    let expected = [
        "Deprecated: use F",
        "Is guarded by @PreAuthorize.",
        "Raises Missing.",
        "Reads from the environment: REGION.",
        "Reads from the environment: ZONE.",
        "Runs a command with system.",
        "Runs raw SQL with DB::select.",
        "Stops with \"no disk\".",
        "Throws Broken.",
        "Throws Closed.",
        "Throws Early.",
        "Throws Late.",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn logging_raises_nothing_and_a_guard_does_not_guard_itself() {
    let claims = mined(
        r#"
        //- a.kt
        fun log() { logger.error("could not save") }
        fun fail() { error("no such user") }
        //- a.rb
        def authenticate_user!
        end
        "#,
    );
    assert_eq!(claims, [r#"3 raises Fails with "no such user"."#]);
}
