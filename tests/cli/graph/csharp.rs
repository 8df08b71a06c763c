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
         Shop.Tests/Checks.cs#Checks.Saves calls Data/Db.cs#Rows.Audit ?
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
