//! `-v` and `CTX_LOG`.

use crate::support::Repo;

#[test]
fn the_log_goes_to_stderr_and_leaves_the_answer_as_it_is() {
    let repo = Repo::shop();
    let (verbose, answer) = (repo.run(&["-v", "context", "retry"]), repo.ctx(&["context", "retry"]));
    assert_eq!(verbose.stdout, answer);
    assert!(
        verbose.stderr.contains(&repo.git(&["rev-parse", "HEAD"])) && verbose.stderr.contains("time.busy"),
        "{verbose}"
    );
    let log = |setting| repo.with_variable("CTX_LOG", setting).run(&["context", "retry"]).stderr;
    for setting in ["debug", "INFO", "1", "git_ctx::api=info"] {
        assert!(log(setting).contains("pinned"), "{setting}");
    }
    assert_eq!(["", "0", "off", "git_ctx::sync=trace"].map(log), [""; 4]);
    assert!(log("loud").contains("CTX_LOG is ignored"));
}

#[test]
fn the_log_names_each_call_of_git_without_its_credentials() {
    let outcome = Repo::shop().run(&["-vv", "sync", "https://user:hunter2@example.com/shop.git"]);
    assert!(outcome.stderr.contains("fetch") && !outcome.stderr.contains("hunter2"), "{outcome}");
}

#[test]
fn after_grep_a_short_v_is_refused_and_not_taken_for_verbose() {
    let repo = Repo::shop();
    repo.run(&["grep", "-iv", "retry"]).fails(2, "unexpected argument '-v'");
    for command in [["-v", "grep", "retry"], ["grep", "--verbose", "retry"]] {
        assert!(repo.run(&command).stderr.contains("pinned"), "{command:?}");
    }
}
