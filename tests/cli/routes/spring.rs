use super::check;

#[test]
fn controllers_in_java_and_kotlin() {
    check(
        r#"
        //- Payouts.java
        @RestController
        @RequestMapping(Payouts.BASE)
        class Payouts {
            static final String BASE = "/api/payouts";
            static final String RETRY = "/{id}/retry";
            @GetMapping({"", "/all"})
            void list() {}
            @RequestMapping(path = RETRY, method = RequestMethod.POST, produces = "text/plain")
            void retry() {}
        }
        //- Client.java
        @FeignClient("bank")
        interface Client { @GetMapping("/theirs") void theirs(); }
        //- Health.kt
        @RestController
        @RequestMapping("/health")
        class Health {
            @GetMapping(value = ["/live"])
            fun live() = "ok"
        }
        "#,
        "GET /api/payouts Payouts.java#Payouts.list
         GET /api/payouts/all Payouts.java#Payouts.list
         POST /api/payouts/{id}/retry Payouts.java#Payouts.retry
         GET /health/live Health.kt#Health.live",
    );
}
