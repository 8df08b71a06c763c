use super::{check, check_uses, tests_of};

#[test]
fn namespaces_promoted_properties_traits_and_static_calls() {
    let repo = check(
        r"
        //- src/Db.php
        <?php
        namespace Shop\Data;
        trait Audited { function audit() {} }
        class Db { use Audited; static function open(): static { return new static(); } }
        //- src/Till.php
        <?php
        namespace Shop;
        use Shop\Data\{Db as Store};
        class Till {
            function __construct(private Store $store) {}
            function close() { $this->store?->audit(); }
        }
        //- tests/TillTest.php
        <?php
        class TillTest {
            #[Test]
            function closes() { $till = new \Shop\Till(\Shop\Data\Db::open()); $till->close(); }
        }
        ",
        "src/Db.php#Db implements src/Db.php#Audited
         src/Db.php#Db.open calls src/Db.php#Db
         src/Till.php#Till.__construct references src/Db.php#Db
         src/Till.php#Till.close calls src/Db.php#Audited.audit
         tests/TillTest.php#TillTest.closes references src/Db.php#Db
         tests/TillTest.php#TillTest.closes calls src/Db.php#Db.open
         tests/TillTest.php#TillTest.closes calls src/Till.php#Till
         tests/TillTest.php#TillTest.closes calls src/Till.php#Till.__construct
         tests/TillTest.php#TillTest.closes calls src/Till.php#Till.close
         src/Till.php#Till.close references src/Till.php#Till.store",
    );
    assert_eq!(tests_of(&repo, "audit"), ["tests/TillTest.php#TillTest.closes"]);
}

#[test]
fn an_interface_call_may_reach_each_class_and_parent_reaches_the_base() {
    check(
        "
        //- a.php
        <?php
        interface Job { function run(); }
        class Base { function stop() {} }
        class Mail extends Base implements Job {
            function run() {}
            function stop() { parent::stop(); }
        }
        function drain(Job $job) { $job->run(); }
        ",
        "a.php#Mail inherits a.php#Base
         a.php#Mail implements a.php#Job
         a.php#Mail.run overrides a.php#Job.run
         a.php#Mail.stop calls a.php#Base.stop
         a.php#Mail.stop overrides a.php#Base.stop
         a.php#drain calls a.php#Job.run
         a.php#drain calls a.php#Mail.run ?
         a.php#drain references a.php#Job",
    );
}

#[test]
fn namesakes_are_kept_apart_by_namespace_and_functions_are_imported() {
    check(
        r"
        //- post.php
        <?php
        namespace Post;
        class Label { function print() {} }
        function weigh() {}
        //- wine.php
        <?php
        namespace Wine;
        class Label { function print() {} }
        function weigh() {}
        //- main.php
        <?php
        use Wine\Label;
        use function Post\weigh;
        function main() { (new Label())->print(); weigh(); }
        ",
        "main.php#main calls post.php#weigh
         main.php#main calls wine.php#Label
         main.php#main calls wine.php#Label.print",
    );
}

#[test]
fn results_are_followed_and_a_local_hides_no_function() {
    check(
        "
        //- a.php
        <?php
        class Row { function save() {} }
        class Table { function first(): ?Row { return null; } }
        function table(): Table { return new Table(); }
        function main() { $table = table(); $table->first()->save(); }
        ",
        "a.php#Table.first references a.php#Row
         a.php#table calls a.php#Table
         a.php#table references a.php#Table
         a.php#main calls a.php#Row.save
         a.php#main calls a.php#Table.first
         a.php#main calls a.php#table",
    );
}

#[test]
fn properties_constants_and_cases_have_readers_and_writers() {
    check_uses(
        "
        //- a.php
        <?php
        enum Fuel { case Diesel; case Petrol; }
        class Tank {
            const MAX = 60;
            public static int $count = 0;
            public int $litres = 0;
            function fill() { $this->litres = self::MAX; self::$count++; }
        }
        function gauge(Tank $tank) { return [$tank->litres, Fuel::Diesel]; }
        ",
        &["Tank.litres", "Tank.count", "Tank.MAX", "Fuel.Diesel"],
        "a.php#Tank.fill write a.php#Tank.litres
         a.php#gauge read a.php#Tank.litres
         a.php#Tank.fill read a.php#Tank.count
         a.php#Tank.fill write a.php#Tank.count
         a.php#Tank.fill read a.php#Tank.MAX
         a.php#gauge read a.php#Fuel.Diesel",
    );
}

#[test]
fn an_object_is_called_and_a_job_is_dispatched() {
    check(
        "
        //- a.php
        <?php
        class Greet { function __invoke() {} }
        class Resize { function handle() {} }
        function main(Greet $greet) { $greet(); Resize::dispatch(7); }
        ",
        "a.php#main calls a.php#Greet.__invoke
         a.php#main references a.php#Greet
         a.php#main references a.php#Resize
         a.php#main references a.php#Resize.handle",
    );
}

#[test]
fn a_blade_view_is_rendered_included_and_calls_helpers() {
    check(
        "
        //- app/boats.php
        <?php
        function knots($speed) {}
        function show() { return view('boats.show'); }
        //- resources/views/boats/show.blade.php
        @include('boats.row')
        {{-- {{ show() }} --}}
        <p>{{ knots($boat->speed) }}</p>
        //- resources/views/boats/row.blade.php
        <hr>
        ",
        "app/boats.php#show references resources/views/boats/show.blade.php
         resources/views/boats/show.blade.php references resources/views/boats/row.blade.php
         resources/views/boats/show.blade.php calls app/boats.php#knots",
    );
}
