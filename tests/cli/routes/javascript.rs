use super::check;

#[test]
fn express_routers_are_mounted_through_require_and_import() {
    check(
        r#"
        //- users.js
        const express = require('express');
        const router = express.Router();
        function list(req, res) {}
        function add(req, res) {}
        router.get('/', [authenticate, list]);
        router.route('/:id').put(add).delete((req, res) => {});
        module.exports = router;
        //- orders.ts
        import { Router } from 'express';
        export const orders = Router();
        const pay = async () => {};
        orders.post('/:id/pay', pay);
        //- app.js
        const express = require('express');
        import { orders } from './orders';
        const API = '/api';
        const app = express();
        app.use(express.json());
        app.use(`${API}/users`, require('./users'));
        app.use('/orders', authenticate, orders);
        app.get('port');
        "#,
        "GET /api/users users.js#list
         DELETE /api/users/:id users.js#DELETE /
         PUT /api/users/:id users.js#add
         POST /orders/:id/pay orders.ts#pay",
    );
}

#[test]
fn hono_apps_chain_and_nest() {
    check(
        r#"
        //- books.ts
        import { Hono } from 'hono';
        export function show() {}
        const app = new Hono().get('/:id', show).delete(show).on(['PUT', 'PATCH'], '/:id', show);
        export default app;
        //- index.ts
        import { Hono } from 'hono';
        import books from './books';
        const app = new Hono().basePath('/v1');
        app.route('/books', books);
        "#,
        "DELETE /v1/books/:id books.ts#show
         GET /v1/books/:id books.ts#show
         PATCH /v1/books/:id books.ts#show
         PUT /v1/books/:id books.ts#show",
    );
}

#[test]
fn nestjs_controllers_are_below_the_global_prefix() {
    check(
        r#"
        //- cats.controller.ts
        @Controller('cats')
        export class Cats {
          @Get()
          list() {}
          @UseGuards(Auth)
          @Post(':id/feed')
          feed() {}
        }
        //- main.ts
        async function start() {
          const app = await NestFactory.create(Root);
          app.setGlobalPrefix('api');
        }
        "#,
        "GET /api/cats cats.controller.ts#Cats.list
         POST /api/cats/:id/feed cats.controller.ts#Cats.feed",
    );
}

#[test]
fn nextjs_routes_are_places_of_files() {
    check(
        r#"
        //- web/package.json
        {"dependencies": {"next": "15"}}
        //- web/src/app/(shop)/api/carts/[id]/route.ts
        export async function GET() {}
        export const POST = async () => {};
        //- web/src/app/about/page.tsx
        export default function About() {}
        //- web/src/app/_parts/page.tsx
        export default function Part() {}
        //- web/src/pages/api/ping.ts
        export default function ping() {}
        //- other/pages/Home.tsx
        export default function Home() {}
        "#,
        "GET /about web/src/app/about/page.tsx#About
         GET /api/carts/[id] web/src/app/(shop)/api/carts/[id]/route.ts#GET
         POST /api/carts/[id] web/src/app/(shop)/api/carts/[id]/route.ts#POST
         ANY /api/ping web/src/pages/api/ping.ts#ping",
    );
}

#[test]
fn a_client_is_no_router() {
    check(
        r#"
        //- client.ts
        import axios from 'axios';
        const api = axios.create();
        export const load = (options) => api.get('/users', options);
        export const save = (http, user) => http.post('/users', user);
        "#,
        "",
    );
}

#[test]
fn koa_routers_nest_and_fastify_plugins_have_prefixes() {
    check(
        r#"
        //- boats.js
        import Router from "koa-router";
        const router = new Router({ prefix: "/boats" });
        router.get("/:id", (ctx) => {});
        export default router;
        //- koa.js
        import Koa from "koa";
        import mount from "koa-mount";
        import boats from "./boats";
        const api = new Koa(), app = new Koa();
        api.use(boats.routes());
        app.use(mount("/api", api));
        //- fastify.js
        import Fastify from "fastify";
        function list() {}
        const server = Fastify();
        server.register(async (docks) => { docks.get("/docks", list); }, { prefix: "/v2" });
        "#,
        "GET /api/boats/:id boats.js#GET /:id
         GET /v2/docks fastify.js#list",
    );
}

#[test]
fn nestjs_modules_versions_and_exceptions() {
    check(
        r#"
        //- boats.ts
        @Controller({ path: "boats", version: "2" })
        export class Boats { @Get() list() {} }
        @Controller("health")
        export class Health { @Get() check() {} }
        @Module({ controllers: [Boats] })
        export class Fleet {}
        @Module({ imports: [RouterModule.register([{ path: "fleet", module: Fleet }])], controllers: [Health] })
        export class App {}
        //- main.ts
        app.setGlobalPrefix("api", { exclude: ["health"] });
        app.enableVersioning({ type: VersioningType.URI });
        "#,
        "GET /api/v2/fleet/boats boats.ts#Boats.list
         GET /health boats.ts#Health.check",
    );
}
