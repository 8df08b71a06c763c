//! HTTP calls, and the handlers that they reach.

use crate::graph::check_uses;

#[test]
fn clients_reach_handlers_by_method_and_path() {
    check_uses(
        r#"
        //- api.py
        from flask import Flask
        app = Flask(__name__)
        @app.get("/api/boats/<id>")
        def show(id): pass
        @app.delete("/api/boats/<id>")
        def remove(id): pass
        //- web.ts
        const BASE = "/api";
        export const load = (id) => fetch(`${BASE}/boats/${id}`);
        export const drop = (id) => fetch("/api/boats/" + id, { method: "DELETE" });
        export const other = () => axios.get("/api/docks/7");
        //- client.py
        def load(host, id):
            return requests.get(f"{host}/api/boats/{id}")
        //- client.go
        package client
        func Load(id int) { http.Get(fmt.Sprintf("http://localhost/api/boats/%d", id)) }
        //- Boats.java
        @FeignClient(name = "boats", path = "/api") interface Boats { @DeleteMapping("/boats/{id}") void drop(); }
        "#,
        &["show", "remove"],
        "client.go#Load requests api.py#show ?
         client.py#load requests api.py#show ?
         web.ts#load requests api.py#show ?
         Boats.java#Boats.drop requests api.py#remove ?
         web.ts#drop requests api.py#remove ?",
    );
}
