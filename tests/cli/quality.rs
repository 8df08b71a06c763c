//! Fails when ranking gets worse, on tasks about `fixtures/helpdesk`. No model is fitted on them.
//!
//! The floors stand a little under what is reached, so that a new fit may trade one task for another.

use serde_json::Value;

use crate::support::Repo;

/// Each task, with the file to edit and some text of the line there.
#[rustfmt::skip]
const TASKS: [(&str, &str, &str); 40] = [
    ("let an admin deactivate another user's account", "desk/api/users.py", "other.is_active = is_active"),
    ("deactivated users can still log in", "desk/auth.py", "if user.failed_logins >="),
    ("reset the count of failed logins after a successful one", "desk/auth.py", "return issue_token(user)"),
    ("passwords should need at least 12 characters", "desk/auth.py", "if len(password) < 8"),
    ("ask for the old password before changing it", "desk/api/users.py", "def change_password"),
    ("reject an unknown timezone in the profile", "desk/api/users.py", "user.timezone = timezone"),
    ("admins must not be able to delete themselves", "desk/api/users.py", "del store.USERS"),
    ("looking up a user by e-mail address should ignore case", "desk/store.py", "user.email == email"),
    ("\"The session has expired\" appears while people are still working", "desk/auth.py", "if expires <"),
    ("make it possible to change LOCKOUT_ATTEMPTS for each user role when the user logs in", "desk/auth.py", "settings.LOCKOUT_ATTEMPTS"),
    ("the first page of the ticket list is skipped", "desk/api/tickets.py", "start = page *"),
    ("sort tickets with the newest first", "desk/api/tickets.py", "tickets.sort("),
    ("customers can post internal comments", "desk/api/tickets.py", "comment = Comment(user, body"),
    ("internal notes are mailed to the requester", "desk/notifications.py", "if comment.author != ticket.requester"),
    ("keep the tags of both tickets when merging", "desk/api/tickets.py", "duplicate.status ="),
    ("allow the transition from closed back to open", "desk/api/tickets.py", "\"closed\": set()"),
    ("PUT /tickets/7/status answers 500 for a ticket that does not exist", "desk/api/tickets.py", "if status not in TRANSITIONS"),
    ("an upload named VIRUS.EXE gets past the blocked extensions", "desk/attachments.py", "suffix in BLOCKED_EXTENSIONS"),
    ("an attachment with the same name overwrites the earlier one", "desk/attachments.py", "path.write_bytes"),
    ("do not assign new tickets to inactive agents", "desk/routing.py", "agents = [user"),
    ("solved tickets should not count towards an agent's workload", "desk/routing.py", "return sum("),
    ("public holidays should not count as working time", "desk/sla.py", "moment.weekday()"),
    ("add a priority: filter to the search", "desk/search.py", "if field == \"tag\""),
    ("strip \"Sent from my phone\" signatures from incoming e-mail", "desk/inbound.py", "is_signature = "),
    ("ignore incoming mail with Precedence: list", "desk/inbound.py", "message[\"Precedence\"]"),
    ("HTML entities are not decoded in e-mail bodies", "desk/inbound.py", "re.sub(r\"<[^>]+>\""),
    ("admins get the same escalation mail every hour", "desk/jobs.py", "for admin in admins"),
    ("tell the customer when their solved ticket is closed after AUTO_CLOSE_DAYS", "desk/jobs.py", "ticket.status = \"closed\""),
    ("commas in a subject break the CSV export", "desk/reports.py", "\",\".join(row)"),
    (
        "Dashboard crashes for a new team\n\nNobody has solved anything yet, and the web UI shows an error.\n\n```\nTraceback (most recent call last):\n  \
         File \"/srv/desk/reports.py\", line 14, in average_resolution_hours\nstatistics.StatisticsError: mean requires at least one data point\n```",
        "desk/reports.py", "return mean(",
    ),
    (
        "Replies arrive in a new thread\n\n### Steps\n1. Open a ticket as a customer\n2. Answer it as an agent\n\n### Expected\nMy mail program groups the \
         messages. The mailer should send In-Reply-To and Message-ID headers beside From, To and Subject.\n\n### Version\n2.4 on Debian",
        "mailer/deliver.go", "headers := ",
    ),
    ("add jitter to the backoff between delivery attempts", "mailer/deliver.go", "time.Second << attempt"),
    ("suppression of a bouncing address should end after a month", "mailer/bounces.go", ">= 3"),
    ("\"1 minutes ago\" should be singular", "web/src/format.ts", "minutes ago"),
    ("show low priority in green", "web/src/format.ts", "crimson"),
    ("send the reply with Cmd+Enter on a Mac", "web/src/composer.ts", "event.ctrlKey"),
    ("\"Nothing needs your attention\" flashes while the page loads", "web/src/TicketList.tsx", "tickets.length === 0"),
    ("do not ask \"You have unsent text. Discard it?\" for mere white space", "web/src/composer.ts", "window.confirm"),
    ("go to the login page when a request fails with 401", "web/src/client.ts", "if (!response.ok)"),
    ("truncating a subject cuts an emoji in half", "web/src/format.ts", "text.slice(0, length)"),
];

const OF_OTHER_PROJECTS: [&str; 8] = [
    "the shader compiler emits wrong mipmaps for cube textures",
    "rebalance partitions when a broker leaves the cluster",
    "the legend of a stacked histogram overlaps its axis",
    "support lifetimes in derived deserializers",
    "quaternion interpolation flips the camera near the poles",
    "add a migration that renames the invoice table's currency column",
    "the garbage collector frees a closure that is still on the stack",
    "bluetooth headphones disconnect when playback is paused",
];

/// A fifth of the default, since the fixture is small. It holds about a tenth of its code.
const BUDGET: &str = "--budget=500";

fn has_line(evidence: &Value, path: &str, line: &str) -> bool {
    evidence["path"] == path && evidence["text"].as_str().unwrap().contains(line)
}

#[test]
fn most_packets_show_the_line_to_edit() {
    let repo = Repo::helpdesk();
    let (mut not_shown, mut not_first, mut low, mut wrongly_high) = (vec![], vec![], vec![], vec![]);
    for (task, path, line) in TASKS {
        assert!(std::fs::read_to_string(repo.path.join(path)).unwrap().contains(line), "{path}: {line}");
        let packet = repo.json(&["context", task, BUDGET]);
        let place = packet["evidence"].as_array().unwrap().iter().position(|part| has_line(part, path, line));
        let level = &packet["confidence"]["level"];
        not_shown.extend(place.is_none().then_some(task));
        not_first.extend((place != Some(0)).then_some(task));
        low.extend((level == "low").then_some(task));
        wrongly_high.extend((level == "high" && place.is_none()).then_some(task));
    }
    assert!(not_shown.len() <= 10, "not shown: {not_shown:#?}");
    assert!(not_first.len() <= 17, "not in the first excerpt: {not_first:#?}");
    assert!(low.len() <= 7, "low: {low:#?}");
    assert!(wrongly_high.len() <= 2, "high, and not shown: {wrongly_high:#?}");
}

#[test]
fn a_task_of_another_project_has_low_confidence() {
    let repo = Repo::helpdesk();
    for task in OF_OTHER_PROJECTS {
        assert_eq!(repo.json(&["context", task])["confidence"]["level"], "low", "{task}");
    }
}
