use super::{check, check_uses, tests_of};

#[test]
fn namespaces_partial_classes_tasks_and_extensions() {
    let repo = check(
        "
        //- Usings.cs
        global using Shop.Data;
        //- Data/Db.cs
        namespace Shop.Data;
        public partial class Db { public Task<Row> Load() => Fetch(); }
        public class Row { public void Save() {} }
        public static class Rows { public static void Audit(this Row row) {} }
        //- Data/Db.Fetch.cs
        namespace Shop.Data { public partial class Db { Task<Row> Fetch() => null; } }
        //- Shop.Tests/Checks.cs
        class Checks {
            private readonly Db _db = new();
            [Fact]
            public async Task Saves() { var row = await _db.Load(); row?.Save(); row.Audit(); }
        }
        ",
        "Data/Db.cs#Db.Load references Data/Db.cs#Row
         Data/Db.cs#Db.Load calls Data/Db.Fetch.cs#Db.Fetch
         Data/Db.Fetch.cs#Db.Fetch references Data/Db.cs#Row
         Data/Db.cs#Rows.Audit references Data/Db.cs#Row
         Shop.Tests/Checks.cs#Checks references Data/Db.cs#Db
         Shop.Tests/Checks.cs#Checks calls Data/Db.cs#Db
         Shop.Tests/Checks.cs#Checks.Saves calls Data/Db.cs#Db.Load
         Shop.Tests/Checks.cs#Checks.Saves calls Data/Db.cs#Row.Save
         Shop.Tests/Checks.cs#Checks.Saves calls Data/Db.cs#Rows.Audit
         Shop.Tests/Checks.cs#Checks.Saves references Shop.Tests/Checks.cs#Checks._db",
    );
    assert_eq!(tests_of(&repo, "Db.Fetch"), ["Shop.Tests/Checks.cs#Checks.Saves"]);
}

#[test]
fn a_base_list_holds_a_class_and_interfaces() {
    check(
        "
        //- A.cs
        interface IJob { void Run(); }
        class Base { public virtual void Stop() {} }
        class Mail : Base, IJob { public void Run() {} public override void Stop() { base.Stop(); } }
        class Queue { void Add<T>(T job) where T : IJob { job.Run(); } }
        ",
        "A.cs#Mail inherits A.cs#Base
         A.cs#Mail implements A.cs#IJob
         A.cs#Mail.Run overrides A.cs#IJob.Run
         A.cs#Mail.Stop overrides A.cs#Base.Stop
         A.cs#Mail.Stop calls A.cs#Base.Stop
         A.cs#Queue.Add references A.cs#IJob
         A.cs#Queue.Add calls A.cs#IJob.Run
         A.cs#Queue.Add calls A.cs#Mail.Run ?",
    );
}

#[test]
fn overloads_are_chosen_by_type_and_by_the_names_of_arguments() {
    check(
        r#"
        //- A.cs
        class Leaf {}
        class Printer {
            void Print(string text) {}
            void Print(Leaf leaf) {}
            void Feed(int lines) {}
            void Feed(bool cut) {}
            void Text() { Print("a"); }
            void Page() { Print(new Leaf()); }
            void Cut(dynamic flag) { Feed(cut: flag); }
        }
        "#,
        "A.cs#Printer.Print~ee37c1 references A.cs#Leaf
         A.cs#Printer.Text calls A.cs#Printer.Print~242d0e
         A.cs#Printer.Page calls A.cs#Leaf
         A.cs#Printer.Page calls A.cs#Printer.Print~ee37c1
         A.cs#Printer.Cut calls A.cs#Printer.Feed~96ee95",
    );
}

#[test]
fn properties_fields_and_enum_members_have_readers_and_writers() {
    check_uses(
        "
        //- A.cs
        enum Mode { Fan, Grill }
        class Oven {
            bool _door;
            public int Degrees { get; set; }
            void Open() { _door = true; }
            bool IsOpen() => _door;
        }
        class Cook {
            Oven Make() => new Oven { Degrees = 180 };
            Mode Choose(Oven oven) => oven.Degrees > 200 ? Mode.Grill : Mode.Fan;
        }
        ",
        &["Oven.Degrees", "Oven._door", "Mode.Grill"],
        "A.cs#Cook.Make write A.cs#Oven.Degrees
         A.cs#Cook.Choose read A.cs#Oven.Degrees
         A.cs#Oven.Open write A.cs#Oven._door
         A.cs#Oven.IsOpen read A.cs#Oven._door
         A.cs#Cook.Choose read A.cs#Mode.Grill",
    );
}

#[test]
fn every_branch_is_read_and_async_may_be_a_name() {
    check(
        "
        //- A.cs
        class Store {
            void Fast() {}
            void Slow() {}
            void Run(bool async) {
                var mode = async ? 1 : 2;
        #if NET8_0
                Fast();
        #else
                Slow();
        #endif
            }
        }
        ",
        "A.cs#Store.Run calls A.cs#Store.Fast
         A.cs#Store.Run calls A.cs#Store.Slow",
    );
}

#[test]
fn aliases_static_usings_and_projects_keep_namesakes_apart() {
    check(
        "
        //- Post/Label.cs
        namespace Post { class Label { public static void Weigh() {} } }
        //- Wine/Label.cs
        namespace Wine { class Label { public void Print() {} } }
        //- Main.cs
        using Tag = Wine.Label;
        using static Post.Label;
        class Program { void Run(Tag tag) { tag.Print(); Weigh(); } }
        ",
        "Main.cs#Program.Run calls Post/Label.cs#Label.Weigh
         Main.cs#Program.Run calls Wine/Label.cs#Label.Print
         Main.cs#Program.Run references Wine/Label.cs#Label",
    );
}

#[test]
fn a_razor_view_is_rendered_and_reads_its_model() {
    check(
        "
        //- BoatsController.cs
        public class Boat { public string Name { get; set; } }
        public class BoatsController : Controller { public IActionResult Show() { return View(); } }
        //- Views/Boats/Show.cshtml
        @model Boat
        <h1>@Model.Name</h1>
        ",
        "BoatsController.cs#BoatsController.Show references Views/Boats/Show.cshtml
         Views/Boats/Show.cshtml references BoatsController.cs#Boat
         Views/Boats/Show.cshtml references BoatsController.cs#Boat.Name",
    );
}

#[test]
fn a_property_does_not_hide_the_type_of_its_name() {
    check(
        "
        //- a.cs
        class Address { public static Address Parse(string text) => null; public string City; }
        class Person {
            public Address Address { get; set; }
            void Move(Address other) { }
            void Read(string text) { Address = Address.Parse(text); }
            string Town() => Address.City;
        }
        ",
        "a.cs#Address.Parse references a.cs#Address
         a.cs#Person.Address references a.cs#Address
         a.cs#Person.Move references a.cs#Address
         a.cs#Person.Read calls a.cs#Address.Parse
         a.cs#Person.Read references a.cs#Person.Address
         a.cs#Person.Town references a.cs#Person.Address
         a.cs#Person.Town references a.cs#Address.City",
    );
}
