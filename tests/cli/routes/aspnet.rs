use super::check;

#[test]
fn attributes_and_minimal_apis() {
    check(
        r#"
        //- PayoutsController.cs
        [Route("api/[controller]")]
        public class PayoutsController : ControllerBase {
            [HttpGet("{id}")]
            public void Show() {}
            [HttpPost, Route("[action]")]
            public void RetryAsync() {}
            [HttpGet("~/status")]
            public void Status() {}
        }
        public class ShopsController : OwnBase {
            [HttpGet("open")]
            public void Open() {}
        }
        //- Program.cs
        var app = builder.Build();
        var items = app.MapGroup("/items").WithTags("a");
        items.MapDelete("/{id}", Items.Remove);
        app.MapGet("/", () => "home");
        static class Items { public static void Remove() {} }
        "#,
        "GET / Program.cs#GET /
         POST /api/Payouts/Retry PayoutsController.cs#PayoutsController.RetryAsync
         GET /api/Payouts/{id} PayoutsController.cs#PayoutsController.Show
         DELETE /items/{id} Program.cs#Items.Remove
         GET /status PayoutsController.cs#PayoutsController.Status
         GET <unknown>/open PayoutsController.cs#ShopsController.Open",
    );
}

#[test]
fn a_base_class_gives_its_prefix_and_a_group_goes_through_an_extension() {
    check(
        r#"
        //- Base.cs
        [Route("api/[controller]")] public abstract class ApiBase : ControllerBase {}
        //- Boats.cs
        public class BoatsController : ApiBase { [HttpGet("{id}")] public void Show() {} }
        //- Docks.cs
        static class Docks {
            static void List() {}
            public static void MapDocks(this RouteGroupBuilder group) { group.MapGet("/docks", List); }
        }
        //- Program.cs
        var app = WebApplication.Create();
        app.MapGroup("/v2").MapDocks();
        "#,
        "GET /api/Boats/{id} Boats.cs#BoatsController.Show
         GET /v2/docks Docks.cs#Docks.List",
    );
}
