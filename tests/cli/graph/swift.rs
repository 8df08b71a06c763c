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

#[test]
fn super_and_initializers_follow_the_base() {
    check(
        r#"
        //- a.swift
        class Boat {
            init(name: String) {}
            func sail() {}
        }
        class Yacht: Boat {
            init() { super.init(name: "a") }
            override func sail() { super.sail() }
        }
        "#,
        "a.swift#Yacht inherits a.swift#Boat
         a.swift#Yacht.init calls a.swift#Boat.init
         a.swift#Yacht.sail calls a.swift#Boat.sail
         a.swift#Yacht.sail overrides a.swift#Boat.sail",
    );
}

#[test]
fn a_member_without_its_type_is_found_by_what_is_expected() {
    check(
        "
        //- a.swift
        enum Wind { case north, south }
        enum Pole { case north }
        struct Knot {
            static func tight() -> Knot { fatalError() }
        }
        func turn(to wind: Wind, with knot: Knot) {}
        func main() { turn(to: .north, with: .tight()) }
        ",
        "a.swift#Knot.tight references a.swift#Knot
         a.swift#turn references a.swift#Wind
         a.swift#turn references a.swift#Knot
         a.swift#main calls a.swift#Knot.tight
         a.swift#main calls a.swift#turn
         a.swift#main references a.swift#Wind.north",
    );
}

#[test]
fn properties_have_readers_and_writers() {
    check_uses(
        "
        //- a.swift
        struct Tank {
            var litres: Int
            mutating func drain() { litres = 0 }
        }
        func gauge(tank: Tank) -> Int { tank.litres }
        func make() -> Tank { Tank(litres: 5) }
        ",
        &["Tank.litres"],
        "a.swift#Tank.drain write a.swift#Tank.litres
         a.swift#gauge read a.swift#Tank.litres
         a.swift#make write a.swift#Tank.litres",
    );
}

#[test]
fn each_module_sees_its_own_namesake() {
    check(
        "
        //- Sources/Post/Label.swift
        func stamp() {}
        //- Sources/Post/Main.swift
        func send() { stamp() }
        //- Sources/Wine/Label.swift
        func stamp() {}
        ",
        "Sources/Post/Main.swift#send calls Sources/Post/Label.swift#stamp",
    );
}

#[test]
fn every_branch_is_read_and_a_block_knows_its_parameter() {
    check(
        "
        //- a.swift
        struct Row {
            func save() {}
            func check() -> Bool { true }
        }
        func saveAll(rows: [Row], first: Row) {
            #if DEBUG
            if !first.check() { return }
            #else
            rows.forEach { $0.save() }
            #endif
        }
        ",
        "a.swift#saveAll references a.swift#Row
         a.swift#saveAll calls a.swift#Row.check
         a.swift#saveAll calls a.swift#Row.save",
    );
}
