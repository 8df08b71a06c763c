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
