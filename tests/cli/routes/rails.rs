use super::check;

#[test]
fn resources_namespaces_and_single_routes() {
    check(
        r#"
        //- config/routes.rb
        Rails.application.routes.draw do
          root "stories#index"
          get "/top" => "stories#index", as: :top
          resources :stories, only: %i[index show] do
            post :vote, on: :member
            resources :replies, only: [:create]
          end
          namespace :admin do
            resource :profile, only: :edit
          end
        end
        //- app/controllers/stories_controller.rb
        class StoriesController
          def index; end
          def show; end
          def vote; end
        end
        //- app/controllers/admin/profiles_controller.rb
        class Admin::ProfilesController
          def edit; end
        end
        "#,
        "GET / app/controllers/stories_controller.rb#StoriesController.index
         GET /admin/profile/edit app/controllers/admin/profiles_controller.rb#ProfilesController.edit
         GET /stories app/controllers/stories_controller.rb#StoriesController.index
         GET /stories/:id app/controllers/stories_controller.rb#StoriesController.show
         POST /stories/:id/vote app/controllers/stories_controller.rb#StoriesController.vote
         POST /stories/:story_id/replies replies#create
         GET /top app/controllers/stories_controller.rb#StoriesController.index",
    );
}

#[test]
fn concerns_shallow_members_and_drawn_files() {
    check(
        "
        //- config/routes.rb
        Rails.application.routes.draw do
          concern :rated do
            resources :stars, only: :show, shallow: true
          end
          resources :boats, only: [], concerns: :rated
          namespace :admin do
            draw :admin
          end
        end
        //- config/routes/admin.rb
        resources :docks, only: :index
        ",
        "GET /admin/docks docks#index
         GET /stars/:id stars#show",
    );
}
