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
