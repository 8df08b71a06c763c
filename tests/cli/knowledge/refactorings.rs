//! Refactorings that raise no alarm, each beside a like edit that does.

use super::verdicts::{QUOTE, SENDING, check, with_pay};
use crate::support::Repo;

#[test]
fn a_default_export_is_no_branch_of_a_switch() {
    let repo = Repo::with("//- pay.js\nfunction retry(payout) {\n  log(payout);\n  bank.send(payout);\n}");
    let id = repo.claim("The bank gets it", &["--on=retry", "--quote=bank.send(payout)"]);
    check(
        &repo,
        &id,
        "pay.js",
        &[("function retry(payout) {\n  log", "export default function retry(payout) {\n  note", "likely")],
    );
}

#[test]
fn a_variable_may_be_extracted_or_inlined_while_its_value_is_the_same() {
    let repo = with_pay();
    let id = repo.claim("The bank gets it", &["--on=retry", QUOTE]);
    let guard = "if payout.attempts < MAX_ATTEMPTS:";
    let cases = [
        (guard, "is_due = payout.attempts < MAX_ATTEMPTS\n    if is_due:", "likely"),
        (guard, "is_due = payout.attempts <= MAX_ATTEMPTS\n    if is_due:", "recheck guard"),
        (guard, "is_due = payout.attempts < MAX_ATTEMPTS\n    if not is_due:", "recheck guard"),
        (
            guard,
            "is_due = payout.attempts < MAX_ATTEMPTS\n    count(payout)\n    if is_due:",
            "recheck guard",
        ),
        (SENDING, "        bank.send(payout, payout.cents * 2, delay)\n", "likely"),
        (SENDING, "        bank.send(payout, payout.cents * 3, delay)\n", "recheck edited"),
    ];
    check(&repo, &id, "pay.py", &cases);
    let id = repo.claim("The fee is double the cents", &["--on=retry"]);
    check(&repo, &id, "pay.py", &cases[4..5]);
    check(&repo, &id, "pay.py", &[(SENDING, cases[5].1, "recheck removed")]);
}

#[test]
fn private_members_closures_and_handlers_of_errors_raise_no_alarm() {
    let repo = Repo::with(
        "//- pay.js\nclass Payout {\n  retry(bank) {\n    log(1);\n    bank.send(this.cents);\n  }\n}",
    );
    let id = repo.claim("The bank gets it", &["--on=retry", "--quote=bank.send(this.cents)"]);
    let cases = [
        ("this.cents", "this.#cents", "likely"),
        ("this.cents", "this.#euros", "recheck edited"),
        ("retry(bank)", "#retry(bank)", "likely"),
        ("log(1);", "setTimeout(() => {\n      if (late()) return;\n    }, 5);", "likely"),
        ("log(1);", "bank = bank.next || {};", "recheck input"),
        ("log(1);", "try { log(1); } catch (fault) { return null; }", "likely"),
        ("log(1);", "try { if (late()) return null; } catch (fault) {}", "recheck early-exit"),
    ];
    check(&repo, &id, "pay.js", &cases);
}

#[test]
fn a_declaration_may_move_up_and_a_claim_on_code_may_speak_of_comments() {
    let repo = Repo::with(
        "//- A.java\nclass A {\n  void skip(Line line) {\n    // One a line.\n    int end = line.find('#');\n    line.cut(end, end);\n  }\n}",
    );
    let id = repo.claim("A hash starts a comment", &["--on=skip", "--quote=int end = line.find('#');"]);
    let cases = [
        ("int end =", "int end;\n    end =", "likely"),
        ("int end =", "short end =", "recheck edited"),
        ("One a line", "At most one", "likely"),
    ];
    check(&repo, &id, "A.java", &cases);
}

#[test]
fn a_keyword_of_another_language_is_a_plain_name() {
    let repo =
        Repo::with("//- a.py\ndef pay(loop, func):\n    while more():\n        log(1)\n        send(3)");
    let id = repo.claim("It is sent", &["--on=pay", "--quote=send(3)"]);
    let cases = [
        ("log(1)", "if func():\n            return", "recheck early-exit"),
        ("log(1)", "if loop.is_closed():\n            break", "recheck early-exit"),
    ];
    check(&repo, &id, "a.py", &cases);
}

#[test]
fn a_local_may_take_a_members_name_and_a_loop_may_go_on_longer() {
    let repo = Repo::with(
        "//- a.py\ndef pay(order):\n    data = order.body\n    while more():\n        send(data)\n        log(data)",
    );
    let id = repo.claim("It goes out", &["--on=pay", "--quote=send(data)"]);
    let cases = [
        ("data", "body", "likely"),
        ("more():", "more() or late():", "likely"),
        ("more():", "more() and late():", "recheck guard"),
    ];
    check(&repo, &id, "a.py", &cases);
}

#[test]
fn only_when_is_put_in_doubt_by_the_same_action_and_by_no_other() {
    let repo = Repo::with(
        "//- a.py\ndef show(self, out):\n    if self.policy:\n        out.add('policy')\n    end()",
    );
    let id =
        repo.claim("The policy is shown only when there is one", &["--on=show", "--quote=if self.policy:"]);
    let cases = [
        ("    end()", "    out.add('size')\n    end()", "likely"),
        ("    end()", "    else:\n        log()\n    end()", "likely"),
        ("    end()", "    out.add('policy')\n    end()", "recheck edited"),
        ("    end()", "    else:\n        out.add('policy')\n    end()", "recheck guard"),
    ];
    check(&repo, &id, "a.py", &cases);
}

#[test]
fn the_name_of_its_class_and_the_way_to_make_a_plain_error_do_not_count() {
    let repo = Repo::with(
        "//- a.go\npackage a\nfunc (p Pool) Open(size int) error {\n\tuse(hooks.Pool)\n\tif size < 0 {\n\t\treturn fmt.Errorf(\"size is too low\")\n\t}\n\treturn nil\n}",
    );
    let id = repo.claim("A Pool refuses a negative size", &["--on=Open", "--quote=return fmt.Errorf("]);
    let cases = [
        ("hooks.Pool", "hooks.All", "likely"),
        ("fmt.Errorf", "errors.New", "likely"),
        ("fmt.Errorf", "warn.Printf", "recheck edited"),
    ];
    check(&repo, &id, "a.go", &cases);
}

#[test]
fn an_object_that_only_holds_a_function_is_no_constant() {
    let repo = Repo::with(
        "//- a.js\nconst errors = { make: null, size: 1 }\nconst limit = 3\nfunction put(size) {\n  throw errors.make(limit)\n}",
    );
    let id = repo.claim("It refuses", &["--on=put", "--quote=throw errors.make(limit)"]);
    check(&repo, &id, "a.js", &[("size: 1", "size: 2", "holds"), ("= 3", "= 4", "recheck named-edit")]);
}
