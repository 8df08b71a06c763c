//! Templates, with the code that renders them and the code that they use.

use super::check;

#[test]
fn django_templates_are_rendered_extended_and_call_tags_filters_and_views() {
    check(
        r#"
        //- shop/views.py
        def show(request):
            return render(request, "shop/show.html")
        def index(request): pass
        //- shop/urls.py
        from django.urls import path
        from . import views
        urlpatterns = [path("", views.index, name="home")]
        //- shop/templatetags/money.py
        register = template.Library()
        @register.filter(name="euro")
        def as_euro(value): pass
        @register.simple_tag
        def today(): pass
        //- shop/templates/base.html
        <a href="{% url 'home' %}">{% today %}</a>
        //- shop/templates/shop/show.html
        {% extends "base.html" %}
        {# {% today %} #}
        {{ price|euro }}
        "#,
        "shop/templates/base.html calls shop/templatetags/money.py#today
         shop/templates/base.html references shop/views.py#index
         shop/templates/shop/show.html references shop/templates/base.html
         shop/templates/shop/show.html calls shop/templatetags/money.py#as_euro
         shop/templatetags/money.py#as_euro references shop/templatetags/money.py#register
         shop/templatetags/money.py#today references shop/templatetags/money.py#register
         shop/urls.py#urlpatterns references shop/views.py#index
         shop/views.py#show references shop/templates/shop/show.html",
    );
}

#[test]
fn rails_views_are_rendered_and_call_helpers() {
    check(
        r#"
        //- app/controllers/boats_controller.rb
        class BoatsController < ApplicationController
          def show; end
        end
        //- app/helpers/boats_helper.rb
        module BoatsHelper
          def knots(speed); end
        end
        //- app/views/boats/show.html.erb
        <%= render "row" %>
        //- app/views/boats/_row.html.haml
        %p= knots(5)
        "#,
        "app/controllers/boats_controller.rb#BoatsController.show references app/views/boats/show.html.erb
         app/views/boats/_row.html.haml calls app/helpers/boats_helper.rb#BoatsHelper.knots ?
         app/views/boats/show.html.erb references app/views/boats/_row.html.haml",
    );
}

#[test]
fn an_angular_template_uses_its_class_components_and_pipes() {
    check(
        r#"
        //- star.ts
        @Component({ selector: "app-star", template: "<b (click)='blink()'></b>" })
        export class Star { blink() {} }
        @Pipe({ name: "shout" })
        export class Shout { transform(text: string) {} }
        //- sky.ts
        @Component({ selector: "app-sky", templateUrl: "./sky.html" })
        export class Sky { title = ""; clear() {} }
        //- sky.html
        <app-star (click)="clear()">{{ title | shout }}</app-star>
        "#,
        "sky.html calls sky.ts#Sky.clear
         sky.html calls star.ts#Star
         sky.html calls star.ts#Shout.transform
         sky.html references sky.ts#Sky.title
         sky.ts#Sky references sky.html
         star.ts#Star calls star.ts#Star.blink",
    );
}

#[test]
fn vue_and_svelte_markup_uses_the_script() {
    check(
        r#"
        //- Star.vue
        <script setup>
        function blink() {}
        </script>
        <template><b @click="blink">*</b></template>
        //- Sky.vue
        <script setup>
        import Star from "./Star.vue";
        const item = 1, items = [];
        </script>
        <template><Star v-for="item in items" :key="item" /></template>
        //- Moon.svelte
        <script>
        function phase(day) {}
        </script>
        <p>{phase(3)}</p>
        "#,
        "Moon.svelte calls Moon.svelte#phase
         Sky.vue calls Star.vue
         Sky.vue references Sky.vue#items
         Star.vue references Star.vue#blink",
    );
}

#[test]
fn go_twig_and_thymeleaf_templates_are_found_by_name() {
    check(
        r#"
        //- main.go
        package main
        func show() { template.ParseFiles("templates/boat.tmpl") }
        //- templates/boat.tmpl
        {{ .Name }}
        //- src/Boats.php
        <?php
        class Boats { function show() { return $this->render('boats/show.html.twig'); } }
        //- templates/boats/show.html.twig
        {% include 'boats/row.html.twig' %}
        //- templates/boats/row.html.twig
        <hr>
        //- src/Docks.java
        @Controller class Docks { @GetMapping("/docks") String list() { return "docks/list"; } }
        //- src/main/resources/templates/docks/list.html
        <hr>
        "#,
        "main.go#show references templates/boat.tmpl
         src/Boats.php#Boats.show references templates/boats/show.html.twig
         src/Docks.java#Docks.list references src/main/resources/templates/docks/list.html
         templates/boats/show.html.twig references templates/boats/row.html.twig",
    );
}
