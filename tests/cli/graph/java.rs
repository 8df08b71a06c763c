use super::{check, check_uses, outline, tests_of};

#[test]
fn packages_and_imports_keep_namesakes_apart() {
    let repo = check(
        "
        //- a/Db.java
        package shop.a;
        public class Db {
            /** Writes it. */
            public void save() {}
            public static Db open() { return null; }
        }
        //- b/Db.java
        package shop.b;
        public class Db { public void save() {} }
        //- b/Own.java
        package shop.b;
        class Own { void run(Db db) { db.save(); } }
        //- b/OtherTest.java
        package shop.b;
        import static shop.a.Db.open;
        class OtherTest { @Test void saves() { var db = open(); db.save(); } }
        ",
        "a/Db.java#Db.open references a/Db.java#Db
         b/Own.java#Own.run references b/Db.java#Db
         b/Own.java#Own.run calls b/Db.java#Db.save
         b/OtherTest.java#OtherTest.saves calls a/Db.java#Db.open
         b/OtherTest.java#OtherTest.saves calls a/Db.java#Db.save",
    );
    assert_eq!(tests_of(&repo, "a/Db.java#Db.save"), ["b/OtherTest.java#OtherTest.saves"]);
    assert_eq!(outline(&repo, "a/Db.java#Db", "signature doc")[0], "public void save() Writes it.");
}

#[test]
fn an_interface_call_may_reach_named_and_anonymous_classes() {
    check(
        "
        //- A.java
        interface Job { void run(); }
        class Mail implements Job { public void run() {} }
        class Queue {
            List<Job> jobs;
            void drain() { jobs.forEach(job -> job.run()); }
            Object spare() { return new Job() { public void run() { drain(); } }; }
        }
        ",
        "A.java#Mail implements A.java#Job
         A.java#Mail.run overrides A.java#Job.run
         A.java#Queue references A.java#Job
         A.java#Queue.drain calls A.java#Job.run
         A.java#Queue.drain calls A.java#Mail.run ?
         A.java#Queue.drain calls A.java#Queue.spare.new(Job).run ?
         A.java#Queue.spare calls A.java#Job
         A.java#Queue.spare.new(Job) implements A.java#Job
         A.java#Queue.spare.new(Job).run overrides A.java#Job.run
         A.java#Queue.spare.new(Job).run calls A.java#Queue.drain
         A.java#Queue.drain references A.java#Queue.jobs",
    );
}

#[test]
fn overloads_are_told_apart_by_number_and_by_plain_types() {
    let repo = crate::support::Repo::with(
        r#"
        //- A.java
        class A {
            void put(String text) {}
            static void put(int number) {}
            void put(int number, int times) {}
            void text() { put("a"); }
            void number(int given) { put(given); }
            void two() { put(size(), size()); }
            void open() { put(size()); }
        }
        "#,
    );
    let lines = |caller: &str| {
        let found = repo.json(&["relations", "search", "--subject", caller]);
        let calls = crate::support::column(&found["relations"], "status object");
        let line = |call: &String| {
            let (status, id) = call.split_once(' ')?;
            id.contains('#')
                .then(|| format!("{status} {}", repo.json(&["symbols", "get", id])["symbol"]["start_line"]))
        };
        calls.iter().filter_map(line).collect::<Vec<_>>()
    };
    assert_eq!(lines("A.text"), ["exact 2"]);
    assert_eq!(lines("A.number"), ["exact 3"]);
    assert_eq!(lines("A.two"), ["exact 4"]);
    assert_eq!(lines("A.open"), ["inferred 2", "inferred 3"]);
}

#[test]
fn super_constructs_the_base_and_a_variable_hides_no_method() {
    check(
        "
        //- A.java
        class Base { Base(int size) {} int size() { return 0; } }
        class Box extends Base { Box(int size) { super(size); size(); } }
        ",
        "A.java#Box inherits A.java#Base
         A.java#Box.Box calls A.java#Base
         A.java#Box.Box calls A.java#Base.Base
         A.java#Box.Box calls A.java#Base.size",
    );
}

#[test]
fn overloads_are_listed_with_their_signatures() {
    let repo = check("//- A.java\nclass A {\n  void f(int a) {}\n  void f(String a) {}\n}", "");
    repo.run(&["symbols", "get", "A.f"]).fails(1, "(line 3: void f(String a))");
}

#[test]
fn generated_accessors_and_builders_use_their_fields() {
    check_uses(
        "
        //- Lamp.java
        @Data @Builder class Lamp { private int watts; }
        enum Shade { RED, BLUE }
        class Room {
            Lamp make() { return Lamp.builder().watts(60).build(); }
            int read(Lamp lamp) { return lamp.getWatts(); }
            void dim(Lamp lamp) { lamp.setWatts(5); }
            void paint(Shade shade) { switch (shade) { case BLUE: break; } }
        }
        ",
        &["Lamp.watts", "Shade.BLUE"],
        "Lamp.java#Room.make write Lamp.java#Lamp.watts
         Lamp.java#Room.read read Lamp.java#Lamp.watts
         Lamp.java#Room.dim write Lamp.java#Lamp.watts
         Lamp.java#Room.paint read Lamp.java#Shade.BLUE",
    );
}
