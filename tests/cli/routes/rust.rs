use super::check;

#[test]
fn axum_routers_are_nested_and_merged_through_functions() {
    check(
        r#"
        //- src/users.rs
        use axum::{Router, routing::get};
        pub fn routes() -> Router {
            Router::new().route("/", get(list).post(add)).route("/{id}", get(|| async {}))
        }
        async fn list() {}
        async fn add() {}
        //- src/main.rs
        mod users;
        use axum::{Router, routing::get};
        const API: &str = "/api";
        async fn health() {}
        fn main() {
            let api = Router::new().nest("/users", users::routes());
            let probes = Router::new().route("/health", get(health));
            let app = Router::new().nest(API, api).merge(probes).with_state(());
        }
        "#,
        "GET /api/users src/users.rs#list
         POST /api/users src/users.rs#add
         GET /api/users/{id} src/users.rs#routes.GET /{id}
         GET /health src/main.rs#health",
    );
}

#[test]
fn actix_services_are_below_their_scopes() {
    check(
        r#"
        //- src/orders.rs
        use actix_web::{get, web};
        #[get("/{id}")]
        async fn show() {}
        async fn add() {}
        pub fn configure(config: &mut web::ServiceConfig) {
            config.service(web::scope("/orders").service(show).route("", web::post().to(add)));
        }
        //- src/main.rs
        mod orders;
        use actix_web::{App, HttpServer, web};
        async fn index() {}
        fn main() {
            HttpServer::new(|| {
                App::new()
                    .service(web::resource("/").route(web::get().to(index)))
                    .service(web::scope("/v2").configure(orders::configure))
            });
        }
        "#,
        "GET / src/main.rs#index
         POST /v2/orders src/orders.rs#add
         GET /v2/orders/{id} src/orders.rs#show",
    );
}
