use super::{check, check_uses, tests_of};
use crate::support::{Repo, column};

#[test]
fn protocols_extensions_and_optional_bindings() {
    let repo = check(
        "
        //- Sources/Job.swift
        protocol Job {
            func run()
        }
        struct Mail {}
        //- Sources/Mail+Job.swift
        extension Mail: Job {
            func run() {}
        }
        //- Sources/Queue.swift
        final class Queue {
            var next: Job?
            init() {}
            func drain() {
                guard let job = next else { return }
                job.run()
            }
        }
        //- Tests/QueueTests.swift
        class QueueTests: XCTestCase {
            func testDrains() { Queue().drain() }
        }
        ",
        "Sources/Job.swift#Mail implements Sources/Job.swift#Job
         Sources/Mail+Job.swift#Mail.run overrides Sources/Job.swift#Job.run
         Sources/Queue.swift#Queue references Sources/Job.swift#Job
         Sources/Queue.swift#Queue.drain calls Sources/Job.swift#Job.run
         Sources/Queue.swift#Queue.drain calls Sources/Mail+Job.swift#Mail.run ?
         Tests/QueueTests.swift#QueueTests.testDrains calls Sources/Queue.swift#Queue
         Tests/QueueTests.swift#QueueTests.testDrains calls Sources/Queue.swift#Queue.init
         Tests/QueueTests.swift#QueueTests.testDrains calls Sources/Queue.swift#Queue.drain
         Sources/Queue.swift#Queue.drain references Sources/Queue.swift#Queue.next",
    );
    assert_eq!(tests_of(&repo, "Mail.run"), ["Tests/QueueTests.swift#QueueTests.testDrains"]);
}

#[test]
fn labels_choose_among_overloads() {
    let repo = Repo::with(
        "
        //- from.swift
        func move(from start: Int, fast: Bool = false) {}
        //- to.swift
        func move(to end: Int, done: () -> Void = {}) {}
        //- main.swift
        func leave() { move(from: 1) }
        func arrive() { move(to: 1) { } }
        ",
    );
    assert_eq!(
        column(
            &repo.json(&["relations", "search", "--predicate=calls"])["relations"],
            "subject object status"
        ),
        ["main.swift#leave from.swift#move exact", "main.swift#arrive to.swift#move exact"]
    );
}
