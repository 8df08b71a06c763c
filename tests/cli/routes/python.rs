use super::check;
use crate::support::{Repo, column};

#[test]
fn fastapi_routers_nest_across_files_with_prefixes_from_settings() {
    let files = r#"
        //- app/config.py
        class Settings:
            API: str = "/api/v1"
        settings = Settings()
        //- app/items.py
        from fastapi import APIRouter
        router = APIRouter(prefix="/items")
        @router.get("/{id}")
        async def read(id: int): pass
        @router.api_route("/", methods=["POST", "PUT"])
        def write(): pass
        //- app/debug.py
        from fastapi import APIRouter
        router = APIRouter()
        @router.get("/debug")
        def debug(): pass
        //- app/api.py
        import os
        from fastapi import APIRouter
        from app import debug, items
        api = APIRouter()
        api.include_router(items.router)
        if os.environ.get("DEBUG"):
            api.include_router(debug.router)
        //- app/main.py
        from fastapi import FastAPI
        from app.api import api
        from app.config import settings
        app = FastAPI()
        app.include_router(api, prefix=settings.API)
        "#;
    check(
        files,
        "GET /api/v1/debug app/debug.py#debug
         POST /api/v1/items/ app/items.py#write
         PUT /api/v1/items/ app/items.py#write
         GET /api/v1/items/{id} app/items.py#read",
    );
    assert_eq!(
        column(&Repo::with(files).json(&["routes"])["routes"], "conditional"),
        ["true", "false", "false", "false"]
    );
}

#[test]
fn a_prefix_that_needs_running_code_or_a_mount_that_is_not_seen_is_unknown() {
    check(
        r#"
        //- main.py
        import os
        from fastapi import APIRouter, FastAPI
        site = FastAPI()
        mounted = APIRouter()
        loose = APIRouter(prefix="/loose")
        @mounted.get("/a")
        def a(): pass
        @loose.get("/b")
        def b(): pass
        site.include_router(mounted, prefix=os.environ["PREFIX"])
        "#,
        "GET <unknown>/a main.py#a
         GET <unknown>/loose/b main.py#b",
    );
}

#[test]
fn flask_blueprints_are_registered_in_a_factory() {
    check(
        r#"
        //- site/auth.py
        from flask import Blueprint
        bp = Blueprint("auth", __name__, url_prefix="/auth")
        @bp.route("/login", methods=("GET", "POST"))
        def login(): pass
        //- site/blog.py
        from flask import Blueprint
        bp = Blueprint("blog", __name__, url_prefix="/blog")
        @bp.route("/<int:id>")
        def post(id): pass
        //- site/__init__.py
        from flask import Flask
        def ping(): pass
        def create_app():
            app = Flask(__name__)
            from . import auth, blog
            app.register_blueprint(auth.bp)
            app.register_blueprint(blog.bp, url_prefix="/news")
            app.add_url_rule("/ping", view_func=ping)
            return app
        "#,
        "GET /auth/login site/auth.py#login
         POST /auth/login site/auth.py#login
         GET /news/<int:id> site/blog.py#post
         GET /ping site/__init__.py#ping",
    );
}

#[test]
fn django_patterns_are_included_from_the_root_module() {
    check(
        r#"
        //- project/settings.py
        ROOT_URLCONF = "project.urls"
        //- project/urls.py
        from django.contrib import admin
        from django.urls import include, path
        urlpatterns = [path("polls/", include("polls.urls")), path("admin/", admin.site.urls)]
        //- polls/urls.py
        from django.urls import path, re_path
        from . import views
        urlpatterns = [path("<int:pk>/", views.Detail.as_view())]
        urlpatterns += [re_path(r"^vote/$", login_required(views.vote))]
        //- polls/views.py
        class Detail: pass
        def vote(request): pass
        "#,
        "ANY /admin/ admin.site.urls
         ANY /polls/<int:pk>/ polls/views.py#Detail
         ANY /polls/vote/ polls/views.py#vote",
    );
}

#[test]
fn a_mock_a_client_and_a_tests_own_app_are_no_routes() {
    check(
        r#"
        //- jobs.py
        from unittest import mock
        import requests
        @mock.patch("x.y")
        def fake(): requests.get("/users")
        @cache.get("/key")
        def cached(): pass
        //- tests/test_app.py
        from unittest import mock
        from flask import Flask
        app = Flask(__name__)
        @app.get("/only-in-tests")
        @mock.patch("/x.y")
        def test_it(): pass
        "#,
        "",
    );
}

#[test]
fn a_prefix_is_the_default_of_a_setting_or_else_comes_from_openapi() {
    check(
        r#"
        //- site/settings.py
        import os
        ROOT_URLCONF = "site.urls"
        PREFIX = os.getenv("PREFIX", "harbour/")
        //- site/urls.py
        from django.urls import path
        from .settings import PREFIX
        def docks(request): pass
        urlpatterns = [path(f"{PREFIX}docks/", docks)]
        //- plugin.py
        from fastapi import APIRouter
        router = APIRouter()
        @router.get("/boats/{id}")
        def show(id): pass
        //- openapi.yaml
        openapi: 3.0.0
        paths:
          /v1/boats/{boat}:
            get: {}
        "#,
        "ANY /harbour/docks/ site/urls.py#docks
         GET /v1/boats/{id} plugin.py#show",
    );
}
