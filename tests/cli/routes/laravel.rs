use super::check;

#[test]
fn groups_resources_and_invokable_controllers() {
    check(
        r"
        //- routes/api.php
        <?php
        use App\Http\Controllers\Songs;
        Route::prefix('v1')->middleware('auth')->group(function () {
            Route::apiResource('albums.songs', Songs::class)->only(['index', 'show']);
            Route::post('/scan', Songs::class);
        });
        //- routes/web.php
        <?php
        Route::group(['prefix' => 'old'], fn () => Route::match(['get'], 'songs', 'Songs@index'));
        Route::get('/', function () {});
        Route::put('song', [\App\Http\Controllers\Songs::class, 'show'])->name('song');
        //- app/Songs.php
        <?php
        namespace App\Http\Controllers;
        class Songs { function index() {} function show() {} function __invoke() {} }
        ",
        "GET / routes/web.php#GET /
         GET /api/v1/albums/{album}/songs app/Songs.php#Songs.index
         GET /api/v1/albums/{album}/songs/{song} app/Songs.php#Songs.show
         POST /api/v1/scan app/Songs.php#Songs.__invoke
         GET /old/songs app/Songs.php#Songs.index
         PUT /song app/Songs.php#Songs.show",
    );
}

#[test]
fn a_file_gets_the_prefix_of_the_group_that_loads_it() {
    check(
        "
        //- app/Providers/Routes.php
        <?php
        class Routes { function boot() { Route::prefix('admin')->group(base_path('routes/admin.php')); } }
        //- app/Photos.php
        <?php
        class Photos { function show() {} }
        //- routes/admin.php
        <?php
        Route::resource('boats.photos', Photos::class)->only('show');
        ",
        "GET /admin/boats/{boat}/photos/{photo} app/Photos.php#Photos.show",
    );
}

#[test]
fn symfony_attributes_and_comments() {
    check(
        r#"
        //- src/Boats.php
        <?php
        #[Route('/boats')]
        class Boats {
            #[Route('/{id}', methods: ['GET', 'HEAD'])]
            function show() {}
            /** @Route("/new", methods={"POST"}) */
            function add() {}
        }
        "#,
        "POST /boats/new src/Boats.php#Boats.add
         GET /boats/{id} src/Boats.php#Boats.show
         HEAD /boats/{id} src/Boats.php#Boats.show",
    );
}
