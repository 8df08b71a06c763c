use super::check;

#[test]
fn net_http_patterns_may_have_a_method_and_a_stripped_prefix() {
    check(
        r#"
        //- main.go
        package main
        import "net/http"
        type Server struct{}
        func (s *Server) show(w http.ResponseWriter, r *http.Request) {}
        func health(w http.ResponseWriter, r *http.Request) {}
        func (s *Server) Run() {
            api := http.NewServeMux()
            api.HandleFunc("GET /items/{id}", s.show)
            http.Handle("/api/", http.StripPrefix("/api", api))
            http.HandleFunc("/health", health)
            http.HandleFunc(http.MethodPost+" /joined", health)
            http.HandleFunc("GET example.com/hosted", health)
            http.Get("/other")
        }
        "#,
        "GET /api/items/{id} main.go#Server.show
         ANY /health main.go#health
         GET /hosted main.go#health
         POST /joined main.go#health",
    );
}

#[test]
fn gin_groups_are_passed_to_other_packages() {
    check(
        r#"
        //- go.mod
        module example.com/shop
        //- users/routes.go
        package users
        import "github.com/gin-gonic/gin"
        func Register(router *gin.RouterGroup) {
            router.POST("/login", limit, Login)
            router.Match([]string{"LINK", http.MethodPut}, "/link", Login)
        }
        func Login(c *gin.Context) {}
        //- main.go
        package main
        import (
            "example.com/shop/users"
            "github.com/gin-gonic/gin"
        )
        func main() {
            r := gin.Default()
            v1 := r.Group("/api")
            users.Register(v1.Group("/users"))
            r.GET("/ping", func(c *gin.Context) {})
        }
        "#,
        "LINK /api/users/link users/routes.go#Login
         PUT /api/users/link users/routes.go#Login
         POST /api/users/login users/routes.go#Login
         GET /ping main.go#main.GET /ping",
    );
}

#[test]
fn chi_routes_nest_in_closures_and_mounts() {
    check(
        r#"
        //- main.go
        package main
        import "github.com/go-chi/chi/v5"
        func show() {}
        func accounts() {}
        func admin() chi.Router {
            r := chi.NewRouter()
            r.Get("/accounts", accounts)
            return r
        }
        func main() {
            r := chi.NewRouter()
            r.Route("/articles", func(r chi.Router) {
                r.With(paginate).Get("/{id}", show)
            })
            r.Mount("/admin", admin())
        }
        "#,
        "GET /admin/accounts main.go#accounts
         GET /articles/{id} main.go#show",
    );
}

#[test]
fn echo_and_gorilla() {
    check(
        r#"
        //- echo.go
        package main
        import "github.com/labstack/echo/v4"
        func list() {}
        func auth() {}
        func one() { e := echo.New(); e.Group("/v1").GET("/boats", list, auth) }
        //- gorilla.go
        package main
        func add() {}
        func two() { r := mux.NewRouter(); api := r.PathPrefix("/v2").Subrouter(); api.HandleFunc("/docks", add).Methods("POST") }
        "#,
        "GET /v1/boats echo.go#list
         POST /v2/docks gorilla.go#add",
    );
}
