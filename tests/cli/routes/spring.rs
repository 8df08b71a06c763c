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

#[test]
fn prefixes_come_from_constants_interfaces_and_settings() {
    check(
        r#"
        //- src/main/resources/application.yml
        server:
          servlet:
            context-path: /harbour
        //- src/main/java/Paths.java
        class Paths { static final String API = "/api"; static final String BOATS = API + "/boats"; }
        //- src/main/java/BoatApi.java
        @RequestMapping(Paths.BOATS) interface BoatApi { @GetMapping("/{id}") void show(); }
        //- src/main/java/Boats.java
        @RestController class Boats implements BoatApi { public void show() {} }
        "#,
        "GET /harbour/api/boats/{id} src/main/java/Boats.java#Boats.show",
    );
}

#[test]
fn functional_routes_nest() {
    check(
        r#"
        //- Docks.java
        import org.springframework.web.reactive.function.server.RouterFunction;
        class Docks {
          void list() {}
          void add() {}
          @Bean RouterFunction<ServerResponse> all() {
            return route().path("/docks", builder -> builder.GET("", this::list).POST("/new", this::add)).build();
          }
        }
        "#,
        "GET /docks Docks.java#Docks.list
         POST /docks/new Docks.java#Docks.add",
    );
}

#[test]
fn jax_rs_and_ktor() {
    check(
        r#"
        //- App.java
        import jakarta.ws.rs.*;
        @ApplicationPath("/rest") class App extends Application {}
        //- Boats.java
        import jakarta.ws.rs.*;
        @Path("boats")
        class Boats {
            @GET void list() {}
            @DELETE @Path("{id}") void remove() {}
        }
        //- Docks.kt
        import io.ktor.server.routing.*
        fun Application.docks() {
            routing {
                route("/docks") {
                    get("/{id}") { call.respond(1) }
                }
            }
        }
        "#,
        "GET /docks/{id} Docks.kt#Application.docks.GET /{id}
         GET /rest/boats Boats.java#Boats.list
         DELETE /rest/boats/{id} Boats.java#Boats.remove",
    );
}
