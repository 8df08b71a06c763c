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
